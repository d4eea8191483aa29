"""What is compared between two fits, to see what a parameter does."""

from typing import Any

import numpy as np

from conformance.child.adapt.contract import queries, reader_name
from conformance.child.adapt.probes.prober import Fit
from conformance.child.adapt.probes.values import as_numbers


def answers_of(fit: Fit) -> list[Any]:
    """Return what can be read from a fit, as numbers."""
    if fit.has_failed:
        return []
    if fit.plan.interface.role == "function":
        numbers = as_numbers(fit.returned)
        return [repr(fit.returned) if numbers is None else numbers]
    return [weights_of(fit), fit.numbers("self.result"), *observations_of(fit)]


def observations_of(fit: Fit) -> list[Any]:
    """Return the contract's calls and attributes that the plan has readers for, as numbers."""
    interface = fit.plan.interface
    asked = {
        reader_name(one)
        for one in interface.observations.values()
        if one.arguments in ((), ("X",), ("X_new",))
    }
    calls = queries(interface)
    return [
        fit.numbers(f"self.{name}(X_new)" if name in calls else f"self.{name}")
        for name in fit.plan.readers
        if name in asked - {""}
    ]


def differ(first: list[Any], second: list[Any], least: float = 1e-9) -> bool:
    """Say whether two fits' answers differ by more than this relative amount."""

    def is_same(a: Any, b: Any) -> bool:
        if not (isinstance(a, np.ndarray) and isinstance(b, np.ndarray)):
            return type(a) is type(b) and a == b
        return a.shape == b.shape and np.allclose(
            a, b, rtol=least, atol=least * np.abs(b).max(initial=0), equal_nan=True
        )

    return not all(map(is_same, first, second, strict=False))


def _held(fit: Fit) -> list[Any]:
    """Return the model's attributes, and what the fitting returned."""
    if fit.has_failed:
        return []
    model, result = fit.model_and_result()
    return [
        *getattr(model, "__dict__", {}).values(),
        *(result if isinstance(result, tuple) else [result]),
    ]


def _float_arrays(fit: Fit) -> list[Any]:
    return [one for one in _held(fit) if isinstance(one, np.ndarray) and one.dtype.kind == "f"]


def weights_of(fit: Fit) -> Any:
    """Return the small arrays of floats that the fit has left, which a penalty would shrink."""
    d = fit.lengths()["d"]
    small = [
        one for one in _float_arrays(fit) if {d, d + 1} & {*one.shape} and one.size <= 2 * (d + 1)
    ]
    return np.concatenate([np.zeros(0), *(np.ravel(np.asarray(one)) for one in small)])


def has_spare_weight(fit: Fit) -> bool:
    """Say whether it keeps one weight more than it has features, and so room for an intercept."""
    vectors = _float_arrays(fit)
    return any(one.size == fit.lengths()["d"] + 1 for one in vectors)


def strength_of(fit: Fit) -> float:
    """Return how far the model is from one that is penalised to nothing."""
    for name in ("predict_proba", "decision_function"):
        if name in fit.plan.readers and (values := fit.numbers(f"self.{name}(X_new)")) is not None:
            return float(values.std(axis=0).mean())
    if (
        fit.plan.interface.role == "regressor"
        and (values := fit.numbers("self.predict(X_new)")) is not None
    ):
        return float(values.std())
    return float(np.linalg.norm(weights_of(fit)) or _multipliers(fit))


def _multipliers(fit: Fit) -> float:
    """Return the largest of a dual solver's multipliers, which a penalty holds down."""
    vectors = _float_arrays(fit)
    fractions = [
        one for one in vectors if one.size == max(one.shape, default=0) and (one % 1).any()
    ]
    return max((one.max() for one in fractions if one.min() > -1e-6), default=0.0)


def keeps_that_many(fit: Fit) -> bool:
    count = fit.params["n_estimators"]
    return any(isinstance(one, list) and len(one) == count for one in _held(fit))


def count_of(fit: Fit) -> int | None:
    """Return the number of clusters or components that a fit has."""
    for reader in (
        "len(self.cluster_centers_)",
        "len(self.means_)",
        "len(set(self.labels_))",
        "np.shape(self.transform(X_new))[1]",
        "np.shape(self.result)[1]",
    ):
        if isinstance(count := fit.value(reader), int):
            return count
    return None
