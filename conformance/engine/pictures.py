"""Collects what a report needs to draw the candidate beside the reference."""

from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.engine.bank import is_well_posed
from conformance.engine.differences import differing_rows, renamed_like
from conformance.engine.examination import Examination
from conformance.engine.jobs import outputs_of
from conformance.engine.shrink import keep
from conformance.interface import Observation
from conformance.kit.case import Case
from conformance.kit.outputs import Outputs
from conformance.messages import Answer
from conformance.record import Panel, Picture

# Cells along one side of a map of decision regions. A failure is worth more queries.
GRID, GRID_OF_A_FAILURE = 20, 36
CURVE_POINTS = 60
MOST_POINTS, MOST_COLOURS = 300, 10
NOT_UNIQUE = " An answer may look different from the reference's and still be right."


def draw(exam: Examination, deviates: bool) -> Picture | None:
    """Return the picture that suits the interface's role, at the cost of one fit at most."""
    painter = _Painter(exam, deviates)
    by_role: dict[str, list[Callable[[], Picture | None]]] = {
        "classifier": [painter.regions],
        "regressor": [painter.curve],
        "clusterer": [painter.clusters],
        "density": [painter.clusters, painter.curve],
        "transformer": [painter.embedding],
    }
    attempts = (paint() for paint in by_role.get(exam.spec.interface.role, ()))
    return next(filter(None, attempts), None)


class _Painter:
    def __init__(self, exam: Examination, deviates: bool) -> None:
        self.exam, self.spec, self.deviates = exam, exam.spec, deviates
        drawable = [
            case
            for case in exam.cases("core", "edge")
            if np.ndim(case.data.get("X", ())) == 2
            and len(case.X) <= MOST_POINTS
            and not case.raw_labels
            and not exam.best(case)[0].got.answer.failure
        ]
        # A failing case comes first, then an ordinary one, then one that is already flat.
        self.cases = sorted(
            drawable,
            key=lambda case: (
                exam.passes(case) == deviates,
                case.situation is not None,
                case.X.shape[1] != 2,
                len(case.X) < 20,
            ),
        )

    def regions(self) -> Picture | None:
        name = self._observation(lambda one: one.arguments == ("X_new",) and one.holds == "labels")
        if not name or not (chosen := self._with_features(2)):
            return None
        original, case = chosen
        classes, groups = np.unique(case.y, return_inverse=True)
        side, bounds = GRID_OF_A_FAILURE if self.deviates else GRID, _bounds(*case.X.T)
        steps = (np.arange(side) + 0.5) / side
        across, up = (low + steps * (high - low) for low, high in (bounds[:2], bounds[2:]))
        grid = np.column_stack([np.tile(across, side), np.repeat(up, side)])
        digits = {label: str(i % MOST_COLOURS) for i, label in enumerate(classes.tolist())}
        panels = []
        for title, outputs in self._run(original, case.with_data(X_new=grid)).items():
            if name not in outputs.values:
                return None
            rows = outputs.values[name].reshape(side, side).tolist()
            panels.append(_scatter(title, case.X, groups, bounds))
            panels[-1].regions = ["".join(digits.get(one, "?") for one in row) for row in rows]
        caption = f"Decision regions over the training points of {_named(original, case)}."
        if panels[0].regions != panels[1].regions:
            caption += " Small crosses mark where the two differ." if self.deviates else NOT_UNIQUE
        return Picture(caption, *panels)

    def curve(self) -> Picture | None:
        name = self._observation(lambda one: (one.arguments, one.shape) == (("X_new",), "q"))
        if not name or not (chosen := self._with_features(1)):
            return None
        original, case = chosen
        x = case.X[:, 0]
        places = np.linspace(*_bounds(x, x)[:2], CURVE_POINTS)[:, None]
        runs = self._run(original, case.with_data(X_new=places))
        curves = {title: one.values[name] for title, one in runs.items() if name in one.values}
        if len(curves) < 2 or not np.isfinite([*curves.values()]).all():
            return None
        heights = np.concatenate([*curves.values()])
        y = case.y if "y" in self.spec.interface.inputs else np.full(len(x), heights.min())
        bounds = _bounds(x, np.concatenate([heights, y]))
        panels = [_scatter(title, np.c_[x, y], np.zeros(len(x), int), bounds) for title in curves]
        for panel, curve in zip(panels, curves.values(), strict=True):
            panel.curve = _rounded(curve)
        called = self.spec.interface.observations[name].name
        caption = f"The curve of {called} over the training points of {_named(original, case)}."
        if self.deviates and panels[0].curve != panels[1].curve:
            caption += " The reference's is dashed beside the candidate's."
        return Picture(caption, *panels)

    def clusters(self) -> Picture | None:
        # A case can fail in a way that no single point shows.
        self.cases.sort(key=lambda case: not self._failing_rows(case, case.X[:, 0], "clusters"))
        found = self._per_row(lambda one: one.holds == "clusters")
        if not found:
            return None
        case, X, observed, expected = found
        observed, expected = observed.astype(int), expected.astype(int)
        points = _flattened(X)
        recoloured = np.where(observed < 0, -1, renamed_like(observed, np.abs(expected)))
        panels = [
            _scatter("candidate", points, recoloured),
            _scatter("reference", points, expected),
        ]
        panels[0].marked = self._failing_rows(case, observed, "clusters")
        seen_as = ", seen along its two principal axes" if X.shape[1] > 2 else ""
        return Picture(f"Clusters of case {case.name}{seen_as}.{_legend(panels[0])}", *panels)

    def embedding(self) -> Picture | None:
        found = self._per_row(lambda one: one.shape is not None and len(one.shape) == 2, wide=True)
        if not found:
            return None
        case, X, observed, expected = found
        if X is case.X and np.shape(case.data.get("y", ())) == (len(X),):
            groups, colours = np.unique(case.y, return_inverse=True)[1], "class"
        else:
            groups = 4 * np.argsort(np.argsort(expected[:, 0])) // len(X)
            colours = "quarter of the reference's first axis"
        panels = [
            _scatter("candidate", observed[:, :2], groups),
            _scatter("reference", expected[:, :2], groups),
        ]
        panels[0].marked = self._failing_rows(case, observed, "numbers")
        caption = f"The first two coordinates of case {case.name}, with a colour per {colours}."
        return Picture(caption + _legend(panels[0]), *panels)

    def _observation(self, is_wanted: Callable[[Observation], bool]) -> str | None:
        observations = self.spec.interface.observations.items()
        return next((name for name, one in observations if is_wanted(one)), None)

    def _per_row(
        self, is_wanted: Callable[[Observation], bool], wide: bool = False
    ) -> tuple[Case, Any, Any, Any] | None:
        """Return a case, its points, and what both sides have already said about each point."""
        for name, one in self.spec.interface.observations.items():
            source = {"n": "X", "q": "X_new"}.get((one.shape or "")[:1])
            for case in self.cases if source and is_wanted(one) else ():
                observed = self.exam.best(case)[0].got.values.get(name)
                if observed is None or (wide and observed.shape[1] < 2):
                    continue
                expected = self.exam.oracle.reference(case, self.exam.reading).values.get(name)
                if expected is not None and expected.shape == observed.shape:
                    return case, case.data[str(source)], observed, expected
        return None

    def _failing_rows(self, case: Case, answer: Any, holds: str) -> list[int]:
        """Return the rows that a failed requirement has other values for."""
        for one in self.exam.best(case)[1].values() if self.deviates else ():
            pair = (one.observed, one.expected)
            if one.outcome == "fail" and all(getattr(x, "shape", 0) == answer.shape for x in pair):
                return np.flatnonzero(differing_rows(*pair, holds)[0]).tolist()
        return []

    def _with_features(self, count: int) -> tuple[Case, Case] | None:
        """Return a case, and a single fit to its first features that is still well posed."""
        wide_enough = [case for case in self.cases if case.X.shape[1] >= count]
        axis = self.spec.axes["X"][1]
        for case in wide_enough[:8] + [one for one in wide_enough if one.X.shape[1] == count]:
            cut = keep(self.spec, case, axis, np.arange(count)).replace(reruns=(), earlier=None)
            if case.X.shape[1] == count or self._is_well_posed(cut):
                # Without their arguments, the costly searches for a boundary are skipped.
                observations = self.spec.interface.observations.values()
                unused = {
                    x for one in observations if one.kind == "boundary" for x in one.arguments
                }
                unused -= {"X", "X_new"}
                return case, cut.replace(
                    data={k: v for k, v in cut.data.items() if k not in unused}
                )
        return None

    def _is_well_posed(self, case: Case) -> bool:
        return self.exam.bank.memo.get(b"posed" + case.key, lambda: is_well_posed(self.spec, case))

    def _run(self, original: Case, case: Case) -> dict[str, Outputs]:
        """Fit the candidate. The reference's answer is kept in the bank."""
        exam, reading = self.exam, self.exam.reading

        def compute() -> Answer:
            return exam.oracle.reference(case, reading).answer

        key = b"picture" + case.key + repr(sorted(reading.ids)).encode()
        answer = compute() if reading.estimate else exam.bank.memo.get(key, compute, Answer)
        return {
            "candidate": exam.candidate.run([case], exam.best(original)[0].knobs)[case],
            "reference": outputs_of(self.spec, case, [answer]),
        }


