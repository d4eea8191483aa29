"""The quadratic programme behind the SVM, solved exactly by an active-set method."""

import numpy as np

from reference.arrays import Array

# Margins are near 1, so this is both an absolute and a relative precision.
PRECISION = 1e-9
MOVES_PER_ROW = 100


def maximise(K: Array, y: Array, low: Array, high: Array) -> tuple[Array, float]:
    """Return the β that maximises yᵀβ - ½ βᵀKβ with Σβ = 0 and low ≤ β ≤ high, and its b.

    b is the multiplier of Σβ = 0. With r = y - Kβ, the optimum is where

        rᵢ ≤ b wherever βᵢ could rise,    rᵢ ≥ b wherever βᵢ could fall.

    The search starts at β = 0, and holds all but a few free βᵢ fixed. Making rᵢ = b on those is a
    linear system. If a βᵢ meets a bound on the way to its solution, it is fixed there. If none
    does, the βᵢ that breaks the conditions most is set free. Where the conditions leave an
    interval for b, its middle is returned.

    >>> K, y = np.array([[0.0, 0.0], [0.0, 4.0]]), np.array([-1.0, 1.0])
    >>> beta, b = maximise(K, y, np.array([-9.0, 0.0]), np.array([0.0, 9.0]))
    >>> beta.round(9).tolist(), round(b, 9)
    ([-0.5, 0.5], -1.0)
    """
    # Scaling K to 1 puts it on a par with the row of ones that it is solved with.
    scale = np.abs(K).max() or 1.0
    K, low, high = K / scale, low * scale, high * scale
    beta, free = np.zeros(len(y)), [0]
    for _ in range(MOVES_PER_ROW * len(y)):
        if len(free) > 1:
            step = _newton_step(K[free][:, free], y[free] - K[free] @ beta)
            bound = np.where(step > 0, high[free], low[free])
            room = np.divide(bound - beta[free], step, out=np.ones(len(free)), where=step != 0)
            first = room.argmin()
            beta[free] += min(room[first], 1.0) * step
            if room[first] < 1:
                beta[free.pop(first)] = bound[first]
                continue
        r = y - K @ beta
        rising, falling = np.where(beta < high, r, -np.inf), np.where(beta > low, r, np.inf)
        top, bottom = rising.argmax(), falling.argmin()
        rounding = 1e-14 * np.abs(beta).sum()
        if rounding > 1e-3:
            raise ValueError("the classes are not separable, so C must be finite and moderate")
        if r[top] - r[bottom] <= PRECISION + rounding:
            return beta / scale, float(r[top] + r[bottom]) / 2
        b = r[free[0]]
        worst = top if r[top] - b > b - r[bottom] else bottom
        if worst not in free:
            free.append(int(worst))
    raise ValueError("the dual problem is too ill-conditioned to solve: rescale the features")


def _newton_step(K: Array, r: Array) -> Array:
    """Return the change in β, summing to zero, that makes every entry of r the same."""
    n = len(r)
    system = np.ones((n + 1, n + 1))
    # Where K is singular the objective is a slope. The ridge makes that a long step down it.
    system[:n, :n] = K + 1e-13 * np.eye(n)
    system[n, n] = 0.0
    return np.linalg.solve(system, np.append(r, 0.0))[:n]
