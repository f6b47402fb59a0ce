"""Min-max rescaling of scores to 0..1."""

import math
from typing import NamedTuple

import numpy as np

from fourcell.core.counts import Floats, Scores


class Rescaling(NamedTuple):
    low: float
    high: float

    def __call__(self, scores: Scores) -> Floats:
        # Halving is exact, and keeps the span of huge scores finite.
        scale = 0.5 if math.isinf(self.high - self.low) else 1.0
        rescaled = np.multiply(scores, scale, dtype=np.float64)
        rescaled -= self.low * scale
        rescaled /= self.high * scale - self.low * scale
        return rescaled
