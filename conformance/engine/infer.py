"""Works out which method a candidate implements, when --method is not given."""

import re
from pathlib import PurePath

import numpy as np

from conformance.catalogue import find_spec, method_ids
from conformance.engine.candidate import LOAD_SECONDS
from conformance.engine.nicknames import methods_called, words_of
from conformance.errors import UsageError
from conformance.interface import Interface, Observation
from conformance.kit.spec import Spec
from conformance.messages import Answer, Job, Load, Loaded, LoadFailed, Run, Source
from conformance.runner.launcher import Launcher
from conformance.runner.worker import WorkerLost

# An interface with no inputs asks the candidate's process for names, and runs nothing.
DESCRIPTION = Interface("function", (), {"names": Observation("result", holds="plain")})
MAX_LISTED = 5

Description = dict[str, list[str]]


def infer_method(source: Source, launcher: Launcher) -> Spec:
    """Return the one spec that clearly applies, or raise UsageError listing the likely ones."""
    place, _, symbol = source.target.rpartition(":")
    ids = method_ids()
    named = methods_called(symbol.rpartition(".")[2], ids)
    if len(named) == 1 and _is_role_allowed(find_spec(named[0]), symbol):
        return find_spec(named[0])
    found = _describe(source, launcher)
    # A class may inherit from one method and implement another, so only a blank name defers.
    title = next((name for name in found["names"] if words_of(name)), "")
    is_nameless = not title or words_of(title) in (["classifier"], ["regressor"], ["base"])
    module = PurePath(place).stem if place.endswith((".py", ".ipynb")) else place.split(".")[-1]
    named = named or methods_called(module if is_nameless else title, ids)
    if specs := [spec for spec in map(find_spec, named) if _is_role_allowed(spec, title)]:
        likely = clear = _narrowed(specs, found, source, launcher)
    else:
        specs = list(map(find_spec, ids))
        clear = [one for one in specs if _is_known_as(one, source.target)]
        scores = {one: _resemblance(one, found, f"{title} {module}") for one in specs}
        likely = sorted((one for one in specs if scores[one]), key=lambda one: -scores[one])
        if is_nameless and not clear:
            clear = [one for one in specs if _has_telling_signature(one, specs, found)]
    if len(clear) == 1:
        return clear[0]
    listed = ", ".join(one.id for one in (clear or likely)[:MAX_LISTED])
    advice = f"the likely ones are {listed}" if listed else "`conformance list` shows them"
    raise UsageError(f"cannot tell which method {source.target} is: give --method; {advice}")


def _describe(source: Source, launcher: Launcher) -> Description:
    reply = _ask(source, launcher, DESCRIPTION, Job({}, {}, 0))
    if isinstance(reply, LoadFailed):
        raise UsageError(reply.message)
    if "names" not in reply.values:
        raise UsageError(f"cannot tell which method {source.target} is: give --method")
    return dict(reply.values["names"])


def _ask(source: Source, launcher: Launcher, interface: Interface, job: Job) -> Answer | LoadFailed:
    worker = launcher.start()
    try:
        worker.send(Load(source, interface), LOAD_SECONDS)
        reply = worker.receive(LOAD_SECONDS)
        if isinstance(reply, Loaded):
            params = {name: job.params[name] for name in reply.parameters if name in job.params}
            worker.send(Run([Job(job.data, params, job.seed)]), LOAD_SECONDS)
            reply = worker.receive(LOAD_SECONDS)
    except WorkerLost as lost:
        return LoadFailed(f"While loading: {lost.message}")
    finally:
        worker.close()
    return Answer() if isinstance(reply, Loaded) else reply


def _is_role_allowed(spec: Spec, name: str) -> bool:
    """A RidgeClassifier is no regressor, and a KNNRegressor no classifier."""
    return {"classifier": "regressor", "regressor": "classifier"}.get(
        spec.interface.role
    ) not in words_of(name)


def _is_known_as(spec: Spec, target: str) -> bool:
    return target in (spec.reference, spec.twin and spec.twin.target)


def _narrowed(
    specs: list[Spec], found: Description, source: Source, launcher: Launcher
) -> list[Spec]:
    """Choose among methods that share a name, by the calls that exist and by what they return."""
    roles = {spec.interface.role: spec for spec in specs}
    if {*roles} == {"classifier", "transformer"}:
        if "predict" in found["methods"]:
            return [roles["classifier"]]
        return [roles["transformer"]] if found["methods"] else specs
    if {*roles} == {"classifier", "regressor"}:
        if "predict_proba" in found["methods"]:
            return [roles["classifier"]]
        averages = _averages(roles["regressor"], source, launcher)
        if averages is None:
            # A classifier may refuse the real numbers that a regressor is first tried on.
            averages = _averages(roles["classifier"], source, launcher)
        return specs if averages is None else [roles["regressor" if averages else "classifier"]]
    return specs


def _averages(spec: Spec, source: Source, launcher: Launcher) -> bool | None:
    """Say whether, fitted to whole numbers, it predicts values between them."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(24, 2))
    data = {"X": X, "y": rng.integers(3, size=len(X)), "X_new": X[:12]}
    params = spec.cases[0].draw(rng, 0).params | {
        "n_neighbors": 5,
        "max_depth": 2,
        "max_features": 1,
    }
    reply = _ask(source, launcher, spec.interface, Job(data, params, 0))
    seen = spec.interface.observations.items()
    name = next((name for name, one in seen if one.name == "predict"), "")
    if isinstance(reply, LoadFailed) or not isinstance(reply.values.get(name), np.ndarray | list):
        return None
    return not all(value in (0, 1, 2) for value in np.ravel(reply.values[name]))


def _members(spec: Spec) -> set[str]:
    return {one.name for one in spec.interface.observations.values() if one.name}


def _has_telling_signature(spec: Spec, specs: list[Spec], found: Description) -> bool:
    """Say whether it has the whole of this interface, with some name that no other method has."""
    interface = spec.interface
    required = {one.name for one in interface.parameters if not one.optional}
    required |= {one.name for one in interface.observations.values() if not one.optional} - {""}
    present = {*found["parameters"], *found["members"]}

    def names(one: Spec) -> set[str]:
        return {parameter.name for parameter in one.interface.parameters} | _members(one)

    particular = names(spec).difference(*(names(one) for one in specs if one is not spec))
    is_complete = required | {interface.fit} <= present
    return interface.role != "function" and is_complete and bool(particular & required)


def _resemblance(spec: Spec, found: Description, title: str) -> float:
    """Return how much of the spec's vocabulary the candidate shares; 0 if it cannot be that."""
    interface = spec.interface
    letters = "".join(words_of(title))
    score = 3.0 * sum(len(word) > 2 and word in letters for word in re.split("_", spec.id))
    if interface.role == "function":
        shared = {*interface.inputs, *(one.name for one in interface.parameters)}
        return 0.0 if found["methods"] else score + len(shared & {*found["parameters"]})
    for one in interface.parameters:
        is_there = bool({one.name, *one.aliases} & {*found["parameters"]})
        score += (0.5 if one.optional else 2) if is_there else -2 * (not one.optional)
    members = _members(spec)
    score += len(members & {*found["members"]}) - 0.1 * len(members)
    return max(score, 0.0)
