"""A table from which many answers are released, under one budget."""

import os
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from .._data.summaries.queries import Match, PerPerson
from .._jobs.auction_price import AuctionPriceRequest
from .._jobs.best_option import BestOptionRequest
from .._jobs.counts import CountsRequest
from .._jobs.mode import ModeRequest
from .._jobs.most_common import MostCommonMechanism, MostCommonRequest
from .._jobs.quantile.quantile_request import MedianRequest, QuantileMechanism, QuantileRequest
from .._jobs.request import Request
from .._jobs.sums.requests import Counted, CountRequest, MeanRequest, SumRequest
from .._numbers import Number
from .._parameters import documented
from .._privacy.guarantee import Guarantee, Neighbors
from .._sampling.randomness import RandomBytes
from .._selection.costs import MechanismChoice
from .curator import Curator, Sampler
from .direct import request_on
from .order import Release


class PrivateTable:
    """Private data with a total budget. Each method charges it exactly, and returns a `Release`.

    Any run of releases that it allows has the table's `guarantee`, even if each is chosen after
    seeing the answers before it (`ExpMech.ledger_isPrivate`, `ExpMech.ledger_isApproxPrivate`,
    `ExpMech.ledger_isZCDP`, `ExpMech.ledger_isApproxZCDP`). One that would pass the total raises
    `BudgetError`, and spends nothing. In a budget a float means its shortest decimal, so ten tenths
    fit in 1.
    """

    @documented(
        one_row_each="Say True if no one has more than one row. Give this or `person`.",
        epsilon="The total in ε. Give this or `rho`.",
        delta="The total in δ, beside either, for the jobs that find their own candidates.",
        rho="The total in the ρ of zCDP, in place of `epsilon`.",
        ledger="The path of a file that keeps the count. Without one, it is kept in memory.",
        sampler='"lean" draws by the proved program, which `expmech oracle build` makes. "python" '
        "is faster, and is tested against it.",
    )
    def __init__(
        self,
        data: Any,
        *,
        person: Any = None,
        one_row_each: bool = False,
        epsilon: Number | None = None,
        delta: Number = 0,
        rho: Number | None = None,
        neighbors: Neighbors = "replace",
        ledger: str | os.PathLike[str] | None = None,
        sampler: Sampler = "python",
        random_bytes: RandomBytes = os.urandom,
    ) -> None:
        """Check the terms, and open the ledger. No row is read."""
        self._curator = Curator(**{key: value for key, value in locals().items() if key != "self"})

    @property
    def spent(self) -> Fraction:
        """The sum of the costs, in the budget's own measure. It is a count, not a guarantee."""
        return self._curator.budget.spent

    @property
    def remaining(self) -> Fraction:
        """What is left, in the budget's own measure."""
        return self._curator.budget.remaining

    @property
    def spent_delta(self) -> Fraction:
        """The sum of the costs in δ."""
        return self._curator.budget.spent_delta

    @property
    def guarantee(self) -> Guarantee:
        """What all the releases together promise: the total, whatever has been spent so far."""
        return self._curator.guarantee

    def __repr__(self) -> str:
        return f"<PrivateTable: {self._curator.terms}>"

    def _release(self, kind: type[Request], arguments: dict[str, Any]) -> Release:
        request = request_on(self._curator.source, kind, arguments)
        terms = arguments["epsilon"], arguments["rho"], arguments["name"]
        return self._curator.release_all([self._curator.order(request, *terms)])[0]

    @documented(**ModeRequest.meanings)
    def mode(
        self: PrivateTable,
        column: Any = None,
        *,
        candidates: Any,
        epsilon: Number | None = None,
        rho: Number | None = None,
        where: Any = None,
        by: Any = None,
        groups: Any = None,
        max_groups: int | None = None,
        min_count: int | None = None,
        delta: Number | None = None,
        name: str | None = None,
        match: Match = "loose",
        withhold: bool | None = None,
        mechanism: MechanismChoice = "auto",
    ) -> Release:
        """Release the candidate that most people name, or None if it is withheld.

        Its theorem is `ExpMech.mode_guarantee`, or `ExpMech.modeOrNone_guarantee` if it withholds.
        """
        return self._release(ModeRequest, locals())

    @documented(**MostCommonRequest.meanings)
    def most_common(
        self: PrivateTable,
        column: Any,
        k: int,
        *,
        candidates: Any = None,
        epsilon: Number | None = None,
        rho: Number | None = None,
        delta: Number | None = None,
        max_items: int | None = None,
        ordered: bool = True,
        where: Any = None,
        by: Any = None,
        groups: Any = None,
        max_groups: int | None = None,
        min_count: int | None = None,
        name: str | None = None,
        match: Match = "loose",
        withhold: bool | None = None,
        mechanism: MostCommonMechanism = "auto",
    ) -> Release:
        """Release the `k` labels that most people name.

        Its guarantee names the method's theorem: `ExpMech.mostCommon_guarantee`,
        `ExpMech.listedCounts_costs`, `ExpMech.canonical_guarantee` or `ExpMech.foundCounts_costs`.
        If it withholds, it may give fewer, at the same cost
        (`ExpMech.mostCommonOrFewer_guarantee`).
        """
        return self._release(MostCommonRequest, locals())

    @documented(**CountsRequest.meanings)
    def counts(
        self: PrivateTable,
        column: Any = None,
        *,
        candidates: Any = None,
        epsilon: Number | None = None,
        rho: Number | None = None,
        delta: Number | None = None,
        max_items: int | None = None,
        of: Counted = "people",
        max_rows: int | None = None,
        where: Any = None,
        by: Any = None,
        groups: Any = None,
        max_groups: int | None = None,
        min_count: int | None = None,
        name: str | None = None,
        match: Match = "loose",
    ) -> Release:
        """Release how many people name each label, plus noise (`ExpMech.listedCounts_costs`).

        The noise is geometric with `epsilon`, and Gaussian with `rho`. Without `candidates`, it has
        the labels that pass a threshold (`ExpMech.foundCounts_costs`).
        """
        return self._release(CountsRequest, locals())

    @documented(**CountRequest.meanings)
    def count(
        self: PrivateTable,
        *,
        of: Counted = "people",
        max_rows: int | None = None,
        confidence: Number | None = None,
        withhold: bool | None = None,
        epsilon: Number | None = None,
        rho: Number | None = None,
        where: Any = None,
        by: Any = None,
        groups: Any = None,
        max_groups: int | None = None,
        min_count: int | None = None,
        delta: Number | None = None,
        name: str | None = None,
        match: Match = "loose",
    ) -> Release:
        """Release how many people or rows there are, plus noise (`ExpMech.totals_costs`).

        A count of rows is None if its noise swamps it, or if the people are too few to find a cap.
        """
        return self._release(CountRequest, locals())

    @documented(**SumRequest.meanings)
    def sum(
        self: PrivateTable,
        column: Any = None,
        *,
        bounds: Any = None,
        confidence: Number | None = None,
        withhold: bool | None = None,
        epsilon: Number | None = None,
        rho: Number | None = None,
        where: Any = None,
        by: Any = None,
        groups: Any = None,
        max_groups: int | None = None,
        min_count: int | None = None,
        delta: Number | None = None,
        name: str | None = None,
        match: Match = "loose",
    ) -> Release:
        """Release the sum of each person's clamped total, plus noise (`ExpMech.totals_costs`).

        It is None if its noise swamps it, or if the people are too few to find bounds.
        """
        return self._release(SumRequest, locals())

    @documented(**MeanRequest.meanings)
    def mean(
        self: PrivateTable,
        column: Any = None,
        *,
        bounds: Any = None,
        confidence: Number | None = None,
        epsilon: Number | None = None,
        rho: Number | None = None,
        where: Any = None,
        by: Any = None,
        groups: Any = None,
        max_groups: int | None = None,
        min_count: int | None = None,
        delta: Number | None = None,
        name: str | None = None,
        match: Match = "loose",
    ) -> Release:
        """Release the mean of each person's clamped mean, with noise (`ExpMech.totals_costs`).

        It is None if the people are too few.
        """
        return self._release(MeanRequest, locals())

    @documented(**QuantileRequest.meanings)
    def quantile(
        self: PrivateTable,
        column: Any,
        q: Number | Iterable[Number],
        *,
        bounds: Any = None,
        step: Number | None = None,
        candidates: Any = None,
        confidence: Number | None = None,
        per_person: PerPerson = "spread",
        withhold: bool = True,
        epsilon: Number | None = None,
        rho: Number | None = None,
        where: Any = None,
        by: Any = None,
        groups: Any = None,
        max_groups: int | None = None,
        min_count: int | None = None,
        delta: Number | None = None,
        name: str | None = None,
        match: Match = "loose",
        mechanism: QuantileMechanism = "auto",
    ) -> Release:
        """Release `quantile`, for one q or a list of them (`ExpMech.quantileRelease_guarantee`).

        With `by`, a small group's answers for a list may be interpolated within bins that all the
        groups share (`ExpMech.groupedQuantiles_guarantee`).
        """
        return self._release(QuantileRequest, locals())

    @documented(**MedianRequest.meanings)
    def median(
        self: PrivateTable,
        column: Any = None,
        *,
        bounds: Any = None,
        step: Number | None = None,
        candidates: Any = None,
        confidence: Number | None = None,
        per_person: PerPerson = "spread",
        withhold: bool = True,
        epsilon: Number | None = None,
        rho: Number | None = None,
        where: Any = None,
        by: Any = None,
        groups: Any = None,
        max_groups: int | None = None,
        min_count: int | None = None,
        delta: Number | None = None,
        name: str | None = None,
        match: Match = "loose",
        mechanism: MechanismChoice = "auto",
    ) -> Release:
        """Release `quantile` at one half (`ExpMech.quantileRelease_guarantee`)."""
        return self._release(MedianRequest, locals())

    @documented(**AuctionPriceRequest.meanings)
    def auction_price(
        self: PrivateTable,
        column: Any = None,
        *,
        prices: Any,
        epsilon: Number | None = None,
        rho: Number | None = None,
        where: Any = None,
        by: Any = None,
        groups: Any = None,
        max_groups: int | None = None,
        min_count: int | None = None,
        delta: Number | None = None,
        name: str | None = None,
        match: Match = "loose",
        withhold: bool | None = None,
        mechanism: MechanismChoice = "auto",
    ) -> Release:
        """Release a price that earns nearly the most (`ExpMech.auction_guarantee`).

        If it withholds, the answer may be None (`ExpMech.auctionOrNone_guarantee`).
        """
        return self._release(AuctionPriceRequest, locals())

    @documented(**BestOptionRequest.meanings)
    def best_option(
        self: PrivateTable,
        options: Any = None,
        *,
        bounds: Any,
        epsilon: Number | None = None,
        rho: Number | None = None,
        where: Any = None,
        by: Any = None,
        groups: Any = None,
        max_groups: int | None = None,
        min_count: int | None = None,
        delta: Number | None = None,
        name: str | None = None,
        match: Match = "loose",
        withhold: bool | None = None,
        mechanism: MechanismChoice = "auto",
    ) -> Release:
        """Release the option with the highest total rating (`ExpMech.bestOptionByMean_guarantee`).

        If it withholds, the answer may be None (`ExpMech.bestOptionOrNone_guarantee`).
        """
        return self._release(BestOptionRequest, locals())
