"""The inputs that affinity propagation is judged on: those where its conventions all agree."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, islice, product
from typing import Any

import numpy as np

from conformance.kit import Case, Random, data
from conformance.kit.variants import edited_module
from conformance.specs.clustering._centres import patch
from reference.arrays import Array
from reference.clustering import affinity_propagation as reference

UPDATE = "R = damped(R, proposed)\n        A = damped(A, availabilities(R))"
SCHEDULES = {
    "damped-last": {UPDATE: "R, A = damped(R, proposed), damped(A, availabilities(proposed))"},
    "simultaneous": {UPDATE: "R, A = damped(R, proposed), damped(A, availabilities(R))"},
}
# Each damping, with the rounds that it is followed for.
DAMPINGS = {0.5: 45, 0.6: 50, 0.7: 65, 0.75: 78, 0.8: 95, 0.9: 180}
# Relative. No choice of an exemplar is this close.
MARGIN = 2e-3
# As a share of the preference. A weaker r(k, k) + a(k, k) can change its sign a hundred rounds on.
FIRMNESS = 0.02
# A fit of fewer rounds is cut short on purpose.
ENOUGH_ROUNDS = 50
# No stopping rule ends a fit within this many rounds.
FIRST_ROUNDS = 8


def is_cut_short(case: Case) -> bool:
    return bool(case.params.get("max_iter", ENOUGH_ROUNDS) < ENOUGH_ROUNDS)


def graph(case: Case, ref: Any) -> Array:
    X = case.X.astype(float)
    return np.asarray(ref.with_preference(ref.similarities(X, X), case.params["preference"]))


def is_well_posed(case: Case) -> bool:
    """Say whether every damping, schedule, stopping rule and last step gives the same clusters."""
    if len(case.X) < 6 or (is_cut_short(case) and _has_early_exemplars(case)):
        return False
    if case.params["max_iter"] <= FIRST_ROUNDS:
        return True
    S = reference.similarities(case.X, case.X).astype(float)
    least = 3 if is_cut_short(case) else 1
    return _agreed_count(S.tobytes(), len(S), case.params["preference"]) >= least


# Shrinking asks about the same points again for each requirement that fails.
@lru_cache(maxsize=256)
def _agreed_count(similarities: bytes, n: int, preference: float | None) -> int:
    """Return the number of exemplars if all conventions clearly give the same ones, or else 0."""
    S = np.frombuffer(similarities).reshape(n, n)
    outcomes = _outcomes(S, preference)
    first = next(outcomes)
    if first is None or not _is_clear(S, np.array(first)):
        return 0
    return len(set(first)) if all(one == first for one in outcomes) else 0


def _schedules() -> list[Any]:
    edits = [(), *(tuple(one.items()) for one in SCHEDULES.values())]
    return [edited_module(reference.__name__, one).rounds for one in edits]


def _has_early_exemplars(case: Case) -> bool:
    """A heavily damped fit should end with none, so that a candidate refuses all such or none."""
    S, damping = graph(case, reference), case.params["damping"]
    return damping > 0.8 and any(
        len(reference.exemplars(R, A))
        for rounds in _schedules()
        for R, A in islice(rounds(S, damping), case.params["max_iter"] + 1)
    )


def _outcomes(S: Array, given: float | None) -> Iterator[tuple[int, ...] | None]:
    """Yield each point's exemplar, or None if the messages do not settle cleanly."""
    medians = np.median(S), np.median(S[np.triu_indices(len(S), 1)])
    exact = medians if given is None else (given,)
    runs = [(damping, one) for damping in DAMPINGS for one in exact]
    # Noise that is added to break ties must not matter either.
    runs += [(0.5, exact[0] * (1 - MARGIN)), (0.5, exact[-1] * (1 + MARGIN))]
    for (damping, preference), rounds in product(runs, _schedules()):
        history = islice(
            rounds(reference.with_preference(S, preference), damping), DAMPINGS[damping]
        )
        beliefs = np.array([R + A for R, A in history])
        is_firm = np.abs(beliefs[-1].diagonal()).min() >= FIRMNESS * abs(preference)
        yield _settled(S, beliefs, damping) if is_firm else None


