"""Blocks of text that every parser reads alike, and their reading by Arrow's.

A block is regular if it is whole records of the header's width, and each quote is where RFC 4180
allows one. Arrow is lenient about quotes, so it is given no other block.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv
lazy import pyarrow.compute as pc

from ..cells.arrow_segments import Texts
from ..cells.segments import Segment

_QUOTE, _LINE_FEED, _RETURN = b'"\n\r'
#: Stands in for the separator of a file that has one column.
_UNUSED = "\x1f"


def _quotes_are_standard(data: NDArray[np.uint8], separator: str) -> bool:
    """Whether quotes alternately open and close a cell. A doubled quote closes and reopens it.

    The data ends in a line feed, which the index -1 also puts before its start.
    """
    quotes = np.flatnonzero(data == _QUOTE)
    neighbours = data.take(quotes[::2] - 1).tobytes() + data.take(quotes[1::2] + 1).tobytes()
    return len(quotes) % 2 == 0 and not neighbours.translate(None, b'"\n\r' + separator.encode())


def _count_multiline(data: NDArray[np.uint8]) -> int:
    """How many records span lines. A line feed is inside a cell after an odd number of quotes."""
    quotes, feeds = np.flatnonzero(data == _QUOTE), np.flatnonzero(data == _LINE_FEED)
    inside = quotes.searchsorted(feeds) % 2 == 1
    return int(np.count_nonzero(inside[:-1] & ~inside[1:]))


def read_regular(
    block: str, separator: str, quoted: bool, width: int, wanted: Sequence[int]
) -> tuple[list[Any], int] | None:
    """The wanted columns of a block, and how many records span lines; None if it is not regular."""
    if not separator.isascii() or separator == "\0":
        if separator in block or _UNUSED in block:
            return None
        separator = _UNUSED
    if block.startswith("\ufeff"):  # Arrow would drop it
        return None
    raw = (block if block.endswith("\n") else block + "\n").encode()
    data = np.frombuffer(raw, np.uint8)
    if b"\0" in raw:
        return None
    if b"\r" in raw and ((data[:-1] == _RETURN) & (data[1:] != _LINE_FEED)).any():
        return None
    if quoted and b'"' in raw and not _quotes_are_standard(data, separator):
        return None
    names = [str(place) for place in wanted]
    try:
        table = csv.read_csv(
            pa.BufferReader(raw),
            csv.ReadOptions(
                use_threads=False,
                block_size=len(raw) + 1,
                column_names=list(map(str, range(width))),
            ),
            csv.ParseOptions(
                delimiter=separator,
                quote_char=quoted and '"',
                newlines_in_values=True,
                ignore_empty_lines=width > 1,
            ),
            csv.ConvertOptions(
                check_utf8=False,
                include_columns=names,
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:  # a record of another width
        return None
    one_line_each = len(table) == np.count_nonzero(data == _LINE_FEED)
    return table.columns, 0 if one_line_each else _count_multiline(data)


def may_be_blank(column: Any) -> bool:
    """Whether any of a column's cells could be only spaces. If not, no record of it is blank."""
    return not pc.all(pc.match_substring_regex(column, r"[\pL\pN]"), skip_nulls=False).as_py()


def packed(columns: list[Any]) -> list[Any]:
    """A block's columns as Arrow's arrays, which take less memory than lists."""
    if not isinstance(columns[0], list):
        return columns
    return [
        pa.chunked_array([pa.array([c or None for c in cells], pa.string())]) for cells in columns
    ]


def text_segment(parts: Sequence[Any]) -> Segment:
    """One column of several blocks."""
    return Texts(pa.chunked_array([chunk for part in parts for chunk in part.chunks], pa.string()))
