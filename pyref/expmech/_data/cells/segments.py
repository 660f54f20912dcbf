"""A segment: consecutive stored values of one column. Here are those that Python and NumPy hold.

A segment answers two questions: which distinct values it has, and what number each row is. It takes
a shortcut only where that gives what `rules` gives for each value alone.
"""

import datetime
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable
from itertools import count
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ..._arrays import Floats
from .moments import Clock, Moment
from .rules import number
lazy from .arrow_buffers import hashed

#: The allowed types of column. A `plain` one may hold numbers; the others hold only labels or ids.
type Kind = Literal["plain", "date", "duration", "label"]
#: For each row, the position of its value in a list, or -1 for a row that has none.
type Codes = NDArray[np.signedinteger[Any]]
#: A list of stored values, or an array of distinct numbers.
type Values = list[Any] | NDArray[Any]

#: Among these types, values that Python takes as equal mean the same. Among others they need not:
#: 1 equals True and 1 + 0j, and two equal datetimes can be an hour apart.
_MERGEABLE = frozenset((str, int, float, type(None), datetime.date, np.str_))
_FEW_ROWS = 1 << 17


def take(meanings: NDArray[Any], codes: Codes, missing: Any) -> NDArray[Any]:
    """The meaning of each row, from those of the distinct values."""
    of_row: NDArray[Any] = np.append(meanings, np.array(missing, meanings.dtype)).take(codes)
    return of_row


def as_objects(values: Values) -> list[Any]:
    """The values as Python objects."""
    return values if isinstance(values, list) else values.tolist()


def factorize(values: NDArray[Any]) -> tuple[NDArray[Any], Codes]:
    """The distinct numbers of an array, in any order, and the code of each row."""
    if values.dtype.kind in "iu" and len(values):
        low, high = int(values.min()), int(values.max())
        if high - low <= 4 * len(values) and high < 2**63:  # a table of the range is cheapest
            offsets = values.astype(np.int64, copy=False) - low
            present = np.zeros(high - low + 1, bool)
            present[offsets] = True
            found = np.flatnonzero(present)
            if len(found) == len(present):
                return found + low, offsets
            codes = np.empty(len(present), np.int64)
            codes[found] = np.arange(len(found))
            return found + low, codes.take(offsets)
    if len(values) < _FEW_ROWS or values.dtype.kind == "b":
        return np.unique(values, return_inverse=True)
    return hashed(values)


class Segment(ABC):
    """Some consecutive cells of one column."""

    @abstractmethod
    def distinct(self) -> tuple[Values, Codes]:
        """The stored values, with those that are sure to mean the same merged, and their codes."""

    def ids(self) -> tuple[Values, Codes]:
        """`distinct`, where a value may be replaced by one with the same `rules.person_id`."""
        return self.distinct()

    def id_values(self) -> tuple[Any, Codes | None]:
        """`ids`, where values may repeat, or be Arrow's texts. Without codes, each row has one."""
        return self.ids()

    def numbers(self, decimal: str) -> Floats:
        """`rules.number` of each row."""
        values, codes = self.distinct()
        meanings = (number(value, decimal) for value in as_objects(values))
        return take(np.fromiter(meanings, np.float64, len(values)), codes, np.nan)


class Objects(Segment):
    """Python objects of any types."""

    def __init__(self, cells: list[Any]) -> None:
        self.cells = cells

    def distinct(self) -> tuple[Values, Codes]:
        keys = self.cells
        if not (plain := set(map(type, keys)) <= _MERGEABLE):
            keys = [cell if type(cell) in _MERGEABLE else (id(cell),) for cell in keys]
        numbered: defaultdict[Any, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(numbered.__getitem__, keys), np.int64, len(keys))
        values = numbered if plain else dict(zip(keys, self.cells, strict=True)).values()
        return list(values), codes

    def numbers(self, decimal: str) -> Floats:
        if set(map(type, self.cells)) <= {float, int, type(None), np.float64, np.int64}:
            try:
                return np.fromiter(self.cells, np.float64, len(self.cells))  # None becomes NaN
            except OverflowError:
                pass
        return super().numbers(decimal)


class NumberArray(Segment):
    """An array of booleans, integers or floats, and which of its rows are missing."""

    def __init__(self, values: NDArray[Any], missing: NDArray[np.bool_] | None = None) -> None:
        self._values, self._missing = values, missing

    def _floats(self) -> Floats:
        with np.errstate(all="ignore"):  # a signalling NaN, or a long double past the range
            return self._values.astype(np.float64, copy=False)

    def distinct(self) -> tuple[Values, Codes]:
        values: Values
        codes: Codes
        if self._values.dtype.kind == "b":
            values, codes = [False, True], self._values.astype(np.int64)
        else:
            values, codes = factorize(
                self._floats() if self._values.dtype.kind == "f" else self._values
            )
        return values, codes if self._missing is None else np.where(self._missing, -1, codes)

    def id_values(self) -> tuple[Any, Codes | None]:
        if self._values.dtype.kind == "b":
            return self.ids()
        values = self._floats() if self._values.dtype.kind == "f" else self._values
        if self._missing is None:
            return values, None
        return values, np.where(self._missing, -1, np.arange(len(values)))

    def numbers(self, decimal: str) -> Floats:
        floats = self._floats()
        return floats if self._missing is None else np.where(self._missing, np.nan, floats)


class Coded(Segment):
    """Codes that point into a segment of categories."""

    def __init__(self, categories: Segment, codes: Codes) -> None:
        self._categories, self._codes = categories, codes

    def distinct(self) -> tuple[Values, Codes]:
        values, codes = self._categories.distinct()
        if np.array_equal(codes, np.arange(len(codes))):  # as it is unless some were merged
            return values, self._codes.astype(np.int64, copy=False)
        return values, take(codes, self._codes, -1)

    def ids(self) -> tuple[Values, Codes]:
        values, codes = self._categories.ids()
        return values, take(codes, self._codes, -1)

    def id_values(self) -> tuple[Any, Codes | None]:
        values, codes = self._categories.id_values()
        return values, self._codes if codes is None else take(codes, self._codes, -1)

    def numbers(self, decimal: str) -> Floats:
        return take(self._categories.numbers(decimal), self._codes, np.nan)


class Typed(Segment):
    """Ticks or bytes, and the function that makes one of them a value of its column's type."""

    def __init__(self, raw: Segment, convert: Callable[[Any], object]) -> None:
        self._raw, self._convert = raw, convert

    def distinct(self) -> tuple[Values, Codes]:
        values, codes = self._raw.distinct()
        return list(map(self._convert, as_objects(values))), codes


class Ticks(Typed):
    """Moments of one clock, which are stored as whole numbers of a unit of so many nanoseconds."""

    def __init__(self, raw: NumberArray, clock: Clock, unit: int) -> None:
        super().__init__(raw, lambda tick: Moment(clock, tick * unit))
        self.raw, self.clock, self.unit = raw, clock, unit
