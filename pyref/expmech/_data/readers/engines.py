"""Readers of Arrow, Polars, DuckDB and Spark, which run one query and may group the rows in it.

An engine groups by stored value alone: text is grouped as bytes, which no collation touches.
"""

import sys
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

lazy import narwhals.stable.v2 as nw
lazy import polars as pl
lazy import pyarrow as pa

from ..cells.segments import Kind
from ..cells.series import polars_kind, segment_of
from .batches import (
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
from .columns import Columns

#: With more columns than this, few rows are alike, and grouping them costs more than it saves.
_MOST_GROUPED = 4

_DUCKDB_INTEGERS = [
    f"{u}{size}" for u in ("", "u") for size in ("tinyint", "smallint", "integer", "bigint")
]
#: Arrow has no type for these. Their digits come out instead, which lose nothing.
_DUCKDB_WIDE = ("hugeint", "uhugeint", "bignum")
_DUCKDB_KINDS: dict[str, Kind] = {
    **dict.fromkeys((*_DUCKDB_INTEGERS, *_DUCKDB_WIDE, "float", "double", "decimal"), "plain"),
    **dict.fromkeys(("boolean", "varchar", "blob", "enum", "null", '"null"'), "plain"),
    **dict.fromkeys(("date", "time", "time_ns", "timestamp", "timestamp with time zone"), "date"),
    **dict.fromkeys(("timestamp_s", "timestamp_ms", "timestamp_ns", "timestamptz_ns"), "date"),
    "uuid": "label",
}
_SPARK_TEXT = ("string", "char", "varchar")
_SPARK_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("byte", "short", "integer", "long", "float", "double", "decimal"), "plain"),
    **dict.fromkeys((*_SPARK_TEXT, "binary", "boolean", "void"), "plain"),
    **dict.fromkeys(("date", "timestamp", "timestamp_ntz"), "date"),
    "daytimeinterval": "duration",
}


def _repeats(places: Places, whole: bool) -> bool:
    """Whether grouping pays. Rows with ids or numbers are mostly distinct, and cheap to hand on."""
    return not whole and not any(field.numeric for field in places)


def _counted(native: Any, width: int) -> Any:
    """The distinct rows of a frame with the columns c0, c1, …, and then how often each occurs."""
    keys = [f"c{i}" for i in range(width)]
    return nw.from_native(native).group_by(keys).agg(nw.len()).select(*keys, "len").to_native()


def batch_from(places: Places, columns: Sequence[Any]) -> Batch:
    """A batch, from the columns that are used, and then their counts if the rows were grouped."""
    wanted = used(places)
    segments = {place: segment_of(c) for place, c in zip(wanted, columns, strict=False)}
    counts = columns[-1].to_numpy().astype("int64") if len(columns) > len(wanted) else None
    return batch_of(places, len(columns[0]), segments, counts)


class Arrow(Columns):
    """A table of Arrow. It groups columns of text itself, by their bytes and on every core."""

    def batches(self, fields: Sequence[Field], whole: bool) -> Iterator[Batch]:
        places, columns = self._find(fields)
        is_text = all(c.type in (pa.string(), pa.large_string()) for c in columns.values())
        if not (is_text and len(columns) <= _MOST_GROUPED and _repeats(places, whole)):
            yield from super().batches(fields, whole)
            return
        table = pa.table({str(place): column for place, column in columns.items()})
        counted = table.group_by(table.column_names).aggregate([([], "count_all")])
        yield batch_from(places, counted.select([*table.column_names, "count_all"]).columns)


class _Engine(Reader):
    _in_memory = False

    def __init__(self, native: Any, names: Sequence[str], dtypes: Sequence[Any]) -> None:
        self._native, self._names, self._dtypes = native, names, dtypes

    @abstractmethod
    def _kind(self, dtype: Any) -> Kind | None:
        """The kind of an allowed type, and None for any other."""

    @abstractmethod
    def _query(self, wanted: list[int], grouped: bool, rows: int) -> Iterator[Sequence[Any]]:
        """The columns, and their counts if `grouped`, in batches of `rows`."""

    def _groups(self, places: Places, whole: bool) -> bool:
        """Whether to group."""
        return len(used(places)) <= _MOST_GROUPED and _repeats(places, whole)

    def _places(self, fields: Sequence[Field]) -> Places:
        places = locate(fields, self._names)
        check_types(places, lambda i: (self._kind(self._dtypes[i]), self._dtypes[i]))
        return places

    def check(self, fields: Sequence[Field]) -> None:
        self._places(fields)

    def count_rows(self) -> int:
        counted = nw.from_native(self._native).lazy().select(nw.len())
        return int(counted.collect("pyarrow").item())

    def batches(self, fields: Sequence[Field], whole: bool) -> Iterator[Batch]:
        places = self._places(fields)
        rows = sys.maxsize if whole and self._in_memory else batch_rows(places)
        for columns in self._query(used(places), self._groups(places, whole), rows):
            yield batch_from(places, columns)


