"""The public price that earns most from sealed bids."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from .._arrays import Floats, Integers
from .._data.summaries.queries import BinCounts, Tally
from .._errors import ParameterError
from .._public import distinct_numbers, public_list
from .._sampling.problem import Vector, wide_enough
from .._selection.costs import MechanismChoice, resolved
from .choice import Choice
from .request import Request, derived
from .scope import Scope
from .withholding import withholds


@dataclass(frozen=True, kw_only=True)
class AuctionPriceRequest(Request):
    """The public price that earns most from sealed bids."""

    name = "auction_price"
    meanings = frozendict(prices="The public prices to choose from.")

    column: Any = None
    prices: Any
    withhold: bool | None = None
    mechanism: MechanismChoice = "auto"
    points: Floats = derived()

    def check(self) -> None:
        self._keep(withhold=withholds(self.withhold, self.by is not None))
        self._keep(prices=public_list(self.prices, "prices"))
        self._keep(points=distinct_numbers(self.prices, "prices"))
        if self.points.min() <= 0:
            raise ParameterError("prices must be positive")

    def within(self, scope: Scope) -> AuctionPrice:
        scope.check_size(len(self.prices))
        ratios = [price.as_integer_ratio() for price in self.points.tolist()]
        scale = max(denominator for _, denominator in ratios)
        units = [numerator * (scale // denominator) for numerator, denominator in ratios]
        thresholds, places = np.unique(thresholds_of(self.points), return_inverse=True)
        return AuctionPrice(
            request=self,
            scope=scope,
            mechanism=resolved(self.mechanism, scope.measure),
            theorem="ExpMech.auctionOrNone_guarantee"
            if self.withhold
            else "ExpMech.auction_guarantee",
            withhold=bool(self.withhold),
            sensitivity=max(units),
            monotone=True,
            score_unit=Fraction(1, scale),
            units=units,
            thresholds=thresholds,
            places=places,
        )


@np.errstate(all="ignore")
def thresholds_of(prices: Floats) -> Floats:
    """A bid meets a price if it meets that price or its float32, so a stored 9.99 meets 9.99.

    A price too small to have a float32 of full precision stands as it is.
    """
    narrow = prices.astype(np.float32)
    return np.where(narrow < np.finfo(np.float32).tiny, prices, np.minimum(prices, narrow))


@dataclass(frozen=True, eq=False, kw_only=True)
class AuctionPrice(Choice):
    """The score is the revenue at a price. Lean: `Oracle.auctionScore`."""

    error_unit = "in money"
    grouped_theorem = "ExpMech.Guarantees.grouped"

    request: AuctionPriceRequest
    #: Each price in `score_unit`s.
    units: list[int]
    #: The least bid that meets each price, in sorted order, and where each price's is.
    thresholds: Floats
    places: Integers

    @property
    def factors(self) -> tuple[int, int]:
        """A replaced bidder costs a group no more than an added one."""
        return self.scope.all_groups(1, 1, "epsilon"), self.scope.all_groups(1, 1, "rho")

    def query(self) -> BinCounts:
        return BinCounts(self.request.column, self.thresholds, self.scope.grouping)

    def choices(self) -> Any:
        return self.request.prices

    def integer_scores(self, tally: Tally) -> Vector:
        below = tally.dense(len(self.thresholds) + 1).cumsum()
        n = below.item(-1)
        buyers = wide_enough(n - below[self.places], (n + 1) * self.sensitivity)
        revenue: Vector = buyers * np.array(self.units, buyers.dtype)
        return revenue

    def oracle_job(self) -> tuple[str, dict[str, Any]]:
        """`Oracle.Fast.auction_sameLaw` is its theorem."""
        prices = {"prices": self.units, "places": self.places, "bins": len(self.thresholds) + 1}
        return "auction_price", {"groups": self.scope.n_groups, **prices}
