"""The inputs that t-SNE is judged on."""

from collections.abc import Sequence

from conformance.kit import Case, Random, data
from reference.arrays import Array

ROWS, FEATURES = 60, 8
# On fewer rows the usual step sizes throw a plane embedding so far out that it does not recover.
PLANE_ROWS = 80


def cloud(rng: Random, rows: int = ROWS) -> Array:
    """Clusters would drift apart for ever, so there are none."""
    return data.points(rng, (rows, rows), (FEATURES, FEATURES), stretch=1.5)["X"]


def clouds(rng: Random, rows: int, perplexities: Sequence[float], scale: float = 1.0) -> Case:
    """A correct run may end unsettled, so the best of several is judged."""
    first, *others = perplexities
    reruns = [
        {"X": scale * cloud(rng, rows), "perplexity": one, "seed": int(rng.integers(2**31))}
        for one in others
    ]
    drawn = {"X": scale * cloud(rng, rows), "rows": rows}
    return Case(drawn, {"perplexity": first}, reruns=reruns)


def three_clouds(rng: Random, perplexity: float, scale: float = 1.0) -> Case:
    """Large steps with momentum settle best at a low perplexity, and without it at a high one.

    Some implementations refuse a perplexity above a third of the rows.
    """
    return clouds(rng, PLANE_ROWS, (perplexity, 6.0, 26.0), scale).with_params(n_components=2)


def in_space(rng: Random) -> Case:
    """Barnes–Hut settles only at a low perplexity, and plain descent only at a higher one."""
    return clouds(rng, ROWS, (5.0, 5.0, 5.0, 14.0)).with_params(n_components=3)


def is_well_posed(case: Case) -> bool:
    return len(case.X) >= case.data.get("rows", ROWS) and case.X.shape[1] >= FEATURES


def one_cloud(rng: Random) -> Case:
    return Case({"X": cloud(rng)}, {"n_components": 2, "perplexity": 10.0})
