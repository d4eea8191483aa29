"""Reads predictions from the weights of a linear model that has no call for them."""

from collections.abc import Iterator

import numpy as np

from conformance.child.adapt.adapter.plan import TWO_CLASSES
from conformance.child.adapt.answers.finder import Finder
from conformance.child.adapt.answers.found import Found
from conformance.child.adapt.contract import observed
from conformance.child.adapt.names import is_like, member_names
from conformance.child.adapt.probes.prober import Fit
from conformance.child.adapt.probes.samples import Sample
from conformance.child.adapt.probes.values import as_numbers, shaped


def from_weights(finder: Finder, name: str) -> Iterator[Found]:
    """Yield the ways to read what was returned, or kept, as the weights of a linear model."""
    fit = finder.fit
    if not observed(fit.plan.interface) & {"coef_", "decision_function"}:
        return
    for w, b in _weights(finder):
        line = f"X_new @ {w} + {b}".replace("+ -", "- ") if b else f"X_new @ {w}"
        values = shaped(fit.value(line), len(fit.sample.truth))
        if values is None:
            continue
        found = Found({name: line}, needs_proof=True)
        if fit.plan.interface.role == "classifier":
            found.guard = TWO_CLASSES
            found.readers = {
                name: f"self.classes_[({line} > 0).astype(int)]",
                "predict_proba": f"by_class(1 / (1 + np.exp(-({line}))), X_new)",
                "decision_function": line,
            }
            found.score = float(np.mean((values > 0) == fit.sample.truth))
        else:
            # A model with no intercept is still read rightly, so the offset counts for little.
            errors = values - fit.sample.truth
            misfit = (errors.var() + 0.01 * errors.mean() ** 2) / fit.sample.truth.var()
            found.score = float(np.nan_to_num(max(1 - misfit, 0.0)))
        found.guesses = {name: (finder.shown(line), "read as the weights of a linear model")}
        if not b:
            found.guesses["intercept"] = ("none", "there is one weight per feature")
        yield found


def _weights(finder: Finder) -> Iterator[tuple[str, str]]:
    """Yield readers of the weights and of the intercept, which is "" if there is none."""
    d = finder.fit.lengths()["d"]
    places = [
        one for one in finder.places() if not one.name or is_like(one.name, member_names.WEIGHTS)
    ]
    sizes = {
        one.reader: array.size
        for one in places
        if (array := as_numbers(one.value)) is not None
        and not (isinstance(one.value, tuple) or type(one.value) is int)
    }
    constant = finder.fit.plan.constant
    for reader in (reader for reader, size in sizes.items() if size == d + 1):
        if constant != "last":
            yield f"np.ravel({reader})[1:]", f"np.ravel({reader})[0]"
        if constant != "first":
            yield f"np.ravel({reader})[:-1]", f"np.ravel({reader})[-1]"
    vectors = [f"np.ravel({reader})" for reader, size in sizes.items() if size == d]
    numbers = [f"np.ravel({reader})[0]" for reader, size in sizes.items() if size == 1 and vectors]
    if b := next((one for one in numbers if not _is_loss(finder.fit, one)), ""):
        yield vectors[0], f"-{b}" if _is_threshold(finder.fit, vectors[0], b) else b
    else:
        yield from ((w, "") for w in vectors)


def _moved(fit: Fit) -> Sample:
    """Return the sample far from the origin, where the intercept is large."""
    step = np.resize([1.5, -1.5], fit.X.shape[1])
    return fit.sample.changed(**{name: fit.sample.data[name] + step for name in ("X", "X_new")})


def _is_loss(fit: Fit, number: str) -> bool:
    """A loss follows the data, but stays as it is when the targets are turned upside down."""
    moved, y = _moved(fit), fit.sample.data["y"]
    mirrored = moved.changed(y=1 - y if fit.plan.interface.role == "classifier" else -y)
    here, there, opposite = (
        one.numbers(number) for one in (fit, fit.again(moved), fit.again(mirrored))
    )
    if there is None or opposite is None or min(here, there) < 0:
        return False
    return bool(abs(opposite - there) < 0.1 * abs(there - here))


def _is_threshold(fit: Fit, w: str, b: str) -> bool:
    """Say whether the boundary is written w·x = b, which shows once it is far from the origin."""
    if fit.plan.interface.role != "classifier":
        return False
    values = fit.again(_moved(fit)).numbers(f"X_new @ {w} - {b}")
    return values is not None and bool(((values > 0) == fit.sample.truth).all())
