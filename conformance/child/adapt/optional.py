"""Finds the optional observations. One under another name counts only if it proves to be that."""

from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.child.adapt import layers
from conformance.child.adapt.links import NONE
from conformance.child.adapt.places import Finder, Found, Place, parts, shaped
from conformance.child.adapt.plan import forwarded, queries
from conformance.child.adapt.probing import Failed, as_numbers
from conformance.child.adapt.reading import has_method
from conformance.interface import Observation

# Calls that are asked last, as one that clusters its argument anew spoils the attributes.
LAST = ("predict",)
# What each has a number of per axis, by how that grows when the data is doubled.
SPECTRA = {"explained_variance_": 4, "explained_variance_ratio_": 1}


def add_optional(finder: Finder, found: Found) -> None:
    """Add a reader for each optional observation that the candidate offers."""
    interface = finder.fit.plan.interface
    wanted = {one.name: one for one in interface.observations.values() if one.optional}
    for name in [*found.readers]:
        if name and name not in {one.name for one in interface.observations.values()}:
            del found.readers[name]
    for name, one in sorted(wanted.items(), key=lambda pair: pair[0] in LAST):
        if name in found.readers and name not in finder.choices:
            continue
        found.readers.pop(name, None)
        reader, evidence = _find(finder, found, one)
        if reader:
            found.readers[name] = reader
        elif finder.has(name):
            found.hidden += (name,)
        if evidence and reader != forwarded(interface, name):
            found.guesses[name] = (finder.shown(reader) if reader else NONE, evidence)
    if wanted.keys() >= {*layers.NAMES}:
        _add_layers(finder, found)


def _add_layers(finder: Finder, found: Found) -> None:
    """A network's weights and biases can only be tested together."""
    is_given = finder.choices.keys() & layers.NAMES or found.readers.keys() >= {*layers.NAMES}
    if not is_given and (readers := layers.find_layers(finder, found)):
        for name, reader in zip(layers.NAMES, readers, strict=True):
            found.readers[name] = reader
            found.guesses[name] = (finder.shown(reader), layers.EVIDENCE)


def _find(finder: Finder, found: Found, wanted: Observation) -> tuple[str | None, str]:
    name, fit = wanted.name, finder.fit
    if (chosen := finder.chosen(name)) is not None:
        return next(iter(chosen), None), "given"
    is_getter = wanted.kind == "attribute" and has_method(finder.roots().get("self.model"), name)
    if finder.has(name) and not is_getter:
        return _own(finder, found, wanted)
    if name not in TESTS | SPECTRA:
        return None, ""
    if wanted.kind == "attribute":
        places = finder.named(name, wanted.aliases) + finder.getters(name)
        places += [
            _by_last_axis(finder, one) for one in places if getattr(one.value, "ndim", 0) > 1
        ]
    else:
        places = [Place(one, name, fit.value(one)) for one in finder.calls(name, wanted.aliases)]
    if name in SPECTRA:
        return _spectrum(finder, places, SPECTRA[name])
    test, evidence = TESTS[name]
    for place in places:
        if test(finder, found, place.value):
            is_partial = name == "predict_proba" and _is_class_one(finder, place.value)
            return f"by_class({place.reader}, X_new)" if is_partial else place.reader, evidence
    return None, ""


def _spectrum(finder: Finder, places: list[Place], growth: int) -> tuple[str | None, str]:
    """Tell variances from shares by doubling the data, as their names are used for either."""
    fit, lengths = finder.fit, finder.fit.lengths()
    doubled = fit.sample._replace(data=fit.sample.data | {"X": 2 * fit.sample.data["X"]})
    for place in (one for one in places if one.name):
        values = np.ravel(as_numbers(place.value))
        # Running totals and rounded figures are for display, and cannot be compared.
        if len(values) not in (lengths["k"], lengths["d"]) or values[0] <= values[-1]:
            continue
        if np.allclose(values, values.round(5), rtol=0, atol=1e-12):
            continue
        again = shaped(
            fit.prober.fit(fit.plan, doubled, **fit.params).value(place.reader), len(values)
        )
        is_percent = growth == 1 and values.sum() > 1.001
        # The variances of standardised features do not grow either, but add up to d at most.
        if again is None or (is_percent and values.sum() < 2 * lengths["d"]):
            continue
        if np.allclose(again, growth * values, rtol=1e-3):
            reader = f"-np.sort(-np.real(np.ravel({place.reader})))" + " / 100" * bool(is_percent)
            return reader, f"doubling the data multiplies them by {growth}"
    return None, ""


def _by_last_axis(finder: Finder, place: Place) -> Place:
    """Return the place as it reads if the clusters are along its last axis."""
    reader = f"np.moveaxis({place.reader}, -1, 0)"
    return Place(reader, place.name, finder.fit.value(reader))


