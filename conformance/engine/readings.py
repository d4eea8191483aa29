"""A reading is one account of what the candidate is meant to compute."""

import dataclasses
import itertools
import zlib
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache

from conformance.engine.options import Options
from conformance.errors import unknown_name
from conformance.kit.case import Case
from conformance.kit.clauses import Convention
from conformance.kit.spec import Spec
from conformance.kit.variants import Edits


@dataclass(frozen=True)
class Mistake:
    """A supposed mistake: edits to the reference, or a change to what the reference is given."""

    id: str
    hint: str
    edits: Edits = ()
    change: Callable[[Case], Case] | None = None
    where: Callable[[Case], bool] | None = None


@dataclass(frozen=True, eq=False)
class Reading:
    """One convention per axis and, when diagnosing, a mistake."""

    conventions: tuple[Convention, ...] = ()
    # The number that an estimated convention was found to have.
    estimate: float | None = None
    mistake: Mistake | None = None

    @cached_property
    def ids(self) -> frozenset[str]:
        return frozenset(one.id for one in self.conventions)

    @cached_property
    def edits(self) -> Edits:
        own = self.mistake.edits if self.mistake else ()
        return tuple(edit for one in self.conventions for edit in one.edits) + own

    @cached_property
    def edits_digest(self) -> bytes:
        return zlib.crc32(repr(self.edits).encode()).to_bytes(4)

    @cached_property
    def estimated(self) -> Convention | None:
        """The convention that needs a number, if there is one."""
        return next((one for one in self.conventions if one.estimate), None)

    def replace(self, **fields: object) -> Reading:
        return dataclasses.replace(self, **fields)  # type: ignore[arg-type]

    def on(self, case: Case) -> Reading:
        """Return this reading without the conventions that make no difference to the case."""
        idle = [one for one in self.conventions if one.where and not one.where(case)]
        if not idle:
            return self
        return self.replace(conventions=tuple(one for one in self.conventions if one not in idle))

    def translate(self, spec: Spec, case: Case) -> Case:
        """Return the case in the reference's terms."""
        change = self.mistake and self.mistake.change
        return _translated(spec, case, self.conventions, self.estimate, change)


# Every mistake, and every submission of a class, asks for the same few again.
@lru_cache(4096)
def _translated(
    spec: Spec,
    case: Case,
    conventions: tuple[Convention, ...],
    estimate: float | None,
    change: Callable[[Case], Case] | None,
) -> Case:
    case = spec.with_defaults(case)
    if change:
        case = change(case)
    for one in conventions:
        if one.params and not one.estimate:
            case = case.with_params(**one.params(case))
        elif one.params and estimate is not None:
            case = case.with_params(**one.params(case, estimate))
    return case


def accepted_ids(spec: Spec, options: Options) -> frozenset[str]:
    """Return the conventions that pass, having checked the names in the options."""
    known = [one.id for one in spec.conventions]
    for name in (*options.accept, *options.reject):
        if name not in known:
            raise unknown_name(f"convention of {spec.id}", name, known)
    by_default = {one.id for one in spec.conventions if one.accepted}
    return frozenset({*by_default, *options.accept} - {*options.reject})


def all_readings(spec: Spec, parameters: Collection[str]) -> list[Reading]:
    """Return every combination that fits a candidate with these parameters, plainest first."""
    axes: dict[str, list[Convention | None]] = {}
    for one in spec.conventions:
        lacks_needed = one.only_with is not None and one.only_with not in parameters
        if not lacks_needed and one.only_without not in parameters:
            axes.setdefault(one.axis, []).append(one)
    for choices in axes.values():
        if not any(one and one.is_default for one in choices):
            choices.insert(0, None)
    readings = [Reading(tuple(filter(None, each))) for each in itertools.product(*axes.values())]
    return sorted(readings, key=_strangeness)


def reading_of(spec: Spec, ids: Collection[str]) -> Reading:
    """Return the reading that follows exactly these conventions."""
    return Reading(tuple(one for one in spec.conventions if one.id in ids))


def _strangeness(reading: Reading) -> tuple[bool, int]:
    return reading.estimated is not None, sum(not one.is_default for one in reading.conventions)
