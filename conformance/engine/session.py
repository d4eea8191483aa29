"""Checks as a user asks for them: by a method's name, with everything that a report shows."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from conformance.catalogue import find_spec
from conformance.engine.bank import Bank
from conformance.engine.candidate import NotLoadable
from conformance.engine.check import check
from conformance.engine.examination import Examination
from conformance.engine.options import Options
from conformance.errors import UsageError
from conformance.kit.spec import Spec
from conformance.messages import Source
from conformance.record import Comparison, Record
from conformance.runner.launcher import Launcher
lazy from conformance.engine.comparison import Side, agreement_matrix, side_of
lazy from conformance.engine.infer import infer_method
lazy from conformance.engine.pictures import draw
lazy from conformance.engine.table_cases import read_for
lazy from conformance.engine.user_data import add_agreement


class Session:
    """Any number of checks that share one launcher, and one bank per method and seed."""

    def __init__(self, launcher: Launcher) -> None:
        self.launcher = launcher
        self._banks: dict[tuple[Spec, int], Bank] = {}

    def check(
        self,
        source: Source,
        method: str | Spec | None,
        options: Options,
        *,
        data: Path | None = None,
        label: str | None = None,
        pictures: bool = True,
    ) -> Record:
        """Judge one candidate. If no method is given or found, the record says so."""
        if label is not None and data is None:
            raise UsageError("--label names a column of --data, which is not given")
        try:
            spec = self._spec(source, method)
        except UsageError as error:
            if method is not None:
                raise
            return Record(method="", target=source.target, verdict="error", summary=str(error))
        if data is not None:
            dataset = read_for(spec, data, label)

        def afterwards(exam: Examination, record: Record) -> None:
            self._banks[spec, options.seed] = exam.bank
            if pictures:
                _add_picture(exam, record)
            if data is not None and record.verdict != "error":
                # Whatever the table does to the candidate's process, the verdict stands.
                with suppress(NotLoadable):
                    add_agreement(exam, dataset, record)

        # The first check loads the bank itself, while the candidate loads.
        bank = self._banks.get((spec, options.seed))
        record = check(spec, source, self.launcher, options, bank, afterwards)
        if bank:
            bank.save()
        return record

    def compare(
        self, sources: Sequence[Source], method: str | Spec | None, options: Options
    ) -> Comparison:
        """Judge each candidate, and set all of them against each other."""
        specs = {spec.id: spec for spec in (self._spec(source, method) for source in sources)}
        if len(specs) > 1:
            raise UsageError(f"the targets seem to be {' and '.join(specs)}: give one --method")
        (spec,) = specs.values()
        bank = self._banks.get((spec, options.seed)) or Bank(spec, options.seed)
        self._banks[spec, options.seed] = bank
        records = []
        sides: list[Side] = []
        for source in sources:
            options.progress("candidates", len(sides), len(sources))
            sides.append({})
            quiet = replace(options, progress=Options().progress)
            records.append(
                check(
                    spec,
                    source,
                    self.launcher,
                    quiet,
                    bank,
                    lambda exam, _: sides[-1].update(side_of(exam)),
                )
            )
        matrix = agreement_matrix(bank, sides)
        bank.save()
        names = [*(one.target for one in sources), "reference"]
        names += [spec.twin.target] if spec.twin else []
        return Comparison(method=spec.id, names=names, matrix=matrix, records=records)

    def _spec(self, source: Source, method: str | Spec | None) -> Spec:
        if method is None:
            return infer_method(source, self.launcher)
        return method if isinstance(method, Spec) else find_spec(method)


def _add_picture(exam: Examination, record: Record) -> None:
    if record.verdict == "error" or any(one.status == "timeout" for one in record.requirements):
        return
    try:
        picture = draw(exam, record.verdict == "deviates")
    except Exception as error:
        # A spec need not foresee the inputs of a picture, and a picture must not cost a verdict.
        record.notes.append(f"No picture could be drawn ({type(error).__name__}: {error}).")
    else:
        record.pictures = [picture] if picture else []
