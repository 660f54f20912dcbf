"""The ways to draw some levels among the cells from `low` to `high`. Lean: `Oracle.Method`.

Here and in the steps built on these, `epsilon` protects one point, and an error is the greatest
miss of any level, in points. No method's ρ is above ε²/8, but for that of permute-and-flip.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, NamedTuple

import numpy as np

from ..._arrays import Integers
from ..._data.summaries.queries import Tally
from ..._data.summaries.totals import summed
from ..._numbers import log
from ..._sampling import geometric, joint, runs
from ..._sampling.completions import Pieces
from ..._sampling.problem import Problem
from ..._sampling.randomness import RandomBytes
from ..._selection.costs import RHO_FACTORS
from ..._selection.select import sampler_of
from .count_tree import CountTree
from .ranks import Setting, draw_near, points_in, ranks_for, run_scores

#: The limit on `Joint.entries`, with "auto" or the Lean sampler. The default grid never passes it.
MAX_ENTRIES = 14_000_000


class Cells(NamedTuple):
    """The ends of the grid or of the ladders, and a cell for each level between them."""

    low: int
    high: int
    between: list[int]


class TreeCounts(NamedTuple):
    """Those ends, and the noisy counts of a tree over the cells from one to the other."""

    low: int
    high: int
    counts: Integers
    tree: CountTree


class Span:
    """The points among the cells from `low` to `high`, which are numbered from 0 here.

    A point outside those cells counts in the nearest. If `high` is below `low`, there is one cell.
    """

    def __init__(self, setting: Setting, low: int, high: int, tally: Tally) -> None:
        self.low, self.high, self.size = low, high, max(high - low, 0) + 1
        self.tally, self.mass_before = tally, setting.grid.mass_before
        if self.size < len(setting.grid.points):
            self.tally = Tally(*summed((tally.index - low).clip(0, self.size - 1), tally.total))
            self.mass_before = self.mass_before[low : low + self.size + 1] - self.mass_before[low]

    def answer(self, cells: list[int]) -> Cells:
        """The outcome with these of its cells."""
        return Cells(self.low, self.high, [self.low + cell for cell in cells])


class Method(ABC):
    """A way to draw the levels that no ladder finds."""

    #: As the parameter `mechanism` spells it.
    name: ClassVar[str]

    @abstractmethod
    def draw(
        self, setting: Setting, span: Span, epsilon: Fraction, random_bytes: RandomBytes
    ) -> Cells | TreeCounts | None:
        """What is drawn for the levels. None is no number."""

    def rho_factor(self, setting: Setting) -> Fraction:
        """Its ρ over its ε²."""
        return RHO_FACTORS["exponential"]

    def replaced_growth(self, setting: Setting) -> Fraction:
        """How many times that ρ it costs within a group, if a point is replaced there.

        Lean: `Oracle.Method.replacedCost`.
        """
        return setting.replaced_growth()

    def error(self, setting: Setting, epsilon: Fraction, beta: Fraction) -> float:
        """A bound for a draw for each level (`ExpMech.quantile_accuracy`), on any span."""
        m = len(setting.levels)
        rate = min(setting.rate_for(epsilon / m, q) for q in setting.levels)
        return ranks_for(log(m * setting.grid.spread / beta), rate)


@dataclass(frozen=True)
class Joint(Method):
    """One draw over sorted tuples, with a score of sensitivity 1. Lean: `Oracle.drawJoint`."""

    name = "joint"

    def replaced_growth(self, setting: Setting) -> Fraction:
        return Fraction(1)  # its rate is the same under both relations

    def draw(
        self, setting: Setting, span: Span, epsilon: Fraction, random_bytes: RandomBytes
    ) -> Cells:
        pieces = Pieces(span.mass_before, span.tally.index, span.tally.total)
        sampler = joint.Sampler(pieces, setting.levels, epsilon / 2, setting.grid.spread)
        return span.answer(sampler.draw(random_bytes))

    def error(self, setting: Setting, epsilon: Fraction, beta: Fraction) -> float:
        """Lean: `ExpMech.joint_accuracy`."""
        m = len(setting.levels)
        return ranks_for(m * log(m * setting.grid.spread) - log(beta), epsilon / 2)

    def entries(self, setting: Setting, epsilon: Fraction) -> float:
        """About the most that its tables hold, on any data: the pieces in each level's window.

        A window reaches to both sides of its target, and each rank may bring two pieces.
        """
        window = 4 * self.error(setting, epsilon, Fraction(1, 2**40))
        return len(setting.levels) * min(window, len(setting.grid.points))


@dataclass(frozen=True)
class Split(Method):
    """A draw for each level, with an equal share of ε. Lean: `Oracle.drawSplit`."""

    name = "split"

    def draw(
        self, setting: Setting, span: Span, epsilon: Fraction, random_bytes: RandomBytes
    ) -> Cells:
        each, count = epsilon / len(setting.levels), points_in(span.tally)
        cells = (
            draw_near(
                span.tally, span.mass_before, q * count, setting.rate_for(each, q), random_bytes
            )
            for q in setting.levels
        )
        return span.answer(sorted(cells))

    def rho_factor(self, setting: Setting) -> Fraction:
        return RHO_FACTORS["exponential"] / len(setting.levels)


@dataclass(frozen=True)
class Tree(Method):
    """A tree of noisy counts, from which the levels are read. Lean: `Oracle.QuantileJob.tree`."""

    name = "tree"

    depth: int

    def draw(
        self, setting: Setting, span: Span, epsilon: Fraction, random_bytes: RandomBytes
    ) -> TreeCounts:
        tree = CountTree.over(span.size, self.depth)
        rate = epsilon / setting.counts_moved(self.depth)
        noisy = geometric.noise(max(rate, geometric.MIN_RATE), sum(tree.widths), random_bytes)
        if rate >= geometric.MIN_RATE:  # else no noise is wide enough, so the data is left out
            noisy += tree.counts(span.tally)
        return TreeCounts(span.low, span.high, noisy, tree)

    def rho_factor(self, setting: Setting) -> Fraction:
        return Fraction(1, 2 * setting.counts_moved(self.depth))

    def replaced_growth(self, setting: Setting) -> Fraction:
        return Fraction(2)  # twice as many counts move

    def error(self, setting: Setting, epsilon: Fraction, beta: Fraction) -> float:
        """Each count's noise passes t with a chance of at most 2·exp(-rate·t)."""
        if (rate := epsilon / setting.counts_moved(self.depth)) < geometric.MIN_RATE:
            return math.inf
        tree = CountTree.over(len(setting.grid.points), self.depth)
        nodes = 2 * tree.size + tree.depth  # no span's tree has more
        return tree.greatest_miss(ranks_for(log(2 * nodes / beta), rate))


