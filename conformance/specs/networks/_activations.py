"""Activations that a network may have built in, beyond those that the reference offers."""

from collections.abc import Iterator, Sequence

from conformance.kit import Spec, Trial
from conformance.kit.clauses import Judge
from conformance.specs.networks._judges import gradient

# As source text for the reference's table: the function of z, and its slope given its output h.
OTHERS = {
    **{
        f"leaky relu {leak}": (f"np.maximum(z, {leak} * z)", f"np.where(h < 0, {leak}, 1.0)")
        for leak in (0.01, 0.001, 0.02, 0.05, 0.1, 0.2, 0.3)
    },
    "elu": ("np.maximum(z, 0) + np.expm1(np.minimum(z, 0))", "np.minimum(h + 1, 1.0)"),
    "softplus": ("np.logaddexp(0, z)", "-np.expm1(-h)"),
    "softsign": ("z / (1 + abs(z))", "(1 - abs(h)) ** 2"),
}
NAMES = list(OTHERS)


def add_other_activations(spec: Spec, forward: Judge) -> None:
    """Accept whichever of these gives the candidate's outputs, and hold it to that gradient."""

    def estimate(trials: Sequence[Trial]) -> int | None:
        def failures(judge: Judge, name: str) -> Iterator[bool]:
            found = (
                judge(case.with_params(activation=name), got, want) for case, got, want in trials
            )
            return (one.outcome == "fail" for one in found if one)

        fitting = [name for name in NAMES if not any(failures(forward, name))]
        # Labels alone may fit several.
        best = min(fitting, key=lambda name: sum(failures(gradient, name)), default=None)
        return None if best is None else NAMES.index(best)

    rows = (f"{name!r}: (lambda z: {g}, lambda h: {slope})," for name, (g, slope) in OTHERS.items())
    spec.convention(
        "other-activation",
        "With no activation to choose, it uses leaky ReLU, ELU, softplus or softsign.",
        axis="activation",
        edits={'"tanh": (': "".join(rows) + '"tanh": ('},
        estimate=estimate,
        params=lambda case, number: {"activation": NAMES[int(number)]},
        only_without="activation",
    )
