"""The lectures' figures, redrawn from the reference."""

import base64
import io
from collections.abc import Callable
from typing import Any

import conformance_fixtures
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from conformance import cache, wire
from reference.arrays import Array
from reference.discriminants.lda import LDA
from reference.discriminants.qda import QDA
from reference.kernels import feature_maps
from reference.kernels.svm import SVM
from reference.linear.logistic import LogisticRegression
from reference.projection import tsne
from reference.projection.pca import PCA
from reference.projection.random_projection import RandomProjection

# Told apart by readers with any common kind of colour blindness.
COLOURS = np.array(["#0072b2", "#d55e00", "#009e73"])


def pass_fail(figure: Figure) -> None:
    """The probability of passing, fitted to ten students' hours of study."""
    hours, passed = conformance_fixtures.load("pass_fail")
    model, axes = LogisticRegression().fit(hours, passed), figure.subplots()
    line, boundary = np.linspace(0, 6, 200)[:, None], -model.intercept_.item() / model.coef_.item()
    axes.plot(line, model.predict_proba(line)[:, 1], color="black")
    axes.scatter(hours, passed, c=COLOURS[passed])
    axes.axvline(boundary, color="grey", linestyle="--", label=f"boundary, {boundary:.2f} h")
    axes.set(xlabel="hours of study", ylabel="probability of passing")
    axes.legend(loc="center left")


def discriminants(figure: Figure) -> None:
    """One shared covariance gives straight boundaries, and one per class gives curved ones."""
    rng = np.random.default_rng(0)
    y = np.repeat([0, 1, 2], 60)
    means, spreads = (
        np.array([[0, 0], [3, 0.5], [0.5, 3.5]]),
        np.array([[0.5, 0.5], [1, 2], [1.8, 0.5]]),
    )
    X = means[y] + spreads[y] * rng.normal(size=(len(y), 2))
    for axes, model in zip(figure.subplots(1, 2), (LDA(), QDA()), strict=True):
        grid = _on_grid(X, model.fit(X, y).predict)
        axes.contourf(*grid, levels=[-0.5, 0.5, 1.5, 2.5], cmap=ListedColormap(COLOURS), alpha=0.15)
        _scatter(axes, X, y, type(model).__name__)


def lifted(figure: Figure) -> None:
    """No line separates the classes above. After each feature map, below, one does."""
    above, below = figure.subplots(2, 3)
    x = np.arange(-4.0, 5.0)
    problems = [
        (abs(x) > 2, feature_maps.square, "x²"),
        (x % 2 == 1, feature_maps.parity, "x mod 2"),
    ]
    for column, (y, feature_map, name) in enumerate(problems):
        _scatter(above[column], np.c_[x, 0 * x], y * 1, "x")
        above[column].set_yticks([])
        _separate(below[column], np.c_[x, feature_map(x)], y * 1, f"x against {name}")
    rng = np.random.default_rng(0)
    y, angle = np.repeat([0, 1], 40), rng.uniform(0, 2 * np.pi, 80)
    X = (1.3 * y + rng.uniform(0.2, 1, 80))[:, None] * np.c_[np.cos(angle), np.sin(angle)]
    _scatter(above[2], X, y, "(x₁, x₂)")
    _separate(
        below[2], feature_maps.quadratic(X)[:, [0, 2]], y, "x₁² and x₂² of (x₁², √2 x₁x₂, x₂²)"
    )


def margins(figure: Figure) -> None:
    """The boundary and margins of a support vector machine. Support vectors are ringed."""
    rng = np.random.default_rng(3)
    y, noise = np.repeat([0, 1], 25), rng.normal(size=(50, 2))
    bent = np.c_[1.5 * noise[:, 0], 0.35 * noise[:, 1] + 1.5 * y + np.sin(3 * noise[:, 0])]
    panels = [
        ("Hard margin", 0.7 * noise + 3 * y[:, None], SVM(C=np.inf, kernel="linear")),
        ("Soft margin, C = 1", noise + 1.8 * y[:, None], SVM(C=1, kernel="linear")),
        ("Gaussian kernel", bent, SVM(C=10, kernel="rbf", gamma=0.5)),
    ]
    for axes, (title, X, model) in zip(figure.subplots(1, 3), panels, strict=True):
        grid = _on_grid(X, model.fit(X, y).decision_function)
        axes.contour(
            *grid, levels=[-1, 0, 1], colors="black", linestyles=["--", "-", "--"], linewidths=1
        )
        _scatter(axes, X, y, title)
        axes.scatter(*X[model.support_].T, s=90, facecolors="none", edgecolors="black")


def digits(figure: Figure) -> None:
    """The 1,797 handwritten digits of Alpaydin and Kaynak, from 64 dimensions to two."""
    X, y = conformance_fixtures.load("digits")
    embeddings = {
        "Random projection": RandomProjection(2, random_state=0).fit_transform(X),
        "PCA": PCA(2).fit_transform(X),
        "t-SNE": _stored_tsne(X),
    }
    for axes, (title, Y) in zip(figure.subplots(1, 3), embeddings.items(), strict=True):
        dots = axes.scatter(Y[:, 0], Y[:, 1], c=y, cmap="tab10", s=4, vmin=-0.5, vmax=9.5)
        axes.set(title=title, xticks=[], yticks=[])
    figure.colorbar(dots, ticks=range(10), label="digit")


# Each with its height in inches.
FIGURES = {
    "The pass/fail sigmoid": (pass_fail, 3.2),
    "LDA against QDA": (discriminants, 3.8),
    "Feature maps": (lifted, 5.2),
    "SVM margins": (margins, 3.2),
    "The digits": (digits, 3.2),
}


def picture(title: str) -> str:
    """Return the figure as a PNG in a data address."""
    draw, height = FIGURES[title]
    figure, png = Figure(figsize=(10, height), layout="constrained"), io.BytesIO()
    draw(figure)
    figure.savefig(png, format="png", dpi=110, metadata={"Software": None})
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"


def _scatter(axes: Axes, X: Array, y: Array, title: str) -> None:
    axes.scatter(X[:, 0], X[:, 1], c=COLOURS[y], s=16)
    axes.set_title(title)


def _separate(axes: Axes, X: Array, y: Array, title: str) -> None:
    model = SVM(C=np.inf, kernel="linear").fit(X, y)
    axes.contour(*_on_grid(X, model.decision_function), levels=[0], colors="black", linewidths=1)
    _scatter(axes, X, y, title)


def _on_grid(X: Array, function: Callable[[Array], Any]) -> tuple[Array, Array, Array]:
    border = 0.08 * np.ptp(X, axis=0)
    u, v = np.meshgrid(*np.linspace(X.min(axis=0) - border, X.max(axis=0) + border, 250).T)
    return u, v, function(np.c_[u.ravel(), v.ravel()]).reshape(u.shape)


def _stored_tsne(X: Array) -> Array:
    """It takes many seconds, and is the same every time."""
    stamp = cache.fingerprint([tsne.__file__, __file__])
    if stored := cache.read("digits-tsne", stamp):
        return wire.decode(stored, Any)
    Y = tsne.TSNE(random_state=0).fit_transform(X)
    cache.write("digits-tsne", stamp, wire.encode(Y))
    return Y