def _own(finder: Finder, found: Found, wanted: Observation) -> tuple[str | None, str]:
    """The candidate has the contract's name. Only a foreign one may mean something else by it."""
    name, fit = wanted.name, finder.fit
    plan, is_query = fit.plan, name in queries(fit.plan.interface)
    reader = forwarded(plan.interface, name)
    is_foreign = finder.is_foreign or bool(found.guesses)
    is_recoded = plan.coding != "0/1" or "output" in found.guesses
    if not is_query and (plan.constant != "none" or (wanted.kind == "members" and is_recoded)):
        return None, "it describes the data as the candidate was given it"
    if wanted.arguments not in (("X",), ("X_new",), ()):
        is_direct = is_query and len(finder.calls(name)) == 1 and finder.calls(name)[0] == reader
        return (
            (reader, "")
            if not is_foreign or (is_direct and plan.layout == "arrays")
            else (None, "")
        )
    if not is_foreign and wanted.holds != "probabilities":
        return reader, ""
    reader = next(iter(finder.calls(name)), reader) if is_query else reader
    value = fit.value(reader)
    if wanted.holds == "probabilities" and _is_class_one(finder, value):
        return f"by_class({reader}, X_new)", "it gives the probability of class 1 only"
    if wanted.holds == "clusters" and not _keeps_clusters(finder, reader):
        ways = (part for one in finder.predictions(name) for part in parts(one, fit.value(one)))
        other = next((one.reader for one in ways if _keeps_clusters(finder, one.reader)), None)
        return (
            other,
            f"it {'assigns' if other else 'does not assign'} new rows to the fitted clusters",
        )
    letters = (wanted.shape or "").replace("n", "q" if is_query else "n")
    shape = [fit.lengths().get(axis, -1) for axis in letters]
    if (
        not is_foreign
        or wanted.shape is None
        or -1 in shape
        or isinstance(value, Failed)
        or shaped(value, *shape) is not None
    ):
        return reader, "it takes further arguments"
    if shaped(value, *shape[::-1]) is not None:
        return f"np.transpose({reader})", "it is transposed"
    return None, "it has another shape, so it means something else"


def _is_class_one(finder: Finder, value: Any) -> bool:
    is_classifier = finder.fit.plan.interface.role == "classifier"
    return is_classifier and shaped(value, finder.fit.lengths()["q"]) is not None


def _keeps_clusters(finder: Finder, reader: str) -> bool:
    """A call that clusters its argument anew would split rows that lie close together."""
    rows = finder.fit.sample.data["X"][0] + 1e-3 * np.random.default_rng(0).normal(
        size=(7, finder.fit.lengths()["d"])
    )
    labels = shaped(finder.fit.value(reader, rows), len(rows))
    return labels is not None and np.ptp(labels) == 0


def _are_centres(finder: Finder, found: Found, value: Any) -> bool:
    fit = finder.fit
    X, lengths = fit.sample.data["X"], fit.lengths()
    centres = shaped(value, lengths["k"], lengths["d"])
    if centres is None or not ((X.min(axis=0) <= centres) & (centres <= X.max(axis=0))).all():
        return False
    if "labels_" not in found.readers:
        return True
    # Starting centres are rows of X, and may be kept under a name like that of the final ones.
    distances = np.linalg.norm(X[:, None] - centres, axis=2)
    labels = found.labels
    return bool(
        distances.min() > 0 and labels is not None and (labels == distances.argmin(axis=1)).all()
    )


def _are_weights(finder: Finder, found: Found, value: Any) -> bool:
    weights = shaped(value, finder.fit.lengths()["k"])
    return weights is not None and bool((weights >= 0).all() and np.isclose(weights.sum(), 1))


def _are_covariances(finder: Finder, found: Found, value: Any) -> bool:
    lengths = finder.fit.lengths()
    matrices = shaped(value, lengths["k"], lengths["d"], lengths["d"])
    if matrices is not None:
        return np.allclose(matrices, matrices.swapaxes(1, 2))
    # Variances alone must be those of the sample's clusters, as deviations have the same shape.
    X, y = finder.fit.sample.data["X"], finder.fit.sample.data["y"]
    variances = shaped(value, lengths["k"], lengths["d"])
    due = np.array([X[y == label].var(axis=0) for label in np.unique(y)])
    return variances is not None and any(
        np.allclose(variances, one, rtol=0.2, atol=0) for one in (due, due[::-1])
    )


def _are_probabilities(finder: Finder, found: Found, value: Any) -> bool:
    q = finder.fit.lengths()["q"]
    if _is_class_one(finder, value):
        value = np.c_[1 - shaped(value, q), shaped(value, q)]
    table = shaped(value, q, 2)
    if table is None or (table < 0).any() or not np.allclose(table.sum(axis=1), 1):
        return False
    is_classifier = finder.fit.plan.interface.role == "classifier"
    return not is_classifier or bool((table.argmax(axis=1) == finder.fit.sample.truth).all())


Test = Callable[[Finder, Found, Any], bool]
TESTS: dict[str, tuple[Test, str]] = {
    "cluster_centers_": (_are_centres, "each row is labelled with the nearest of them"),
    "means_": (_are_centres, "a point among the data for each component"),
    "weights_": (_are_weights, "a share for each component, and they add up to 1"),
    "covariances_": (_are_covariances, "a symmetric matrix, or the variances, of each component"),
    "predict_proba": (_are_probabilities, "its rows add up to 1"),
}
