"""Where the lectures' statements on probability and evaluation need correcting."""

import numpy as np
import pytest

from reference.discriminants.lda import LDA
from reference.discriminants.qda import QDA
from reference.evaluation.confusion_matrix import count_outcomes
from reference.evaluation.precision_recall_f1 import f1, precision, recall
from reference.probability import continuous, discrete


def test_a_discrete_variable_may_have_infinitely_many_states():
    """The tosses up to the first head: any finite list of states leaves out 2⁻ⁿ of the mass."""
    tosses = np.arange(1, 51)
    p = 0.5**tosses
    assert (1 - np.cumsum(p) == p).all()
    assert discrete.expectation(tosses, p) == pytest.approx(2)


def test_the_conditional_density_is_zero_outside_the_event():
    def uniform(x):
        return 0.25

    support, event = [(0, 1), (1, 4)], [(0, 1)]
    everywhere = continuous.probability(uniform, support) / continuous.probability(uniform, event)
    assert everywhere == pytest.approx(4)
    given = continuous.conditioned(uniform, event)
    assert continuous.probability(given, support) == pytest.approx(1)


def test_qda_needs_a_covariance_per_class():
    """The classes differ only in spread, so with one covariance nothing tells them apart."""
    X, y = [[-1], [1], [-9], [9]], [0, 0, 1, 1]
    assert QDA().fit(X, y).predict(X).tolist() == y
    assert (LDA().fit(X, y).predict_proba(X) == 0.5).all()


def test_precision_recall_and_f1_can_be_zero_over_zero():
    absent = [0, 0], [0, 0], 1
    n = count_outcomes(*absent)
    assert n.tp + n.fp == n.tp + n.fn == 0
    assert precision(*absent) == recall(*absent) == f1(*absent) == 0
