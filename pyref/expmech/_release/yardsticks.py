"""How far a job's answers lie from the exact statistic, in the data's own units. Not private.

The exact statistic has no noise, no grid, no bounds, and no limit on a person's groups or labels.
"""

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from .._data.source import Source
from .._data.summaries.queries import BinCounts, LabelCounts, Query, StepTotals, Summary
from .._jobs.counts import CountsRequest
from .._jobs.gated import Gated
from .._jobs.quantile.grid import make_grid
from .._jobs.quantile.quantile_request import GridRequest
from .._jobs.sums.requests import MAX_ROWS, TotalsRequest
from .._jobs.sums.totals_job import Totals
from .order import Order


class Miss(NamedTuple):
    """One number or pick of one answer."""

    #: None if it was withheld, and NaN if there is no exact answer to hold it to.
    error: float | None
    #: A quantile's q; and the exact value, where the answer is a number in the data's units.
    level: Fraction | None = None
    exact: float = math.nan


def unlimited[Q: Query](query: Q) -> Q:
    """The query with each person counted in all their groups, and with those groups' sizes."""
    if (grouping := query.grouping) is None:
        return query
    return replace(query, grouping=replace(grouping, max_groups=sys.maxsize, sized=True))


class Yardstick(ABC):
    """`query` gives the exact summary, and errors are in `unit`."""

    def __init__(self, order: Order) -> None:
        self.request, self.job, self.unit = order.request, order.job, order.job.error_unit
        query = unlimited(order.job.filtered_query())
        self.query = query
        if isinstance(query, LabelCounts):
            self.query = replace(query, max_items=None, max_rows=query.max_rows and MAX_ROWS)

    @abstractmethod
    def misses(self, exact: Summary, answers: Sequence[Any]) -> Iterator[Miss]:
        """Those of one group's answers, from many runs."""


class _Picks(Yardstick):
    """By how much a pick's score falls short of the one that belongs in its place."""

    def misses(self, exact: Summary, answers: Sequence[Any]) -> Iterator[Miss]:
        scores, k = dict(self.job.scores(exact)), getattr(self.request, "k", 1)
        best = sorted(scores.values(), reverse=True)[:k]
        for answer in answers:
            picks = answer if isinstance(answer, list) else [] if answer is None else [answer]
            picked = [scores[pick] for pick in picks]
            if not getattr(self.request, "ordered", True):
                picked.sort(reverse=True)
            yield from (Miss(max(float(b - p), 0)) for b, p in zip(best, picked, strict=False))
            yield from [Miss(None)] * (k - len(picks))


class _Counts(Yardstick):
    """A label that is in the data and not in the answer counts as withheld."""

    def misses(self, exact: Summary, answers: Sequence[Any]) -> Iterator[Miss]:
        for label, count in self.job.scores(exact):
            for answer in answers:
                yield Miss(float(abs(answer[label] - count)) if label in (answer or ()) else None)


class _Quantiles(Yardstick):
    """The distance to the exact quantile. Where that lies between two values, to the nearer."""

    def __init__(self, order: Order, source: Source) -> None:
        super().__init__(order)
        assert isinstance(self.query, BinCounts)
        # A person's mean or sum need not be one of the values, and is then rounded to four digits.
        self.values = np.union1d(source.numbers(self.query), make_grid().points)
        self.query = replace(self.query, edges=self.values[1:])
        self.unit = f"the units of {self.query.column}"
        q = getattr(self.request, "q", Fraction(1, 2))
        self.levels = q if isinstance(q, tuple) else (q,)

    def misses(self, exact: Summary, answers: Sequence[Any]) -> Iterator[Miss]:
        (tally,) = exact.tallies
        ranks, n = tally.total.cumsum(), int(tally.total.sum())
        for place, q in enumerate(self.levels):
            low = high = math.nan
            if n:
                ends = math.ceil(q * n), min(math.floor(q * n) + 1, n)
                low, high = self.values[tally.index[ranks.searchsorted(ends)]].tolist()
            for answer in answers:
                number = answer[place] if isinstance(answer, list) else answer
                error = None if number is None else max(low - number, number - high, 0)
                yield Miss(error, q, low)


class _Totals(Yardstick):
    """The distance to the statistic without any clamping, so that the bounds' harm shows too."""

    def __init__(self, order: Order) -> None:
        super().__init__(order)
        job = order.job.job if isinstance(order.job, Gated) else order.job
        assert isinstance(job, Totals)
        assert isinstance(self.query, StepTotals)
        self.unit = getattr(self.request, "of", f"the units of {job.column}")
        self.job = job if self.unit == "people" else replace(job, given=None)
        self.query = replace(self.query, steps=self.job.steps)

    def misses(self, exact: Summary, answers: Sequence[Any]) -> Iterator[Miss]:
        truth = next((float(score) for _, score in self.job.scores(exact)), math.nan)
        return (Miss(None if each is None else abs(each - truth), None, truth) for each in answers)


def yardstick_of(order: Order, source: Source) -> Yardstick:
    """The one that suits an order's kind of answer."""
    if isinstance(order.request, GridRequest):
        return _Quantiles(order, source)
    if isinstance(order.request, TotalsRequest):
        return _Totals(order)
    return _Counts(order) if isinstance(order.request, CountsRequest) else _Picks(order)
