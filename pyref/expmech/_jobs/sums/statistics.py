"""The sum, the count and the mean: which totals each draws, and what it makes of them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import batched
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from ..._numbers import nearest_float
from ..._privacy.guarantee import Measure
from ..noise import size
from . import search
from .clamped import Clamped
from .totals_job import LAST_DIGIT, Bounds, Estimate, Totals, readable

#: A sum is withheld if it is within so many deviations of the noise from 0.
SWAMPED_DEVIATIONS = 4
#: A mean is withheld if its noisy number of people is under so many deviations.
FEWEST_DEVIATIONS = 10
#: That is for values midway between the bounds. The nearer to one, the more it needs, up to this.
MOST_DEVIATIONS = 500
#: A bound other than 0 that was found lies past the last values, so its gap overstates their scale.
_SLACK = 3
#: A group's mean is also withheld within so many deviations of a bound that was found.
NEAREST_DEVIATIONS = 2.5


@dataclass(frozen=True, eq=False, kw_only=True)
class Sum(Totals):
    """A group has one total, rounded down. The bound that is further from 0 is `parts` units."""

    per_person: ClassVar[Literal["mean", "sum", "rows"]] = "sum"

    #: Whether to withhold a total that its noise swamps.
    withhold: bool

    def candidates(self) -> search.Candidates:
        return search.for_sums()

    def widest(self) -> Bounds:
        return -1, 1

    def scale(self, bounds: Bounds) -> float:
        return max(-bounds[0], bounds[1])

    @property
    def error_unit(self) -> str:  # type: ignore[override]
        return "in the data's units" if self.given else "times the bound that is further from 0"

    def moves(self, bounds: Bounds, parts: int, measure: Measure) -> tuple[int, int]:
        """Lean: `Oracle.Totals.moves`. Someone who is absent adds 0."""
        unit = Fraction(self.scale(bounds)) / parts
        down, up = (math.ceil(Fraction(max(end, 0)) / unit) for end in (-bounds[0], bounds[1]))
        return size(measure, max(down, up)), size(measure, down + up)

    def centres(self, totals: Clamped, parts: int) -> NDArray[Any]:
        centres: NDArray[Any] = totals.totals * parts // max(-totals.low, totals.high)
        return centres

    def estimates(
        self, noisy: list[int], bounds: Bounds, parts: int, deviation: float, margin: float
    ) -> Iterator[Estimate | None]:
        (top, bottom), unit = self.scale(bounds).as_integer_ratio(), self.scale(bounds) / parts
        limits = -math.inf if bounds[0] < 0 else 0.0, math.inf if bounds[1] > 0 else 0.0
        for total in noisy:
            possible = min(max(total, limits[0]), limits[1])
            if self.withhold and abs(possible) < SWAMPED_DEVIATIONS * deviation:
                yield None
            else:
                centre = nearest_float(total * top, parts * bottom)
                yield Estimate(centre, deviation * unit, margin * unit, limits)

    def statistic(self, total: Fraction, people: int) -> Fraction:
        return total

    def facts_at(self, epsilon: Fraction, beta: Fraction) -> dict[str, str]:
        rule = f"a figure is withheld within {SWAMPED_DEVIATIONS} such deviations of 0"
        return super().facts_at(epsilon, beta) | ({"withholding": rule} if self.withhold else {})


@dataclass(frozen=True, eq=False, kw_only=True)
class Count(Sum):
    """The sum of each person's number of rows. With the bounds (0, 1), that counts people."""

    per_person = "rows"
    large = 1000

    #: What it counts: "people" or "rows".
    of: str

    @property
    def counts_people(self) -> bool:
        return self.given == (0, 1) and not (self.has_intervals or self.withhold)

    def candidates(self) -> search.Candidates:
        return search.for_rows()

    def widest(self) -> Bounds:
        return 0, 1

    @property
    def error_unit(self) -> str:  # type: ignore[override]
        return self.of if self.given else "times the cap on a person's rows"

    def parts(self, allowance: Fraction) -> int:
        """No unit is less than a row, if the cap is known."""
        parts = super().parts(allowance)
        return min(parts, int(self.given[1])) if self.given else parts

    def _written(self, estimate: Estimate) -> dict[str, Any]:
        """A count is whole, so it has no finer digit, and its interval has whole ends."""
        centre, deviation, margin, _ = estimate
        places = min(-math.floor(math.log10(deviation * LAST_DIGIT)), 0)
        digit: int = 10**-places
        low, high = math.floor(centre - margin) + 1, math.ceil(centre + margin) - 1
        ends = low // digit * digit, round(centre / digit) * digit, -(-high // digit) * digit
        least, value, most = (max(end, 0) for end in ends)
        return {"value": value, "interval": [min(least, value), max(most, value)]}

    def rounding(self, margin: float, deviation: float) -> float:
        """Noise of under 30 rows costs a known cap no digit."""
        return 0 if deviation * LAST_DIGIT < 10 else super().rounding(margin, deviation)

    def group_error(self, epsilon: Fraction, beta: Fraction) -> float:
        """Under a cap that was found, rounding to a whole row may add half a cap."""
        return super().group_error(epsilon, beta) + (0 if self.given else 1 / 2)

    def provisos(self) -> dict[str, str]:
        if self.of == "people" or self.scope.unit == "row":
            return {}
        return {
            "cap": "no person counts for more rows than the cap, which is the upper bound. The "
            "error bound and the interval leave out what that changes"
        }


