"""Decides what each of a candidate's arguments is given."""

from dataclasses import dataclass, field
from typing import Any

from conformance.child.adapt import names
from conformance.child.adapt.names import is_like, ranked
from conformance.child.adapt.plan import literal
from conformance.child.adapt.reading import REQUIRED, Signature
from conformance.child.adapt.samples import DEFAULTS, VALUES
from conformance.errors import unknown_name
from conformance.interface import KNOBS, Interface, Parameter

NONE = "none"
# A penalty whose default is this small is there to keep a matrix invertible.
JITTER = 1e-5
LOOSEST_TOLERANCE = 0.1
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
    # Names that only **kwargs takes.
    extra: list[str] = field(default_factory=list)
    # Arguments whose defaults would make it another method, with the source of a better value.
    pinned: dict[str, str] = field(default_factory=dict)
    # Required arguments that the interface does not supply, and whether the name said what to.
    supplied: dict[str, tuple[str, bool]] = field(default_factory=dict)

    @property
    def varied(self) -> dict[str, str]:
        return {name: own for name, own in self.taken.items() if own not in self.settings}

    def is_spoken_for(self, own: str) -> bool:
        return own in self.settings or own in self.pinned or own in self.taken.values()

    def default(self, name: str) -> Any:
        """Return the value that the candidate has for a parameter or knob that is left alone."""
        found = self.defaults.get(self.taken[name], REQUIRED)
        if found is not REQUIRED and literal(found) is not None:
            return found
        return DEFAULTS.get(name, VALUES[name].usual if name in VALUES else None)

    def call(
        self, target: str, signature: Signature, data: dict[str, str], is_first: bool = False
    ) -> str:
        """Return the source of a call, where `data` gives the arguments that are data."""
        given = self.pinned | {own: f"${name}" for name, own in self.taken.items()}
        given |= {own: str(literal(value)) for own, value in self.settings.items()}
        given |= {self.taken[name]: f"${name}" for name in self.presets}
        values = {}
        for own, default in signature.defaults.items():
            if own in data or own in given:
                values[own] = data.get(own) or given[own]
            elif default is REQUIRED:
                values[own] = self._supply(own)
        values |= {own: given[own] for own in self.extra if is_first}
        leading = []
        for own in signature.defaults:
            if (
                own not in values
                or not (own in data or own in signature.positional_only)
                or own in signature.keyword_only
            ):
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
        for knob, patterns in names.KNOBS.items():
            if knob in self.varied and ranked([own], [], patterns):
                return f"${knob}"
        filler = filler_for(own)
        if "n_clusters" in self.taken and is_like(own, names.STARTING_CENTRES):
            filler = DRAWN_ROWS
        self.supplied[own] = (filler or "None", filler is not None)
        return filler or "None"


def keyword_parameters(interface: Interface) -> list[Parameter]:
    """Return the parameters that are not also inputs, which are passed by position."""
    return [one for one in interface.parameters if one.name not in interface.inputs]


def filler_for(own: str) -> str | None:
    return next((value for pattern, value in names.FILLERS.items() if is_like(own, pattern)), None)


def link(
    interface: Interface,
    defaults: dict[str, Any],
    settings: dict[str, Any],
    choices: dict[str, str],
    keywords: set[str] | None = None,
) -> Links:
    """Match parameters and knobs to arguments by name. `choices` overrule the names.

    `keywords` is given if the first call takes **kwargs: the strings in the candidate's code.
    """
    links = Links(defaults, waived={name for name, choice in choices.items() if choice == NONE})
    parameters = {one.name: one for one in keyword_parameters(interface)}
    for name in (*parameters, *KNOBS):
        own = choices.get(name, NONE).removeprefix("1/")
        if own != NONE and own not in defaults and keywords is None:
            raise unknown_name("argument of the candidate", own, [*defaults, NONE])
        if own != NONE:
            links.taken[name] = own
    open_ones = [one for one in parameters.values() if one.name not in choices]
    # Exact names come first, so that no alias takes an argument from its owner.
    links.taken |= {
        one.name: one.name
        for one in open_ones
        if one.name in defaults and not links.is_spoken_for(one.name)
    }
    pool = defaults | {
        word: None
        for word in sorted(keywords or ())
        if word.isidentifier() and word not in defaults
    }
    if "max_depth" in parameters:
        _pin_stopping_rules(links, settings)
    for one in open_ones:
        if one.name not in links.taken and (found := _matches(one, pool, links)):
            links.taken[one.name] = found[0]
        elif one.name not in links.taken and keywords is not None and not one.optional:
            is_spare = any(
                value is REQUIRED and not filler_for(own) and not links.is_spoken_for(own)
                for own, value in defaults.items()
            )
            links.taken |= {} if is_spare else {one.name: one.name}
    _link_knobs(interface, pool, links, choices)
    if choices.get("unset") == "supplied":
        knobs = [own for name, own in links.taken.items() if name in KNOBS]
        defaults |= {own: REQUIRED for own in knobs if defaults.get(own, 0) is None}
    for name, value in settings.items():
        own = name if name in defaults else links.taken.get(name, name)
        if own not in defaults and own not in links.taken.values() and keywords is None:
            raise unknown_name("argument of the candidate", name, {*defaults, *links.taken})
        links.settings[own] = value
        if own != name:
            links.presets[name] = value
        if name in parameters and own == name:
            links.taken.setdefault(name, name)
    links.extra = [
        own
        for own in dict.fromkeys([*links.taken.values(), *links.settings])
        if own not in defaults
    ]
    return links


