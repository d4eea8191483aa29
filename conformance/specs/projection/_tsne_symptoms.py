"""Mistakes in t-SNE after which the points need not come to rest, so that no edit matches."""

from collections.abc import Sequence

import numpy as np

from conformance.kit import Spec, Trial
from conformance.kit.variants import edited_module
from conformance.specs.projection import _tsne_mistakes as mistakes
from conformance.specs.projection._tsne_forces import (
    DIVERGENCE,
    MODULE,
    SPREAD,
    affinities,
    imbalance,
    imbalances,
    runs,
    spread,
)
from reference.arrays import Array

AT_REST = 0.01
EXAGGERATIONS = (4, 12)


def add_symptoms(spec: Spec) -> None:
    spec.symptom(
        "bounded",
        "The points fly apart, which the true gradient cannot make them do: check that each "
        "pair's force has the factor 1 / (1 + ||yᵢ − yⱼ||²).",
    )(flies_apart)
    spec.symptom(
        "forces-not-weighted", "Each pair's force lacks the factor 1 / (1 + ||yᵢ − yⱼ||²)."
    )(not_weighted)
    spec.symptom(
        "forces-out-of-proportion",
        "The forces balance only if one is multiplied by a constant: P or Q does not sum to 1, or "
        "the early exaggeration is never removed.",
    )(out_of_proportion)
    spec.symptom(
        "not-symmetrised", "P is the conditional p(j|i) / n: it is not averaged with its transpose."
    )(not_symmetrised)
    spec.symptom(
        "affinities-not-normalised",
        "kl_divergence_ is that of a multiple of P: P must sum to 1, with the early exaggeration "
        "removed.",
    )(not_normalised)


def flies_apart(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    return any(spread(one.got) > SPREAD.value for one in failed)


def not_weighted(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """Some run rests under these forces alone. On a speck the factor is 1, and both agree."""
    unweighted = edited_module(MODULE, tuple(mistakes.UNWEIGHTED.items()))

    def rests(Ps: Sequence[Array], one: Trial) -> bool:
        theirs, ours = (imbalances(Ps, one.got, ref) for ref in (unweighted, one.want.ref))
        return bool(((theirs < 3 * AT_REST) & (ours > 10 * theirs)).any())

    return any(rests(one.want.derive(affinities), one) for one in failed)


def out_of_proportion(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """On a run of every failing case, the two forces are parallel but far from equal."""

    def is_parallel(attraction: Array, repulsion: Array) -> bool:
        factor = np.linalg.norm(attraction) / np.linalg.norm(repulsion)
        return bool(
            imbalance(attraction, factor * repulsion) < AT_REST and abs(np.log(factor)) > 0.5
        )

    planar = [one for one in failed if one.case.params["n_components"] == 2]
    return bool(planar) and all(
        any(is_parallel(*want.ref.forces(P, Y)) for P, Y, _ in runs(want.derive(affinities), got))
        for _, got, want in planar
    )


def not_symmetrised(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """Such forces never balance, but kl_divergence_ shows which P was used."""
    one_sided = edited_module(MODULE, tuple(mistakes.ONE_SIDED.items()))
    return all(
        abs(run.divergence - want.ref.kl_divergence(P, Y)) < DIVERGENCE.value / 2
        for case, got, want in failed
        for P, Y, run in runs(affinities(case, one_sided), got)
    )


def not_normalised(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """In every run, kl_divergence_ fits a P that lacks its 2, its n or both, or is exaggerated."""
    return all(
        any(
            np.isclose(run.divergence, want.ref.kl_divergence(total * P, Y), rtol=0.01)
            for total in (2, len(P), 2 * len(P), *EXAGGERATIONS)
        )
        for _, got, want in failed
        for P, Y, run in runs(want.derive(affinities), got)
    )
