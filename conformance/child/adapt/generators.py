"""Candidates that take a generator of random numbers where the contract has a seed."""

from dataclasses import replace

from conformance.child.adapt import names
from conformance.child.adapt.probing import Failed, Prober
from conformance.child.adapt.samples import easy
from conformance.child.adapt.shapes import Shape

# With no seed given, the global generator, which each job seeds, supplies one.
_SEED = "np.random.randint(2**31) if $random_state is None else $random_state"
MAKERS = ("random.Random", "np.random.default_rng", "np.random.RandomState")


def with_generator(prober: Prober, shape: Shape) -> Shape:
    """Return the shape with the first kind of generator that works, if an integer does not."""
    own = shape.links.varied.get("random_state", "")
    if not names.is_like(own, names.GENERATOR):
        return shape
    plans = [
        replace(
            shape.plan, conversions=shape.plan.conversions | {"random_state": f"{one}({_SEED})"}
        )
        for one in MAKERS
    ]
    for plan in (shape.plan, *plans):
        fit = prober.fit(plan, easy(plan.interface), random_state=1)
        if not isinstance(fit.outcome, Failed):
            return replace(shape, plan=plan)
    return shape
