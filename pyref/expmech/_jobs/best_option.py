"""The option with the highest total rating."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from .._data.summaries.queries import RatingSums, Tally
from .._public import interval, public_list
from .._sampling.problem import Vector
from .._selection.costs import MechanismChoice, resolved
from .choice import Choice
from .labels import normal_forms
from .request import Request
from .scope import Scope
from .withholding import withholds

#: The range of the bounds is from half of 2**PRECISION units up to all of it.
PRECISION = 31


@dataclass(frozen=True, kw_only=True)
class BestOptionRequest(Request):
    """The best-rated option, from a column of ratings for each."""

    name = "best_option"
    meanings = frozendict(
        options="The public names of the columns to choose from. An array needs none.",
        bounds="The public lowest and highest rating.",
    )

    options: Any
    bounds: Any
    withhold: bool | None = None
    mechanism: MechanismChoice = "auto"

    def check(self) -> None:
        self._keep(withhold=withholds(self.withhold, self.by is not None))
        self._keep(bounds=interval(self.bounds), options=public_list(self.options, "options"))
        normal_forms(self.options, "loose", "options")

    def within(self, scope: Scope) -> BestOption:
        scope.check_size(len(self.options))
        low, high = self.bounds
        shift = PRECISION - math.frexp(high - low)[1]
        return BestOption(
            request=self,
            scope=scope,
            mechanism=resolved(self.mechanism, scope.measure),
            theorem="ExpMech.bestOptionOrNone_guarantee"
            if self.withhold
            else "ExpMech.bestOptionByMean_guarantee",
            withhold=bool(self.withhold),
            sensitivity=math.trunc(math.ldexp(high, shift)) - math.trunc(math.ldexp(low, shift)),
            monotone=scope.adds_or_removes,
            score_unit=Fraction(2) ** -shift,
            shift=shift,
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class BestOption(Choice):
    """The score is an option's total rating above the lower bound. Lean: `Oracle.ratingScore`.

    A rating is cut to a whole number of units, and the unit is 2**-shift. A person's rating is the
    mean of their own (`Oracle.meanRatings`).
    """

    error_unit = "rating points"

    request: BestOptionRequest
    shift: int

    def query(self) -> RatingSums:
        return RatingSums(self.request.options, *self.bounds(), self.shift, self.scope.grouping)

    def bounds(self) -> tuple[float, float]:
        low, high = self.request.bounds
        return low, high

    def choices(self) -> Any:
        return self.request.options

    def integer_scores(self, tally: Tally) -> Vector:
        return tally.dense(self.size())

    def oracle_job(self) -> tuple[str, dict[str, Any]]:
        """`Oracle.Fast.bestOption_sameLaw` is its theorem."""
        low, high = map(Fraction, self.bounds())
        ratings = {"unit": self.score_unit, "lo": low, "hi": high}
        return "best_option", {"candidates": self.size(), **ratings}