def _named(original: Case, cut: Case) -> str:
    features = "feature" if cut.X.shape[1] == 1 else "two features"
    is_cut = cut.X.shape != original.X.shape
    return f"case {original.name}" + (f", cut to its first {features}" if is_cut else "")


def _legend(panel: Panel) -> str:
    return " Rings mark the points that fail." if panel.marked else NOT_UNIQUE


def _flattened(X: Any) -> Any:
    if X.shape[1] == 1:
        return np.c_[X, np.arange(len(X)) % 8]
    centred = X - X.mean(axis=0)
    return X if X.shape[1] == 2 else centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]


def _bounds(x: Any, y: Any) -> tuple[float, float, float, float]:
    margins = [0.08 * (np.ptp(values) or 1.0) for values in (x, y)]
    edges = [x.min() - margins[0], x.max() + margins[0], y.min() - margins[1], y.max() + margins[1]]
    left, right, bottom, top = _rounded(np.array(edges))
    return left, right, bottom, top


def _scatter(
    title: str, points: Any, groups: Any, bounds: tuple[float, float, float, float] | None = None
) -> Panel:
    x, y = points.astype(float).T
    return Panel(title, bounds or _bounds(x, y), _rounded(x), _rounded(y), groups.tolist())


def _rounded(values: Any) -> list[float]:
    # The record is JSON, which has no infinity.
    return [float(f"{value:.5g}") for value in np.nan_to_num(values.clip(-1e300, 1e300)).tolist()]
