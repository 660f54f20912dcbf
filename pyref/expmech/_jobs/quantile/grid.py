"""The public points among which a quantile is chosen, and their base measure."""

import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import count
from typing import Any

import numpy as np

from ..._arrays import Floats, Integers
from ..._errors import ParameterError
from ..._numbers import as_written
from ..._public import MAX_CANDIDATES, distinct_numbers, interval, listed, rounded

#: The default grid's bounds, where none are given.
WIDEST = 1e15
#: The most significant digits that the default grid has.
DIGITS = 4
#: Its numbers of few digits go down to 10**-DEPTH, or as many decades below the larger bound.
DEPTH = 9
#: Its uniform steps are the range's leading power of ten, divided by ten up to so many times.
UNIFORM_LEVELS = 3
#: The base mass of each level. Sums of masses are exact in float64.
LEVEL_MASS = 2**40
#: As a candidate, none has so many times the base mass of the whole grid. That stays below 2⁵³.
NONE_ODDS = 1000
#: The rungs in each decade, as its numbers of three digits. No step is above 1%.
RUNG_DIGITS = (*range(100, 200), *range(200, 500, 2), *range(500, 1000, 5))
#: These are rungs too. A step of 1% would take the years 2015 to 2024 for 2020 and 2040.
YEARS = range(1950, 2051)
#: Up to so many more are evenly spaced among the points, for a grid that is narrow and far from 0.
EVEN_RUNGS = 1000


