"""Checks as a user asks for them: by a method's name, with everything that a report shows."""

from conformance.catalogue import find_spec
from conformance.engine.check import check
from conformance.engine.options import Options
from conformance.errors import UsageError
from conformance.kit.spec import Spec
from conformance.messages import Source
from conformance.record import Record
from conformance.runner.launcher import Launcher


class Session:
    """Any number of checks that share one launcher."""

    def __init__(self, launcher: Launcher) -> None:
        self.launcher = launcher

    def spec_for(self, source: Source, method: str | None) -> Spec:
        """Return the spec that is named, or else the one that the candidate is meant for."""
        if method is not None:
            return find_spec(method)
        from conformance.engine.infer import infer_method

        return infer_method(source, self.launcher)

    def check(self, source: Source, method: str | None, options: Options) -> Record:
        """Judge one candidate."""
        try:
            spec = self.spec_for(source, method)
        except UsageError as error:
            if method is not None:
                raise
            return Record(method="", target=source.target, verdict="error", summary=str(error))
        return check(spec, source, self.launcher, options)
