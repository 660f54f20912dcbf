"""The weights of all the ways to complete a sorted tuple, by a backward recursion.

A tuple has m points. Point i is a cell of the grid, and has a target rank tᵢ; tₘ is the number n of
values. A cell spans the ranks from `low`, the number of values below it, to `high`, the number up
to and with it. The tuple's cost is that of a walk from rank 0:

1. From its position for point i - 1, the walk *aims* at that position plus tᵢ - tᵢ₋₁.
2. It moves from the aim to the nearest rank that the point's cell spans. Its last move is to n.
3. A move up, or *rise*, costs its length. A move down is free.

The tuple's weight is exp(-rate · cost), times massᵏ/k! for each cell that holds k of its points.
Lean: `Oracle.rise` and `Oracle.jointProblem`.

A run of empty cells spans one rank, and k points in it weigh (the run's mass)ᵏ/k! together. So the
recursion is over *pieces*, each an occupied cell or such a run, and the grid's size does not count.

A walk's *miss* is its position less the target. It changes only when the walk moves, which takes it
to an end of a piece. So there are few misses, and each step of the recursion treats all at once.
With g(miss) = exp(rate · miss), a rise has the factor g(the miss before) / g(the miss after).
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from .._arrays import Integers
from .arithmetic import Arithmetic, Numbers, RangeSums, sums_from


class Pieces:
    """A histogram's occupied cells and the runs between them. A last piece has no cells."""

    def __init__(self, mass_before: Integers, occupied: Integers, counts: Integers) -> None:
        size = len(mass_before) - 1
        #: The base mass of the first 0, 1, 2, … cells, up to all.
        self.mass_before = mass_before
        #: The *ends*: the ranks at which an occupied cell begins or ends.
        self.ends = np.concatenate([[0], counts.cumsum()])
        self.total: int = self.ends.item(-1)
        # Runs and occupied cells take turns here, but a run without cells is not kept.
        turns = np.concatenate([[0], occupied.repeat(2), [size, size + 1]])
        turns[2:-2:2] += 1
        (kept,) = (turns[:-1] < turns[1:]).nonzero()
        #: Each piece's first cell.
        self.first = turns[kept]
        #: Which of the ends are its `low` and its `high`.
        self.low_end = kept >> 1
        self.high_end = np.concatenate([self.low_end[1:], self.low_end[-1:]])
        self.low, self.high = self.ends[self.low_end], self.ends[self.high_end]
        before = mass_before[self.first]
        self.masses = np.concatenate([before[1:] - before[:-1], [0]])

    def of_cell(self, cell: int) -> int:
        """The piece that holds a cell."""
        return int(self.first.searchsorted(cell, "right")) - 1

    def of_rank(self, ranks: Integers) -> Integers:
        """For aims that round down to the ranks, the piece with low ≤ aim < high, or the last."""
        return self.high[:-1].searchsorted(ranks, "right")

    def near(self, rank: Fraction, radius: int) -> slice:
        """All the pieces that span a rank within `radius` of this one."""
        start = self.high.searchsorted(math.floor(rank) - radius)
        return slice(int(start), int(self.low.searchsorted(math.ceil(rank) + radius, "right")))