def link_leftovers(
    interface: Interface, links: Links, data: set[str], choices: dict[str, str]
) -> None:
    """Give each required parameter that no name matched an argument that nothing else claims."""
    for one in keyword_parameters(interface):
        if one.optional or one.name in links.taken or one.name in choices:
            continue
        free = {
            own: value
            for own, value in links.defaults.items()
            if own not in data and not links.is_spoken_for(own)
        }
        starts = [
            own for own in free if one.name == "n_clusters" and is_like(own, names.STARTING_CENTRES)
        ]
        kind = type(VALUES[one.name].usual) if one.name in VALUES else None
        required = [own for own, value in free.items() if value is REQUIRED and not filler_for(own)]
        alike = [
            own for own, value in free.items() if type(value) in (kind, int) and not filler_for(own)
        ]
        if found := starts or required or (alike if len(alike) == 1 else []):
            links.taken[one.name] = found[0]
            links.unnamed.add(one.name)


def _pin_stopping_rules(links: Links, settings: dict[str, Any]) -> None:
    for own, default in links.defaults.items():
        if is_like(own, names.LEAF_LIMIT) and default is not None and own not in settings:
            links.pinned[own] = "100_000"
    for pattern, idle in names.STOPPING.items():
        for own, default in links.defaults.items():
            if is_like(own, pattern) and not links.is_spoken_for(own) and own not in settings:
                links.pinned[own] = str(
                    default if _is_number(default) and default <= idle + JITTER else idle
                )


def _matches(parameter: Parameter, pool: dict[str, Any], links: Links) -> list[str]:
    patterns = names.PARAMETERS.get(parameter.name, ())
    free = [own for own in pool if not links.is_spoken_for(own)]
    found = ranked(free, (parameter.name, *parameter.aliases), patterns)
    if parameter.name not in ("alpha", "C"):
        return found

    def is_weight(value: Any) -> bool:
        is_jitter = parameter.optional and type(value) is float and 0 < value <= JITTER
        return (value is REQUIRED or value is None or _is_number(value)) and not is_jitter

    # `gamma` may as well be a step size or a momentum, which is never 0 by default.
    has_switch = any(is_like(own, names.PENALTY_SWITCH) for own in pool)
    found += ["gamma"] * ("gamma" in free and (pool["gamma"] == 0 or has_switch))
    weights = [own for own in found if is_weight(pool[own])]
    # `alpha` is as often the step size, and None as often stands for the kind of penalty.
    return sorted(weights, key=lambda own: (pool[own] is None, own == "alpha"))


def _link_knobs(
    interface: Interface, pool: dict[str, Any], links: Links, choices: dict[str, str]
) -> None:
    for knob, patterns in names.KNOBS.items():
        if knob in links.taken or knob in choices:
            continue
        free = [
            own
            for own, value in pool.items()
            if not links.is_spoken_for(own)
            and (
                value is REQUIRED
                or (interface.role != "function" and (value is None or _is_number(value)))
            )
        ]
        # Beside a count of iterations, and with no other use, `alpha` is a step size.
        is_free = "max_iter" in links.taken and "penalty" not in pool
        steps = ("alpha", "gamma") if pool.get("gamma") is REQUIRED else ("alpha",)
        spare = steps if knob == "learning_rate" and is_free else ()
        found = ranked(free, [knob], (*patterns, *spare))
        if knob == "tol" and "max_iter" in links.taken:
            small = [
                own for own in free if _is_number(pool[own]) and pool[own] <= LOOSEST_TOLERANCE
            ]
            found += ranked(small, (), [names.VAGUE_TOLERANCE])
        if found:
            links.taken[knob] = found[0]


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def bind_data(
    signature: Signature, links: Links, wanted: tuple[str, ...], by_name_only: bool = False
) -> dict[str, str]:
    """Return the arguments that are given data, of "$X", "$y" and "$query", with what they get.

    Names decide first. Then the first required arguments take what remains, in the order wanted.
    """
    free = {own: value for own, value in signature.defaults.items() if not links.is_spoken_for(own)}
    kinds = {own: _kind_of(own) for own in free}
    if list(kinds.values()).count("$y") > 1:
        kinds |= {own: "" for own in kinds if is_like(own, names.CLASSES)}
    if "$query" in wanted and "$query" not in kinds.values():
        # Of two arrays of rows, the one that is not named for training holds the queries.
        rows = [own for own, kind in kinds.items() if kind == "$X" and "train" not in own.lower()]
        if rows and (wanted[0] == "$query" or list(kinds.values()).count("$X") > 1):
            kinds[rows[0 if wanted[0] == "$query" else -1]] = "$query"
    bound: dict[str, str] = {}
    for own, kind in kinds.items():
        is_needed = free[own] is REQUIRED
        is_optional_context = wanted[0] == "$query" and kind != "$query"
        if kind in wanted and (
            is_needed
            or not (kind in bound.values() or is_optional_context or free[own] is not None)
        ):
            bound[own] = kind
    if by_name_only:
        return bound
    spare = [own for own, value in free.items() if own not in bound and value is REQUIRED]
    spare = [
        own for index, own in enumerate(spare) if not filler_for(own) or (index == 0 and not bound)
    ]
    missing = [kind for kind in wanted if kind not in bound.values()]
    bound |= dict(zip(spare, missing, strict=False))
    if signature.any_positional and not bound:
        return {
            kind: kind
            for kind in (wanted[:1] if wanted[0] == "$query" else wanted)
            if kind != "$query" or len(wanted) == 1 or kind == wanted[0]
        }
    return bound


def _kind_of(own: str) -> str:
    kinds = {"$y": names.TARGETS, "$X": names.ROWS, "$query": names.QUERIES}
    return next((kind for kind, pattern in kinds.items() if is_like(own, pattern)), "")
