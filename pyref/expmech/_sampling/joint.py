"""One draw of the exponential mechanism over sorted tuples of cells, made a point at a time.

`completions` defines the weights. Given the earlier points, let T(j) be the weight of the tuples
whose next point is cell j or later, and Z that of them all. Each point has its own real U, and is
the j with T(j + 1) < (1 - U)·Z ≤ T(j). Lean: `Oracle.drawJoint`.

Every T is a sum of products of numbers that are not negative, so its relative error is at most that
of its worst term. With m points, and at most P pieces in a window, a term has these roundings:

| Step, for each point and for the walk's last move     | Roundings                          |
|-------------------------------------------------------|------------------------------------|
| The rise: two values of g, a quotient and a product   | 2·`growth_roundings` + 2           |
| The sum over pieces: a range, or a running sum        | P + 2                              |
| The mass, as a share, and a round of `fill`           | 6                                  |
| The sums of cases, and the points that share a cell   | 2m + 8                             |

The margin doubles their total, which covers the products of errors, and the five roundings of a
comparison. If the earlier points have cost c, there are also two absolute errors:

- A tuple with a point outside its window costs more than `radius`. So the completions that are left
  out weigh less than exp(-rate·(radius - c)) together, as their base masses sum to at most 1.
- The exponent of g is clamped. That changes only the completions with a miss beyond ±clamp/rate,
  which weigh less than exp(rate·c - clamp) together, clamped or not. An underflow loses at most
  2⁻¹⁰²² in float64, and the factors that follow come to at most 1, or to g at the walk's own miss,
  which is at most exp(rate·c). For fewer than 2⁹⁰ operations, all is below exp(rate·c - 0.9·clamp).

An attempt answers only if every U that starts with the bytes read has the same outcome within these
errors. Otherwise the same U is tried in wider windows, and then with more bits and more bytes.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from .arithmetic import Arithmetic, Multiprecision, sums_from
from .completions import Completions, Pieces, fill
from .randomness import RandomBytes, interval, read

#: The bits that an attempt in MPFR has beyond those of U.
GUARD_BITS = 56
#: The first windows leave out about exp(-SPARE_NATS) of the weight. Most of the time, that will do.
SPARE_NATS = 14


class Walk(NamedTuple):
    """Where some points have left the walk."""

    #: How many points there are, the last one's cell, and how many of them share it.
    points: int = 0
    cell: int = 0
    sharing: int = 0
    #: How many there were when it last moved, and to which of the pieces' ends it then went.
    moved_at: int = 0
    end: int = 0
    cost: Fraction = Fraction(0)


class Tails:
    """The function T, for the walk's cell and those after it. `sums` must have the walk's miss."""

    def __init__(self, sums: Completions, walk: Walk) -> None:
        self._sums, self._walk, self._own = sums, walk, sums.pieces.of_cell(walk.cell)
        self._window, level = sums.windows[walk.points], sums.levels[walk.points]
        self._miss = miss = sums.misses.index(walk.moved_at, walk.end)
        self._aimed, self._growth = sums.aimed[walk.points].item(miss), sums.growths.item(miss)
        falling = level.falling[: max(self._aimed - self._window.start, 0)]
        from_aim = level.inside[miss : miss + 1] + level.above[miss]
        self._falling, self._rising = sums_from(np.concatenate([falling, from_aim])), level.rising
        self._run_exits: dict[int, list[Any]] = {}
        #: Z, which is T at the walk's cell.
        self.total = self._in_own_piece() + self._beyond(self._own)

    def __call__(self, cell: int) -> Any:
        """T at a cell."""
        if cell == self._walk.cell:
            return self.total
        piece = self._sums.pieces.of_cell(cell)
        if cell == self._sums.pieces.first.item(piece):
            return self._beyond(piece - 1)
        return self._within_run(piece, cell)

    def search(self, target: Any) -> int:
        """Propose the last cell whose T reaches the target: first its piece, which is quicker."""
        first = self._sums.pieces.first
        pieces = range(len(first) - 2)
        piece = bisect_left(pieces, True, self._own, key=lambda p: self._beyond(p) < target)
        start = max(self._walk.cell, first.item(piece))
        later = range(start + 1, first.item(piece + 1))
        return start + bisect_left(later, True, key=lambda j: self._within_run(piece, j) < target)

    def _beyond(self, piece: int) -> Any:
        """The weight if the point is in a later piece."""
        place = max(piece + 1 - self._window.start, 0)
        if piece < self._aimed:
            return self._falling.item(min(place, len(self._falling) - 1))
        return self._rising.item(min(place, len(self._rising) - 1)) * self._growth

    def _share(self, cell: int, stop: int) -> Any:
        """The share of the base mass that lies from a cell to before another."""
        before = self._sums.pieces.mass_before
        return self._sums.arithmetic.quotient(
            before.item(stop) - before.item(cell), before.item(-1)
        )

    def _within_run(self, piece: int, cell: int) -> Any:
        """T at a cell after the walk's, in a run of empty cells."""
        sums, i = self._sums, self._walk.points
        if not self._window.start <= piece < self._window.stop:
            return self._beyond(piece)
        if piece not in self._run_exits:
            there = sums.growths.item(sums.misses.index(i + 1, sums.pieces.low_end.item(piece)))
            rise = self._growth / there if piece > self._aimed else 1
            self._run_exits[piece] = [rise * sums.from_high(j, piece) for j in sums.companions(i)]
        rest = self._share(cell, sums.pieces.first.item(piece + 1))
        return fill(rest, self._run_exits[piece]) + self._beyond(piece)

    def _in_own_piece(self) -> Any:
        """Some more points share the walk's cell, and some more the rest of its piece."""
        sums, walk, own = self._sums, self._walk, self._own
        if own < self._window.start:
            return 0
        exits = [sums.exit(j, own, self._miss) for j in sums.companions(walk.points)]
        mass = self._share(walk.cell, walk.cell + 1)
        rest = self._share(walk.cell + 1, sums.pieces.first.item(own + 1))
        total = 0
        for k in range(len(exits), 0, -1):
            total = (total + exits[k - 1] + fill(rest, exits[k:])) * mass / (walk.sharing + k)
        return total + fill(rest, exits)


