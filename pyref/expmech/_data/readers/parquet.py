"""The reader of Parquet files.

A small file can hold far more text than memory does, so text is read with an eye on its bytes.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from ..._errors import DataError
from ..cells.arrow_segments import arrow_segment, int96_segment, kind_of
from .batches import (
    Batch,
    Field,
    Places,
    batch_of,
    batch_rows,
    check_types,
    locate,
    used,
)
from .pieces import gathered
from .table_file import FileReader

#: What is read of one row group may unpack to this many bytes, and so many more for each cell.
MAX_GROUP_BYTES, _BYTES_A_CELL = 200_000_000, 100
#: A column that is mostly codes has a dictionary of about this size at most, and 4 bytes a row.
_DICTIONARY_BYTES = 1 << 21
#: Other text is decoded this many rows at a time.
_TEXT_ROWS = 1 << 12
#: Each piece copies the dictionaries, so pieces grow until that is at most this many bytes a row.
_COPIED_A_ROW = 64
#: No number or UUID takes more bytes.
_WIDEST_NUMBER = 32


def _leaves(schema: Any) -> dict[str, int]:
    """Where the file stores each column that is not nested."""
    return {leaf.name: i for i, leaf in enumerate(schema) if leaf.path == leaf.name}


def _is_coded(chunk: Any) -> bool:
    """Whether a column of a row group is text that is best kept as codes into its dictionary."""
    return bool(
        chunk.physical_type == "BYTE_ARRAY"
        and chunk.has_dictionary_page
        and not any(encoding.startswith("DELTA") for encoding in chunk.encodings)
        and chunk.total_uncompressed_size <= _DICTIONARY_BYTES + 4 * chunk.num_values
    )


class Parquet(FileReader):
    """A Parquet file, read a batch at a time."""

    @contextmanager
    def _parsing(self) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise
        except pa.ArrowException, OSError:
            raise DataError(f"{self._file.path} is not a well-formed Parquet file") from None

    @contextmanager
    def _opened(self, fields: Sequence[Field]) -> Iterator[tuple[BinaryIO, Any, Places]]:
        with self._file.open() as stream:
            with self._parsing():
                reader = pq.ParquetFile(stream)
                schema = reader.schema_arrow
            places, dtypes = locate(fields, schema.names), schema.types
            check_types(places, lambda place: (kind_of(dtypes[place]), dtypes[place]))
            yield stream, reader, places

    def _check_size(self, chunks: Iterable[Any]) -> None:
        sizes = (c.total_uncompressed_size - _BYTES_A_CELL * c.num_values for c in chunks)
        if sum(max(size, 0) for size in sizes) > MAX_GROUP_BYTES:
            raise DataError(
                f"{self._file.path} has too large a row group: the columns that are read of one "
                f"are limited to {MAX_GROUP_BYTES:,} bytes when unpacked, beyond {_BYTES_A_CELL} "
                "for each cell. Write the file with smaller row groups"
            )

    def _pieces(
        self, stream: BinaryIO, opened: Any, names: list[str], rows: int, unit: str
    ) -> Iterator[list[Any]]:
        """Some columns, at most `rows` at a time, with INT96 timestamps counted in `unit`."""
        leaves, schema = _leaves(opened.schema), opened.schema_arrow
        groups = list(map(opened.metadata.row_group, range(opened.num_row_groups)))
        for group in groups:
            self._check_size(group.column(leaves[name]) for name in names)
        coded: list[str] = []
        text_rows, has_text = _TEXT_ROWS, False
        for name in names:
            column = opened.schema.column(leaves[name])
            chunks = [group.column(leaves[name]) for group in groups]
            if pa.types.is_dictionary(schema.field(name).type) or all(map(_is_coded, chunks)):
                coded.append(name)
                largest = max((chunk.total_uncompressed_size for chunk in chunks), default=0)
                text_rows = max(text_rows, largest // _COPIED_A_ROW)
            elif column.physical_type == "BYTE_ARRAY" or column.length > _WIDEST_NUMBER:
                has_text = True
        step = min(rows, text_rows) if has_text else rows
        with self._parsing():
            reader = pq.ParquetFile(
                stream,
                metadata=opened.metadata,
                pre_buffer=False,
                read_dictionary=coded,
                coerce_int96_timestamp_unit=unit,
            )
            for number in range(len(groups)):
                for piece in reader.iter_batches(step, [number], names, use_threads=step == rows):
                    yield [piece.column(name) for name in names]

    def count_rows(self) -> int:
        with self._opened([]) as (_, reader, _):
            return int(reader.metadata.num_rows)

    def batches(self, fields: Sequence[Field], whole: bool) -> Iterator[Batch]:
        with self._opened(fields) as (stream, reader, places):
            wanted, rows, header = used(places), batch_rows(places), reader.schema_arrow.names
            names, leaves = [header[place] for place in wanted], _leaves(reader.schema)
            pieces = self._pieces(stream, reader, names, rows, "ns")
            is_int96 = [reader.schema.column(leaves[n]).physical_type == "INT96" for n in names]
            if any(is_int96):  # no one unit holds both their range and their digits
                coarse = self._pieces(stream, reader, names, rows, "ms")
                pieces = (a + b for a, b in zip(pieces, coarse, strict=True))
            for columns in gathered(pieces, rows):
                segments = {
                    place: int96_segment(columns[len(wanted) + i], columns[i])
                    if is_int96[i]
                    else arrow_segment(columns[i])
                    for i, place in enumerate(wanted)
                }
                yield batch_of(places, len(columns[0]), segments)
