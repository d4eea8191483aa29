"""A case is one input to a method. A source draws cases."""

import dataclasses
import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from conformance import wire
from conformance.interface import ASKED_FIRST

Data = dict[str, Any]
type Random = np.random.Generator

# What the axes of the usual inputs count: n rows, d features, q and r queries, k clusters.
AXES = {"X": "nd", "y": "n", "X_new": "qd", ASKED_FIRST: "rd", "init": "kd"}
# random_state stays below this. People's seeds are small, and their code may multiply one.
SMALL_SEEDS = 2**16


@dataclass(frozen=True, eq=False)
class Case:
    """Data, read as attributes (`case.X`), and parameters.

    Only the data that the interface names is sent to the candidate, so the rest can hold
    a planted truth.
    """

    data: Data
    params: Data = field(default_factory=dict)
    name: str = ""
    # The id of the edge or stress requirement that this case belongs to. None is core.
    situation: str | None = None
    # Further fits, each with these parameters or data replaced, read as got.reruns[i].
    # The key "seed" replaces the seed, and random_state with it.
    reruns: Sequence[Data] = ()
    # Optional parameters without which the case has no point.
    needs: Sequence[str] = ()
    # Data that the same instance is fitted to first.
    earlier: Data | None = None
    raw_labels: bool = False
    # Seeds the global generators before the fit.
    seed: int = 0

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__dict__["data"][name]
        except KeyError:
            raise AttributeError(f"the case has no data called {name!r}") from None

    def replace(self, **fields: Any) -> Case:
        """Return a copy with these fields replaced."""
        # Judging makes thousands of copies, and dataclasses.replace is five times as slow.
        copy = object.__new__(Case)
        vars(copy).update({name: vars(self)[name] for name in FIELDS}, **fields)
        return copy

    def with_data(self, **data: Any) -> Case:
        """Return a copy with this data added or replaced."""
        return self.replace(data={**self.data, **data})

    def with_params(self, **params: Any) -> Case:
        """Return a copy with these parameters added or replaced."""
        if all(name in self.params and self.params[name] is params[name] for name in params):
            return self
        changed = self.replace(params={**self.params, **params})
        changed.__dict__["_data_digest"] = self._data_digest
        return changed

    @cached_property
    def classes(self) -> Any:
        """The distinct labels in y, in order."""
        return np.unique(self.y)

    @property
    def n_classes(self) -> int:
        return len(set(self.y.tolist()))

    @cached_property
    def runs(self) -> list[Case]:
        """This case followed by its reruns, each as a case of its own."""
        runs = [self]
        for rerun in self.reruns:
            data = {name: rerun.get(name, value) for name, value in self.data.items()}
            params = {name: value for name, value in rerun.items() if name not in (*data, "seed")}
            if "seed" in rerun and "random_state" in self.params:
                params["random_state"] = rerun["seed"] % SMALL_SEEDS
            seed = rerun.get("seed", self.seed)
            runs.append(self.replace(data=data, params=self.params | params, seed=seed, reruns=()))
        return runs

    @cached_property
    def key(self) -> bytes:
        """A digest of everything that the right answer depends on."""
        return _digest([self._data_digest, sorted(self.params.items(), key=lambda item: item[0])])

    @cached_property
    def _data_digest(self) -> bytes:
        return _digest([self.data, self.reruns, self.seed])


FIELDS = [one.name for one in dataclasses.fields(Case)]


def _digest(value: object) -> bytes:
    return hashlib.blake2b(wire.encode(value), digest_size=12).digest()


@dataclass(frozen=True)
class CaseSource:
    """Draws `count` cases. `draw` takes a generator and the case's number."""

    name: str
    draw: Callable[[Random, int], Case]
    count: int
    is_random: bool = True


def generated(
    make: Callable[[Random], Case | Data], count: int, **choices: Sequence[Any]
) -> CaseSource:
    """Return `count` random cases, which go through the listed values of each parameter.

    A draw that falls outside the spec's domain is drawn again.
    """

    def draw(rng: Random, number: int) -> Case:
        made = make(rng)
        case = made if isinstance(made, Case) else Case(made)
        # Each parameter slips by another amount per round, so that the combinations vary.
        params = {
            name: values[(number + slip * (number // len(values))) % len(values)]
            for slip, (name, values) in enumerate(choices.items())
        }
        return case.with_params(**params)

    name = getattr(getattr(make, "func", make), "__name__", "")
    return CaseSource(name.replace("_", "-") if name.isidentifier() else "random", draw, count)


def example(
    name: str, data: Mapping[str, Any] | Callable[[], Case | Data], **params: Any
) -> CaseSource:
    """Return one fixed case, given as arrays or as a function that makes them when needed."""

    def draw(rng: Random, number: int) -> Case:
        made = data() if callable(data) else dict(data)
        return (made if isinstance(made, Case) else Case(made)).with_params(**params)

    return CaseSource(name, draw, 1, is_random=False)