def _errors(sums: Completions, walk: Walk) -> tuple[Any, Any]:
    """The relative and the absolute error of any T, as in the module's table."""
    arithmetic, m = sums.arithmetic, sums.count
    widest = max(window.stop - window.start for window in sums.windows)
    roundings = (m + 1) * ((2 * arithmetic.growth_roundings + 2) + (widest + 2) + 6 + (2 * m + 8))
    top, bottom = sums.rate.as_integer_ratio()
    nats = 9 * arithmetic.clamp // 10
    if sums.radius < sums.pieces.total:  # else the windows leave nothing out
        nats = min(nats, top * sums.radius // bottom)
    nats = max(nats - math.ceil(sums.rate * walk.cost), 0)
    bits = nats * 144 // 100  # exp(-nats) ≤ 2**-bits, as log₂e > 1.44
    relative = arithmetic.quotient(2 * roundings, 2**arithmetic.precision)
    return relative, arithmetic.quotient(4, 2**bits)


def _decide(sums: Completions, walk: Walk, digits: bytes) -> int | None:
    """The next point for every U that starts with `digits`, or None."""
    if not sums.misses.has(walk.moved_at, walk.end):
        return None
    (u, bits), tail = interval(digits), Tails(sums, walk)
    # The two ends of (1 - U)·Z.
    least, most = (sums.arithmetic.quotient(2**bits - v, 2**bits) * tail.total for v in (u + 1, u))
    cell = tail.search(most)
    relative, absolute = _errors(sums, walk)
    margin = 2 * (relative * tail.total + absolute)  # for a T, which is at most Z, and for Z
    return cell if tail(cell + 1) + margin < least and most + margin <= tail(cell) else None


class Sampler:
    """Draws a cell for each of the `levels`, which are sorted, in [0, 1], at a rate of at least 0.

    `spread` is the total base mass over the least. It sizes the windows, so it affects only speed.
    """

    def __init__(
        self, pieces: Pieces, levels: Sequence[Fraction], rate: Fraction, spread: int
    ) -> None:
        self._pieces, self._rate = pieces, rate
        self._targets = [level * pieces.total for level in levels]
        # Some tuple costs nothing, so the total weight is at least exp(-depth).
        self._depth = math.ceil(len(levels) * math.log(spread * len(levels)))
        # Most likely, it is about the product of the masses within one nat of each target.
        radius, whole = self._radius(1), pieces.mass_before.item(-1)
        masses = (pieces.masses[pieces.near(target, radius)].sum() for target in self._targets)
        self._likely_depth = math.ceil(sum(math.log(whole / mass) for mass in masses))
        self._sums: dict[tuple[int, int], Completions] = {}

    def draw(self, random_bytes: RandomBytes) -> list[int]:
        """One tuple."""
        walk, cells = Walk(), []
        for _ in self._targets:
            walk = self.advance(walk, random_bytes)
            cells.append(walk.cell)
        return cells

    def advance(self, walk: Walk, random_bytes: RandomBytes) -> Walk:
        """Draw the next point."""
        digits, floats = read(random_bytes, 8), Arithmetic()
        cell = self._attempt(floats, self._likely_depth + SPARE_NATS, walk, digits)
        if cell is None:
            cell = self._attempt(floats, self._depth + floats.precision, walk, digits)
        while cell is None:
            precise = Multiprecision(8 * len(digits) + GUARD_BITS)
            cell = self._attempt(precise, self._depth + precise.precision, walk, digits)
            if cell is None:
                digits += read(random_bytes, len(digits))
        return self.moved(walk, cell)

    def moved(self, walk: Walk, cell: int) -> Walk:
        """The walk with one more point, at this cell."""
        pieces, points = self._pieces, walk.points + 1
        piece, sharing = pieces.of_cell(cell), walk.sharing + 1 if cell == walk.cell else 1
        since = self._targets[walk.moved_at - 1] if walk.moved_at else 0
        aim = self._targets[walk.points] - since + pieces.ends.item(walk.end)
        if aim < (low := pieces.low.item(piece)):
            cost = walk.cost + (low - aim)
            return Walk(points, cell, sharing, points, pieces.low_end.item(piece), cost)
        if aim > pieces.high.item(piece):
            return Walk(points, cell, sharing, points, pieces.high_end.item(piece), walk.cost)
        return Walk(points, cell, sharing, walk.moved_at, walk.end, walk.cost)

    def _radius(self, nats: int) -> int:
        """The ranks over which a weight falls by so many nats, or else all the ranks."""
        (top, bottom), total = self._rate.as_integer_ratio(), self._pieces.total
        return -(-nats * bottom // top) if nats * bottom < top * total else total

    def _attempt(self, arithmetic: Arithmetic, nats: int, walk: Walk, digits: bytes) -> int | None:
        """The next point, if this arithmetic, windows so deep, and these digits of U decide it."""
        key = _, radius = arithmetic.precision, self._radius(nats)
        with arithmetic.context():
            if key not in self._sums:
                self._sums[key] = Completions(
                    self._pieces, self._targets, self._rate, radius, arithmetic
                )
            return _decide(self._sums[key], walk, digits)
