"""Matches a method's parameters, and a solver's knobs, to the candidate's arguments."""

from typing import Any

from conformance.child.adapt.calls.links import FEATURE_COUNT, NONE, Links, filler_for
from conformance.child.adapt.calls.pinning import JITTER, LOOSEST_TOLERANCE, pin_stopping_rules
from conformance.child.adapt.names import is_like, parameter_names, ranked
from conformance.child.adapt.probes.samples import VALUES
from conformance.child.adapt.reading import REQUIRED, is_number
from conformance.errors import unknown_name
from conformance.interface import KNOBS, Interface, Parameter

UNKNOWN = "argument of the candidate"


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
    parameters = _keyword_parameters(interface)
    takes_any = keywords is not None
    for name in (*parameters, *KNOBS):
        if (own := choices.get(name, NONE).removeprefix("1/")) != NONE:
            if own not in defaults and not takes_any:
                raise unknown_name(UNKNOWN, own, [*defaults, NONE])
            links.taken[name] = own
    undecided = [one for one in parameters.values() if one.name not in choices]
    # Exact names come first, so that no alias takes an argument from its owner.
    exact = [one for one in undecided if one.name in links.free(defaults)]
    links.taken |= {one.name: one.name for one in exact if not _has_rival(one, links)}
    if "max_depth" in parameters:
        pin_stopping_rules(links, settings)
    words = [one for one in sorted(keywords or ()) if one.isidentifier() and one not in defaults]
    pool = defaults | dict.fromkeys(words)
    for one in (one for one in undecided if one.name not in links.taken):
        if found := _matches(one, pool, links):
            links.taken[one.name] = found[0]
        elif takes_any and not one.optional and not _unfilled(links.free(defaults)):
            links.taken[one.name] = one.name
    _link_knobs(interface, pool, links, choices)
    if choices.get("unset") == "supplied":
        defaults |= {links.taken[name]: REQUIRED for name in KNOBS if links.is_unset(name)}
    _link_settings(settings, parameters, links, takes_any)
    return links


def link_leftovers(
    interface: Interface, links: Links, data: set[str], choices: dict[str, str]
) -> None:
    """Give each required parameter that no name matched an argument that nothing else claims."""
    for name, one in _keyword_parameters(interface).items():
        if name in links.taken or name in choices:
            continue
        free = {own: value for own, value in links.free(links.defaults).items() if own not in data}
        starts = (
            ranked(free, (), [parameter_names.STARTING_CENTRES]) if name == "n_clusters" else []
        )
        kind = type(VALUES[name].usual) if name in VALUES else None
        alike = [
            own for own, value in free.items() if type(value) in (kind, int) and not filler_for(own)
        ]
        only_alike = alike if len(alike) == 1 else []
        found = [] if one.optional else starts or _unfilled(free) or only_alike
        if name == "n_components" and interface.role == "transformer":
            # A name such as d counts the features that come out as often as those that go in.
            sizes = [own for own in free if filler_for(own) == FEATURE_COUNT]
            found += [own for own in sizes if free[own] is REQUIRED or not one.optional]
        if found:
            links.taken[name] = found[0]
            links.unnamed.add(name)


def _keyword_parameters(interface: Interface) -> dict[str, Parameter]:
    """Return the parameters that are not also inputs, which are passed by position."""
    return {one.name: one for one in interface.parameters if one.name not in interface.inputs}


def _unfilled(defaults: dict[str, Any]) -> list[str]:
    """Return the required arguments whose names suggest no value."""
    return [own for own, value in defaults.items() if value is REQUIRED and not filler_for(own)]


def _has_rival(parameter: Parameter, links: Links) -> bool:
    """Beside an argument such as `lambda_`, `alpha` is a step size and not the penalty."""
    if parameter.name != "alpha":
        return False
    first = _matches(parameter, links.defaults, links)[:1]
    return bool(ranked(first, (), parameter_names.PENALTY))


def _matches(parameter: Parameter, pool: dict[str, Any], links: Links) -> list[str]:
    """Return the free arguments whose names suit the parameter, the likeliest first."""
    patterns = parameter_names.PARAMETERS.get(parameter.name, ())
    free = links.free(pool)
    found = ranked(free, (parameter.name, *parameter.aliases), patterns)
    if parameter.name not in ("alpha", "C"):
        return found

    switches = [
        value for own, value in pool.items() if is_like(own, parameter_names.PENALTY_SWITCH)
    ]
    # A tiny default only guards against rounding, unless a kind of penalty is named beside it.
    may_be_jitter = parameter.optional and not any(isinstance(one, str) for one in switches)

    def is_weight(value: Any) -> bool:
        is_jitter = may_be_jitter and type(value) is float and 0 < value <= JITTER
        return (value is REQUIRED or value is None or is_number(value)) and not is_jitter

    # `gamma` may as well be a step size or a momentum, which is never 0 by default.
    if "gamma" in free and (pool["gamma"] == 0 or switches):
        found.append("gamma")
    weights = [own for own in found if is_weight(pool[own])]
    # `alpha` is as often the step size, and None as often stands for the kind of penalty.
    return sorted(weights, key=lambda own: (pool[own] is None, own == "alpha"))


def _link_settings(
    settings: dict[str, Any], parameters: dict[str, Parameter], links: Links, takes_any: bool
) -> None:
    """Place each value of --set, which may be under the candidate's name or the interface's."""
    for name, value in settings.items():
        own = name if name in links.defaults else links.taken.get(name, name)
        if own not in links.defaults and own not in links.taken.values() and not takes_any:
            raise unknown_name(UNKNOWN, name, {*links.defaults, *links.taken})
        links.settings[own] = value
        if own != name:
            links.presets[name] = value
        elif name in parameters:
            links.taken.setdefault(name, name)


def _link_knobs(
    interface: Interface, pool: dict[str, Any], links: Links, choices: dict[str, str]
) -> None:
    for knob, patterns in parameter_names.KNOBS.items():
        if knob in links.taken or knob in choices:
            continue
        free = [
            own
            for own, value in links.free(pool).items()
            if value is REQUIRED
            or (interface.role != "function" and (value is None or is_number(value)))
        ]
        # Beside a count of iterations or another penalty, `alpha` is a step size.
        is_free = links.taken.keys() & {"max_iter", "C", "alpha"} and "penalty" not in pool
        steps = ("alpha", "gamma") if pool.get("gamma") is REQUIRED else ("alpha",)
        spare = steps if knob == "learning_rate" and is_free else ()
        found = ranked(free, [knob], (*patterns, *spare))
        numbers = [own for own in free if is_number(pool[own])]
        if knob != "tol":
            found += ranked(numbers, (), [parameter_names.VAGUE_KNOBS[knob]])
        elif links.taken.keys() & {*KNOBS}:
            small = [own for own in numbers if 0 <= pool[own] <= LOOSEST_TOLERANCE]
            found += ranked(small, (), [parameter_names.VAGUE_TOLERANCE])
        if found:
            links.taken[knob] = found[0]