@dataclass(frozen=True, eq=False)
class Grid:
    """Sorted points. A value counts as its nearest point, or the lower of two."""

    points: Floats
    #: The base measure: positive, and all 1 unless this is the default grid.
    masses: Integers
    #: In words, how fine it is.
    resolution: str
    #: What it was made from, as JSON values.
    parameters: dict[str, Any]
    #: The points as the caller wrote them, in sorted order; None for the default grid.
    written: list[Any] | None = None
    #: Where each of the caller's candidates is among the points; None if they came sorted.
    places: Integers | None = None

    @property
    def is_uniform(self) -> bool:
        """Whether every point has the same base mass."""
        return self.written is not None

    @cached_property
    def edges(self) -> Floats:
        """Between each two points, the least float that is nearer to the higher."""
        return midpoints(self.points)

    @cached_property
    def mass_before(self) -> Integers:
        """The base mass of the first 0, 1, 2, … points, up to all."""
        return np.append(0, self.masses.cumsum())

    @cached_property
    def mass_before_none(self) -> Integers:
        """The same, with none as one more candidate."""
        return np.append(self.mass_before, self.mass_before[-1] * (1 + NONE_ODDS))

    @cached_property
    def rungs(self) -> Integers:
        """The increasing positions at which a walk may stop: the points beside round numbers."""
        points, size = self.points, len(self.points)
        stride = next(10**k for k in count() if size <= EVEN_RUNGS * 10**k)
        if stride == 1:
            return np.arange(size)
        sizes = np.abs(points[points != 0])
        first, last = (_decade(Fraction(end)) for end in (sizes.min(), sizes.max()))
        decades = [_decimals(range(100, 1000), decade - 2) for decade in range(first, last + 1)]
        marks = np.array(decades)[:, np.array(RUNG_DIGITS) - 100].ravel()
        marks = np.concatenate([-marks, [0], marks, YEARS])
        beside = points.searchsorted(marks), points.searchsorted(marks, "right") - 1
        chosen = np.zeros(size, bool)
        chosen[::stride] = chosen[-1] = chosen[np.concatenate(beside).clip(0, size - 1)] = True
        return np.flatnonzero(chosen)

    @cached_property
    def spread(self) -> int:
        """The total base mass over the least, rounded up: the d of the tail bound ln(d/β)/η."""
        return -(-int(self.mass_before[-1]) // int(self.masses.min()))

    def position(self, cell: int) -> int:
        """Where a point stands among the caller's candidates."""
        return cell if self.places is None else int((self.places == cell).argmax())

    def cell(self, position: int) -> int:
        """Where one of the caller's candidates stands among the points."""
        return position if self.places is None else int(self.places[position])

    def value(self, index: int) -> Any:
        """A point as an answer. On the default grid, a whole number is an int."""
        if self.written is not None:
            return self.written[index]
        point = self.points.item(index)
        return int(point) if point.is_integer() and abs(point) < 2**53 else point


def make_grid(bounds: Any = None, step: object = None, candidates: Any = None) -> Grid:
    """The grid of the given `candidates`, or of `step` within `bounds`, or else the default."""
    if candidates is not None:
        if bounds is not None or step is not None:
            raise ParameterError("give either candidates, or bounds and perhaps a step")
        return _of_candidates(listed(candidates, "candidates"))
    if step is None:
        return _default(*((-WIDEST, WIDEST) if bounds is None else interval(bounds)))
    if bounds is None:
        raise ParameterError("step needs bounds: the lowest and the highest value")
    return _of_steps(*interval(bounds), rounded(step, "step"))


def _of_candidates(candidates: list[Any]) -> Grid:
    points = distinct_numbers(candidates, "candidates")
    order = points.argsort()
    return Grid(
        points[order],
        np.ones(len(points), np.int64),
        f"the nearest of {len(points):,} candidates",
        {"candidates": points.tolist()},
        [candidates[i] for i in order.tolist()],
        None if (np.diff(order) > 0).all() else order.argsort(),
    )


def _of_steps(low: float, high: float, step: float) -> Grid:
    """The lower bound, its steps, and the upper bound. If all are whole numbers, they are ints."""
    if step <= 0:
        raise ParameterError("step must be positive")
    first, last, stride = (as_written(number, "step") for number in (low, high, step))
    if (last - first) / stride > MAX_CANDIDATES:
        raise ParameterError(f"step is too small: the grid is limited to {MAX_CANDIDATES:,} steps")
    scale = math.lcm(first.denominator, last.denominator, stride.denominator)
    scaled = [*range(int(first * scale), int(last * scale), int(stride * scale)), int(last * scale)]
    written = scaled if scale == 1 else [point / scale for point in scaled]
    points = np.array(written, np.float64)
    if not (np.diff(points) > 0).all():
        raise ParameterError("step is too small: float64 cannot tell the grid's points apart")
    return Grid(
        points,
        np.ones(len(points), np.int64),
        f"steps of {step:.12g}, from {low:.12g} to {high:.12g}",
        {"bounds": [low, high], "step": step},
        written,
    )


def _decade(number: Fraction) -> int:
    """⌊log₁₀⌋ of a positive number."""
    guess = Decimal(number.numerator).adjusted() - Decimal(number.denominator).adjusted()
    return guess if Fraction(10) ** guess <= number else guess - 1


def _decimals(wholes: range, exponent: int) -> Floats:
    """Each whole number times 10**exponent, correctly rounded."""
    if abs(exponent) <= 22 and max(-wholes.start, wholes.stop) <= 2**53:  # both factors are exact
        factors = np.arange(wholes.start, wholes.stop).astype(np.float64)
        power = float(10 ** abs(exponent))
        return factors * power if exponent >= 0 else factors / power
    return np.array([float(f"{whole}e{exponent}") for whole in wholes])


def _of_digits(digits: int, decades: range, low: float, high: float) -> Floats:
    """The numbers from `low` to `high` that have at most so many significant digits."""
    wholes = range(10 ** (digits - 1), 10**digits)
    sizes = np.concatenate([_decimals(wholes, decade - digits + 1) for decade in decades])
    signed = np.concatenate([-sizes[::-1], sizes])
    return signed[(low <= signed) & (signed <= high)]


def _multiples(exponent: int, low: Fraction, high: Fraction) -> Floats:
    """The bounds, and the multiples of 10**exponent between them."""
    step = Fraction(10) ** exponent
    inside = _decimals(range(math.floor(low / step) + 1, math.ceil(high / step)), exponent)
    return np.concatenate([[float(low)], inside, [float(high)]])


@lru_cache(maxsize=4)
def _default(low: float, high: float) -> Grid:
    """Levels of round numbers, each with the same mass, shared equally among its points.

    A round number is in many levels, so it catches ties. Every whole decade has as many points of
    a level of digits as any other, so loose bounds cost only the logarithm of a logarithm.
    """
    first, last = as_written(low, "bounds"), as_written(high, "bounds")
    top = _decade(max(-first, last))
    decades = range(min(0, top) - DEPTH, top + 1)
    finest = _decade(last - first) - UNIFORM_LEVELS
    levels = [_multiples(finest + i, first, last) for i in range(UNIFORM_LEVELS)]
    room = MAX_CANDIDATES - len(levels[0])
    by_digits = [_of_digits(1, decades, low, high)]
    # Each further digit brings ten times the points, give or take those near the bounds.
    while len(by_digits) < DIGITS and 10 * (len(by_digits[-1]) + 2) <= room:
        by_digits.append(_of_digits(len(by_digits) + 1, decades, low, high))
    merged = np.sort(np.concatenate([levels[0], by_digits[-1]]), stable=True)  # two sorted runs
    points = merged[np.append(True, merged[1:] > merged[:-1])] + 0.0  # no minus zero
    masses = np.zeros(len(points), np.int64)
    for level in filter(len, levels + by_digits):
        masses[points.searchsorted(level)] += LEVEL_MASS // len(level)
    resolution = (
        f"{len(by_digits)} significant digits down to 1e{decades.start}, or steps of "
        f"{float(Fraction(10) ** finest):g} where those are finer, from {low:.12g} to {high:.12g}"
    )
    return Grid(points, masses, resolution, {"bounds": [low, high]})


def midpoints(points: Floats) -> Floats:
    """Between each two sorted points, the least float that is nearer to the higher."""
    a, b = points[:-1], points[1:]
    total = a + b
    part = total - a
    lost = (a - (total - part)) + (b - part)  # a + b = total + lost, exactly
    with np.errstate(under="ignore"):
        middle = total / 2
        above = (2 * middle > total) | ((2 * middle == total) & (lost < 0))
        return np.where(above, middle, np.nextafter(middle, np.inf))
