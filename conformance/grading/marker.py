"""Judges whole submissions: finds each answer, and lets one mistake cost only once."""

import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from conformance.errors import UsageError
from conformance.grading.examine import Examiner
from conformance.grading.locate import Code, Target, import_folders
from conformance.grading.outcome import Outcome
from conformance.grading.plan import Plan
from conformance.grading.score import share
from conformance.messages import Source
from conformance.runner.launcher import Launcher
from conformance.runner.limits import Limits
from conformance.runner.relay import Relay
from conformance.runner.template import TemplateProcess

MOST_TRIED = 6


@dataclass
class Try:
    """One way of running an answer, and what came of it."""

    source: Source
    outcome: Outcome

    @property
    def merit(self) -> float:
        return share(self.outcome)


class Marker:
    """One template process and one bank per question, shared by every submission and thread."""

    def __init__(
        self,
        plan: Plan,
        secrets: Sequence[Path] = (),
        preload: Sequence[str] = (),
        template: TemplateProcess | None = None,
    ) -> None:
        self._plan = plan
        # The template starts while the hidden cases are drawn.
        with ThreadPoolExecutor(1) as aside:
            starting = aside.submit(
                Launcher,
                confined=plan.confined,
                limits=Limits(memory_mb=plan.memory_mb),
                # np.unique imports it on first use, which takes longer than many a check.
                preload=["numpy.ma", *preload],
                secrets=secrets,
                template=template,
            )
            self._examiners = [Examiner(task, plan.secret) for task in plan.tasks]
        self._launcher = starting.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._launcher.close()

    def judge(
        self,
        files: dict[str, bytes],
        so_far: Callable[[list[Outcome]], None] = lambda outcomes: None,
    ) -> list[Outcome]:
        """Return an outcome per question. `so_far` hears of them as they come."""
        code = Code(files)
        tries: list[Try] = []
        with closing(Relay(self._launcher)) as relay:
            for index in range(len(self._plan.tasks)):
                if self._swaps(index, code, tries):
                    # It is likely to fail, and in a new worker that needs no confirming.
                    relay.close()
                tries.append(self._best(index, code, relay, {}))
                so_far([one.outcome for one in tries])
            # One by one, so that two answers which only call each other cannot both be rescued.
            for index, own in enumerate(tries):
                if own.outcome.kind != "conforms" and (swaps := self._swaps(index, code, tries)):
                    helped = self._best(index, code, relay, swaps)
                    if helped.merit > own.merit:
                        helped.outcome.swapped, tries[index] = sorted(swaps), helped
        for examiner, one in zip(self._examiners, tries, strict=True):
            try:
                examiner.explain(one.source, self._launcher, one.outcome)
            except Exception as error:
                one.outcome.kind, one.outcome.message = "fault", _our_fault(error)
        return [one.outcome for one in tries]

    def _swaps(self, index: int, code: Code, tries: list[Try]) -> dict[str, str]:
        """Return the reference for each wrong answer that this one relies on."""
        tasks = self._plan.tasks
        wrong = [
            other
            for other in tasks[index].helpers
            if other < len(tries)
            if tries[other].outcome.kind != "conforms" and not tries[other].outcome.swapped
        ]
        used = code.reachable(tasks[index].symbol) if wrong else set()
        return {
            tasks[other].symbol: self._examiners[other].spec.reference
            for other in wrong
            if tasks[other].symbol in used
        }

    def _best(self, index: int, code: Code, relay: Relay, swaps: dict[str, str]) -> Try:
        """Try each file that defines the symbol. Short of full marks, a doubt about any counts."""
        symbol = self._plan.tasks[index].symbol
        targets = code.targets(symbol)
        tries = self._until_right(index, targets, code, relay, swaps)
        if tries and all(one.outcome.kind == "unattempted" for one in tries):
            # The starter's placeholder may lie beside the real answer, or below it.
            others = [one for one in code.spares(symbol) if one not in targets]
            tries += self._until_right(index, others, code, relay, swaps)
            for one, target in zip(tries, targets, strict=False):
                if code.redefines(target):
                    hidden = f"A placeholder for {symbol} replaces an earlier definition of it."
                    one.outcome.kind, one.outcome.message = "inconclusive", hidden
        if tries and tries[-1].outcome.kind == "conforms":
            return tries[-1]
        if not tries:
            absent = (
                f"No file defines {symbol}." if code else "No .py or .ipynb file was handed in."
            )
            return Try(Source(""), Outcome("unloadable", absent))
        best = max(tries, key=lambda one: (one.merit, one.outcome.needs_review))
        doubt = next((one.outcome for one in tries if one.outcome.needs_review), None)
        if doubt and not best.outcome.needs_review:
            best.outcome.kind = "fault" if doubt.kind == "fault" else "inconclusive"
            best.outcome.message = f"{doubt.file} may hold a better answer. {doubt.message}"
        elif len(targets) > MOST_TRIED and not best.outcome.needs_review:
            best.outcome.kind = "inconclusive"
            best.outcome.message = f"Only {MOST_TRIED} of the files with {symbol} were tried."
        return best

    def _until_right(
        self, index: int, targets: list[Target], code: Code, relay: Relay, swaps: dict[str, str]
    ) -> list[Try]:
        tries: list[Try] = []
        for target in targets[:MOST_TRIED]:
            tries.append(self._try(index, target, code.files, relay, swaps))
            if tries[-1].outcome.kind == "conforms":
                break
        return tries

    def _try(
        self,
        index: int,
        target: Target,
        files: dict[str, bytes],
        relay: Relay,
        swaps: dict[str, str],
    ) -> Try:
        if target.damage:
            return Try(Source(""), Outcome("unloadable", target.damage, target.file))
        task, examiner = self._plan.tasks[index], self._examiners[index]
        # A name that starts with ~ or a space would otherwise be read as something else.
        place = target.file if target.file[0].isalnum() else f"./{target.file}"
        source = Source(
            f"{place}:{target.symbol}",
            task.adapter,
            files=files | self._plan.adapters if task.adapter else files,
            import_paths=import_folders(files),
            swaps=swaps,
            watched=examiner.watched,
        )
        try:
            outcome = examiner.judge(source, relay)
        except UsageError:
            raise
        except Exception as error:
            outcome = Outcome("fault", _our_fault(error))
        outcome.file = target.file
        if target.symbol != task.symbol:
            taken = f"{target.symbol} was taken for {task.symbol}, which is not defined."
            outcome.notes = [taken, *outcome.notes]
            if outcome.kind == "deviates":
                outcome.kind, outcome.message = "inconclusive", taken
        return Try(source, outcome)


def _our_fault(error: Exception) -> str:
    """Say where it happened, but not what it said, which may quote a hidden case."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{Path(frame.filename).name}, line {frame.lineno}"
    return f"The grader failed with {type(error).__name__} ({where})."
