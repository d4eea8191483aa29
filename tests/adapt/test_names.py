"""The names that public code uses are linked to the right parameter or knob."""

import pytest

from conformance.catalogue import find_spec, method_ids
from conformance.child.adapt.calls.parameters import link
from conformance.child.adapt.probes.samples import VALUES

ITERATIONS = "max_iters n_iters n_iterations max_iterations epochs maxiter max_steps n_iter iter"
PENALTIES = "reg_factor lmbda alpha lambda_param l2_lambda l2 l"
ROWS = [
    ("logistic_regression", "learning_rate", 0.1, "lr eta eta0 step_size"),
    ("logistic_regression", "max_iter", 100, ITERATIONS),
    ("kmeans", "max_iter", 100, ITERATIONS),
    ("logistic_regression", "tol", 1e-3, "tolerance convergence_tolerance epsilon thresh"),
    ("kmeans", "tol", 1e-3, "tolerance convergence_tolerance epsilon thresh"),
    ("logistic_regression", "C", 0.1, PENALTIES),
    ("ridge", "alpha", 0.1, PENALTIES),
    ("lasso", "alpha", 0.1, "reg_factor lmbda l l1"),
    ("logistic_regression", "C", 0, "gamma"),
    ("svm", "C", 0.1, "lambda_param lmbda"),
    ("svm", "gamma", 0.1, "gamma"),
    ("kmeans", "n_clusters", 2, "k K"),
    ("gaussian_mixture", "n_components", 2, "k K n_clusters C"),
    ("knn_classifier", "n_neighbors", 3, "k"),
    ("pca", "n_components", 2, "ncomp"),
    ("fisher_discriminant", "n_components", 2, "n_discriminants"),
    (
        "random_forest_classifier",
        "n_estimators",
        9,
        "n_trees num_trees n n_base_learner forest_size",
    ),
    ("random_forest_classifier", "max_features", 2, "n_feats"),
    ("random_forest_classifier", "random_state", None, "random_seed seed rand rng"),
    ("decision_tree_classifier", "max_depth", 3, "max_tree_depth"),
    ("dbscan", "min_samples", 3, "MinPts"),
]


@pytest.mark.parametrize(("method", "name", "default", "spellings"), ROWS)
def test_each_spelling_is_linked(method, name, default, spellings):
    others = {"max_iter": 100} if name == "tol" else {}
    interface = find_spec(method).interface
    linked = {
        own: link(interface, {**others, own: default}, {}, {}).taken.get(name)
        for own in spellings.split()
    }
    assert linked == {own: own for own in linked}


def test_a_momentum_is_no_penalty():
    assert "C" not in link(find_spec("logistic_regression").interface, {"gamma": 0.9}, {}, {}).taken


def test_a_decision_threshold_is_no_tolerance():
    interface = find_spec("logistic_regression").interface
    assert "tol" not in link(interface, {"max_iter": 100, "threshold": 0.5}, {}, {}).taken


def test_alpha_beside_a_penalty_is_the_step():
    interface = find_spec("logistic_regression").interface
    taken = link(interface, {"alpha": 0.01, "lambda_": 0.1}, {}, {}).taken
    assert taken == {"C": "lambda_", "learning_rate": "alpha"}


def test_every_required_parameter_has_a_value_to_probe_with():
    for method in method_ids():
        interface = find_spec(method).interface
        required = {one.name for one in interface.parameters if not one.optional}
        assert required <= {*VALUES, *interface.inputs}, method