class Polars(_Engine):
    """A frame of Polars, eager or lazy."""

    def __init__(self, native: Any) -> None:
        schema = native.collect_schema()
        super().__init__(native, schema.names(), schema.dtypes())
        self._in_memory = isinstance(native, pl.DataFrame)

    def _kind(self, dtype: Any) -> Kind | None:
        return polars_kind(dtype)

    def _groups(self, places: Places, whole: bool) -> bool:
        objects = any(self._dtypes[place].is_object() for place in used(places))
        return not objects and super()._groups(places, whole)

    def _query(self, wanted: list[int], grouped: bool, rows: int) -> Iterator[Sequence[Any]]:
        # Polars reads a name such as * or ^a$ as a pattern, so the columns are renamed.
        frame = self._native.rename({name: f"_{i}" for i, name in enumerate(self._names)})
        frame = frame.select(**{f"c{i}": pl.col(f"_{place}") for i, place in enumerate(wanted)})
        frame = _counted(frame, len(wanted)) if grouped else frame
        if self._in_memory:
            parts = frame.iter_slices(min(rows, max(len(frame), 1)))
        elif grouped:
            parts = frame.collect().iter_slices(rows)
        else:
            parts = frame.collect_batches(chunk_size=rows)
        return (part.get_columns() for part in parts)


class DuckDB(_Engine):
    """A relation of DuckDB."""

    def __init__(self, native: Any) -> None:
        super().__init__(native, native.columns, native.types)

    def _kind(self, dtype: Any) -> Kind | None:
        return _DUCKDB_KINDS.get(dtype.id)

    def _query(self, wanted: list[int], grouped: bool, rows: int) -> Iterator[Sequence[Any]]:
        stored, returned = [], []
        for i, place in enumerate(wanted):
            kind = self._dtypes[place].id
            as_bytes = grouped and kind == "varchar"
            stored.append(f"encode(#{place + 1}) AS c{i}" if as_bytes else f"#{place + 1} AS c{i}")
            returned.append(
                f"decode(c{i})" if as_bytes else f"c{i}" + "::VARCHAR" * (kind in _DUCKDB_WIDE)
            )
        relation = self._native.project(", ".join(stored))
        relation = _counted(relation, len(wanted)) if grouped else relation
        relation = relation.project(", ".join(returned + ["len"] * grouped))
        stream = pa.RecordBatchReader.from_stream(relation.arrow(rows))
        return (part.columns for part in stream)


class Spark(_Engine):
    """A frame of PySpark. Its batches come to the driver, so `cluster` sums up its `rows`."""

    def __init__(self, native: Any) -> None:
        super().__init__(native, native.columns, [column.dataType for column in native.schema])

    def _kind(self, dtype: Any) -> Kind | None:
        return _SPARK_KINDS.get(dtype.typeName())

    def rows(self, fields: Sequence[Field], has_people: bool) -> tuple[Places, Any]:
        """Where the fields are, and a frame of the columns that `batch_from` takes."""
        places = self._places(fields)
        return places, self._selected(used(places), self._groups(places, has_people))

    def _query(self, wanted: list[int], grouped: bool, rows: int) -> Iterator[Sequence[Any]]:
        yield self._selected(wanted, grouped).toArrow().columns

    def _selected(self, wanted: list[int], grouped: bool) -> Any:
        stored, returned = [], []
        for i, place in enumerate(wanted):
            is_text = self._dtypes[place].typeName() in _SPARK_TEXT
            stored.append((f"CAST(_{place} AS BINARY)" if is_text else f"_{place}") + f" AS c{i}")
            returned.append(f"CAST(c{i} AS STRING) AS c{i}" if is_text else f"c{i}")
        frame = self._native.toDF(*(f"_{i}" for i in range(len(self._names)))).selectExpr(*stored)
        frame = _counted(frame, len(wanted)) if grouped else frame
        return frame.selectExpr(*returned, *["len"] * grouped)


def engine_reader(data: Any) -> Reader | None:
    """The reader for a frame of one of these engines, and None for any other data."""
    if nw.dependencies.is_polars_dataframe(data) or nw.dependencies.is_polars_lazyframe(data):
        return Polars(data)
    frame = nw.from_native(data, pass_through=True)
    if not isinstance(frame, nw.LazyFrame):
        return None
    if frame.implementation.is_pyspark() or frame.implementation.is_pyspark_connect():
        return Spark(data)
    return DuckDB(data) if frame.implementation.is_duckdb() else None