class Misses:
    """A list of all the misses: 0, and then for each point, its window's ends less its target."""

    def __init__(self, pieces: Pieces, targets: Sequence[Fraction], windows: list[slice]) -> None:
        # Block 0 is for the start, and block i + 1 for point i. Targets are in units of 1/scale.
        self._scale = math.lcm(*(target.denominator for target in targets))
        self._targets = [0, *(t.numerator * self._scale // t.denominator for t in targets)]
        self._ends = [range(1)]
        self._ends += [range(pieces.low_end[w][0], pieces.high_end[w][-1] + 1) for w in windows]
        self._blocks = [pieces.ends[ends.start : ends.stop] for ends in self._ends]
        self._ranks, self._sizes = np.concatenate(self._blocks), list(map(len, self._ends))
        self._starts = list(accumulate(self._sizes, initial=0))

    def has(self, points: int, end: int) -> bool:
        """Whether the list has the miss of a walk that is at this end after so many points."""
        return end in self._ends[points]

    def index(self, points: int, ends: Any) -> Any:
        """Where it then has that miss, for one end or several."""
        return ends + (self._starts[points] - self._ends[points].start)

    def aims(self, i: int) -> Integers:
        """Point i's target plus each miss that a walk can have up to that point, rounded down."""
        ahead = [(self._targets[i + 1] - each) // self._scale for each in self._targets[: i + 2]]
        return self._ranks[: self._starts[i + 2]] + np.array(ahead).repeat(self._sizes[: i + 2])

    def growths(self, rate: Fraction, arithmetic: Arithmetic) -> Numbers:
        """The function g, at each miss."""
        growths = []
        for ranks, target in zip(self._blocks, self._targets, strict=True):
            whole, part = divmod(-target, self._scale)
            growths.append(arithmetic.growth(rate, ranks + whole, (part, self._scale)))
        return np.concatenate(growths)


class Level(NamedTuple):
    """For one point: weights of the points from this one on."""

    #: For each piece of the window: the point is the first in it, and the walk falls to its `high`.
    falling: Numbers
    #: For each piece, and then a 0: the point is the first in this piece or in a later one, and the
    #: walk rises to that from the miss 0. For any other miss below the piece, multiply by g.
    rising: Numbers
    #: For each miss: the point is the first in the piece that holds the aim.
    inside: Numbers
    #: For each miss: the point is in a later piece than that.
    above: Numbers


def fill(mass: Any, exits: Sequence[Any]) -> Any:
    """Σ massᵏ/k! · exits[k - 1], over k ≥ 1: the weight if k points share a piece, then leave."""
    if not exits:
        return 0
    total = exits[-1] * mass
    for k in range(len(exits) - 1, 0, -1):
        total = (total / (k + 1) + exits[k - 1]) * mass
    return total


def _padded(weights: Numbers) -> Numbers:
    """A window's weights, with a 0 on each side for the pieces outside it."""
    padded = np.zeros(len(weights) + 2, weights.dtype)
    padded[1:-1] = weights
    return padded


class Completions:
    """The recursion, from the last point to the first. Use it within the arithmetic's context.

    Each point's *window* holds the pieces within `radius` of its target. Every sum here is over a
    set of completions that includes all those that stay in the windows.

    A point's *exit* is the weight of the points after it, if they are all in later pieces.
    """

    def __init__(
        self,
        pieces: Pieces,
        targets: Sequence[Fraction],
        rate: Fraction,
        radius: int,
        arithmetic: Arithmetic,
    ) -> None:
        self.pieces, self.rate, self.radius, self.arithmetic = pieces, rate, radius, arithmetic
        self.targets, self.count = targets, len(targets)
        #: Masses are shares of the total, so that no sum of weights is above 1.
        self.masses = arithmetic.numbers(pieces.masses) / int(pieces.mass_before[-1])
        self.windows = [pieces.near(target, radius) for target in targets]
        self.misses = Misses(pieces, targets, self.windows)
        self.growths = self.misses.growths(rate, arithmetic)
        #: For each point and each miss, the piece that holds the aim.
        self.aimed = [pieces.of_rank(self.misses.aims(i)) for i in range(self.count)]
        self.levels: dict[int, Level] = {}
        # Each point's exits: for each miss, from that piece; and for each piece, from its `high`.
        self._unmoved: dict[int, Numbers] = {}
        self._from_high: dict[int, Numbers] = {}
        for i in reversed(range(self.count)):
            self._add_exits(i)
            self._add_level(i)

    def companions(self, i: int) -> range:
        """The points from i on whose windows meet that of i. No other shares a piece with it."""
        return range(i, bisect_left(self.windows, self.windows[i].stop, key=lambda w: w.start))

    def from_high(self, i: int, pieces: Any) -> Any:
        """Point i's exit from the `high` of one piece, or of several."""
        return self._from_high[i].take(pieces - (self.windows[i].start - 1), mode="clip")

    def exit(self, i: int, pieces: Any, misses: Any) -> Any:
        """Point i's exit from the piece of an earlier point, at which the walk had this miss.

        While the aims stay in the piece the walk does not move. After that, it is at `high`.
        """
        stays = self.aimed[i][misses] == pieces
        return np.where(stays, self._unmoved[i][misses], self.from_high(i, pieces))[()]

    def _add_exits(self, i: int) -> None:
        window, aimed = self.windows[i], self.aimed[i]
        # Both kinds are found together: first for each miss, and then for each piece.
        pieces = np.concatenate([aimed, np.arange(window.start, window.stop)])
        at_high = self.misses.index(i + 1, self.pieces.high_end[window])
        misses = np.concatenate([np.arange(len(aimed)), at_high])
        if i + 1 == self.count:
            exits = np.minimum(self.growths[misses], 1)  # the last move is to the miss 0
        else:
            # The next point is in a piece before that of its aim, in that piece, or after it.
            level, start = self.levels[i + 1], self.windows[i + 1].start
            ahead = self.aimed[i + 1][misses]
            exits = RangeSums(level.falling).between(pieces + (1 - start), ahead - start)
            exits += np.where(ahead > pieces, level.inside[misses], 0) + level.above[misses]
        self._unmoved[i], self._from_high[i] = exits[: len(aimed)], _padded(exits[len(aimed) :])

    def _add_level(self, i: int) -> None:
        window, aimed, every = self.windows[i], self.aimed[i], slice(len(self.aimed[i]))
        own, masses = np.arange(window.start, window.stop), self.masses[window]
        from_high = [self.from_high(j, own) for j in self.companions(i)]
        falling = fill(masses, from_high)

        # No piece holds the aims of more than `most` points. If more points than that share a
        # piece, the walk leaves from its `high`, and so their weight is the same for every miss.
        widest = int((self.pieces.high[window] - self.pieces.low[window]).max())
        most = bisect_right(self.targets, self.targets[i] + widest, i) - i
        exits = [self._unmoved[i], *(self.exit(j, aimed, every) for j in range(i + 1, i + most))]
        inside = fill(self.masses[aimed], exits)
        place = aimed - (window.start - 1)
        if len(from_high) > most:
            crowded = fill(masses, [0] * most + from_high[most:])
            inside += _padded(crowded).take(place, mode="clip")

        # A walk that has risen to an occupied cell is inside it. A run's `low` is its `high`.
        risen = self.misses.index(i + 1, self.pieces.low_end[window])
        at_low = np.where(aimed[risen] == own, inside[risen], falling)
        rising = sums_from(_padded(at_low / self.growths[risen])[1:])
        above = rising.take(place, mode="clip") * self.growths[every]
        self.levels[i] = Level(falling, rising, inside, above)
