"""The inputs that a Gaussian mixture is judged on.

A wrong E-step moves the fit far only where components overlap, and differ in weight and in
shape. Each has rows enough that EM seldom collapses onto a few of them.
"""

from collections.abc import Callable

import numpy as np

from conformance.kit import Case, Data, Random, data
from conformance.kit.case import CaseSource
from reference.arrays import Array
from reference.probability.covariance_matrix import covariance_matrix

ROWS_PER_COMPONENT = 12
# A start repeats a row at most one time in 40, so all of these do so under 1e-6 of the time.
STARTS = 4


def is_well_posed(case: Case) -> bool:
    """The bound on the rows also keeps shrinking away from inputs that invite a collapse."""
    n, d = case.X.shape
    variances = np.linalg.eigvalsh(covariance_matrix(case.X))
    k = case.params["n_components"]
    least = case.data.get("rows", ROWS_PER_COMPONENT * (1 if k == 1 else k * d))
    return n >= least and variances[0] > variances[-1] / 30


def sample(rng: Random, sizes: list[int], means: Array, spreads: Array) -> Data:
    """Draw components with these axis-aligned spreads, then turn and move them all together."""
    d = means.shape[1]
    parts = zip(sizes, means, spreads, strict=True)
    Z = np.vstack([mean + spread * rng.normal(size=(size, d)) for size, mean, spread in parts])
    turned = rng.permutation(Z) @ np.linalg.qr(rng.normal(size=(d, d)))[0]
    X = 2 * data.skew(rng, turned, stretch=1.3, offset=2)
    return {"X": X, "X_new": data.queries(rng, X, 60)}


def posed(drawn: Data, k: int) -> Case:
    return Case(drawn, {"n_components": k})


def lopsided(rng: Random, d: int = 2) -> Case:
    """A large component beside a small, narrow one."""
    means, spreads = np.zeros((2, d)), np.array([[1.0], [0.5]]) * np.ones(d)
    means[1, 0] = rng.uniform(2, 2.6)
    return posed(sample(rng, [75, 25], means, spreads), 2)


def nested(rng: Random, d: int = 2) -> Case:
    """A narrow component inside a wide one, where k-means is a poor start."""
    spreads = np.array([[1.0], [0.1 * d]]) * np.ones(d)
    return posed(sample(rng, [30, 75], rng.normal(0, 0.1, (2, d)), spreads), 2)


def crossed(rng: Random, size: float = 1.0) -> Case:
    """Two long components that cross, the rarer one `size` times as large as the other."""
    spreads = np.array([[1.2, 0.25], [0.25 * size, 1.2 * size]])
    return posed(sample(rng, [80, 24], rng.normal(0, 0.3, (2, 2)), spreads), 2)


def three(rng: Random) -> Case:
    means = np.array([[0, 0], [3.5, 0], [1, 4]]) + rng.normal(0, 0.2, (3, 2))
    return posed(sample(rng, [60, 25, 40], means, np.array([[1, 1], [0.5, 0.8], [1.2, 0.6]])), 3)


def apart(rng: Random, rows: int = 50, d: int = 2) -> Case:
    means, spreads = 4 * np.eye(2, d), rng.uniform(0.7, 1.2, (2, d))
    return posed(sample(rng, [rows - rows // 3, rows // 3], means, spreads), 2)


def single(rng: Random) -> Case:
    drawn = data.points(rng, rows=(14, 20), features=(2, 4), offset=2)
    return posed({name: 2 * values for name, values in drawn.items()}, 1)


def iris() -> Case:
    drawn = data.named("iris", features=2)
    case = posed({name: data.on_grid(4 * drawn[name]) for name in ("X", "X_new")}, 2)
    return case.replace(reruns=[{"seed": 1}])


def twice(make: Callable[..., Case], count: int = 1, **details: object) -> CaseSource:
    """Pair two data sets of one kind, as a correct fit now and then runs out of steps on one."""

    def draw(rng: Random, number: int) -> Case:
        second = {**make(rng, **details).data, "seed": int(rng.integers(2**31))}
        first = make(rng, **details)
        # With rows dropped the components overlap in another way, and EM may simply be slow.
        return first.with_data(rows=len(first.X)).replace(reruns=[second])

    return CaseSource(make.__name__, draw, count)


def several_starts(rng: Random) -> Case:
    first, *others = (apart(rng, rows=50 + number) for number in range(STARTS))
    reruns = [{**one.data, "seed": int(rng.integers(2**31))} for one in others]
    return first.with_data(shows="starts").replace(reruns=reruns)


def few_steps(rng: Random) -> Case:
    """Fit each of two data sets for a step or three, and then for many."""
    first, second = crossed(rng), nested(rng)
    reruns = [{"max_iter": 25}, {**second.data, "max_iter": 1}, {**second.data, "max_iter": 25}]
    case = first.with_data(shows="steps").with_params(max_iter=3)
    return case.replace(reruns=reruns, needs=("max_iter",))


def whole_numbers(rng: Random, name: str) -> Case:
    case = apart(rng)
    scaled = {key: np.rint(4 * values) for key, values in case.data.items()}
    return case.with_data(**{**scaled, name: scaled[name].astype(int)})


def far_queries(rng: Random) -> Case:
    case = apart(rng)
    return case.with_data(X_new=case.X_new + 1000 * np.sign(rng.normal(size=case.X_new.shape)))
