"""Measures how far the forces in a candidate's embeddings are from cancelling."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from conformance.kit import Case, Outputs, Tolerance
from conformance.kit.variants import edited_module
from conformance.specs.projection import _tsne_mistakes as mistakes
from reference.arrays import Array
from reference.projection import tsne

# Each run's rows, their number and the perplexity, in a form that a cache can take.
Problems = tuple[tuple[bytes, int, float], ...]

MODULE = tsne.__name__
STEP_SIZES = np.geomspace(25, 1000, 32)
# At rest under a mistaken objective, a true step cancels at most about 70% of the gradient.
SWING = 0.25
SPREAD = Tolerance(1e9, "the true forces fade with distance, so no usual step size gets this far")
DIVERGENCE = Tolerance(0.02, "it may be approximate, as in Barnes–Hut, or a few steps old")


@lru_cache(maxsize=256)
def _affinities(ref: Any, rows: bytes, n: int, perplexity: float) -> Array:
    return ref.affinities(np.frombuffer(rows).reshape(n, -1), perplexity)


def problems(case: Case) -> Problems:
    return tuple(
        ((1.0 * one.X).tobytes(), len(one.X), one.params["perplexity"]) for one in case.runs
    )


def affinities(case: Case, ref: Any) -> list[Array]:
    """Return P for each run. Naming a mistake asks for the same ones many times."""
    return [_affinities(ref, *one) for one in problems(case)]


def runs(Ps: Sequence[Array], got: Outputs) -> Iterator[tuple[Array, Array, Outputs]]:
    """Yield each run's P, its embedding moved to the origin, and its outputs."""
    for P, run in zip(Ps, (got, *got.reruns), strict=True):
        yield P, run.embedding - run.embedding.mean(axis=0), run


def spread(got: Outputs) -> float:
    return max(float(np.ptp(run.embedding, axis=0).max()) for run in (got, *got.reruns))


def imbalance(attraction: Array, repulsion: Array) -> float:
    """Return the gradient's length as a share of the attraction's, or 1 if there is none."""
    gradient = attraction - repulsion
    # A mistaken objective may push all the points one way, which changes nothing.
    share = np.linalg.norm(gradient - gradient.mean(axis=0)) / np.linalg.norm(attraction)
    return float(share) if np.isfinite(share) else 1.0


def imbalances(Ps: Sequence[Array], got: Outputs, ref: Any) -> Array:
    return np.array([imbalance(*ref.forces(P, Y)) for P, Y, _ in runs(Ps, got)])


@lru_cache(maxsize=32)
def best_rival(posed: Problems, got: Outputs) -> Array:
    """Return each run's least imbalance under any known objective, right or mistaken."""
    known = [{}, mistakes.STANDARDISED, *(edits for *_, edits in mistakes.IN_THE_FORCES)]
    rivals = [edited_module(MODULE, tuple(edits.items())) for edits in known]
    found = [imbalances([_affinities(ref, *one) for one in posed], got, ref) for ref in rivals]
    return np.min(found, axis=0)


@lru_cache(maxsize=32)
def swinging(posed: Problems, got: Outputs) -> Array:
    """Return each run's imbalance over two steps if it swings to and fro, and else infinity.

    Too large a fixed step jumps across the optimum for ever. One more step of that size then
    reverses the gradient, and the forces cancel over the two.
    """

    def over_two_steps(P: Array, Y: Array) -> float:
        pull, push = tsne.forces(P, Y)
        after = (tsne.forces(P, Y - size * (pull - push)) for size in STEP_SIZES)
        least = min(
            imbalance(pull + attraction, push + repulsion) for attraction, repulsion in after
        )
        return least if least < SWING * imbalance(pull, push) else np.inf

    Ps = [_affinities(tsne, *one) for one in posed]
    return np.array([over_two_steps(P, Y) for P, Y, _ in runs(Ps, got)])
