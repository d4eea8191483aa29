"""The result of trying one way to call a candidate."""

from dataclasses import dataclass, field, replace
from typing import Any

from conformance.child.adapt.places import Finder, Found, shaped
from conformance.child.adapt.plan import Plan, forwarded, key
from conformance.child.adapt.probing import Failed
from conformance.child.adapt.shapes import Shape
from conformance.interface import Interface


@dataclass
class Outcome:
    """The plan that did best, and why it is not certain, if it is not."""

    shape: Shape
    plan: Plan
    found: Found | None = None
    # The knobs at which it did so.
    effort: dict[str, Any] = field(default_factory=dict)
    failure: Failed | None = None
    finder: Finder | None = None

    @property
    def is_settled(self) -> bool:
        """Whether it is right, or else lists the labels it was given and answers in them."""
        if not (self.found and self.finder):
            return False
        if self.found.is_right:
            return True
        classes = shaped(self.finder.fit.value("self.model.classes_"), 2)
        return classes is not None and classes.tolist() == [0, 1] and not self.found.guesses


def finished(outcome: Outcome) -> Plan:
    """Return the outcome's plan with its readers. With none found, they are the contract's."""
    found = outcome.found or Found(all_forwarded(outcome.plan.interface))
    arguments = outcome.plan.arguments | ({found.applies: None} if found.applies else {})
    return replace(
        outcome.plan,
        arguments=arguments,
        readers=found.readers,
        guard=found.guard,
        hidden=found.hidden,
    )


def all_forwarded(interface: Interface, kind: Any = None) -> dict[str, str]:
    """Return the contract's readers, less the optional calls that the class is not known to have."""
    return {
        key(one): forwarded(interface, key(one))
        for one in interface.observations.values()
        if not (one.optional and one.kind == "call") or hasattr(kind, one.name)
    }
