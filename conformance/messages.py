"""What the harness and the candidate's process say to each other.

Load is answered by Loaded or LoadFailed, and Run by one Answer per job. A further Load replaces
the candidate.
"""

from typing import Any

from msgspec import Struct

from conformance.interface import Interface


class Source(Struct, frozen=True):
    """Where a candidate comes from, and what the user has said about it."""

    target: str
    adapter: str | None = None
    # Constructor arguments fixed by --set, under the candidate's own names.
    settings: dict[str, Any] = {}
    # Guesses replaced by the user, by Guess.subject.
    overrides: dict[str, str] = {}
    # An object of the user's own process. Pickles only ever travel towards the candidate.
    pickled: bytes | None = None
    # Written into the scratch folder before loading; targets are then relative to it.
    files: dict[str, bytes] = {}
    # Where relative targets start when there are no files, and further import roots.
    directory: str = ""
    import_paths: tuple[str, ...] = ()
    # Names in the candidate's module that are replaced by other targets.
    swaps: dict[str, str] = {}
    # Dotted names of modules, classes and functions whose use is reported in Answer.used.
    watched: tuple[str, ...] = ()
    # False once the candidate has died while it was being tried out at load.
    probe: bool = True


class Load(Struct, tag=True):
    """Load the candidate and fit it to this interface."""

    source: Source
    interface: Interface


class Guess(Struct, frozen=True):
    """Something assumed in order to call a candidate, such as that `k` means n_clusters."""

    subject: str
    value: str
    confirmed: bool
    evidence: str = ""


class Loaded(Struct, tag=True):
    """What the candidate can be asked."""

    # The interface's parameters that it takes, leaving out those fixed by --set.
    parameters: tuple[str, ...] = ()
    # The interface's parameters that --set or a given instance has fixed, with their values.
    fixed: dict[str, Any] = {}
    # Those of interface.KNOBS that can be set, with their defaults where known.
    knobs: dict[str, float | None] = {}
    # The interface's parameters that it takes under another name, with that name.
    renamed: dict[str, str] = {}
    # False when its targets are one-hot, so that "labels as given" has no meaning.
    takes_labels: bool = True
    guesses: tuple[Guess, ...] = ()
    # Source of `def adapt(original)`, which does what the guesses say. Empty with no guesses.
    adapter_source: str = ""
    notes: tuple[str, ...] = ()


class LoadFailed(Struct, tag=True):
    """The candidate could not be run, which says nothing about its mathematics."""

    message: str
    adapter_source: str = ""
    notes: tuple[str, ...] = ()


class Job(Struct):
    """One fit of a fresh instance, and the observations that follow it."""

    data: dict[str, Any]
    params: dict[str, Any]
    seed: int
    # Inputs of a fit made beforehand on the same instance.
    earlier: dict[str, Any] | None = None
    # Labels are passed and read back as they are, not in the candidate's own coding.
    raw_labels: bool = False


class Run(Struct, tag=True):
    """Run these jobs in order."""

    jobs: list[Job]


class Raised(Struct, frozen=True):
    """An exception in the candidate, or (kinds "timeout" and "died") the loss of its process."""

    kind: str
    message: str
    where: str = ""


class Answer(Struct, tag=True):
    """What a job gave. An observation in neither `values` nor `errors` is not offered."""

    values: dict[str, Any] = {}
    errors: dict[str, Raised] = {}
    # Set when the fit or the function call itself failed.
    failure: Raised | None = None
    changed_inputs: tuple[str, ...] = ()
    used: tuple[str, ...] = ()
    cpu_seconds: float = 0.0


Request = Load | Run
Reply = Loaded | LoadFailed | Answer
