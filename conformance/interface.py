"""What a method looks like from outside. It is plain data, so it can be sent to the candidate."""

from typing import Any, Literal

from msgspec import Struct

Role = Literal["function", "classifier", "regressor", "clusterer", "transformer", "density"]

# The settings of an iterative solver, which may be raised before a candidate is failed.
KNOBS = ("max_iter", "tol", "learning_rate")
# Data of this name is queried in the place of X_new first, and those answers are dropped.
ASKED_FIRST = "X_first"


class Parameter(Struct, frozen=True):
    """A keyword argument that the cases vary.

    A candidate that lacks an optional one is judged at the reference's default.
    """

    name: str
    aliases: tuple[str, ...] = ()
    optional: bool = False


class Observation(Struct, frozen=True):
    """One thing that is read from a fitted candidate.

    kind
        result     what the function, or the fitting call, returned
        call       model.name(*arguments); each is an input or an earlier observation
        attribute  model.name
        members    [member.predict(*arguments) for member in model.name]
        boundary   where model.name changes its answer on the way from each row of
                   arguments[0] to that row of arguments[1]; NaN where the ends agree
    shape
        A letter per axis: n rows, d features, q queries, c classes, k clusters or
        components, ? any length. "" is a number, and None is any array.
    holds
        "plain" is nested lists, strings and numbers, left as they are. A dict arrives
        as a list of [key, value] pairs and a set as a list.
    unless
        The observation is skipped when the one of this name was made.
    """

    kind: Literal["result", "call", "attribute", "members", "boundary"]
    name: str = ""
    arguments: tuple[str, ...] = ()
    shape: str | None = None
    holds: Literal["numbers", "labels", "probabilities", "clusters", "plain"] = "numbers"
    optional: bool = False
    finite: bool = True
    unless: str | None = None
    aliases: tuple[str, ...] = ()


class Interface(Struct, frozen=True):
    """How to call a method.

    A function is called as f(*inputs, **parameters), and an estimator as
    Model(**parameters).fit(*inputs), where `fit` names the fitting call.
    """

    role: Role
    inputs: tuple[str, ...]
    observations: dict[str, Observation]
    parameters: tuple[Parameter, ...] = ()
    fit: str = "fit"

    @property
    def data_names(self) -> set[str]:
        """The names of all that is passed to the fit, or to a query."""
        return {*self.inputs}.union(*(one.arguments for one in self.observations.values()))


def component(target: str, **params: Any) -> dict[str, Any]:
    """Return a parameter value that becomes target(**params) in the candidate's process."""
    return {"component": target, "params": params}
