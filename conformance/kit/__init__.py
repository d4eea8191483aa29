"""The parts that a spec is written with."""

from conformance.interface import Interface, Observation, Parameter, component
from conformance.kit.case import Case, Data, Random, example, generated
from conformance.kit.clauses import Budget, Trial, Twin, Twist
from conformance.kit.findings import Finding, Tolerance, worst
from conformance.kit.judges import (
    EXACT,
    at_most,
    cannot_tell,
    close,
    holds,
    picks_the_best,
    rounding,
    same_partition,
)
from conformance.kit.observations import attribute, call, function
from conformance.kit.outputs import Expected, Outputs
from conformance.kit.spec import Spec

__all__ = [
    "EXACT",
    "Budget",
    "Case",
    "Data",
    "Expected",
    "Finding",
    "Interface",
    "Observation",
    "Outputs",
    "Parameter",
    "Random",
    "Spec",
    "Tolerance",
    "Trial",
    "Twin",
    "Twist",
    "at_most",
    "attribute",
    "call",
    "cannot_tell",
    "close",
    "component",
    "example",
    "function",
    "generated",
    "holds",
    "picks_the_best",
    "rounding",
    "same_partition",
    "worst",
]
