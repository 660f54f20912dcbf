"""Bounds that are found privately, by one draw of the exponential mechanism among public ones.

A candidate loses a point for each person outside it, and a public penalty for its width. So the
draw is seldom much wider than the data, and leaves out only a few people. "None" is a candidate
too. It holds only 0, and outweighs all the others together, so it wins unless enough people show
where the values lie. Lean: `Oracle.Totals.pick`.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from typing import Any, Self

import numpy as np

from ..._arrays import Floats, Integers
from ..._data.summaries.steps import Held, Steps
from ..._sampling import fast
from ..._sampling.problem import Problem
from ..._sampling.randomness import RandomBytes
from ..withholding import UNSUPPORTED

#: The leading digits of the bounds that reach from 0.
_ROUND = np.array([10, 12, 15, 20, 25, 30, 40, 50, 60, 80])
#: Weights for bounds with 0 as an end, and with 0 between them. Most columns are never negative.
_FROM_ZERO, _AROUND_ZERO = 8, 1 / 4
#: Bounds away from 0 are 4 or 6 strides apart, and at most so many strides from 0.
_STRIDES, _FARTHEST = (4, 6), 200
#: Penalties are rounded to within a factor of exp(1 / _PRECISION) in weight.
_PRECISION = 8


def _decimals(digits: Integers, exponents: range) -> Floats:
    """The floats nearest to digits·10^e, for each e in turn. Each takes one rounding."""
    return np.concatenate([digits * float(10**e) if e >= 0 else digits / 10**-e for e in exponents])


@dataclass(frozen=True, eq=False)
class Candidates:
    """Public pairs of bounds. Each array of integers has a position in the edges for each pair."""

    steps: Steps
    lows: Integers
    highs: Integers
    #: A value counts as inside if it is at least the start, and below the stop. These two arrays
    #: end with one more entry, for "none".
    starts: Integers
    stops: Integers
    #: What each one's noise grows with.
    sizes: Floats
    #: Each one's weight at a size of 1.
    weights: Floats

    @classmethod
    def of(cls, lows: Floats, highs: Floats, sizes: Floats, stops: Floats | None = None) -> Self:
        """These pairs.

        Unless `stops` says otherwise, a value at a bound other than 0 counts as outside. So a mean
        that lies at a bound is a sign of a group that is unlike the rest.
        """
        least = math.ulp(0)  # with this edge, 0 has a step to itself
        stops = np.where(highs == 0, least, highs) if stops is None else stops
        edges = np.unique(np.concatenate([lows, highs, stops, [0, least]]))
        at = edges.searchsorted
        return cls(
            Steps(edges),
            at(lows),
            at(highs),
            np.append(at(lows) + (lows != 0), at(0)),
            at(np.append(stops, least)),
            sizes,
            np.select([lows * highs == 0, lows * highs < 0], [_FROM_ZERO, _AROUND_ZERO], 1),
        )

    def costs(self, power: int) -> Floats:
        """Minus the logarithm of each one's weight, and last that of "none".

        From a size of 1 up the weight falls as this power of the size, and below it as the first.
        """
        costs = np.log(self.sizes) + (power - 1) * np.log(self.sizes.clip(min=1))
        costs -= np.log(self.weights)
        return np.append(costs, math.log(UNSUPPORTED) - np.logaddexp.reduce(-costs))


def _from_zero() -> tuple[Floats, Floats]:
    """From 0 up, from 0 down, and both ways, to each round number from 0.001 to 8·10¹⁴."""
    ends = _decimals(_ROUND, range(-4, 14))
    return np.concatenate([0 * ends, -ends, -ends]), np.concatenate([ends, 0 * ends, ends])


@cache
def for_sums() -> Candidates:
    """The noise of a sum grows with the bounds' distance from 0."""
    lows, highs = _from_zero()
    return Candidates.of(lows, highs, np.maximum(-lows, highs))


