"""Non-negative features from any table of numbers."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats


class Features(NamedTuple):
    """Turns any X into non-negative features of a standard size.

    Each column is scaled to 0..1, and a constant one to 0. With `complement` its mirror 1 − x is added, so
    that a low value is as much evidence as a high one. Last, all are multiplied by `gain`, which brings
    their variances to a sum of ½. A pair's weight then means the same with 4 features as with 400.
    """

    low: Floats
    span: Floats
    complement: bool
    gain: float

    @classmethod
    def of(cls, X: Floats, complement: bool) -> Features:
        unit = cls(X.min(axis=0), np.ptp(X, axis=0), complement, 1.0)
        return unit._replace(gain=float(np.sqrt(0.5 / (unit(X).var(axis=0).sum() or 0.5))))

    def __call__(self, X: Floats) -> Floats:
        varies = self.span > 0
        scaled = np.clip((X - self.low) / np.where(varies, self.span, np.inf), 0, 1)
        return self.gain * (np.hstack([scaled, (1 - scaled) * varies]) if self.complement else scaled)
