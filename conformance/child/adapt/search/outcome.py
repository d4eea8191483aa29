"""The result of trying one way to call a candidate."""

from dataclasses import dataclass, field, replace
from typing import Any

from conformance.child.adapt.adapter.plan import Plan
from conformance.child.adapt.answers.finder import Finder
from conformance.child.adapt.answers.found import Found
from conformance.child.adapt.calls.shapes import Shape
from conformance.child.adapt.contract import all_forwarded
from conformance.child.adapt.probes.values import Failed, shaped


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

    def finished_plan(self) -> Plan:
        """Return the plan with its readers. With none found, they are the contract's."""
        found = self.found or Found(all_forwarded(self.plan.interface))
        applied = {found.applied_count: None} if found.applied_count else {}
        return replace(
            self.plan,
            arguments=self.plan.arguments | applied,
            readers=found.readers,
            guard=found.guard,
            hidden=found.hidden,
        )
