"""What the SVM and kernel logistic regression share: cases, conventions and kernel faults."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from conformance.kit import Case, Data, Parameter, Random, Spec, data, generated, twists
from conformance.kit.case import CaseSource
from conformance.specs.kernels import _functions as functions
from conformance.specs.linear._penalty import PENALTY_NAMES

PARAMETERS = (
    Parameter("C", ("c", "cost", *PENALTY_NAMES)),
    Parameter("kernel", ("kernel_type", "kernel_name"), optional=True),
    Parameter("gamma", (*functions.GAMMA_NAMES, *functions.WIDTH_NAMES), optional=True),
    functions.DEGREE,
    functions.COEF0,
)
# A candidate with no such parameter has a value of its own, which is not ours to guess.
NEEDS = {"linear": (), "poly": ("degree",), "rbf": ("gamma",)}
ORIGIN = "self.kernel.origin(X)"
# The intercept absorbs a constant that is added to the kernel, so a machine cannot tell these apart.
WIDER_HINTS = {
    "coef0-outside-power": "The polynomial kernel leaves coef0 out, or adds it after the power is "
    "taken. It belongs inside: (gamma·⟨a, b⟩ + coef0)^degree."
}


def two_classes(rng: Random, kernel: str, rows: data.Span = (16, 24)) -> Case:
    """Few rows, so that each counts, and mild ones, which a fixed step can cope with."""
    drawn = data.classes(rng, 2, rows, features=(2, 3), separation=1.8, stretch=1.3, offset=0.7)
    if kernel == "poly":
        # Even with no gamma, the kernel must stay small: SMO gives up on steps below about 1e-5.
        drawn |= {name: drawn[name] / 2 for name in ("X", "X_new")}
    return Case(drawn, {"kernel": kernel}, needs=NEEDS[kernel])


def source(
    kernel: str, count: int, make: Callable[..., Case] = two_classes, **choices: Any
) -> CaseSource:
    """Return cases for one kernel. The other kernels' parameters are set too, and must not count."""
    usual: Data = {"gamma": [0.4], "degree": [3], "coef0": [0.5]}
    drawn = generated(partial(make, kernel=kernel), count, **(choices | usual | choices))
    return CaseSource(kernel, drawn.draw, count)


def iris() -> Case:
    """Versicolor against virginica, which overlap."""
    drawn = data.named("iris", rows=36, standardise=True)
    kept = drawn["y"] > 0
    return Case({**drawn, "X": drawn["X"][kept], "y": drawn["y"][kept] - 1})


def awkward_data(
    spec: Spec, prepared: Callable[[CaseSource], CaseSource] = lambda one: one
) -> None:
    """Add the edge and stress situations. `prepared` may add data to the cases."""
    linear, rbf = (prepared(source(kernel, 1, C=[2.0])) for kernel in ("linear", "rbf"))
    once = (twists.CONSTANT_FEATURE, twists.ONE_FEATURE, twists.ONE_QUERY)
    twice = (twists.DUPLICATE_ROWS, twists.REFIT, twists.OTHER_LABELS, twists.integers())
    spec.twist(*once, count=1, of=[linear])
    spec.twist(*twice, of=[linear, rbf])
    spec.twist(twists.huge_offset(), of=[linear, rbf])
    spec.twist(twists.tiny_scale(gamma=-2), count=1, of=[rbf])


def _scaled(name: str, factor: Callable[[Case], float]) -> Callable[[Case], Data]:
    return lambda case: {name: case.params[name] * factor(case)}


def _inverse(value: float) -> float:
    return 1 / value if value else np.inf


def _fixed(**params: Any) -> Callable[[Case], Data]:
    return lambda case: params


def _uses(kernel: str, case: Case) -> bool:
    return bool(case.params["kernel"] == kernel)


