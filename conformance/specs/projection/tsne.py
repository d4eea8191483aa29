"""t-SNE: any embedding in which attraction and repulsion balance is right.

Neither the final divergence nor the neighbours kept can tell right code from wrong, as both
vary more between local optima than with a mistake.
"""

from functools import partial

import numpy as np

from conformance.kit import (
    Budget,
    Case,
    Expected,
    Finding,
    Interface,
    Observation,
    Outputs,
    Parameter,
    Spec,
    Tolerance,
    Twin,
    at_most,
    attribute,
    generated,
    holds,
    twists,
)
from conformance.kit.observations import N_COMPONENTS, RANDOM_STATE
from conformance.kit.variants import edited_module
from conformance.specs.projection import _tsne_mistakes as mistakes
from conformance.specs.projection._tsne_cases import (
    cloud,
    in_space,
    is_well_posed,
    one_cloud,
    three_clouds,
)
from conformance.specs.projection._tsne_forces import (
    DIVERGENCE,
    MODULE,
    SPREAD,
    affinities,
    best_rival,
    imbalances,
    problems,
    runs,
    spread,
    swinging,
)
from conformance.specs.projection._tsne_symptoms import add_symptoms

LIGHTER = (
    "dof = max(Y.shape[1] - 1, 1); base = 1 / (1 + squared / dof); W = base ** (dof / 2 + 0.5)"
)

BALANCE = Tolerance(
    0.1,
    "Barnes–Hut and large fixed steps leave up to a tenth of the attraction unbalanced",
    doubtful=0.2,
)
ROUGH_BALANCE = Tolerance(
    0.6, "one run may end unsettled, but an embedding of other data leaves about 1"
)
# Below this the forces are as settled as Barnes–Hut leaves them, and no rival is consulted.
SETTLED = 0.025
# What a correct run leaves unsettled is noise, which no other objective reduces this many times.
RIVAL = 5


spec = Spec(
    id="tsne",
    title="t-SNE",
    topic="t-SNE",
    reference=f"{MODULE}:TSNE",
    twin=Twin(
        "sklearn.manifold:TSNE",
        {"method": "exact", "learning_rate": 10.0},
        follows=["lighter-tails"],
    ),
    interface=Interface(
        "transformer",
        ("X",),
        {
            "embedding": Observation("result", "fit_transform", shape="nk"),
            "divergence": attribute("kl_divergence_", shape="", optional=True),
        },
        (
            Parameter("n_components", (*N_COMPONENTS.aliases, "no_dims")),
            Parameter("perplexity", ("perp", "target_perplexity")),
            RANDOM_STATE,
        ),
        fit="fit_transform",
    ),
    cases=[
        generated(partial(three_clouds, perplexity=19.0), 1),
        # Here every width is below the usual first guess, so the search has to go the other way.
        generated(partial(three_clouds, perplexity=21.0, scale=0.25), 1),
        generated(in_space, 1),
    ],
    domain=is_well_posed,
    budget=Budget(iterations=(1_000, 2_000, 6_000), steps=(50.0, 10.0), tolerances=(1e-12,)),
    library=("sklearn.manifold.TSNE", "openTSNE", "MulticoreTSNE"),
    seconds=50.0,
    is_repeatable=False,
)


@spec.requirement("tsne.bounded")
def bounded(case: Case, got: Outputs, want: Expected) -> Finding:
    """The embedding does not explode."""
    return at_most(spread(got), SPREAD, "The points fly apart.", spread(got))


@spec.requirement("tsne.balance", converges=True)
def balance(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """In the embedding, the attraction of P and the repulsion of Q cancel: ∇KL(P || Q) is 0."""
    if got.reruns and spread(got) > SPREAD.value:
        return None
    Ps = want.derive(affinities)
    own = imbalances(Ps, got, want.ref)
    if want.follows("lighter-tails") and case.params["n_components"] > 2:
        weighted = edited_module(MODULE, ((mistakes.KERNEL, f"{LIGHTER}; slope = W"),))
        own = min(own, imbalances(Ps, got, weighted), key=np.min)
    # Even a small imbalance is a mistake if another objective accounts for nearly all of it.
    if own.min() > SETTLED and got.reruns:
        rival = best_rival(problems(case), got)
        if (own > RIVAL * rival).any():
            message = (
                f"The forces balance over {RIVAL} times better under another objective. Observed "
                "is the share of t-SNE's attraction that is left in each run."
            )
            return holds(False, message, own, 0.0)
    tolerance = BALANCE if got.reruns else ROUGH_BALANCE
    if own.min() > tolerance.value:
        own = np.minimum(own, swinging(problems(case), got))
    message = (
        "Attraction and repulsion do not cancel. Observed is the share of the attraction that is "
        "left in each run."
    )
    return at_most(own.min(), tolerance, message, own, 0.0)


@spec.requirement(
    "tsne.divergence", alone="The embedding is right, but kl_divergence_ is not its KL(P || Q)."
)
def divergence(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """kl_divergence_ is KL(P || Q) at the embedding."""
    if spread(got) > SPREAD.value:
        return None
    stated, true = np.transpose(
        [
            (run.divergence, want.ref.kl_divergence(P, Y))
            for P, Y, run in runs(want.derive(affinities), got)
        ]
    )
    message = "kl_divergence_ is not KL(P || Q) at the embedding, in any of the runs."
    return at_most(np.abs(stated - true).min(), DIVERGENCE, message, stated, true)


ONE = [generated(one_cloud, 1)]
twist = partial(spec.twist, count=1, of=ONE, judged_by=["tsne.balance"])
twist(twists.REFIT, twists.integers(scale=2))
# Repeated rows land on one spot, where the forces of a correct solver need not settle.
twist(twists.DUPLICATE_ROWS, judged_by=[])
twist(twists.huge_offset(), twists.tiny_scale())
spec.situation(
    "tsne.large-scale",
    "stress",
    "It is right when exp(−distance²) is 0 for every pair.",
    generated(lambda rng: one_cloud(rng).with_data(X=1024 * cloud(rng)), 1),
    judged_by=["tsne.balance"],
)

spec.capability(
    "three-dimensions", "three dimensions", lambda case: case.params["n_components"] > 2
)
spec.caveat(
    "The forces are judged to a tenth of their size, so an unknown mistake that moves them less "
    "would pass. The quality of the local optimum is not judged."
)

spec.convention(
    "lighter-tails",
    "The kernel has n_components − 1 degrees of freedom. The forces may be its true gradient, or "
    "be weighted by the kernel itself, as in scikit-learn.",
    edits={mistakes.KERNEL: f"{LIGHTER}; slope = base * (dof + 1) / (2 * dof)"},
    where=lambda case: case.params["n_components"] > 2,
)
spec.convention(
    "divergence-in-bits",
    "kl_divergence_ is in bits.",
    edits={"return float((p": "return 1 / np.log(2) * float((p"},
)
spec.convention(
    "standardised",
    "Each feature is first divided by its standard deviation.",
    accepted=False,
    edits=mistakes.STANDARDISED,
)

for id, hint, edits in mistakes.IN_THE_FORCES:
    spec.fault(id, hint, edits, caught_by="tsne.balance")
for id, hint, edits in mistakes.IN_THE_DIVERGENCE:
    spec.fault(id, hint, edits, caught_by="tsne.divergence")


add_symptoms(spec)
