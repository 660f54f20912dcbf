"""Ranks in a histogram over a grid, and one draw near a rank.

The histogram counts *points*: a row is one point, and a person is a fixed number of them. A *level*
is a q, and its *target* is q times the number of points.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..._arrays import Integers
from ..._data.summaries.queries import Tally
from ..._numbers import float_above
from ..._sampling import runs
from ..._sampling.problem import Vector, wide_enough
from ..._sampling.randomness import RandomBytes
from .grid import Grid


@dataclass(frozen=True, eq=False)
class Setting:
    """What every draw is told. Lean: `Oracle.QuantileJob`."""

    grid: Grid
    #: Sorted.
    levels: tuple[Fraction, ...]
    #: Whether a draw need only protect an added or a removed point.
    adds_or_removes: bool

    def sensitivity(self, q: Fraction) -> Fraction:
        """The most by which one point moves a miss. Lean: `Oracle.quantileSensitivity`."""
        return max(q, 1 - q) if self.adds_or_removes else Fraction(1)

    def rate_for(self, epsilon: Fraction, q: Fraction) -> Fraction:
        """The rate at which one draw for the level q spends `epsilon`."""
        return epsilon / (2 * self.sensitivity(q))

    def replaced_growth(self) -> Fraction:
        """The ρ of a draw for each level if a point is replaced, over the ρ that their rates spend.

        Lean: `Oracle.replacedShare`.
        """
        return sum((self.sensitivity(q) ** -2 for q in self.levels), Fraction(0)) / len(self.levels)

    def counts_moved(self, each: int) -> int:
        """How many counts can differ between neighbours, if a point is in `each` of them."""
        return each if self.adds_or_removes else 2 * each


def ranks_for(nats: float, rate: Fraction) -> float:
    """The ranks over which a weight falls by exp(nats), rounded up past any error in `nats`."""
    return float_above(Fraction(nats * (1 + 2**-40)) / rate) if rate else math.inf


def points_in(tally: Tally) -> int:
    """How many points there are."""
    return int(tally.total.sum())


def points_before(tally: Tally, cells: Integers) -> Integers:
    """For each of the cells, how many points are in earlier ones."""
    running: Integers = np.concatenate([[0], tally.total.cumsum()])
    return running.take(tally.index.searchsorted(cells))


def run_scores(tally: Tally, size: int, target: Fraction, scale: int) -> tuple[Vector, Integers]:
    """The scores and the ends of the runs: each occupied cell, and the gaps around them.

    A score is minus the ranks by which a cell misses the target, times `scale`, which must make
    the target whole.
    """
    ends = np.empty(2 * len(tally.index) + 2, np.int64)
    ends[0], ends[-1] = 0, size
    ends[1:-1:2], ends[2:-1:2] = tally.index, tally.index + 1
    before = np.append(0, tally.total.cumsum()).repeat(2)  # the points before each end
    excess = wide_enough(before, (before.item(-1) + 1) * scale) * scale - int(target * scale)
    return -np.maximum(np.maximum(excess[:-1], -excess[1:]), 0), ends


def draw_near(
    tally: Tally, mass_before: Integers, target: Fraction, rate: Fraction, random_bytes: RandomBytes
) -> int:
    """A cell, with a weight of its base mass times exp(-rate · the ranks by which it misses)."""
    scale = target.denominator
    scores, ends = run_scores(tally, len(mass_before) - 1, target, scale)
    return runs.draw(scores, ends, mass_before, (rate / scale).as_integer_ratio(), random_bytes)
