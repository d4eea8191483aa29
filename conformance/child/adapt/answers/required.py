"""Finds the observations without which a candidate cannot be judged."""

from collections.abc import Iterable
from dataclasses import replace

from conformance.child.adapt.answers.clusters import find_clusters
from conformance.child.adapt.answers.finder import Finder
from conformance.child.adapt.answers.found import Found
from conformance.child.adapt.answers.places import Place
from conformance.child.adapt.answers.projections import find_embedding, find_projection
from conformance.child.adapt.answers.supervised import find_classes, find_targets
from conformance.child.adapt.contract import forwarded, reader_name, required_observations
from conformance.child.adapt.probes.values import shaped
from conformance.interface import Observation


def find_required(finder: Finder) -> Found | None:
    """Return the readers of them all, or None if one is missing."""
    plan = finder.fit.plan
    total = Found(score=1.0)
    for wanted in required_observations(plan.interface):
        if reader_name(wanted) in total.readers:
            continue
        found = _find(finder, wanted)
        if found is None:
            return None
        total = replace(
            found,
            readers=total.readers | found.readers,
            guesses=total.guesses | found.guesses,
            score=min(total.score, found.score),
            needs_proof=total.needs_proof or found.needs_proof,
        )
    # With nothing required, a fit must at least have been called.
    return total if total.readers or plan.train or "$X" in plan.build else None


def _find(finder: Finder, wanted: Observation) -> Found | None:
    role = finder.fit.plan.interface.role
    if wanted.kind == "result":
        return find_embedding(finder, wanted)
    if wanted.name == "predict" and role == "classifier":
        return find_classes(finder, wanted)
    if wanted.name == "predict" and role == "regressor":
        return find_targets(finder, wanted)
    if wanted.name == "labels_":
        return find_clusters(finder, wanted)
    if wanted.name == "transform":
        return find_projection(finder, wanted)
    return _by_name_and_shape(finder, wanted)


def _by_name_and_shape(finder: Finder, wanted: Observation) -> Found | None:
    name, fit = reader_name(wanted), finder.fit
    plain = forwarded(fit.plan.interface, name)
    if finder.has(name) and not finder.is_foreign and name not in finder.choices:
        return Found({name: plain}, score=1.0)
    shape = fit.shape_of(wanted, is_query=wanted.kind != "attribute")
    if wanted.kind == "attribute":
        places: Iterable[Place] = finder.named(name, wanted.aliases)
    else:
        places = finder.parts_of(finder.predictions(name, wanted.aliases))
    for place in places:
        if wanted.shape is not None and shaped(place.value, *shape) is not None:
            guesses = finder.guess(name, place.reader, "has the expected shape")
            return Found({name: place.reader}, guesses, score=1.0)
    return Found({name: plain}) if finder.has(name) else None
