"""Sets implementations against each other.

Two agree on a case if they give the same outputs, if both are right under the same conventions,
or if each meets every requirement with the other in the reference's place. So a unique answer
must match within the spec's tolerance, and where many answers are right, any right one will do.
"""

from collections.abc import Sequence
from typing import NamedTuple

from conformance.engine.agreement import question_key, tally, twin_outputs
from conformance.engine.bank import Bank
from conformance.engine.examination import Examination
from conformance.engine.jobs import outputs_of
from conformance.engine.oracle import Oracle, all_pass
from conformance.engine.readings import Reading, reading_of
from conformance.kit.case import Case
from conformance.kit.outputs import Outputs, same_outputs
from conformance.kit.spec import Spec
from conformance.messages import Answer
from conformance.record import Agreement


class Reply(NamedTuple):
    """One side's outputs on a case, and the conventions that it follows."""

    case: Case
    got: Outputs
    reading: Reading


# A bank's case, and a digest of the parameters that it was posed with.
Question = tuple[Case, bytes]
Side = dict[Question, Reply]


def side_of(exam: Examination) -> Side:
    """Return a candidate's best attempts."""
    reading = exam.unaccepted or exam.reading
    return {
        (origin, question_key(exam.spec, posed)): Reply(
            posed, exam.best(posed, reading)[0].got, reading
        )
        for posed, origin in exam.origin.items()
        if posed in exam.attempts
    }


def agreement_matrix(bank: Bank, candidates: Sequence[Side]) -> list[list[Agreement | None]]:
    """Return each against each: the candidates, the reference, and the twin if there is one."""
    spec, oracle = bank.spec, Oracle(bank)
    asked = {question: reply.case for side in candidates for question, reply in side.items()}
    plain = reading_of(spec, [one.id for one in spec.conventions if one.is_default])
    reference = {
        key: Reply(case, oracle.reference(case, plain), plain) for key, case in asked.items()
    }
    sides = [*candidates, reference]
    if spec.twin:
        reading = reading_of(spec, spec.twin.follows)
        replies = {
            key: Reply(case, _twin(bank, key[0], case), reading) for key, case in asked.items()
        }
        sides.append({key: one for key, one in replies.items() if not one.got.answer.failure})
    matrix: list[list[Agreement | None]] = [[None] * len(sides) for _ in sides]
    for i, first in enumerate(sides):
        matrix[i][i] = Agreement(len(first), len(first)) if first else None
        for j, second in enumerate(sides[:i]):
            pairs = [(first[key], second[key]) for key in first if key in second]
            matrix[i][j] = matrix[j][i] = tally((_agree(oracle, *pair), None) for pair in pairs)
    return matrix


def as_the_twin_takes_it(spec: Spec, origin: Case, posed: Case) -> Case:
    """Spell out what the candidate lacks, as the twin's defaults need not be the reference's."""
    if question_key(spec, posed) == question_key(spec, origin):
        return origin
    lacked = {name: spec.defaults.get(name) for name in origin.params.keys() - posed.params.keys()}
    lacked |= {"random_state": origin.params["random_state"]} if "random_state" in lacked else {}
    return posed.with_params(**lacked)


def _agree(oracle: Oracle, first: Reply, second: Reply) -> bool:
    def passes(one: Reply, other: Reply) -> bool:
        return all_pass(oracle.judge(one.case, one.got, one.reading, against=lambda: other.got))

    def are_right(reading: Reading) -> bool:
        return all(all_pass(oracle.judge(one.case, one.got, reading)) for one in (first, second))

    return (
        same_outputs(first.got, second.got)
        or any(map(are_right, (first.reading, second.reading)))
        or (passes(first, second) and passes(second, first))
    )


def _twin(bank: Bank, origin: Case, posed: Case) -> Outputs:
    case = as_the_twin_takes_it(bank.spec, origin, posed)

    def compute() -> list[Answer]:
        outputs = twin_outputs(bank.spec, case)
        return [one.answer for one in (outputs, *outputs.reruns)]

    return outputs_of(bank.spec, case, bank.memo.get(b"compare" + case.key, compute, list[Answer]))
