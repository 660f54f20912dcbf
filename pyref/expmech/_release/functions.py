"""Each job as a function. None keeps count of what it spends."""

import os
from collections.abc import Iterable
from typing import Any, cast

from .._data.source import Source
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
from .._privacy.guarantee import Neighbors
from .._sampling.randomness import RandomBytes
from .._selection.costs import MechanismChoice
from .direct import carry_out, order_on, request_on


def _answer(kind: type[Request], data: Any, arguments: dict[str, Any]) -> Any:
    """The answer; or the whole `Release`, if an interval was asked for."""
    source = Source(data, arguments["person"])
    request = request_on(source, kind, arguments)
    terms = arguments["epsilon"], arguments["rho"], arguments["neighbors"]
    release = carry_out(order_on(source, request, *terms), source, arguments["random_bytes"])
    return release.value if arguments.get("confidence") is None else release


@documented(**ModeRequest.meanings)
def mode(
    data: Any,
    *,
    candidates: Any,
    epsilon: Number | None = None,
    rho: Number | None = None,
    column: Any = None,
    person: Any = None,
    where: Any = None,
    match: Match = "loose",
    neighbors: Neighbors = "replace",
    withhold: bool | None = None,
    mechanism: MechanismChoice = "exponential",
    random_bytes: RandomBytes = os.urandom,
) -> Any:
    """The candidate that most people name, ε-DP (`ExpMech.mode_guarantee`).

    With `person`, each person counts once for each candidate. With `withhold=True` the answer may
    be None, at the same cost (`ExpMech.modeOrNone_guarantee`).
    """
    return _answer(ModeRequest, data, locals())


@documented(**MostCommonRequest.meanings)
def most_common(
    data: Any,
    k: int,
    *,
    candidates: Any = None,
    epsilon: Number | None = None,
    rho: Number | None = None,
    delta: Number | None = None,
    column: Any = None,
    person: Any = None,
    max_items: int | None = None,
    ordered: bool = True,
    where: Any = None,
    match: Match = "loose",
    neighbors: Neighbors = "replace",
    withhold: bool | None = None,
    mechanism: MostCommonMechanism = "exponential",
    random_bytes: RandomBytes = os.urandom,
) -> list[Any]:
    """The `k` labels that most people name, ε-DP.

    By default it peels (`ExpMech.mostCommon_guarantee`). With `mechanism="auto"` and few labels to
    a person it sorts noisy counts, which errs far less (`ExpMech.listedCounts_costs`). With
    `ordered=False` it draws one subset (`ExpMech.canonical_guarantee`). Without `candidates` it
    spends δ too, and gives at most `k` labels, as text (`ExpMech.foundCounts_costs`).

    With `withhold=True` it may give fewer than `k`, or an empty list, at the same cost
    (`ExpMech.mostCommonOrFewer_guarantee`).
    """
    return cast(list[Any], _answer(MostCommonRequest, data, locals()))


@documented(**CountsRequest.meanings)
def counts(
    data: Any,
    *,
    candidates: Any = None,
    epsilon: Number | None = None,
    rho: Number | None = None,
    delta: Number | None = None,
    column: Any = None,
    person: Any = None,
    max_items: int | None = None,
    of: Counted = "people",
    max_rows: int | None = None,
    where: Any = None,
    match: Match = "loose",
    neighbors: Neighbors = "replace",
    random_bytes: RandomBytes = os.urandom,
) -> dict[Any, int]:
    """How many people name each label, plus noise (`ExpMech.listedCounts_costs`).

    The noise is geometric with `epsilon`, and Gaussian with `rho`. It has mean 0, so a count may be
    negative. Without `candidates`, the answer has only the labels whose noisy counts pass a
    threshold, as sorted text in its normal form, and spends δ too (`ExpMech.foundCounts_costs`).
    """
    return cast(dict[Any, int], _answer(CountsRequest, data, locals()))


@documented(**CountRequest.meanings)
def count(
    data: Any,
    *,
    of: Counted = "people",
    max_rows: int | None = None,
    confidence: Number | None = None,
    withhold: bool | None = None,
    epsilon: Number | None = None,
    rho: Number | None = None,
    person: Any = None,
    where: Any = None,
    match: Match = "loose",
    neighbors: Neighbors = "replace",
    random_bytes: RandomBytes = os.urandom,
) -> Any:
    """How many people or rows there are, plus noise (`ExpMech.totals_costs`). It reads no column.

    The answer is a whole number, and never below 0. A count of rows is None if its noise swamps it,
    or if the people are too few to find a cap.
    """
    return _answer(CountRequest, data, locals())


