"""Each role gets its picture, and the picture shows the fault."""

import numpy as np
import pytest

from conformance.catalogue import find_spec
from conformance.engine.options import Options
from conformance.engine.session import Session
from conformance.messages import Source
from conformance.render.drawing import drawing
from tests.checking import edited, launcher

QUICK = Options(three_way=False, diagnose=False, shrink_calls=0)


def picture_of(method, fault=None):
    spec = find_spec(method)
    edits = [one.edits for one in spec.faults if one.id == fault]
    source = edited(method, edits[0]) if fault else Source(spec.reference)
    record = Session(launcher()).check(source, method, QUICK)
    assert record.verdict == ("deviates" if fault else "conforms")
    (picture,) = record.pictures
    return picture


@pytest.mark.parametrize("method", ["ridge", "kmeans", "pca", "decision_tree_classifier"])
def test_the_reference_looks_like_itself(method):
    picture = picture_of(method)
    picture.candidate.title = "reference"
    assert picture.candidate == picture.reference
    assert drawing(picture, False).html.count("<circle") == 2 * len(picture.candidate.x) > 0


def test_a_wrong_intercept_shifts_the_curve():
    picture = picture_of("ridge", "intercept-is-mean")
    gap = np.subtract(picture.candidate.curve, picture.reference.curve)
    assert np.ptp(gap) < 1e-3 < abs(gap[0])


def test_a_wrong_split_is_crossed_out():
    picture = picture_of("decision_tree_classifier", "children-not-weighted")
    assert 'class="marks"' in drawing(picture, True).html


def test_the_ringed_points_are_those_nearer_to_another_centre():
    panel = picture_of("kmeans", "manhattan-distance").candidate
    points, groups = np.c_[panel.x, panel.y], np.array(panel.groups)
    names = np.unique(groups)
    centres = np.array([points[groups == name].mean(axis=0) for name in names])
    nearest = names[((points[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)]
    assert panel.marked == np.flatnonzero(nearest != groups).tolist() != []


def test_a_picture_that_fails_costs_no_verdict(monkeypatch):
    monkeypatch.setattr("conformance.engine.session.draw", lambda *arguments: 1 / 0)
    record = Session(launcher()).check(Source(find_spec("ridge").reference), "ridge", QUICK)
    assert (record.verdict, record.pictures) == ("conforms", [])
    assert "No picture" in record.notes[-1]
