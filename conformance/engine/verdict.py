"""Draws the verdict from the requirements' results. Any doubt falls in the candidate's favour."""

import re

from conformance.engine.examination import Examination
from conformance.record import RequirementResult, Verdict

# A time-out counts as a hang only if every other case took less than this share of the limit.
QUICK = 0.05
IMPORTS = re.compile(r"^[\w ]+ raised (ImportError|ModuleNotFoundError)\b")
NO_BUDGET = (
    "If it iterates, it may only need more steps. Had it a parameter such as max_iter or "
    "learning_rate, larger budgets would be tried."
)


def decide(exam: Examination, results: list[RequirementResult]) -> tuple[Verdict, str]:
    """Return the verdict, and a sentence that gives its reason."""

    def having(*statuses: str) -> list[RequirementResult]:
        return [result for result in results if result.status in statuses]

    answered = [
        attempts[0].got.answer
        for attempts in exam.attempts.values()
        if attempts[0].got.form.outcome not in ("crash", "timeout")
    ]
    if not answered and (crashed := having("crash")) and crashed[0].failure:
        return "error", f"It could not be run on any case. {crashed[0].failure.message}"
    missing = [
        one for one in having("crash") if one.failure and IMPORTS.search(one.failure.message)
    ]
    if missing and missing[0].failure and not having("fail"):
        return "error", f"It needs a module that is not installed. {missing[0].failure.message}"
    slowest = max((answer.cpu_seconds for answer in answered), default=float("inf"))
    hangs = slowest < QUICK * exam.candidate.seconds
    if failed := having("fail", "crash", *(["timeout"] if hangs else [])):
        if unsure := [one for one in exam.candidate.loaded.guesses if not one.confirmed]:
            guesses = "; ".join(f"{one.subject} = {one.value}" for one in unsure)
            return "inconclusive", (
                f"{failed[0].id} does not hold, but that rests on guesses that could not be "
                f"confirmed ({guesses}). An adapter would settle it."
            )
        counted = len(results) - len(having("not-applicable"))
        return (
            "deviates",
            f"{len(failed)} of {counted} requirements failed, starting with {failed[0].id}.",
        )
    if broken := having("error"):
        return "error", f"The harness failed on {broken[0].id}. {broken[0].note}"
    if having("timeout"):
        return "inconclusive", (
            f"A fit took over {exam.candidate.seconds:g} s: it never ends, or it is very slow. "
            "A longer --timeout would settle it."
        )
    if open_questions := having("inconclusive") or having("blocked"):
        return "inconclusive", f"{open_questions[0].id}: {open_questions[0].note}"
    passed = having("pass")
    if not any(one.level == "core" and not one.form_only for one in passed):
        return (
            "inconclusive",
            "No case could be judged. `conformance explain` lists what to expose.",
        )
    return (
        "conforms",
        f"All {len(passed)} applicable requirements held, on {len(exam.attempts)} cases.",
    )


def notes(exam: Examination, is_unexplained: bool) -> list[str]:
    """Return what a reader should know besides the verdict."""
    said = list(exam.candidate.loaded.notes)
    helped = [
        attempt.knobs
        for case in exam.attempts
        if exam.passes(case) and (attempt := exam.best(case)[0]).knobs
    ]
    if helped:
        renamed = exam.candidate.loaded.renamed
        enough = ", ".join(
            f"{renamed.get(name, name)}={value}" for name, value in helped[-1].items()
        )
        said.append(
            f"The defaults fall short of the optimum on {len(helped)} cases; {enough} reaches it."
        )
    said += [f"Not judged on {one.text}, which it does not handle." for one in exam.declined]
    if changed := sorted(exam.candidate.changed_inputs & {*exam.spec.interface.inputs}):
        said.append(f"It changes the caller's {' and '.join(changed)} in place.")
    first = next((one[0].got for one in exam.attempts.values() if not one[0].got.problems), None)
    said += [one.text for one in exam.spec.caveats if first and (not one.when or one.when(first))]
    if is_unexplained and _may_be_cut_short(exam):
        said.append(NO_BUDGET)
    return said


def _may_be_cut_short(exam: Examination) -> bool:
    """Say whether all that fails is what a larger budget might cure, while none can be set."""
    failing = {name for case in exam.cases("core") for name in exam.failing(case)}
    has_none = exam.spec.budget is not None and not exam.candidate.loaded.knobs
    return has_none and bool(failing) and failing <= exam.spec.converging
