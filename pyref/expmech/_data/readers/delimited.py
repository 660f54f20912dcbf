"""The reader of delimited text, which is read as a stream of blocks of whole records.

Python's `csv`, in strict mode, defines what a file means. In a large file, a block that has only
one possible reading goes to Arrow's parser instead, which is much quicker.
"""

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import Any, TextIO

from ..._errors import DataError
from ..cells.segments import Objects
from .batches import BATCH_BYTES, Batch, Field, batch_of, batch_rows, used
from .header import Header, Line, find_header, top_lines
from .table_file import FileReader, MalformedQuotes, lines_within, suffixes, text_of
lazy from .regular_blocks import may_be_blank, packed, read_regular, text_segment

SEPARATORS = ",;\t|"
#: The characters in a block. A file of one block is not worth the loading of Arrow.
BLOCK = 1 << 20
#: A record is held whole, at up to 30 bytes for each of its characters.
MAX_RECORD = 16_000_000
#: The search for the header reads no further line once it has this many characters.
_TOP = 1 << 20
#: Short records are padded, so a block of them can give more cells than it has characters.
_MOST_PADDED = 1 << 21
#: Splits nothing, since decoded text has no lone surrogate.
_NO_SEPARATOR = "\ud800"
_NO_QUOTES = "--quotes none (outside a command, quotes='none')"
_ENCODING_REMEDY = (
    "give its encoding, such as --encoding cp1252 or --encoding utf-16 "
    "(outside a command, encoding='cp1252')"
)


@dataclass
class _Widths:
    """Whether any record has as many cells as the header, and whether any fills more."""

    exact: bool = False
    longer: bool = False