@cache
def for_means() -> Candidates:
    """The noise of a mean grows with the bounds' width, so these may be narrow and far from 0."""
    pairs = [_from_zero()]
    for stride in (1, 2, 5):
        for width in _STRIDES:
            starts = np.arange(-_FARTHEST, _FARTHEST - width + 1)
            low, high = (_decimals(stride * at, range(-2, 9)) for at in (starts, starts + width))
            pairs.append((low, high))
    distinct = np.unique(np.concatenate([low + 1j * high for low, high in pairs]))
    return Candidates.of(distinct.real, distinct.imag, distinct.imag - distinct.real)


@cache
def for_rows() -> Candidates:
    """Caps on a person's rows, from 1 to 8·10⁹. Few are large, so their weight falls faster."""
    caps = np.unique(np.floor(_decimals(_ROUND, range(-1, 9))))
    return Candidates.of(0 * caps, caps, caps**1.5, stops=caps + 1)


def _without_first(counts: Integers, groups: Integers, allowed: int) -> Integers:
    """The counts, without the first `allowed` people of each group. A group's are together."""
    through = counts.cumsum()
    is_first = np.diff(groups, prepend=-1) != 0
    before_group = np.maximum.accumulate(np.where(is_first, through - counts, 0))
    kept: Integers = (through - before_group - allowed).clip(0, counts)
    return kept


@dataclass(frozen=True, eq=False)
class Search:
    """One draw among the candidates, on all the groups at once."""

    candidates: Candidates
    epsilon: Fraction
    #: Between neighbours, the differences among the numbers outside move by at most this.
    moved: int
    #: In each group, so many people may lie beyond each end for nothing.
    allowed: int
    #: How fast a candidate's weight falls with its size.
    power: int = 2

    @property
    def rate(self) -> Fraction:
        """The factor on the number of people outside, in the exponent."""
        return self.epsilon / self.moved

    @property
    def points(self) -> int:
        """What one person outside adds to a candidate's loss."""
        return math.ceil(_PRECISION * self.rate)

    @cached_property
    def penalties(self) -> Integers:
        """Each candidate's loss with no one outside. Rounding only favours "none", whose is 0."""
        costs = self.candidates.costs(self.power)
        penalties: Floats = np.ceil((costs - costs[-1]) * float(self.points / self.rate))
        return penalties.astype(np.int64)

    def people_needed(self, size: float) -> float:
        """About how many people must have values of this size, for bounds to be found."""
        ends = self.candidates.steps.edges[self.candidates.highs]
        costs = self.candidates.costs(self.power)
        holds = (ends > size) & (self.candidates.steps.edges[self.candidates.lows] == 0)
        return float(-np.logaddexp.reduce(-costs[:-1][holds]) - costs[-1]) / float(self.rate)

    def outside(self, held: Held) -> Integers:
        """For each candidate, the people outside it, beyond those allowed. Not private."""
        size = len(self.candidates.steps.edges) + 1
        lower, upper = np.zeros((2, size), np.int64)
        for counts, way in ((lower, slice(None)), (upper, slice(None, None, -1))):
            kept = _without_first(held.counts[way], held.groups[way], self.allowed)
            np.add.at(counts, held.steps[way], kept)
        below, above = lower.cumsum(), upper.sum() - upper.cumsum()
        outside: Integers = below[self.candidates.starts] + above[self.candidates.stops]
        return outside

    def problem(self, held: Held) -> Problem:
        """The selection, whose last candidate is "none"."""
        losses = self.points * self.outside(held) + self.penalties
        return Problem(-losses, (self.rate / self.points).as_integer_ratio())

    def draw(self, held: Held, random_bytes: RandomBytes) -> tuple[int, int] | None:
        """The positions of the bounds among the edges, or None."""
        index, listed = fast.Sampler(self.problem(held)).draw(random_bytes), self.candidates
        return (
            None
            if index == len(listed.lows)
            else (listed.lows.item(index), listed.highs.item(index))
        )

    def fields(self) -> dict[str, Any]:
        """What the oracle is told of it."""
        listed = self.candidates
        return {
            "epsilon": self.epsilon,
            "allowed": self.allowed,
            "points": self.points,
            "lows": listed.lows,
            "highs": listed.highs,
            "starts": listed.starts,
            "stops": listed.stops,
            "penalties": self.penalties,
        }
