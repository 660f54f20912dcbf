"""Noise on a vector of integers: geometric if it spends ε, and discrete Gaussian if it spends ρ.

Each is the integer n with probability proportional to exp(-rate·size(n)), where the size is |n| or
n². Each costs its rate times the total size of what one person moves (`ExpMech.Noise.add_costs`).
"""

import math
from dataclasses import dataclass
from fractions import Fraction

from .._arrays import Integers
from .._errors import ParameterError
from .._numbers import float_above
from .._privacy.guarantee import Measure
from .._sampling import gaussian, geometric
from .._sampling.randomness import RandomBytes

_LEAST_RATES = frozendict(epsilon=geometric.MIN_RATE, rho=gaussian.MIN_RATE)


def size(measure: Measure, move: int) -> int:
    """How far a move counts toward a cost in this measure. Lean: `Oracle.Currency.size`."""
    return abs(move) if measure == "epsilon" else move**2


@dataclass(frozen=True)
class Noise:
    """The noise that a budget buys. Lean: `Oracle.Noise.within`."""

    measure: Measure
    budget: Fraction
    #: The most that the sizes of one person's moves add up to: ℓ1 for ε, and ℓ2 squared for ρ.
    moved: int | Fraction

    @property
    def rate(self) -> Fraction:
        """The factor on the size, in the exponent."""
        return self.budget / self.moved

    @property
    def drawable(self) -> bool:
        """Whether the noise is at most about a billion. Only then can it be drawn, or cut off."""
        return self.rate >= _LEAST_RATES[self.measure]

    def check(self, what: str) -> None:
        """Refuse a budget that is too small for `what`, such as "these counts"."""
        if not self.drawable:
            least = float_above(_LEAST_RATES[self.measure] * self.moved)
            raise ParameterError(
                f"the budget is too small: the noise of {what} needs {self.measure} {least:g}, "
                "and even then it is about a billion"
            )

    def draw(self, count: int, random_bytes: RandomBytes) -> Integers:
        """So many independent draws. Lean: `Oracle.Noise.add`."""
        if self.measure == "epsilon":
            return geometric.noise(self.rate, count, random_bytes)
        return gaussian.noise(self.rate, count, random_bytes)

    def cutoff(self, chance: Fraction) -> int:
        """A whole m that one draw reaches with at most this chance. Lean: `Oracle.Noise.rare`."""
        if self.measure == "epsilon":
            return geometric.cutoff(self.rate, chance)
        return gaussian.cutoff(self.rate, chance)

    def bound(self, beta: Fraction) -> float:
        """But for a chance of `beta`, one draw is less than this in absolute value."""
        return self.cutoff(beta / 2) if self.drawable else math.inf

    def bar(self, delta: Fraction, own: int) -> int:
        """A count of 1 is so seldom above it with its noise that `own` such counts cost `delta`."""
        return self.cutoff(delta / own)

    @property
    def deviation(self) -> float:
        """The standard deviation of a draw, to about seven digits. It decides no outcome."""
        rate = float(min(self.rate, Fraction(10**300)))
        if self.measure == "epsilon":
            return math.sqrt(2 * math.exp(-rate)) / -math.expm1(-rate)
        if rate < 1 / 2:
            return math.sqrt(1 / (2 * rate))
        weights = {n: math.exp(-rate * n**2) for n in range(-8, 9)}
        return math.sqrt(sum(n**2 * w for n, w in weights.items()) / sum(weights.values()))

    def __str__(self) -> str:
        kind = "two-sided geometric" if self.measure == "epsilon" else "discrete Gaussian"
        return f"{kind}, with a standard deviation of {self.deviation:.4g}"
