"""What each of a candidate's arguments is given, and the source of a call that gives it."""

from dataclasses import dataclass, field
from typing import Any

from conformance.child.adapt.adapter.literals import literal
from conformance.child.adapt.names import is_like, option_names, parameter_names, ranked
from conformance.child.adapt.probes.samples import DEFAULTS, VALUES
from conformance.child.adapt.reading import REQUIRED, Signature

NONE = "none"
FEATURE_COUNT = "$d"
DRAWN_ROWS = "$rows[np.random.choice(len($rows), $n_clusters, replace=False)]"


@dataclass
class Links:
    """Which of the candidate's arguments stands for each parameter and knob."""

    # Every named argument of the calls that are used, with its default.
    defaults: dict[str, Any]
    # The interface's parameter or knob -> the candidate's name.
    taken: dict[str, str] = field(default_factory=dict)
    # Values fixed by --set, under the candidate's names.
    settings: dict[str, Any] = field(default_factory=dict)
    # Those of them that were given under the interface's name, and so in its unit.
    presets: dict[str, Any] = field(default_factory=dict)
    # Parameters whose argument was chosen for being left over, and not for its name.
    unnamed: set[str] = field(default_factory=set)
    # Parameters that are deliberately given no argument.
    waived: set[str] = field(default_factory=set)
    # Arguments whose defaults would make it another method, with the source of a better value.
    pinned: dict[str, str] = field(default_factory=dict)
    # Values for required arguments that suit this candidate better than those that names suggest.
    offered: dict[str, str] = field(default_factory=dict)
    # Required arguments that the interface does not supply, and whether the name said what to.
    supplied: dict[str, tuple[str, bool]] = field(default_factory=dict)

    @property
    def varied(self) -> dict[str, str]:
        return {name: own for name, own in self.taken.items() if own not in self.settings}

    @property
    def through_kwargs(self) -> list[str]:
        """The names that only **kwargs takes."""
        given = dict.fromkeys([*self.taken.values(), *self.settings])
        return [own for own in given if own not in self.defaults]

    def is_unset(self, name: str) -> bool:
        """Say whether a parameter or knob has an argument whose default is None."""
        own = self.taken.get(name, "")
        return own in self.defaults and self.defaults[own] is None

    def is_spoken_for(self, own: str) -> bool:
        return own in self.settings or own in self.pinned or own in self.taken.values()

    def free(self, defaults: dict[str, Any]) -> dict[str, Any]:
        """Return those of these arguments that nothing has claimed."""
        return {own: value for own, value in defaults.items() if not self.is_spoken_for(own)}

    def default(self, name: str) -> Any:
        """Return the value that the candidate has for a parameter or knob that is left alone."""
        found = self.defaults.get(self.taken[name], REQUIRED)
        if found is not REQUIRED and literal(found) is not None:
            return found
        return DEFAULTS.get(name, VALUES[name].usual if name in VALUES else None)

    def call(
        self, target: str, signature: Signature, data: dict[str, str], is_first: bool = False
    ) -> str:
        """Return the source of a call, where `data` gives the arguments that are data.

        `target` is the source up to the first argument. Only the first call is given **kwargs.
        """
        given = self.pinned | {own: f"${name}" for name, own in self.taken.items()}
        given |= {own: str(literal(value)) for own, value in self.settings.items()}
        given |= {self.taken[name]: f"${name}" for name in self.presets}
        values = {}
        for own, default in signature.defaults.items():
            if own in data or own in given:
                values[own] = data.get(own) or given[own]
            elif default is REQUIRED:
                values[own] = self._supply(own)
        if is_first:
            values |= {own: given[own] for own in self.through_kwargs}
        leading = []
        for own in signature.defaults:
            is_positional = own in data or own in signature.positional_only
            if own not in values or not is_positional or own in signature.keyword_only:
                break
            leading.append(values.pop(own))
        leading += [value for own, value in data.items() if own not in signature.defaults]
        keywords = [
            f"{own}={value}" if own.isidentifier() else f"**{{{literal(own)}: {value}}}"
            for own, value in values.items()
        ]
        return f"{target}{', '.join(leading + keywords)})".replace(", )", ")")

    def _supply(self, own: str) -> str:
        # The same setting may be required twice under two names, by the constructor and by fit.
        for knob, patterns in parameter_names.KNOBS.items():
            if knob in self.varied and ranked([own], [], patterns):
                return f"${knob}"
        filler = filler_for(own)
        if "n_clusters" in self.taken and is_like(own, parameter_names.STARTING_CENTRES):
            filler = DRAWN_ROWS
        value = self.offered.get(own) or filler or "None"
        self.supplied[own] = (value, filler is not None)
        return value


def filler_for(own: str) -> str | None:
    """Return the source of the value that this name suggests for a required argument."""
    return next(
        (value for pattern, value in option_names.FILLERS.items() if is_like(own, pattern)), None
    )