def conventions(spec: Spec) -> None:
    """Add the ways to weigh the penalty and to set up the kernel. They apply in this order."""
    for kernel in NEEDS:
        spec.convention(
            f"{kernel}-only",
            f"With no kernel to choose, it uses the {kernel} kernel.",
            axis="kernel",
            default=kernel == "linear",
            params=_fixed(kernel=kernel),
            only_with=next(iter(NEEDS[kernel]), None),
            only_without="kernel",
        )
    spec.convention(
        "c-is-penalty",
        "The parameter weighs the penalty, not the loss: it is λ = 1 / C.",
        params=lambda case: {"C": _inverse(case.params["C"])},
        # Under another name, which way it counts has been settled before any case is run.
        only_without="renamed:C",
    )
    spec.convention("summed-loss", "The losses are summed.", axis="loss", default=True)
    spec.convention(
        "mean-loss",
        "The losses are averaged, so C is shared among the rows.",
        axis="loss",
        params=_scaled("C", lambda case: 1 / len(case.X)),
    )
    spec.convention(
        "unhalved-penalty",
        "The penalty is ||w||² with no ½, which halves C.",
        params=_scaled("C", lambda case: 0.5),
    )
    spec.convention(
        "gamma-is-width",
        "The Gaussian kernel's parameter is the width σ, so gamma is 1 / 2σ².",
        axis="width",
        params=lambda case: (
            {"gamma": _inverse(2 * case.params["gamma"] ** 2)} if _uses("rbf", case) else {}
        ),
        only_with="gamma",
    )
    spec.convention(
        "unhalved-width",
        "The Gaussian kernel is exp(−||a − b||² / σ²), with no 2 in the denominator.",
        axis="width",
        params=_scaled("gamma", lambda case: 2 if _uses("rbf", case) else 1),
        only_with="renamed:gamma",
    )
    _polynomial_conventions(spec)
    for kernel in NEEDS:
        spec.capability(f"{kernel}-kernel", f"the {kernel} kernel", partial(_uses, kernel))


def _polynomial_conventions(spec: Spec) -> None:
    def polynomial(change: Callable[[Case], Data]) -> Callable[[Case], Data]:
        return lambda case: change(case) if _uses("poly", case) else {}

    for id, text, change in [
        ("plus-one", "(gamma·⟨a, b⟩ + 1)^degree", _fixed(coef0=1.0)),
        ("unscaled-plus-one", "(⟨a, b⟩ + 1)^degree", _fixed(gamma=1.0, coef0=1.0)),
        ("unscaled", "⟨a, b⟩^degree", _fixed(gamma=1.0)),
    ]:
        spec.convention(
            f"polynomial-{id}",
            f"With no coef0 to set, the polynomial kernel is {text}.",
            axis="polynomial",
            params=polynomial(change),
            only_without="coef0",
        )
    for id, text, gamma in [
        ("per-feature", "1 / d", lambda case: {"gamma": 1 / case.X.shape[1]}),
        ("scale", "1 / (d·var X)", lambda case: {"gamma": 1 / case.X.shape[1] / case.X.var()}),
    ]:
        spec.convention(
            f"gamma-{id}",
            f"With no gamma to set, the polynomial kernel uses {text}.",
            axis="polynomial",
            params=polynomial(gamma),
            only_without="gamma",
        )


def kernel_faults(spec: Spec, caught_by: str) -> None:
    """Add the kernel functions' faults, by having the reference import an edited copy of them."""
    mistakes: list[tuple[str, str, Mapping[str, str]]] = [
        *functions.POLYNOMIAL_MISTAKES,
        *functions.RBF_MISTAKES,
        (
            "polynomial-ignores-gamma",
            "The polynomial kernel ignores gamma, which should scale ⟨a, b⟩.",
            {functions.POWER: "(products + coef0) ** degree"},
        ),
    ]
    for id, hint, edits in mistakes:
        replacement = (
            "from conformance.kit.variants import edited_module\n"
            f"Kernel = edited_module({functions.MODULE!r}, {tuple(edits.items())!r}).Kernel"
        )
        line = f"from {functions.MODULE} import Kernel"
        spec.fault(id, WIDER_HINTS.get(id, hint), {line: replacement}, caught_by=caught_by)


def has_both_classes(case: Case) -> bool:
    counts = np.unique(case.y, return_counts=True)[1]
    return bool(len(counts) == 2 and counts.min() >= 2 and np.ptp(case.X, axis=0).max() > 0)