@dataclass(frozen=True)
class Flip(Method):
    """Permute-and-flip, for one level, on a grid whose base masses are equal."""

    name = "permute-and-flip"

    def draw(
        self, setting: Setting, span: Span, epsilon: Fraction, random_bytes: RandomBytes
    ) -> Cells:
        (q,) = setting.levels
        scores, ends = run_scores(span.tally, span.size, q * points_in(span.tally), q.denominator)
        rate = setting.rate_for(epsilon, q) / q.denominator
        problem = Problem(scores.repeat(np.diff(ends)), rate.as_integer_ratio())
        return span.answer([sampler_of("permute-and-flip", problem).draw(random_bytes)])

    def rho_factor(self, setting: Setting) -> Fraction:
        return RHO_FACTORS["permute-and-flip"]


@dataclass(frozen=True)
class OrNone(Method):
    """One level on the whole grid, with none as a last candidate. Lean: `Oracle.orNoneProblem`.

    None misses as little as a cell outside the points can, and has `NONE_ODDS` times the base mass
    of the grid. So all such cells have at most one chance in that (`ExpMech.quantile_outside_le`).
    """

    name = "exponential"

    def draw(
        self, setting: Setting, span: Span, epsilon: Fraction, random_bytes: RandomBytes
    ) -> Cells | None:
        (q,) = setting.levels
        scores, ends = run_scores(span.tally, span.size, q * points_in(span.tally), q.denominator)
        # The first run and the last are the gaps below and above all the points.
        scores = np.concatenate([scores, np.maximum(scores[:1], scores[-1:])])
        ends = np.concatenate([ends, [span.size + 1]])
        rate = (setting.rate_for(epsilon, q) / q.denominator).as_integer_ratio()
        cell = runs.draw(scores, ends, setting.grid.mass_before_none, rate, random_bytes)
        return span.answer([cell]) if cell < span.size else None
