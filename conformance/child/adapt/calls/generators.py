"""Candidates that take a generator of random numbers where the contract has a seed."""

from dataclasses import replace

from conformance.child.adapt.calls.shapes import Shape
from conformance.child.adapt.names import is_like, parameter_names
from conformance.child.adapt.probes.prober import Prober
from conformance.child.adapt.probes.samples import easy_sample

# With no seed given, the global generator, which each job seeds, supplies one.
_SEED = "np.random.randint(2**31) if $random_state is None else $random_state"
MAKERS = ("random.Random", "np.random.default_rng", "np.random.RandomState")


def with_generator(prober: Prober, shape: Shape) -> Shape:
    """Return the shape with the first kind of generator that works, if an integer does not."""
    own = shape.links.varied.get("random_state", "")
    if not is_like(own, parameter_names.GENERATOR):
        return shape
    plans = [
        replace(
            shape.plan, conversions=shape.plan.conversions | {"random_state": f"{one}({_SEED})"}
        )
        for one in MAKERS
    ]
    for plan in (shape.plan, *plans):
        fit = prober.fit(plan, easy_sample(plan.interface), random_state=1)
        if not fit.has_failed:
            return replace(shape, plan=plan)
    return shape
