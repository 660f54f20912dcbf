"""Readers of columns in memory: series, dicts of columns, arrays, and pandas and Arrow tables."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._errors import DataError, DataTypeError
from ..cells.series import check_aligned, segment_of, sliceable, type_of
from .batches import (
    BATCH_CELLS,
    Batch,
    Field,
    Places,
    Reader,
    batch_of,
    batch_rows,
    check_types,
    locate,
    used,
)
from .rows import ratings_in_order


def _common_length(columns: Iterable[Sized]) -> int:
    rows, *others = set(map(len, columns))
    if others:
        raise DataError("each column must have one entry for each row")
    return rows


class Columns(Reader):
    """Named columns. `column_at` gives the one at a position."""

    def __init__(
        self, names: Sequence[Any], column_at: Callable[[int], Any], rereadable: bool = True
    ) -> None:
        self._names, self._column_at, self.rereadable = names, column_at, rereadable

    def _find(self, fields: Sequence[Field]) -> tuple[Places, dict[int, Any]]:
        places = locate(fields, self._names)
        columns = {place: self._column_at(place) for place in used(places)}
        check_types(places, lambda place: type_of(columns[place]))
        check_aligned(columns.values())
        return places, columns

    def check(self, fields: Sequence[Field]) -> None:
        self._find(fields)

    def count_rows(self) -> int:
        columns = [self._column_at(place) for place in range(len(self._names))]
        if any(
            isinstance(c, str | bytes | Mapping) or not isinstance(c, Iterable) for c in columns
        ):
            raise DataTypeError("data must be rows, or a mapping of columns, and not counts")
        return _common_length(map(sliceable, columns or [[]]))

    def batches(self, fields: Sequence[Field], whole: bool) -> Iterator[Batch]:
        places, columns = self._find(fields)
        columns = {place: sliceable(column) for place, column in columns.items()}
        rows = _common_length(columns.values())
        step = max(rows, 1) if whole else batch_rows(places)
        for start in range(0, rows, step):
            segments = {place: segment_of(c[start : start + step]) for place, c in columns.items()}
            yield batch_of(places, min(step, rows - start), segments)


class Matrix(Reader):
    """An array of two dimensions. A column is a position; ratings take all of them, in order."""

    def __init__(self, array: NDArray[Any]) -> None:
        self._array = array

    def _selection(self, field: Field, fields: Sequence[Field]) -> slice | list[int]:
        width = self._array.shape[1]
        if ratings_in_order(field, fields):
            if len(field.names) != width:
                raise DataError("ratings must have one column for each of the options")
            return slice(None)
        if field.names == (None,) and width == 1:
            return [0]
        if not all(isinstance(n, int | np.integer) and -width <= n < width for n in field.names):
            wanted = "person" if field.role == "person" else "column"
            raise DataError(f"{wanted} is needed as a position in the array, from 0 to {width - 1}")
        return list(field.names)

    def check(self, fields: Sequence[Field]) -> None:
        for field in fields:
            self._selection(field, fields)
            first = field._replace(names=field.names[:1])  # all its columns have one type
            check_types({first: [0]}, lambda _: type_of(np.empty(0, self._array.dtype)))

    def count_rows(self) -> int:
        return len(self._array)

    def batches(self, fields: Sequence[Field], whole: bool) -> Iterator[Batch]:
        self.check(fields)
        selections = {field: self._selection(field, fields) for field in fields}
        rows, cells = len(self._array), sum(len(field.names) for field in fields)
        step = max(rows if whole else BATCH_CELLS // cells, 1)
        for start in range(0, rows, step):
            part = self._array[start : start + step]
            yield Batch(len(part), {f: [segment_of(part[:, s])] for f, s in selections.items()})
