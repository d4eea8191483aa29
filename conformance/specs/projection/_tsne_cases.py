"""The inputs that t-SNE is judged on."""

from conformance.kit import Case, Random, data
from reference.arrays import Array

ROWS, FEATURES = 60, 8
# On fewer rows the usual step sizes throw a plane embedding so far out that it does not recover.
PLANE_ROWS = 80


def cloud(rng: Random, rows: int = ROWS) -> Array:
    """Clusters would drift apart for ever, so there are none."""
    return data.points(rng, (rows, rows), (FEATURES, FEATURES), stretch=1.5)["X"]


def three_clouds(rng: Random, rows: int = PLANE_ROWS, scale: float = 1.0) -> Case:
    """A correct run may end unsettled, so the best of three is judged."""
    reruns = [{"X": scale * cloud(rng, rows), "seed": int(rng.integers(2**31))} for _ in range(2)]
    return Case({"X": scale * cloud(rng, rows), "rows": rows}, reruns=reruns)


def in_space(rng: Random) -> Case:
    """Barnes–Hut settles only at a low perplexity, and plain descent only at a higher one."""
    case = three_clouds(rng, ROWS).with_params(n_components=3, perplexity=5.0)
    higher = {"X": cloud(rng), "perplexity": 14.0, "seed": int(rng.integers(2**31))}
    return case.replace(reruns=[*case.reruns, higher])


def is_well_posed(case: Case) -> bool:
    return len(case.X) >= case.data.get("rows", ROWS) and case.X.shape[1] >= FEATURES


def one_cloud(rng: Random) -> Case:
    return Case({"X": cloud(rng)}, {"n_components": 2, "perplexity": 10.0})
