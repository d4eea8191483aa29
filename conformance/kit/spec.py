"""A spec: everything that is known about one method."""

import dataclasses
import inspect
import pkgutil
from annotationlib import Format
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from conformance.interface import Interface
from conformance.kit.case import AXES, Case, CaseSource, Data, Random
from conformance.kit.clauses import (
    Budget,
    Capability,
    Caveat,
    Convention,
    Fault,
    Judge,
    Requirement,
    Situation,
    Symptom,
    Trial,
    Twin,
    Twist,
)
from conformance.kit.outputs import Outputs
from conformance.record import Level

Shows = Callable[[Sequence[Trial], Sequence[Trial]], bool]


@dataclass(eq=False)
class Spec:
    """A method's interface, cases, requirements, conventions and known faults."""

    id: str
    title: str
    # Where the lectures teach or name it.
    topic: str
    # "package.module:Name". Conventions and faults edit that module.
    reference: str
    twin: Twin | None
    interface: Interface
    cases: Sequence[CaseSource]
    # True of well-posed inputs. Drawing and shrinking both stay inside it.
    domain: Callable[[Case], bool] = lambda case: True
    # Set for iterative solvers.
    budget: Budget | None = None
    # Axis letters of the inputs that case.AXES does not cover. n, d and q are shrunk.
    axes: Mapping[str, str] = field(default_factory=dict)
    # Lengths of further axis letters that the observations' shapes use.
    sizes: Callable[[Case], Mapping[str, int]] = lambda case: {}
    # Yields simpler cases, where dropping rows and columns is not the way.
    simpler: Callable[[Case], Sequence[Case]] = lambda case: ()
    # Dotted names of libraries' own versions, which earn nothing in an assignment.
    library: Sequence[str] = ()
    # Time allowed for one fit.
    seconds: float = 10.0
    # False if no two implementations give the same outputs, so that comparing them names nothing.
    is_repeatable: bool = True

    def __post_init__(self) -> None:
        self.axes = {**AXES, **self.axes}
        self.situations: list[Situation] = []
        self.conventions: list[Convention] = []
        self.faults: list[Fault] = []
        self.symptoms: list[Symptom] = []
        self.capabilities: list[Capability] = []
        self.caveats: list[Caveat] = []
        form = "Every call returns, with finite values of the stated shape."
        self.form_id = f"{self.id}.answers"
        self.requirements = [Requirement(self.form_id, form, lambda case, got, want: got.form)]

    def requirement(
        self, id: str, *, converges: bool = False, essential: str = "", alone: str = ""
    ) -> Callable[[Judge], Judge]:
        """Add a core requirement: the judge's docstring states it. None means nothing to judge.

        converges  a larger budget might cure a failure, so one is tried first
        essential  what to expose, if the verdict is inconclusive when no case could be judged
        alone      the diagnosis when this is the only requirement that fails
        """

        def add(judge: Judge) -> Judge:
            text = " ".join((inspect.getdoc(judge) or "").split("\n\n")[0].split())
            self.requirements.append(Requirement(id, text, judge, converges, essential, alone))
            return judge

        return add

    def form(self, judge: Judge) -> Judge:
        """Replace the judge of the first requirement, where some failures to answer are excused."""
        self.requirements[0] = dataclasses.replace(self.requirements[0], judge=judge)
        return judge

    def situation(
        self,
        id: str,
        level: Level,
        text: str,
        *sources: CaseSource,
        judged_by: Sequence[str] | None = None,
        judge: Judge | None = None,
        may_refuse: bool = False,
    ) -> None:
        """Add an edge or stress requirement: the core ones must hold on these cases too.

        judged_by   only these core requirements apply
        judge       a further judge, for these cases alone; a larger budget may cure its failures
        may_refuse  raising an error is as good as the right answer
        """
        self.situations.append(Situation(id, level, text, sources, judged_by, judge, may_refuse))

    def twist(
        self,
        *twists: Twist,
        count: int = 2,
        of: Sequence[CaseSource] = (),
        judged_by: Sequence[str] | None = None,
    ) -> None:
        """Add a situation per twist, made from the random core cases or from those given."""
        bases = of or [source for source in self.cases if source.is_random]
        for twist in twists:

            def draw(rng: Random, number: int, twist: Twist = twist) -> Case:
                base = bases[number % len(bases)]
                return twist.apply(base.draw(rng, int(rng.integers(base.count))), rng)

            self.situation(
                f"{self.id}.{twist.name}",
                twist.level,
                twist.text,
                CaseSource(twist.name, draw, count),
                judged_by=judged_by,
                may_refuse=twist.may_refuse,
            )

    def convention(
        self,
        id: str,
        text: str,
        *,
        axis: str | None = None,
        accepted: bool = True,
        default: bool = False,
        edits: Mapping[str, str] | None = None,
        params: Callable[..., Data] | None = None,
        estimate: Callable[[Sequence[Trial]], float | None] | None = None,
        only_with: str | None = None,
        only_without: str | None = None,
        where: Callable[[Case], bool] | None = None,
    ) -> None:
        """Add another right way to define the method. A candidate is held to one per axis.

        accepted   False if it is recognised and named, but passes only with --accept
        default    it names what the reference itself does on this axis
        edits      replacements in the reference's text
        params     params(case) gives the reference's parameters that mean the same
        estimate   estimate(trials) finds one number for the whole run, or None; it is then
                   passed on as params(case, number)
        only_with, only_without   it is considered only if the candidate takes, or lacks,
                   this parameter; "renamed:gamma" is gamma taken under another name
        where      it makes a difference only on these cases, which saves work on the others
        """
        pairs = tuple((edits or {}).items())
        self.conventions.append(
            Convention(
                id,
                text,
                axis or id,
                accepted,
                pairs,
                params,
                estimate,
                only_with,
                only_without,
                default,
                where,
            )
        )

    def fault(
        self,
        id: str,
        hint: str,
        edits: Mapping[str, str],
        *,
        caught_by: str,
        where: Callable[[Case], bool] | None = None,
    ) -> None:
        """Add a known mistake, as replacements in the reference's text.

        It is named when, on every case (that `where` admits), the candidate either gives the
        edited reference's outputs or meets every requirement with that as the reference.
        """
        self.faults.append(Fault(id, hint, tuple(edits.items()), caught_by, where))

    def symptom(self, id: str, hint: str, *, any_reading: bool = False) -> Callable[[Shows], Shows]:
        """Add a mistake that no one edit stands for: shows(failed, passed) looks at the trials.

        It is asked only when no fault matches, and must be sure. With any_reading it is asked
        under each likely set of conventions, as these are unknown when every case fails.
        """

        def add(shows: Shows) -> Shows:
            self.symptoms.append(Symptom(id, hint, shows, any_reading))
            return shows

        return add

    def capability(
        self,
        id: str,
        text: str,
        applies: Callable[[Case], bool],
        lacks: Callable[[Case, Outputs], bool] | None = None,
    ) -> None:
        """Add something that a narrow candidate may lack, such as "more than two classes".

        The candidate is not judged on the cases to which it applies if, on every core one,
        it raises an error or `lacks` finds it out.
        """
        self.capabilities.append(Capability(id, text, applies, lacks))

    def caveat(self, text: str, when: Callable[[Outputs], bool] | None = None) -> None:
        """Say in the report what the check does not establish, always or for some candidates."""
        self.caveats.append(Caveat(text, when))

    @property
    def converging(self) -> set[str]:
        """The ids of the requirements that a solver may fail for want of steps alone."""
        return {one.id for one in self.requirements if one.converges}

    @cached_property
    def defaults(self) -> Data:
        """The reference's defaults, which stand in for parameters that a candidate lacks."""
        reference = pkgutil.resolve_name(self.reference)
        taken = inspect.signature(reference, annotation_format=Format.STRING).parameters
        listed = [taken[one.name] for one in self.interface.parameters if one.name in taken]
        return {one.name: one.default for one in listed if one.default is not one.empty}

    def with_defaults(self, case: Case) -> Case:
        """Return the case with the reference's default for each parameter that it leaves out."""
        return case.with_params(**self.defaults | case.params)

    def lengths(self, case: Case) -> dict[str, int]:
        """Return the length of each axis letter in this case."""
        lengths: dict[str, int] = {}
        for name, letters in self.axes.items():
            if isinstance(case.data.get(name), np.ndarray):
                lengths.update(zip(letters, case.data[name].shape, strict=False))
        if self.interface.role == "classifier":
            lengths["c"] = case.n_classes
        for name in ("n_clusters", "n_components"):
            if isinstance(case.params.get(name), int):
                lengths["k"] = case.params[name]
        return {**lengths, **self.sizes(case)}
