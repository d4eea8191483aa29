"""Dictionary learning: any dictionary that one more round would leave in place is right."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from conformance.kit import (
    Budget,
    Case,
    Expected,
    Finding,
    Interface,
    Outputs,
    Parameter,
    Random,
    Spec,
    Tolerance,
    Twin,
    at_most,
    attribute,
    call,
    data,
    generated,
    holds,
    rounding,
    twists,
    worst,
)
from conformance.kit.observations import N_COMPONENTS, RANDOM_STATE
from conformance.specs.linear._penalty import PENALTY_NAMES
from reference.arrays import Array

# On fewer rows an atom is barely pinned down, so shrinking stops here too.
ROWS = 16
LENGTH = rounding(1)
STEP = Tolerance(
    1e-4, "a solver may stop once a round would gain under 0.01% of the objective", doubtful=5e-4
)
CODES = Tolerance(1e-3, "an iterative lasso solver may stop within 0.1% of the least objective")


def sparse_mixes(rng: Random, atoms: int = 3, features: int = 5) -> Case:
    """Each row is mostly one of the atoms, which are oblique and unequally used, plus noise."""
    D = np.linalg.qr(rng.normal(size=(8, 8)))[0][:atoms, :features]
    D = D / np.linalg.norm(D, axis=1, keepdims=True) + 0.15 * rng.normal(size=D.shape)

    def draw(n: int) -> Array:
        main = np.eye(atoms)[data.unbalanced_labels(rng, n, atoms)] * rng.uniform(3, 7, (n, 1))
        U = main * rng.choice([1, 1, -1], (n, 1)) + rng.laplace(0, 0.7, (n, atoms))
        return data.on_grid(U @ D + rng.normal(0.2, 0.4, (n, features)))

    # From some starts a correct solver crawls past a saddle point, so the best run is judged.
    reruns = [{"X": draw(ROWS), "seed": int(rng.integers(2**31))} for _ in range(atoms // 2)]
    params = {"n_components": atoms, "alpha": 1.0}
    return Case({"X": draw(ROWS), "X_new": draw(8)}, params, reruns=reruns)


spec = Spec(
    id="dictionary_learning",
    title="Dictionary learning",
    topic="Named: dictionary learning",
    reference="reference.projection.dictionary_learning:DictionaryLearning",
    twin=Twin("sklearn.decomposition:DictionaryLearning", follows=["matching-pursuit"]),
    interface=Interface(
        "transformer",
        ("X",),
        {
            "atoms": attribute(
                "components_", shape="kd", aliases=("dictionary_", "dictionary", "atoms_", "D")
            ),
            "codes": call("transform", "X_new", shape="qk", optional=True),
        },
        (
            Parameter("n_components", (*N_COMPONENTS.aliases, "n_atoms")),
            Parameter("alpha", PENALTY_NAMES),
            RANDOM_STATE,
        ),
    ),
    cases=[
        generated(sparse_mixes, 3, alpha=[1.5, 0.7, 1.0]),
        generated(partial(sparse_mixes, atoms=2, features=4), 1, alpha=[2.0]),
        generated(partial(sparse_mixes, atoms=4, features=3), 1, alpha=[1.5]),
        # Where rows use several oblique atoms, the ways of updating them end furthest apart.
        generated(partial(sparse_mixes, features=3), 1, alpha=[0.5]),
    ],
    domain=lambda case: (
        len(case.X) >= max(ROWS, 4 * case.params["n_components"]) and case.X.shape[1] > 2
    ),
    budget=Budget(iterations=(300, 3_000), steps=(0.1, 0.01, 0.001), tolerances=(1e-10,)),
    library=tuple(
        f"sklearn.decomposition.{name}"
        for name in (
            "DictionaryLearning",
            "MiniBatchDictionaryLearning",
            "dict_learning",
            "dict_learning_online",
        )
    ),
)


def lengths(got: Outputs) -> Array:
    return np.linalg.norm(got.atoms, axis=1)


@spec.requirement(
    "dictionary_learning.bounded",
    alone="The atoms are not scaled back to length 1: divide each row of components_ by its own length.",
)
def bounded(case: Case, got: Outputs, want: Expected) -> Finding:
    """No atom is longer than 1."""
    return at_most(lengths(got).max() - 1, LENGTH, "An atom is longer than 1.", lengths(got), 1.0)


@lru_cache(maxsize=256)
def _best_codes(ref: Any, rows: bytes, atoms: bytes, d: int, alpha: float) -> Array:
    X, D = (np.frombuffer(one).reshape(-1, d) for one in (rows, atoms))
    return ref.sparse_codes(X, D, alpha)


def best_codes(X: Array, D: Array, alpha: float, ref: Any) -> Array:
    """Return the lasso's codes, which many conventions and mistakes ask for again."""
    return _best_codes(ref, X.tobytes(), D.tobytes(), X.shape[1], alpha)


def one_more_round(case: Case, got: Outputs, ref: Any) -> Finding:
    X, D, alpha = case.X.astype(float), got.atoms, case.params["alpha"]
    U = best_codes(X, D, alpha, ref)
    if not U.any():
        return holds(False, "No row has a use for any atom.", D)
    moved = ref.updated_atoms(X, U, D)
    gain = ((U**2).sum(axis=0) @ (moved - D) ** 2).sum() / 2 / ref.objective(X, U, D, alpha)
    return at_most(gain, STEP, "One more round would move the atoms.", D, moved)


