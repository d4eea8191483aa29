"""Functions that take their inputs in another form: counts, shares, two children, a deviation."""

from typing import Any

import numpy as np

from conformance.child.adapt.names import data_names, is_like
from conformance.child.adapt.probes.values import are_equal, as_numbers, shaped
from conformance.child.adapt.reading import REQUIRED
from conformance.child.adapt.search.calling import Function
from conformance.child.adapt.search.tables import TWO_CHILDREN, take_as_table
from conformance.errors import UsageError

# Each form of a class distribution: the expression that gives it, an even and an uneven value.
DISTRIBUTIONS = {
    "shares": ("np.unique(labels, return_counts=True)[1] / len(labels)", [0.5, 0.5], [0.25, 0.75]),
    "counts": ("np.unique(labels, return_counts=True)[1]", [4, 4], [2, 6]),
    "share": ("np.mean(labels == labels.max())", 0.5, 0.25),
}


def adjust_inputs(function: Function, given: dict[str, str]) -> tuple[str, ...]:
    """Change the expressions where it takes fewer or other arguments, and return any guard."""
    if lines := take_as_table(function, given):
        return lines
    if _take_children_apart(function, given):
        return TWO_CHILDREN
    if _count_cells(function, given):
        return () if "label" in given else _two_only("[*y_true, *y_pred]")
    missing = [name for name in given if name not in function.slots.values()]
    if missing == ["label"]:
        given |= {name: f"({name} == label).astype(int)" for name in ("y_true", "y_pred")}
        function.guesses["label"] = ("1", "it takes no label, so the class in question is coded 1")
    elif missing:
        raise UsageError(f"it takes no argument for {missing[0]!r}")
    own = {name: own for own, name in function.slots.items()}
    if "variance" in given and _takes_deviation(function, own["variance"], given):
        given["variance"] = "variance**0.5"
        function.guesses["variance"] = ("root", "the peak falls in proportion to this argument")
    if "labels" in given:
        return _count_labels(function, own["labels"], given)
    return ()


def _count_cells(function: Function, given: dict[str, str]) -> bool:
    """Pass the numbers of true and false positives and negatives, if it is named for them."""
    label = "label" if "label" in given else "max(*y_true, *y_pred)"
    cells = {
        own: f"int(np.sum((y_true {truth} {label}) & (y_pred {guess} {label})))"
        for own in function.free()
        for pattern, (truth, guess) in data_names.CELLS.items()
        if is_like(own, pattern)
    }
    if "y_pred" not in given or len(cells) < 2:
        return False
    given |= cells
    function.slots = {own: own for own in cells}
    function.guesses["input"] = ("counts", "its arguments are named for a confusion matrix's cells")
    return True


def _take_children_apart(function: Function, given: dict[str, str]) -> bool:
    """Pass two children to two arguments, where it has them."""
    required = [own for own in function.free() if function.inner.defaults[own] is REQUIRED]
    sides = [own for pattern in data_names.SIDES for own in required if is_like(own, pattern)]
    sides = sides if len(sides) == 2 else required[1:]
    if "children" not in given or len(sides) != 2 or len(required) > 3:
        return False
    given |= {"left": "children[0]", "right": "children[1]"}
    function.slots = dict.fromkeys(required, "parent_labels") | {
        sides[0]: "left",
        sides[1]: "right",
    }
    function.guesses["children"] = (", ".join(sides), "it takes two, whose order does not matter")
    outcome = function.outcome(function.call(given))
    swapped = function.sample.data["children"][::-1]
    function.is_sure = are_equal(function.value(outcome), function.value(outcome, children=swapped))
    return True


def _count_labels(function: Function, own: str, given: dict[str, str]) -> tuple[str, ...]:
    """Pass the classes' counts or shares if it needs them, and return any guard."""
    form = function.choices.get("input") or _form_taken(function, own, given)
    if form not in DISTRIBUTIONS:
        return ()
    given["labels"] = DISTRIBUTIONS[form][0]
    function.guesses["input"] = (form, "it reads its argument as the classes' sizes, not as labels")
    return _two_only("labels") if form == "share" else ()


def _form_taken(function: Function, own: str, given: dict[str, str]) -> str:
    """Read as labels, two equal numbers are pure. Read as sizes, they are the most mixed."""
    patterns = {"counts": data_names.COUNTS, "shares": data_names.SHARES}
    named = next((form for form, pattern in patterns.items() if is_like(own, pattern)), "")
    if not named and is_like(own, data_names.LABELS):
        return "labels"
    outcome = function.outcome(function.call(given))

    def value(labels: Any) -> Any:
        return shaped(function.value(outcome, labels=np.array(labels)))

    for form in sorted(DISTRIBUTIONS, key=lambda one: one != named):
        even, uneven = map(value, DISTRIBUTIONS[form][1:])
        if even is not None and uneven is not None and even > uneven > 0:
            return form
    labels = function.sample.data["labels"]
    return named if named and not are_equal(value(labels), value(3 + 2 * labels)) else "labels"


def _takes_deviation(function: Function, own: str, given: dict[str, str]) -> bool:
    if "variance" in function.choices:
        return function.choices["variance"] == "root"
    if not is_like(own, data_names.DEVIATION):
        return False
    outcome = function.outcome(function.call(given))
    peaks = [
        as_numbers(function.value(outcome, x=np.float64(0), mean=0.0, variance=one))
        for one in (1.0, 4.0)
    ]
    return all(one is not None for one in peaks) and np.allclose(peaks[0], 4 * peaks[1])


def _two_only(labels: str) -> tuple[str, ...]:
    return (f"if len(set({labels})) > 2:", '    raise NotImplementedError("two classes only")')