@dataclass(frozen=True, eq=False, kw_only=True)
class Mean(Totals):
    """A group has two totals: how far its values lie above the lower bound, and below the upper.

    The bounds are `parts` units apart, so a person adds just that to the two together. Their sum
    gives the number of people for nothing (Kulesza, Suresh and Wang, 2024).
    """

    per_person = "mean"
    width = 2

    def candidates(self) -> search.Candidates:
        return search.for_means()

    def widest(self) -> Bounds:
        return 0, 1

    def scale(self, bounds: Bounds) -> float:
        return bounds[1] - bounds[0]

    @property
    def error_unit(self) -> str:  # type: ignore[override]
        unit = "in the data's units" if self.given else "times the distance between the bounds"
        return f"{unit}, divided by the number of people"

    def moves(self, bounds: Bounds, parts: int, measure: Measure) -> tuple[int, int]:
        return size(measure, parts), 2 * size(measure, parts)

    def centres(self, totals: Clamped, parts: int) -> NDArray[Any]:
        above = (totals.totals - totals.people * totals.low) * parts // (totals.high - totals.low)
        return np.column_stack([above, totals.people * parts - above]).ravel()

    def estimates(
        self, noisy: list[int], bounds: Bounds, parts: int, deviation: float, margin: float
    ) -> Iterator[Estimate | None]:
        """`ExpMech.mean_error` bounds an error by the true number of people, and by the noisy."""
        pairs, width = list(batched(noisy, 2, strict=True)), self.scale(bounds)
        fewest = deviation * self._deviations_needed(pairs, bounds, deviation)
        nearest = [
            NEAREST_DEVIATIONS * deviation if self._checks(end) else -math.inf for end in bounds
        ]
        for above, below in pairs:
            both = above + below
            if both < fewest or above < nearest[0] or below < nearest[1]:
                yield None
            else:
                centre, unit = bounds[0] + width * (above / both), width / both
                yield Estimate(centre, deviation * unit, margin * unit, bounds)

    def _deviations_needed(
        self, pairs: list[tuple[int, int]], bounds: Bounds, deviation: float
    ) -> float:
        """How many deviations' worth of people a mean needs, for noise below the data's own scale.

        That scale is taken to be the gap from the typical mean to the nearer bound, which skewed
        values or loose bounds leave small. All the groups share it, so that none is chosen for
        its own luck.
        """
        large = [
            (a / (a + b), float(a + b)) for a, b in pairs if a + b >= FEWEST_DEVIATIONS * deviation
        ]
        if not large:
            return FEWEST_DEVIATIONS
        shares, sizes = np.array(large).T
        typical = float(np.quantile(shares, 0.5, weights=sizes, method="inverted_cdf"))
        slack = [_SLACK if end and not self.given else 1 for end in bounds]
        gap = min(typical / slack[0], (1 - typical) / slack[1])
        return min(FEWEST_DEVIATIONS / (2 * gap), MOST_DEVIATIONS) if gap > 0 else MOST_DEVIATIONS

    def _checks(self, bound: float) -> bool:
        """Bounds that suit most groups may leave out all of another, whose mean is then a bound."""
        return bound != 0 and not self.given and self.scope.n_groups > 1

    def rounding(self, margin: float, deviation: float) -> float:
        """The digits go by the noisy number of people, which may be two margins too low."""
        return super().rounding(margin, deviation + 2 * margin / FEWEST_DEVIATIONS)

    def statistic(self, total: Fraction, people: int) -> Fraction | None:
        return total / people if people else None

    def facts_at(self, epsilon: Fraction, beta: Fraction) -> dict[str, str]:
        people = self.noisy_people(epsilon)
        least, most = (readable(n * people) for n in (FEWEST_DEVIATIONS, MOST_DEVIATIONS))
        rule = (
            f"a mean needs a noisy number of people of at least {least}. It needs more, up to "
            f"{most}, the nearer the typical mean is to a bound"
        )
        if self._checks(1):
            rule += (
                ". It is also withheld so near a bound other than 0 that its values may lie beyond"
            )
        return super().facts_at(epsilon, beta) | {"withholding": rule}
