"""Finds the optional observations. One under another name counts only if it proves to be that."""

import numpy as np

from conformance.child.adapt.answers import layers
from conformance.child.adapt.answers.finder import Finder
from conformance.child.adapt.answers.found import Found
from conformance.child.adapt.answers.places import Place
from conformance.child.adapt.answers.proofs import PROOFS, is_class_one, keeps_clusters
from conformance.child.adapt.calls.links import NONE
from conformance.child.adapt.contract import forwarded, observed, queries
from conformance.child.adapt.probes.values import Failed, as_numbers, shaped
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
    if found.applied_count:
        # What it keeps describes its full answer. Only a spectrum can be cut to the count.
        wanted = {name: one for name, one in wanted.items() if name in SPECTRA}
    for name in [*found.readers]:
        if name and name not in observed(interface):
            del found.readers[name]
    for name, one in sorted(wanted.items(), key=lambda pair: pair[0] in LAST):
        if name in found.readers and name not in finder.choices:
            continue
        found.readers.pop(name, None)
        reader, evidence = _find(finder, found, one)
        if reader:
            cut = f"np.ravel({reader})[:$n_components]"
            found.readers[name] = cut if found.applied_count else reader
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
    """Return the reader, if there is one, and the evidence for or against it."""
    name, fit = wanted.name, finder.fit
    if (chosen := finder.chosen(name)) is not None:
        return next(iter(chosen), None), "given"
    is_getter = wanted.kind == "attribute" and has_method(finder.roots().get("self.model"), name)
    if finder.has(name) and not is_getter:
        return _under_its_name(finder, found, wanted)
    if name not in PROOFS | SPECTRA:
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
    test, evidence = PROOFS[name]
    for place in places:
        if test(finder, found, place.value):
            is_partial = name == "predict_proba" and is_class_one(finder, place.value)
            return f"by_class({place.reader}, X_new)" if is_partial else place.reader, evidence
    return None, ""


def _spectrum(finder: Finder, places: list[Place], growth: int) -> tuple[str | None, str]:
    """Tell variances from shares by doubling the data, as their names are used for either."""
    fit, lengths = finder.fit, finder.fit.lengths()
    doubled = fit.sample.changed(X=2 * fit.X)
    for place in (one for one in places if one.name):
        values = np.ravel(as_numbers(place.value))
        # Running totals and rounded figures are for display, and cannot be compared.
        if len(values) not in (lengths["k"], lengths["d"]) or values[0] <= values[-1]:
            continue
        if np.allclose(values, values.round(5), rtol=0, atol=1e-12):
            continue
        again = shaped(fit.again(doubled).value(place.reader), len(values))
        is_percent = growth == 1 and values.sum() > 1.001
        # The variances of standardised features do not grow either, but add up to d at most.
        if again is None or (is_percent and values.sum() < 2 * lengths["d"]):
            continue
        if np.allclose(again, growth * values, rtol=1e-3):
            reader = f"-np.sort(-np.real(np.ravel({place.reader})))"
            if is_percent:
                reader += " / 100"
            return reader, f"doubling the data multiplies them by {growth}"
    return None, ""


def _by_last_axis(finder: Finder, place: Place) -> Place:
    """Return the place as it reads if the clusters are along its last axis."""
    reader = f"np.moveaxis({place.reader}, -1, 0)"
    return Place(reader, place.name, finder.fit.value(reader))


def _under_its_name(finder: Finder, found: Found, wanted: Observation) -> tuple[str | None, str]:
    """The candidate has the contract's name. Only a foreign one may mean something else by it."""
    name, fit = wanted.name, finder.fit
    plan, is_query = fit.plan, name in queries(fit.plan.interface)
    reader = forwarded(plan.interface, name)
    is_foreign = finder.is_foreign or bool(found.guesses)
    is_recoded = plan.coding != "0/1" or "output" in found.guesses
    if not is_query and (plan.constant != "none" or (wanted.kind == "members" and is_recoded)):
        return None, "it describes the data as the candidate was given it"
    if wanted.arguments not in (("X",), ("X_new",), ()):
        is_direct = is_query and finder.calls(name) == [reader] and plan.layout == "arrays"
        return reader if is_direct or not is_foreign else None, ""
    if not is_foreign and wanted.holds != "probabilities":
        return reader, ""
    reader = next(iter(finder.calls(name)), reader) if is_query else reader
    value = fit.value(reader)
    if wanted.holds == "probabilities" and is_class_one(finder, value):
        return f"by_class({reader}, X_new)", "it gives the probability of class 1 only"
    if wanted.holds == "clusters" and not keeps_clusters(finder, reader):
        ways = finder.parts_of(finder.predictions(name))
        other = next((one.reader for one in ways if keeps_clusters(finder, one.reader)), None)
        verb = "assigns" if other else "does not assign"
        return other, f"it {verb} new rows to the fitted clusters"
    shape = fit.shape_of(wanted, is_query)
    can_tell = wanted.shape is not None and -1 not in shape and not isinstance(value, Failed)
    if not is_foreign or not can_tell or shaped(value, *shape) is not None:
        return reader, "it takes further arguments"
    if shaped(value, *shape[::-1]) is not None:
        return f"np.transpose({reader})", "it is transposed"
    return None, "it has another shape, so it means something else"
