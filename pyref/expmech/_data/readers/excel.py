"""The reader of .xlsx workbooks. openpyxl gives each cell as it is stored, and infers no types."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import batched, chain
from typing import Any, BinaryIO
from zipfile import ZipFile

from ..._errors import DataError
from ..cells.rules import spell
from ..cells.segments import Objects
from .batches import Batch, Field, Places, batch_of, batch_rows, used
from .header import Line, find_header, top_lines
from .table_file import FileReader

#: A cell, and the table of a workbook's texts, are each held whole.
MAX_UNPACKED_BYTES = 200_000_000


class Workbook(FileReader):
    """One sheet of a workbook."""

    @contextmanager
    def _parsing(self) -> Iterator[None]:
        """For openpyxl's calls alone, since it has no type of error for a damaged file."""
        try:
            yield
        except MemoryError:
            raise
        except Exception:
            raise DataError(f"{self._file.path} is not a well-formed .xlsx workbook") from None

    def _sheets(self, stream: BinaryIO) -> dict[str, Any]:
        try:
            from openpyxl import load_workbook
        except ImportError:
            raise ImportError("A workbook needs openpyxl: install expmech with [excel]") from None
        with self._parsing():
            parts = ZipFile(stream).infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise DataError(
                f"{self._file.path} is too large: a workbook is limited to "
                f"{MAX_UNPACKED_BYTES:,} bytes when unpacked. Save the sheet as CSV"
            )
        with self._parsing():
            book = load_workbook(stream, read_only=True, data_only=True)
        return {sheet.title: sheet for sheet in book.worksheets}

    def _rows(self, sheet: Any) -> Iterator[Sequence[Any]]:
        with self._parsing():
            sheet.reset_dimensions()  # some programs state a size that leaves rows out
            yield from sheet.iter_rows(values_only=True)

    @contextmanager
    def _opened(self, fields: Sequence[Field]) -> Iterator[tuple[Places, Iterator[Sequence[Any]]]]:
        file = self._file
        with file.open() as stream, warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # it warns of a date out of range
            sheets = self._sheets(stream)
            titles = ", ".join(map(repr, sheets))
            name = next(iter(sheets), "") if file.sheet is None else file.sheet
            if name not in sheets:
                raise DataError(f"{file.path} has no sheet {name!r}, only {titles}")
            rows = self._rows(sheets[name])
            top = list(top_lines(file, rows))
            lines = [[Line(list(map(spell, row)))] for row in top]
            options = f"and --sheet (one of {titles})"
            header = find_header(file, len(top), lines.__getitem__, fields, options)
            rows = chain(top[header.end :], rows)
            yield header.places, filter(None, rows) if len(header.line.cells) > 1 else rows

    def batches(self, fields: Sequence[Field], whole: bool) -> Iterator[Batch]:
        with self._opened(fields) as (places, rows):
            wanted = used(places)
            if self._skips_blanks:
                rows = (row for row in rows if "".join(map(spell, row)).strip())
            records = ([row[i] if len(row) > i else None for i in wanted] for row in rows)
            for part in batched(records, batch_rows(places), strict=False):
                segments = {place: Objects([r[i] for r in part]) for i, place in enumerate(wanted)}
                yield batch_of(places, len(part), segments)