@documented(**SumRequest.meanings)
def sum(
    data: Any,
    *,
    bounds: Any = None,
    confidence: Number | None = None,
    withhold: bool | None = None,
    epsilon: Number | None = None,
    rho: Number | None = None,
    column: Any = None,
    person: Any = None,
    where: Any = None,
    match: Match = "loose",
    neighbors: Neighbors = "replace",
    random_bytes: RandomBytes = os.urandom,
) -> Any:
    """The sum of each person's clamped total, plus noise (`ExpMech.totals_costs`).

    It is None if its noise swamps it, or if the people are too few to find bounds. Digits that
    would be only noise are dropped.
    """
    return _answer(SumRequest, data, locals())


@documented(**MeanRequest.meanings)
def mean(
    data: Any,
    *,
    bounds: Any = None,
    confidence: Number | None = None,
    epsilon: Number | None = None,
    rho: Number | None = None,
    column: Any = None,
    person: Any = None,
    where: Any = None,
    match: Match = "loose",
    neighbors: Neighbors = "replace",
    random_bytes: RandomBytes = os.urandom,
) -> Any:
    """The mean of each person's clamped mean, with noise (`ExpMech.totals_costs`).

    It is None if the people are too few. Digits that would be only noise are dropped.
    """
    return _answer(MeanRequest, data, locals())


@documented(**QuantileRequest.meanings)
def quantile(
    data: Any,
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
    column: Any = None,
    person: Any = None,
    where: Any = None,
    match: Match = "loose",
    neighbors: Neighbors = "replace",
    mechanism: QuantileMechanism = "auto",
    random_bytes: RandomBytes = os.urandom,
) -> Any:
    """A point of a public grid near the `q`-quantile, or None if the people are too few.

    It is ε-DP (`ExpMech.quantileRelease_guarantee`). Each value counts as its nearest point. The
    default grid has the numbers of four significant digits, and favours round ones. For one q from
    1/6 to 5/6, a point outside the range of the rounded values has a chance of at most 1 in
    1,000 (`ExpMech.quantile_outside_le`). With `person`, everyone counts equally.

    For a list of q, a greater q never gets a lower answer, and one None stands for the whole list.
    Intervals cover as `ExpMech.quantileRelease_coverage` says; an infinite end means no bound.
    """
    return _answer(QuantileRequest, data, locals())


@documented(**MedianRequest.meanings)
def median(
    data: Any,
    *,
    bounds: Any = None,
    step: Number | None = None,
    candidates: Any = None,
    confidence: Number | None = None,
    per_person: PerPerson = "spread",
    withhold: bool = True,
    epsilon: Number | None = None,
    rho: Number | None = None,
    column: Any = None,
    person: Any = None,
    where: Any = None,
    match: Match = "loose",
    neighbors: Neighbors = "replace",
    mechanism: MechanismChoice = "auto",
    random_bytes: RandomBytes = os.urandom,
) -> Any:
    """`quantile` at one half, ε-DP (`ExpMech.quantileRelease_guarantee`)."""
    return _answer(MedianRequest, data, locals())


@documented(bids="The bids, in any form that `data` takes.", **AuctionPriceRequest.meanings)
def auction_price(
    bids: Any,
    *,
    prices: Any,
    epsilon: Number | None = None,
    rho: Number | None = None,
    column: Any = None,
    person: Any = None,
    where: Any = None,
    match: Match = "loose",
    neighbors: Neighbors = "replace",
    withhold: bool | None = None,
    mechanism: MechanismChoice = "exponential",
    random_bytes: RandomBytes = os.urandom,
) -> Any:
    """A price that earns nearly the most, if all who bid at least that pay it.

    It is ε-DP under both neighbour relations alike (`ExpMech.auction_guarantee`). With probability
    1 - β it earns within ln(d/β) · highest price / ε of the best (`ExpMech.auction_revenue`).
    With `withhold=True` the answer may be None (`ExpMech.auctionOrNone_guarantee`).
    """
    return _answer(AuctionPriceRequest, bids, locals())


@documented(
    ratings="An array or a table, with a column for each option.", **BestOptionRequest.meanings
)
def best_option(
    ratings: Any,
    *,
    bounds: Any,
    options: Any = None,
    epsilon: Number | None = None,
    rho: Number | None = None,
    person: Any = None,
    where: Any = None,
    match: Match = "loose",
    neighbors: Neighbors = "replace",
    withhold: bool | None = None,
    mechanism: MechanismChoice = "exponential",
    random_bytes: RandomBytes = os.urandom,
) -> Any:
    """The option with the highest total rating, ε-DP (`ExpMech.bestOptionByMean_guarantee`).

    A rating is clamped to `bounds`, and a missing one counts as the lower bound. With `person`,
    an option gets the mean of each person's ratings. With `withhold=True` the answer may be None
    (`ExpMech.bestOptionOrNone_guarantee`).
    """
    return _answer(BestOptionRequest, ratings, locals())
