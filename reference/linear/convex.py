"""Two ways to the minimum of a smooth convex loss. Both end where its gradient vanishes."""

from typing import Protocol

import numpy as np

from reference.arrays import Array

FLAT = 1e-9


class Loss(Protocol):
    def gradient(self, W: Array) -> Array: ...

    def hessian(self, W: Array) -> Array: ...


def gradient_descent(loss: Loss, W: Array, max_iter: int = 200_000) -> Array:
    """Repeat W ← W - η ∇L(W).

    The step η is safe if 1/η is at least half the greatest curvature. The log loss is curved
    at most c/2 times as much as at W = 0, for c scores.
    """
    step = 1 / (np.linalg.norm(loss.hessian(W), 2) * W.shape[1])
    for _ in range(max_iter):
        gradient = loss.gradient(W)
        if np.abs(gradient).max() < FLAT:
            break
        W = W - step * gradient
    return W


def newton(loss: Loss, W: Array, max_iter: int = 100) -> Array:
    """Repeat W ← W - H⁻¹ ∇L(W), halving any step that makes the gradient larger.

    On L(w) = (w - 3)², whose curvature is constant, one step is enough:

    >>> from types import SimpleNamespace
    >>> square = SimpleNamespace(gradient=lambda w: 2 * (w - 3), hessian=lambda w: [[2.0]])
    >>> newton(square, np.zeros((1, 1)), max_iter=1).item()
    3.0
    """
    gradient = loss.gradient(W)
    for _ in range(max_iter):
        if np.abs(gradient).max() < FLAT:
            break
        # H is singular where many W give the same probabilities; this takes the shortest step.
        H = np.asarray(loss.hessian(W))
        scale = 1 / np.sqrt(np.maximum(H.diagonal(), FLAT))
        solution = np.linalg.lstsq(
            H * np.outer(scale, scale), scale * gradient.ravel(), rcond=1e-13
        )
        step = (scale * solution[0]).reshape(W.shape)
        for _ in range(30):
            if np.linalg.norm(following := loss.gradient(W - step)) < np.linalg.norm(gradient):
                break
            step = step / 2
        else:
            break
        W, gradient = W - step, following
    return W
