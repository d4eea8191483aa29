"""Lists what was guessed about a candidate, with the evidence."""

from collections.abc import Iterator

from conformance.child.adapt.adapter.plan import Plan
from conformance.child.adapt.adapter.writing import adapter_source
from conformance.child.adapt.answers.found import Found
from conformance.child.adapt.calls.links import NONE, Links
from conformance.child.adapt.search.confirm import Confirmation
from conformance.child.adapt.search.outcome import Outcome
from conformance.messages import Guess

# Why a search was made again, by the subject of the guess.
REASONS = {
    "unset": "it fails while a solver setting is left at None",
    "features": "it can be fitted to two features, but not to three",
    "values": "it treats the others as it does any unknown word",
}
SUPPLIED = "it is required, and the method has no such parameter; --set changes it"
PINNED = "the method is checked at this value; --set changes it"


def list_guesses(
    outcome: Outcome, confirmation: Confirmation, revised: dict[str, str], given: dict[str, str]
) -> list[Guess]:
    """Return every guess. Those that the user has `given` count as confirmed."""
    plan = outcome.finished_plan()
    guesses = [
        *confirmation.guesses,
        *_about_revisions(revised, confirmation.choices),
        *_about_calls(outcome, plan),
        *_about_other_arguments(outcome.shape.links, plan),
    ]
    return [
        Guess(one.subject, one.value, True, "given by --guess") if one.subject in given else one
        for one in guesses
    ]


def _about_revisions(revised: dict[str, str], choices: dict[str, str]) -> Iterator[Guess]:
    for name, value in revised.items():
        if value == NONE:
            yield Guess(name, NONE, True, "it does not behave as that parameter does")
    for subject, reason in REASONS.items():
        if subject in choices:
            yield Guess(subject, choices[subject], True, reason)


def _about_calls(outcome: Outcome, plan: Plan) -> Iterator[Guess]:
    """These stand or fall together, by how it did on the easy problem."""
    is_sure, proof = _proof(outcome.found)
    about_answers = outcome.found.guesses if outcome.found else {}
    if plan.interface.role != "function" and not outcome.shape.is_fitted_by_contract:
        takes_data = "$X" in plan.build or "$table" in plan.build
        calls = [plan.build, plan.train] if takes_data else [plan.train]
        evidence = "; ".join([*(plan.shown(one, "fit") for one in calls if one), proof])
        yield Guess("fit", outcome.shape.trainer or NONE, is_sure, evidence)
    for subject, value, usual in (
        ("labels", plan.coding, "0/1"),
        ("layout", plan.layout, "arrays"),
        ("constant", plan.constant, "none"),
    ):
        if value != usual and subject not in about_answers:
            yield Guess(subject, value, is_sure, proof)
    for subject, (value, evidence) in about_answers.items():
        yield Guess(subject, value, is_sure, evidence)


def _proof(found: Found | None) -> tuple[bool, str]:
    if found and found.is_right:
        return True, "it then solves an easy problem"
    if found and not found.needs_proof:
        return True, "it then gives a well-formed answer"
    return False, "it does not solve an easy problem"


def _about_other_arguments(links: Links, plan: Plan) -> Iterator[Guess]:
    for own, (value, is_suggested) in links.supplied.items():
        # No easy problem shows that an invented value leaves it the same method.
        if f"{own}=" in adapter_source(plan):
            yield Guess(own, plan.shown(value, "fit"), is_suggested, SUPPLIED)
    for own, value in links.pinned.items():
        if value != repr(links.defaults[own]):
            yield Guess(own, plan.shown(value, "fit"), True, PINNED)
