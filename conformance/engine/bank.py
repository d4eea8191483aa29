"""A method's cases and the answers worked out for them, made once and replayed."""

import threading
import zlib
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from conformance import cache, wire
from conformance.kit.case import SMALL_SEEDS, Case, CaseSource, Random
from conformance.kit.spec import Spec

DRAWS = 200
RECENT = 5000


class Memo:
    """Results by key. Those from disk are decoded only when asked for."""

    def __init__(self, stored: dict[bytes, bytes] | None = None) -> None:
        self.stored = stored or {}
        self.fresh: dict[bytes, Any] = {}
        # Objects that are built from results, and are not stored.
        self.built: dict[bytes, Any] = {}
        # Threads that start together would each work out the same results.
        self._computing = threading.RLock()

    def get(self, key: bytes, compute: Callable[[], Any], kind: Any = Any) -> Any:
        """Return the result for this key, computing it only if it is not known."""
        if key in self.stored:
            return wire.decode(self.stored[key], kind)
        with self._computing:
            if key not in self.fresh:
                self.fresh[key] = compute()
        return self.fresh[key]


class Bank:
    """The cases of one spec and seed. One bank can serve many checks, in any thread.

    With stored=False nothing is read from or written to disk, as befits a secret seed.
    """

    def __init__(self, spec: Spec, seed: int = 0, *, stored: bool = True) -> None:
        self.spec, self.seed = spec, seed
        self._name = f"banks/{spec.id}-{seed}" if stored else None
        self._stamp = cache.fingerprint(_sources(spec)) if stored else ""
        content = cache.read(self._name, self._stamp) if self._name else None
        if content is None:
            self.cases, self.memo = draw_cases(spec, seed), Memo()
        else:
            self.cases, results = wire.decode(content, tuple[list[Case], dict[bytes, bytes]])
            self.memo = Memo(results)
        self._recent = Memo()
        self._saved = -1 if content is None else 0

    def recent(self) -> Memo:
        """Return a memo for results that may recur, but have no end: it is emptied when full."""
        if len(self._recent.fresh) > RECENT:
            self._recent = Memo()
        return self._recent

    def save(self) -> None:
        """Store the bank if anything was added to it."""
        fresh = dict(self.memo.fresh)
        if self._name and len(fresh) > self._saved:
            results = self.memo.stored | {key: wire.encode(one) for key, one in fresh.items()}
            cases = [case.replace() for case in self.cases]
            cache.write(self._name, self._stamp, wire.encode((cases, results)))
            self._saved = len(fresh)


def sources_of(spec: Spec) -> list[tuple[str | None, CaseSource]]:
    """Return every source of cases, with the id of its situation; None is core."""
    awkward = [(one.id, source) for one in spec.situations for source in one.sources]
    return [*((None, source) for source in spec.cases), *awkward]


def draw_cases(spec: Spec, seed: int) -> list[Case]:
    """Draw every case. Each has a generator of its own, so adding one changes no other."""
    cases = []
    seen: dict[tuple[str | None, str], int] = {}
    for situation, source in sources_of(spec):
        for number in range(source.count):
            serial = seen[situation, source.name] = seen.get((situation, source.name), 0) + 1
            name = f"{source.name}-{serial}" if source.is_random or serial > 1 else source.name
            rng = np.random.default_rng([seed, zlib.crc32(f"{situation} {name}".encode())])
            cases.append(
                draw_case(spec, source, number, rng).replace(name=name, situation=situation)
            )
    return cases


def draw_case(spec: Spec, source: CaseSource, number: int, rng: Random) -> Case:
    """Draw until the case is well posed."""
    for _ in range(DRAWS if source.is_random else 1):
        case = source.draw(rng, number).replace(seed=int(rng.integers(2**31 - 2**16)))
        if any(one.name == "random_state" for one in spec.interface.parameters):
            small = case.seed % SMALL_SEEDS
            case = case.with_params(random_state=case.params.get("random_state", small))
        if is_well_posed(spec, case):
            return case
    raise ValueError(f"{spec.id}: the source {source.name!r} gives no case inside the domain")


def is_well_posed(spec: Spec, case: Case) -> bool:
    """Say whether the case is in the spec's domain."""
    with np.errstate(all="ignore"):
        return bool(spec.domain(spec.with_defaults(case)))


def _sources(spec: Spec) -> list[str | Path]:
    """Return the files that a bank depends on: ours, the spec's own, and the libraries'."""
    here = Path(__file__).parent.parent
    folders = [
        here / "kit",
        here / "engine",
        here / "specs",
        here / "twins",
        here.parent / "reference",
    ]
    files: list[str | Path] = [here / "observe.py", here / "messages.py", str(np.__file__)]
    files += sorted(file for folder in folders for file in folder.rglob("*.py"))
    files += sorted({one.judge.__code__.co_filename for one in spec.requirements})
    # The twin is represented by its package, which takes a second to import and so is only found.
    twin = spec.twin.target.partition(":")[0].partition(".")[0] if spec.twin else "sklearn"
    for name in (spec.reference.partition(":")[0], twin, "scipy", "sklearn"):
        found = find_spec(name)
        files += [found.origin] if found and found.origin else []
    return files
