"""The tolerance for predictions that are averages of the training targets."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from conformance.kit.findings import Tolerance
from conformance.kit.judges import rounding


def on_targets(y: NDArray[Any]) -> Tolerance:
    """Return rounding on the targets' size, unless an offset makes that swamp their spread."""
    return rounding(min(np.abs(y).max(), 100 * np.ptp(y) or np.inf))
