"""What may be asked for: a sum, a mean, or a count of people or of rows."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from ..._errors import ParameterError
from ..._numbers import as_written, chance, integer
from ..._public import interval
from ..job import Job
from ..request import Request
from ..scope import Scope
from ..withholding import withholds
from .statistics import Count, Mean, Sum

#: What a count counts.
Counted = Literal["people", "rows"]

MAX_ROWS = 10**9
CONFIDENCE = Fraction(95, 100)


def checked_cap(of: object, max_rows: object) -> int | None:
    """`max_rows`, if it and `of` make sense together."""
    if not isinstance(of, str) or of not in ("people", "rows"):
        raise ParameterError("of must be 'people' or 'rows'")
    if max_rows is None:
        return None
    if of == "people":
        raise ParameterError("max_rows is for a count of rows: give of='rows' too")
    return integer(max_rows, "max_rows", 1, MAX_ROWS)


@dataclass(frozen=True, kw_only=True)
class TotalsRequest(Request):
    """What the three share."""

    meanings = frozendict(
        confidence="The chance that the `interval` holds the clamped statistic, by default 0.95. "
        "It costs nothing. Given this, a function returns the whole `Release`.",
        withhold="Whether to give None for a figure that its noise swamps, as is the default but "
        "for a count of people. Turn it off for figures that will be added up.",
    )

    confidence: Any = None

    def check(self) -> None:
        if self.confidence is not None:
            self._keep(confidence=chance(as_written(self.confidence, "confidence"), "confidence"))
            if self.confidence > 1 - Fraction(1, 10**30):
                raise ParameterError("confidence must be at most 1 - 1e-30")

    def _shared(self, scope: Scope, has_intervals: bool = True) -> dict[str, Any]:
        confidence = self.confidence or CONFIDENCE
        return {"scope": scope, "confidence": confidence, "has_intervals": has_intervals}


@dataclass(frozen=True, kw_only=True)
class ColumnRequest(TotalsRequest):
    """What a sum and a mean share."""

    column: Any = None
    bounds: Any = None

    def check(self) -> None:
        super().check()
        if self.bounds is not None:
            self._keep(bounds=interval(self.bounds))


@dataclass(frozen=True, kw_only=True)
class SumRequest(ColumnRequest):
    """The sum of a column, with noise."""

    name = "sum"
    meanings = TotalsRequest.meanings | {
        "bounds": "The public lowest and highest of a person's total, which is clamped to them. "
        "Without them, a part of the budget finds some."
    }

    withhold: bool | None = None

    def check(self) -> None:
        super().check()
        self._keep(withhold=withholds(self.withhold, True))

    def within(self, scope: Scope) -> Job:
        own = {"column": self.column, "given": self.bounds, "withhold": self.withhold}
        return Sum(**own, **self._shared(scope))


@dataclass(frozen=True, kw_only=True)
class MeanRequest(ColumnRequest):
    """The mean of a column, with noise. Each person counts once."""

    name = "mean"
    meanings = TotalsRequest.meanings | {
        "bounds": "The public lowest and highest of a person's mean, which is clamped to them. "
        "Without them, a part of the budget finds some."
    }
    withhold = True

    def within(self, scope: Scope) -> Job:
        return Mean(column=self.column, given=self.bounds, **self._shared(scope))


@dataclass(frozen=True, kw_only=True)
class CountRequest(TotalsRequest):
    """How many people or rows there are, with noise."""

    name = "count"
    meanings = TotalsRequest.meanings | {
        "of": 'What to count: "people" or "rows". They differ only with `person`.',
        "max_rows": "For a count of rows, the most that one person adds; with `by`, in each group. "
        "Without it, a part of the budget finds a cap.",
    }

    of: Counted = "people"
    max_rows: int | None = None
    withhold: bool | None = None

    def check(self) -> None:
        super().check()
        self._keep(max_rows=checked_cap(self.of, self.max_rows))
        self._keep(withhold=withholds(self.withhold, self.of == "rows"))

    def within(self, scope: Scope) -> Job:
        cap = self.max_rows if self.of == "rows" and scope.unit == "person" else 1
        given = None if cap is None else (0.0, float(cap))
        # The noise of a count of people is public, and is in the statement.
        shared = self._shared(scope, self.of == "rows" or bool(self.confidence))
        return Count(of=self.of, given=given, withhold=bool(self.withhold), **shared)
