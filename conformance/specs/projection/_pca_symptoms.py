"""Mistakes in PCA that show in the axes, whichever solver found them."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from conformance.kit import Case, Expected, Outputs, Spec, Trial
from reference.arrays import Array
from reference.projection.pca import principal_axes

ENTRY_ERROR = 1e-3


def linear_maps(case: Case, got: Outputs, want: Expected) -> tuple[Array, Array]:
    """Return the reference's axes and the candidate's, as columns, recovered from the scores."""
    Xc = case.X - case.X.mean(axis=0)
    return np.linalg.lstsq(Xc, want.scores)[0], np.linalg.lstsq(Xc, got.scores)[0]


def has_wrong_signs_only(axes: Array, used: Array) -> bool:
    due = axes[: len(used)]
    is_turned = np.abs((due * used).sum(axis=1)).min() < 1 - 1e-6
    return bool(is_turned and np.allclose(np.abs(used), np.abs(due), atol=ENTRY_ERROR))


def are_the_smallest(axes: Array, used: Array) -> bool:
    cosines = (axes[::-1][: len(used)] * used).sum(axis=1)
    return np.allclose(np.abs(cosines), 1, atol=ENTRY_ERROR)


def are_read_crosswise(axes: Array, used: Array) -> bool:
    """Sizes are compared in sorted order, as each solver has its own signs and order."""
    gaps = np.sort(np.abs(used))[:, None] - np.sort(np.abs(axes.T))
    return bool(np.abs(gaps).max(axis=2).min(axis=1).max() < ENTRY_ERROR)


def on_every_failure(
    shows: Callable[[Array, Array], bool], failed: Sequence[Trial], passed: Sequence[Trial]
) -> bool:
    """Ask shows(all the principal axes, the candidate's) wherever the scores determine them."""
    pairs = [
        (principal_axes(one.case.X - one.case.X.mean(axis=0))[1], linear_maps(*one)[1].T)
        for one in failed
        if np.linalg.matrix_rank(one.case.X - one.case.X[0]) == one.case.X.shape[1]
    ]
    # In the plane, the right axes too have the same entries when read crosswise.
    return any(len(axes) > 2 for axes, _ in pairs) and all(shows(*pair) for pair in pairs)


def wide_axes_not_unit(failed: Sequence[Trial], passed: Sequence[Trial]) -> bool:
    """On wide data alone, each column of scores is a multiple of the right one."""
    case, got, want = failed[0]
    if case.situation != "pca.wide":
        return False
    factors = (got.scores * want.scores).sum(axis=0) / (want.scores**2).sum(axis=0)
    misfit = np.abs(got.scores - factors * want.scores).max(axis=0)
    is_multiple = (misfit < ENTRY_ERROR * np.abs(got.scores).max(axis=0)).all()
    return bool(is_multiple and not np.allclose(np.abs(factors), 1, atol=0.01))


def add_symptoms(spec: Spec) -> None:
    for id, hint, shows in [
        (
            "signs-flipped-by-feature",
            "The axes' entries have the right sizes but not the right signs: a sign rule must "
            "flip whole axes, not features.",
            has_wrong_signs_only,
        ),
        (
            "eigenvectors-not-sorted",
            "The eigenvectors are left in rising order of variance, as eigh returns them.",
            are_the_smallest,
        ),
        (
            "eigenvectors-read-crosswise",
            "The matrix of eigenvectors is read the wrong way round: eig and eigh return them as "
            "columns, and svd as rows.",
            are_read_crosswise,
        ),
    ]:
        spec.symptom(id, hint)(partial(on_every_failure, shows))
    spec.symptom(
        "wide-axes-not-unit",
        "With more features than rows, each axis's scores are a multiple of the right ones, as "
        "when the vectors Xᵀu from the Gram matrix are not scaled to length 1.",
    )(wide_axes_not_unit)