@spec.requirement("dictionary_learning.stationary", converges=True)
def stationary(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """Given the best sparse codes, updating the atoms gains nothing, in at least one run."""
    if lengths(got).max() > 1 + LENGTH.value:
        return None
    first = one_more_round(case, got, want.ref)
    if first.outcome == "pass":
        return first
    runs = zip(case.runs[1:], got.reruns, strict=True)
    findings = [first, *(one_more_round(one, run, want.ref) for one, run in runs)]
    return min(findings, key=lambda one: np.inf if one.error is None else one.error)


def matching_pursuit(case: Case, got: Outputs) -> Finding | None:
    """The codes are sparse, start with the likest atom, and are least squares on those used."""
    X, D, U = case.X_new, got.atoms, got.codes
    likeness, used = np.abs(X @ D.T), U != 0
    left = np.abs((X - U @ D) @ D.T)[used].max(initial=0.0)
    missed = (likeness.max(axis=1) - (likeness * used).max(axis=1)).max()
    slack = rounding(likeness.max(), 10)
    return worst(
        holds(len(U) == 1 or not used.all(), "Every code uses every atom.", U),
        at_most(missed, slack, "A code lacks the atom that is most like its point.", U),
        at_most(left, slack, "A code is not the least-squares fit on its own atoms.", U),
    )


@spec.requirement(
    "dictionary_learning.codes",
    converges=True,
    alone="The atoms are right, but transform does not give the best sparse codes for them.",
)
def codes(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """transform gives the best sparse codes for the atoms."""
    if want.follows("matching-pursuit"):
        return matching_pursuit(case, got)
    X, D, alpha = case.X_new.astype(float), got.atoms, case.params["alpha"]
    given, best = got.codes, best_codes(X, D, alpha, want.ref)
    # Where atoms are nearly parallel the codes are ill determined, but their cost is not.
    error = abs(want.ref.objective(X, given, D, alpha) / want.ref.objective(X, best, D, alpha) - 1)
    return at_most(error, CODES, "The codes do not minimise the objective.", given, best)


PAIRS = [generated(partial(sparse_mixes, atoms=2, features=4), 1, alpha=[1.5])]
spec.twist(twists.REFIT, twists.ONE_QUERY, twists.integers(), count=1, of=PAIRS)
spec.situation(
    "dictionary_learning.zero-row",
    "edge",
    "It is right when a row, and so its code, is all zeros.",
    generated(
        lambda rng: twists.changed(
            sparse_mixes(rng, 2, 4), ["X_new"], lambda X: np.vstack([0 * X[:1], X])
        ),
        1,
    ),
)
spec.twist(twists.tiny_scale(alpha=1), count=1, of=PAIRS)
spec.caveat("A local optimum is certified. How good a one it is, is not judged.")

spec.convention(
    "unhalved-loss",
    "The squared error carries no factor ½, which halves alpha.",
    axis="loss",
    params=lambda case: {"alpha": case.params["alpha"] / 2},
)
spec.convention(
    "mean-loss",
    "The squared error is averaged over the features, so alpha counts once per feature.",
    axis="loss",
    params=lambda case: {"alpha": case.params["alpha"] * case.X.shape[1]},
)
ATOM = "atom = U[:, j] @ unexplained / (U[:, j] @ U[:, j])"
spec.convention(
    "optimal-directions",
    "All atoms are fitted at once by least squares, and then scaled to length 1.",
    edits={
        "D = D.copy()": "D, solved = D.copy(), np.linalg.pinv(U) @ X",
        ATOM: "atom = 1e6 * solved[j]",
    },
)
spec.convention(
    "matching-pursuit",
    "transform chooses atoms greedily and fits them by least squares, as scikit-learn's does.",
)

SHRINK = "np.sign(values) * np.maximum(np.abs(values) - by, 0.0)"
for id, hint, edits in [
    (
        "hard-threshold",
        "Codes under alpha are set to 0, but the others are not moved towards 0.",
        {SHRINK: "values * (np.abs(values) > by)"},
    ),
    (
        "no-negative-codes",
        "The soft threshold drops the sign, so negative codes become 0.",
        {SHRINK: "np.maximum(values - by, 0.0)"},
    ),
    (
        "threshold-not-scaled",
        "A proximal step thresholds by alpha, where it needs alpha times the step size.",
        {"unexplained, alpha)": "unexplained, alpha * np.linalg.norm(gram, 2))"},
    ),
    (
        "codes-ignore-other-atoms",
        "Each code is the thresholded product with its atom, as if the atoms were perpendicular.",
        {" - U @ gram[j] + U[:, j] * gram[j, j]": ""},
    ),
    (
        "atoms-ignore-each-other",
        "Each atom is fitted to the whole of X, not to what the other atoms leave unexplained.",
        {"X - U @ D + np.outer(U[:, j], D[j])": "X"},
    ),
    (
        "length-is-sum-of-sizes",
        "Atoms are divided by the sum of their entries' sizes, not by their Euclidean length.",
        {"np.linalg.norm(atom)": "np.abs(atom).sum()"},
    ),
]:
    spec.fault(id, hint, edits, caught_by="dictionary_learning.stationary")
