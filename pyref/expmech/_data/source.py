"""A source: any form of data, and who its people are."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from .._arrays import Floats
from .._errors import DataError, DataTypeError, ParameterTypeError
from .._libraries import is_a
from .._provenance import is_value_counts
from .cells.segments import Segment
from .cells.series import check_aligned, is_series, segment_of, sliceable, type_of
from .readers.batches import Batch, Field, Reader, check_types
from .readers.columns import Columns, Matrix
from .readers.files import TableFile, file_reader
from .readers.rows import PythonRows
from .readers.shapes import shape_checked
from .summaries.answering import fields_of
from .summaries.counting import value_field
from .summaries.inquiry import Inquiry
from .summaries.meanings import Meanings
from .summaries.queries import BinCounts, Label, Match, Query, Reading, Summary
from .summaries.summary_sum import add_reading
lazy from .cluster import summarise_on_executors
lazy from .readers.engines import Arrow, Spark, engine_reader

_GROUPED = ("GroupBy", "GroupedData", "Resampler", "Rolling")


def _array_reader(array: Any) -> Reader:
    if names := array.dtype.names:
        return Columns(names, lambda place: array[names[place]])
    if array.ndim == 2:
        return Matrix(array)
    if array.ndim != 1:
        raise DataTypeError(f"data must have one or two dimensions, not {array.ndim}")
    return PythonRows(array) if array.dtype == object else Columns([None], lambda _: array)


def _reader(data: Any) -> Reader:
    if isinstance(data, list | tuple | range):
        return PythonRows(data)
    if isinstance(data, TableFile):
        return file_reader(data)
    if isinstance(data, str | bytes | os.PathLike):
        raise DataTypeError(
            "data must be the cells themselves: for a file, pass expmech.TableFile(path)"
        )
    if isinstance(data, np.ndarray):
        return _array_reader(data)
    if isinstance(data, Mapping):
        columns = list(data.values())
        rereadable = not any(isinstance(column, Iterator) for column in columns)
        return Columns(list(data), columns.__getitem__, rereadable)
    if is_series(data):
        return Columns([getattr(data, "name", None)], lambda _: data)
    if is_a(data, "pandas", "DataFrame"):
        return Columns(list(data.columns), lambda place: data.iloc[:, place])
    if is_a(data, "pyarrow", "Table", "RecordBatch"):
        return Arrow(data.column_names, data.column)
    if type(data).__name__.endswith(_GROUPED):
        raise DataTypeError(
            "data must be rows, not groups of them: pass the frame to expmech.PrivateTable, "
            "and give its method by= and the public groups="
        )
    if not isinstance(data, Iterator) and (reader := engine_reader(data)) is not None:
        return reader
    if not isinstance(data, Iterable) or hasattr(type(data), "columns"):
        raise DataTypeError(
            "data must be a sequence, an array, a TableFile, or a frame of pandas, Polars, Arrow, "
            f"DuckDB or PySpark, not {type(data).__name__}"
        )
    return PythonRows(data)


def _unwrapped(data: Any) -> Any:
    """The frame or series inside a wrapper of Narwhals."""
    is_wrapper = type(data).__module__.startswith("narwhals.") and hasattr(data, "to_native")
    return data.to_native() if is_wrapper else data


class Source:
    """Data, and the column or the sequence that has each row's person. Making it reads no rows."""

    def __init__(self, data: Any, person: Any = None) -> None:
        self._data, person = _unwrapped(data), _unwrapped(person)
        reader = _reader(self._data)  # it is not kept, since a frame's columns may yet change
        self._is_rows = isinstance(reader, PythonRows)
        self.has_people = person is not None
        self.rereadable = reader.rereadable and not isinstance(person, Iterator)
        self._person: Field | None = None
        self._ids: Any = None
        if isinstance(person, str | int | np.integer):
            self._person = Field((person,), "person")
        elif person is not None:
            self._ids = person
            self._check_ids()

    def _check_ids(self) -> None:
        data = self._data
        if not (self._is_rows or isinstance(data, np.ndarray) or is_series(data)):
            raise ParameterTypeError("person must be the name of a column of the table")
        if not isinstance(self._ids, Iterable) or isinstance(self._ids, set | frozenset):
            raise ParameterTypeError("person must be a sequence with one id for each row")
        check_types({Field((None,), "person"): [0]}, lambda _: type_of(self._ids))
        check_aligned([data, self._ids])

    def _fields(self, queries: Sequence[Query]) -> list[Field]:
        fields = [field for query in queries for field in fields_of(query)]
        try:
            hash(tuple(fields))
        except TypeError:
            raise ParameterTypeError("column must be one name, key or position") from None
        if isinstance(self._data, Mapping) and any(None in field.names for field in fields):
            raise DataTypeError("data must be rows, not counts; a mapping of columns needs column")
        as_labels = any(field.names == (None,) and not field.numeric for field in fields)
        if (as_labels or (not fields and is_series(self._data))) and is_value_counts(self._data):
            raise DataTypeError(
                "data must be rows, not counts: pass the column itself, without value_counts(). "
                "If these are rows, pass their frame and the name of the column"
            )
        bare = is_series(self._data) or self._is_rows
        if self._person and bare and any(field.names == (None,) for field in fields):
            raise ParameterTypeError("person must be a sequence of ids, unless column is given too")
        return list(dict.fromkeys([*fields, *filter(None, [self._person])]))

    def check(self, queries: Sequence[Query]) -> None:
        """Refuse what the schema or the header shows to be wrong. No row is read."""
        _reader(self._data).check(self._fields(queries))

    def _read(self, reader: Reader, fields: Sequence[Field]) -> Iterator[Meanings]:
        check_aligned([self._data, self._ids])  # either may have been sorted in place since
        ids = None if self._ids is None else sliceable(self._ids)
        remembered: dict[Match, dict[str, Label | None]] = {}
        rows = 0
        read = (
            reader.batches(fields, self.has_people) if fields else [Batch(reader.count_rows(), {})]
        )
        for batch in shape_checked(read, fields):
            rows += batch.rows
            people: Segment | None = None
            if self._person is not None:
                people = batch.segments[self._person][0]
            elif ids is not None:
                if len(ids) < rows:
                    break
                people = segment_of(ids[rows - batch.rows : rows])
            if batch.rows:
                yield Meanings(batch, people, reader.decimal, remembered)
        if ids is not None and len(ids) != rows:
            raise DataError("person must have one id for each row")

    def _answer(self, reader: Reader, inquiry: Inquiry) -> list[Summary]:
        fields = self._fields(inquiry.queries)
        if fields and "pyspark" in sys.modules and isinstance(reader, Spark):
            return summarise_on_executors(reader, inquiry, fields, self._person)
        batches = self._read(reader, fields)
        return inquiry.of_people(batches) if self.has_people else inquiry.of_rows(batches)

    def summarise(self, queries: Sequence[Query]) -> list[Summary]:
        """The answer to each query, from one reading of the data."""
        return self._answer(_reader(self._data), Inquiry(queries)) if queries else []

    def inspect(
        self, query: Query, bounds: tuple[float, float] | None = None
    ) -> tuple[Summary, Reading]:
        """The answer to a query, and what became of its cells. `bounds` are for `clamped`."""
        reader, reading = _reader(self._data), Reading()
        if self.has_people:
            reading.people = reading.repeated_people = reading.rows_without_person = 0
        (summary,) = self._answer(reader, Inquiry([query], inspects=True, bounds=bounds))
        assert summary.reading is not None
        add_reading(reading, summary.reading)
        reading.multiline_records = reader.multiline_records
        return summary, reading

    def numbers(self, query: BinCounts) -> Floats:
        """The distinct finite numbers in a query's column, in order. Not private."""
        batches = self._read(_reader(self._data), self._fields([query]))
        found = [np.unique(batch.numbers(value_field(query))[0]) for batch in batches]
        numbers = np.unique(np.concatenate([[], *found]))
        return numbers[np.isfinite(numbers)]

    def width(self) -> int:
        """The number of columns of an array. A list has none: one row could change its width."""
        if isinstance(self._data, np.ndarray) and self._data.ndim == 2:
            return int(self._data.shape[1])
        raise DataError(
            "options is needed, unless ratings is a NumPy array with a column for each option: "
            "give the names of the columns, or options=range(3) for rows of three ratings"
        )
