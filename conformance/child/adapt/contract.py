"""What the contract says of a method: the questions that are asked of an interface."""

from typing import Any

from conformance.interface import Interface, Observation


def is_supervised(interface: Interface) -> bool:
    """Say whether the method predicts targets."""
    return interface.role in ("classifier", "regressor")


def has_parameter(interface: Interface, name: str) -> bool:
    return any(one.name == name for one in interface.parameters)


def observed(interface: Interface) -> set[str]:
    """Return the names of the calls and attributes that are judged."""
    return {one.name for one in interface.observations.values()}


def required_observations(interface: Interface) -> list[Observation]:
    """Return the observations without which a candidate cannot be judged."""
    return [one for one in interface.observations.values() if not one.optional]


def reader_name(observation: Observation) -> str:
    """Return the observation's name in Plan.readers. What fitting returns has none."""
    return "" if observation.kind == "result" else observation.name


def queries(interface: Interface) -> set[str]:
    """Return the names of the calls that take one array of rows."""
    return {
        one.name
        for one in interface.observations.values()
        if one.kind == "boundary" or (one.kind == "call" and len(one.arguments) == 1)
    }


def contract_call(interface: Interface) -> str:
    """Return the fitting call of a candidate that has the contract's interface."""
    return f"self.model.{interface.fit}({', '.join('$' + name for name in interface.inputs)})"


def forwarded(interface: Interface, name: str) -> str:
    """Return the reader that passes one of the contract's names on unchanged."""
    if not name:
        return "self.result"
    return f"self.model.{name}($query)" if name in queries(interface) else f"self.model.{name}"


def all_forwarded(interface: Interface, kind: Any = None) -> dict[str, str]:
    """Return the contract's readers, less the optional calls that the class is not known to have."""
    return {
        reader_name(one): forwarded(interface, reader_name(one))
        for one in interface.observations.values()
        if not (one.optional and one.kind == "call") or hasattr(kind, one.name)
    }