class DelimitedText(FileReader):
    """A CSV or TSV file."""

    def _records(self, lines: Any, separator: str) -> Any:
        quoting: Any = csv.QUOTE_NONE if self._file.quotes == "none" else csv.QUOTE_MINIMAL
        return csv.reader(
            lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True
        )

    def _rest_of_record(self, text: TextIO, begun: int = 0) -> Iterator[str]:
        """The next lines, as far as a record may reach that has `begun` characters already."""
        refusal = (
            f"{self._file.path} has too long a record: one is limited to {MAX_RECORD:,} "
            "characters. An unclosed quote or a wrong --encoding can make it so"
        )
        return lines_within(text, MAX_RECORD - begun, refusal)

    def _line(self, text: TextIO) -> str:
        return next(self._rest_of_record(text), "")

    def _header(self, top: list[str], fields: Sequence[Field]) -> Header:
        file = self._file

        def readings(start: int) -> list[Line]:
            found = []
            for separator in file.separator or SEPARATORS:
                records = self._records(top[start:], separator)
                try:
                    cells = next(records)
                except csv.Error:
                    continue
                found.append(Line(cells, separator, records.line_num))
            return found

        options = "--separator, --quotes and --encoding"
        header = find_header(file, len(top), readings, fields, options)
        if len(header.line.cells) == 1 and file.separator is None:
            # One column shows no separator, and a comma in it may be a decimal mark.
            return header._replace(line=header.line._replace(separator=_NO_SEPARATOR))
        in_doubt = header.line.separator == ";" and not file.decimal
        if in_doubt and any(field.needs_decimal for field in fields):
            raise DataError(
                f"{file.path} has semicolons, so its numbers may have decimal commas: "
                "give --decimal , or --decimal . (outside a command, decimal=',' or decimal='.')"
            )
        return header

    @contextmanager
    def _opened(self, fields: Sequence[Field]) -> Iterator[tuple[Header, str, TextIO]]:
        """The header, the text after it that is already read, and the rest."""
        try:
            with text_of(self._file, _ENCODING_REMEDY) as text:
                top = []
                for line in top_lines(self._file, iter(lambda: self._line(text), "")):
                    top.append(line)
                    if sum(map(len, top)) > _TOP:
                        break
                header = self._header(top, fields)
                yield header, "".join(top[header.end :]), text
        except MalformedQuotes as error:
            raise DataError(f'{error}. If " is ordinary text in it, give {_NO_QUOTES}') from None

    def _count_multiline(self, count: int, separator: str) -> None:
        file = self._file
        self.multiline_records = (self.multiline_records or 0) + count
        if separator == _NO_SEPARATOR:
            separator = "\t" if {".tsv", ".tab"} & set(suffixes(file)) else ","
        if count and file.quotes is None and separator not in ",;":
            raise DataError(
                f"the quoting of {file.path} is ambiguous: a quoted cell spans lines, and with its "
                f'separator there is no standard. If " is ordinary text, give {_NO_QUOTES}; '
                "if it encloses cells, give --quotes standard"
            )

    def _by_csv(
        self, block: str, text: TextIO, header: Header, seen: _Widths
    ) -> Iterator[list[list[str]]]:
        """The wanted columns of the records that begin in a block. The last may end in `text`."""
        lines = io.StringIO(block, newline="").readlines()
        wanted, width, last = used(header.places), len(header.line.cells), len(lines)
        cells: list[str] = []
        line = spanning = 0

        def last_record() -> Iterator[str]:
            """Only the record that takes in the block's last line can be too long."""
            begun = sum(map(len, lines[line:-1]))
            yield from self._rest_of_record(io.StringIO(lines[-1], newline=""), begun)
            yield from self._rest_of_record(text, begun + len(lines[-1]))

        reader = self._records(chain(lines[:-1], last_record()), header.line.separator)
        for record in reader:
            spanning += reader.line_num > line + 1
            line = reader.line_num
            if self._skips_blanks and not "".join(record).strip():
                pass
            elif len(record) >= width:
                if len(record) == width:
                    seen.exact = True
                elif not seen.exact and "".join(record[width:]).strip():
                    seen.longer = True
                for place in wanted:
                    cells.append(record[place])
            elif record or width == 1:  # an empty line is a cell only where there is one column
                cells += [record[place] if place < len(record) else "" for place in wanted]
                if len(cells) > _MOST_PADDED:
                    yield _columns(cells, len(wanted))
                    cells = []
            if line >= last:
                break
        self._count_multiline(spanning, header.line.separator)
        yield _columns(cells, len(wanted))

    def _blocks(self, header: Header, start: str, text: TextIO) -> Iterator[tuple[list[Any], int]]:
        """For each block, the wanted columns as lists or as Arrow's arrays, and its length."""
        separator, width = header.line.separator, len(header.line.cells)
        wanted, quoted = used(header.places), self._file.quotes != "none"
        seen, large = _Widths(), False
        while block := start if len(start) > _TOP else start + text.read(BLOCK) + self._line(text):
            start, large = "", large or len(block) >= BLOCK
            for_arrow = large and len(block) <= MAX_RECORD
            found = read_regular(block, separator, quoted, width, wanted) if for_arrow else None
            if found and not (self._skips_blanks and may_be_blank(found[0][0])):
                columns, spanning = found
                self._count_multiline(spanning, separator)
                seen.exact = seen.exact or bool(block.strip("\r\n"))
                yield columns, len(block)
            else:
                yield from ((part, len(block)) for part in self._by_csv(block, text, header, seen))
        if seen.longer and not seen.exact:
            raise DataError(
                f"the header of {self._file.path} is ambiguous: it has fewer names than the "
                "records have cells. If they begin with row names, as R's write.table leaves "
                "them, add a name for those; if it is a title, give --header-line"
            )

    def batches(self, fields: Sequence[Field], whole: bool) -> Iterator[Batch]:
        self.multiline_records = 0
        with self._opened(fields) as (header, start, text):
            self._count_multiline(header.line.length > 1, header.line.separator)
            self.multiline_records = 0  # the header is no record
            blocks: list[list[Any]] = []
            rows, size, enough = 0, 0, batch_rows(header.places)
            for columns, length in self._blocks(header, start, text):
                blocks.append(columns)
                rows, size = rows + len(columns[0]), size + length
                if len(blocks) > 1:
                    blocks[-2:] = map(packed, blocks[-2:])
                if rows >= enough or size >= BATCH_BYTES:
                    yield _batch(header, rows, blocks)
                    blocks, rows, size = [], 0, 0
            if blocks:
                yield _batch(header, rows, blocks)


def _columns(cells: list[str], count: int) -> list[list[str]]:
    return [cells[i::count] for i in range(count)]


def _batch(header: Header, rows: int, blocks: list[list[Any]]) -> Batch:
    wanted = used(header.places)
    if isinstance(blocks[0][0], list):  # there is only one block
        return batch_of(
            header.places, rows, dict(zip(wanted, map(Objects, blocks[0]), strict=True))
        )
    segments = map(text_segment, zip(*blocks, strict=True))
    return batch_of(header.places, rows, dict(zip(wanted, segments, strict=True)))