def _settled(S: Array, beliefs: Array, damping: float) -> tuple[int, ...] | None:
    """Return each point's exemplar, if they are read alike from the diagonal and from each row.

    Neither reading may pause on the way for long enough to end a fit.
    """
    # Under the usual 10 rounds at damping 0.5, and under 15 at 0.7.
    patience = 4.4 / (1 - damping)
    is_exemplar, choices = beliefs.diagonal(axis1=1, axis2=2) > 0, beliefs.argmax(axis=2)
    for states in (is_exemplar, choices):
        stays = [len(list(same)) for _, same in groupby(states, key=np.ndarray.tobytes)]
        if max(stays[:-1], default=0) >= patience or stays[-1] < 2 * patience:
            return None
    # Beliefs that still drift can change the exemplars a hundred rounds later.
    own = beliefs[-2:].diagonal(axis1=1, axis2=2)
    if damping == 0.5 and (np.sign(own[1] + 1000 * (own[1] - own[0])) != np.sign(own[1])).any():
        return None
    chosen = np.flatnonzero(is_exemplar[-1])
    if not len(chosen) or (chosen[S[:, chosen].argmax(axis=1)] != choices[-1]).any():
        return None
    return tuple(choices[-1])


def _is_clear(S: Array, owners: Array) -> bool:
    """Say whether each point clearly prefers its exemplar, and each cluster its own medoid.

    Then the common last step, which replaces the exemplars by the medoids, changes nothing.
    """
    chosen = np.unique(owners)
    is_rival = chosen != owners[:, None]
    own = S[np.arange(len(S)), owners][:, None]
    is_member = owners == chosen[:, None]
    totals = is_member @ S
    kept = totals[np.arange(len(chosen)), chosen][:, None]
    is_other = is_member & (np.arange(len(S)) != chosen[:, None])
    return bool(
        (S[:, chosen] < own * (1 + MARGIN))[is_rival].all()
        and (totals < kept * (1 + MARGIN))[is_other].all()
    )


def by_default(rng: Random) -> Case:
    """Draw points with no clusters in them, so that the exemplars turn on every detail."""
    X = patch(rng, (14, 18)) * rng.choice([0.5, 1, 4])
    return Case({"X": X, "X_new": data.queries(rng, X)}, {"preference": None})


def scattered(rng: Random) -> Case:
    case = by_default(rng)
    median = np.median(reference.similarities(case.X, case.X))
    preference = float(f"{median * 2 ** rng.uniform(-0.8, 0.6):.3g}")
    return case.with_params(preference=preference, damping=0.5).replace(needs=("preference",))


def with_outlier(rng: Random) -> Case:
    """Add a point so far off that it is an exemplar from the first round, unlike all the others."""
    case = scattered(rng)
    outlier = case.X.max(axis=0) + 3 * np.sqrt(-case.params["preference"])
    return case.with_data(X=data.on_grid(rng.permutation(np.vstack([case.X, outlier]))))


def heavily_damped(rng: Random) -> Case:
    case = scattered(rng).with_params(damping=0.9, max_iter=600, convergence_iter=60)
    return case.replace(needs=("preference", "damping", "max_iter", "convergence_iter"))


def cut_short(rng: Random) -> Case:
    """Draw points for a fit that is given too few rounds to finish."""
    return scattered(rng).replace(needs=("preference", "damping", "max_iter"))


def quick_to_choose(rng: Random) -> Case:
    """Draw a preference so high that the loneliest points have r(k, k) > 0 from the start."""
    case = cut_short(rng)
    nearest = np.sort(reference.similarities(case.X, case.X), axis=1)[:, -2]
    return case.with_params(preference=float(f"{np.quantile(nearest, 0.3):.3g}"))


def on_a_line(rng: Random) -> Case:
    X = np.r_[0:3, 7:12, 16:19][:, None] + rng.uniform(-0.3, 0.3, (11, 1))
    X = data.on_grid(rng.permutation(X))
    params = {"preference": -30.0, "damping": 0.5}
    return Case({"X": X, "X_new": data.queries(rng, X)}, params, needs=("preference",))


def repeated_row(rng: Random) -> Case:
    """Repeat an outermost row: a repeated exemplar would tie with its copy."""
    case = on_a_line(rng)
    return case.with_data(X=rng.permutation(np.vstack([case.X, case.X.max(axis=0)])))
