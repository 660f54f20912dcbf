"""The allowed Arrow types, and segments of them. Parquet, large text files and engines end here.

Arrow only hashes stored bytes and ticks, but for the shortcuts in `Texts` and `plain_texts`. Those
read plain numerals and plain timestamps, which have one possible meaning.
"""

import uuid
from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import types

from ..._arrays import Floats, Integers
from .arrow_buffers import codes_of, encoded, joined, numpy_type, stored_numbers
from .moments import NANOSECONDS, Clock, Moment
from .rules import MAX_TEXT, Line
from .segments import (
    Coded,
    Codes,
    Kind,
    NumberArray,
    Objects,
    Segment,
    Ticks,
    Typed,
    Values,
    factorize,
)

_TEXT = (pa.string(), pa.large_string(), pa.string_view())
_BYTES = (pa.binary(), pa.large_binary(), pa.binary_view())
#: The extension types that are read. JSON is its text.
_EXTENSIONS: dict[str, Kind] = {
    "arrow.uuid": "label",
    "arrow.bool8": "plain",
    "arrow.json": "plain",
}
_DIGITS = b"0123456789"
_NUMERALS = _DIGITS + b".-+eE"
_INT64_DIGITS = 19
#: 10²² is the last power of ten that float64 holds exactly.
_EXACT_POWERS = 22
_PLAIN = r"^-?[0-9]{{1,40}}([{mark}][0-9]{{1,40}})?$"
#: Days that every year has, in years that nanoseconds reach; a time of day; and an offset from UTC.
_DAY = (
    r"(?:1[7-9]|2[01])\d\d-"
    r"(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)"
)
_TIME = r"[ T](?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{1,9})?)?"
_ZONE = r"(?:Z|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?)"
_PLAIN_MOMENTS = {
    rf"^{_DAY}(?:{_TIME})?$": pa.timestamp("ns"),
    rf"^{_DAY}{_TIME}{_ZONE}$": pa.timestamp("ns", "UTC"),
}


def _extension(dtype: Any) -> str | None:
    return getattr(dtype, "extension_name", None)


def _is_number(dtype: Any) -> bool:
    return bool(types.is_integer(dtype) or types.is_floating(dtype) or types.is_boolean(dtype))


def kind_of(dtype: Any) -> Kind | None:
    """The kind of an allowed type, and None for any other."""
    if types.is_dictionary(dtype):
        return kind_of(dtype.value_type)
    if name := _extension(dtype):
        return _EXTENSIONS.get(name)
    if types.is_timestamp(dtype) or types.is_date(dtype) or types.is_time(dtype):
        return "date"
    if types.is_duration(dtype):
        return "duration"
    plain = dtype in (*_TEXT, *_BYTES, pa.null()) or types.is_fixed_size_binary(dtype)
    return "plain" if plain or _is_number(dtype) or types.is_decimal(dtype) else None


class Bytes(Segment):
    """Cells that are grouped by their bytes."""

    def __init__(self, column: Any) -> None:
        self._column = column

    def distinct(self) -> tuple[Values, Codes]:
        values, codes = encoded(self._column)
        try:
            return values.to_pylist(), codes
        except UnicodeDecodeError:  # nothing makes the text in a Parquet file valid
            cells = values.cast(pa.large_binary()).to_pylist()
            return [cell.decode(errors="backslashreplace") for cell in cells], codes


def _layout(chunk: Any) -> tuple[bytes, NDArray[Any]]:
    """The bytes of a chunk of text, and where each cell starts, followed by where the last ends."""
    _, ends, data = chunk.buffers()
    width = np.int32 if chunk.type == pa.string() else np.int64
    offsets = np.frombuffer(ends, width, chunk.offset + len(chunk) + 1)[chunk.offset :]
    text = b"" if data is None else data[int(offsets[0]) : int(offsets[-1])].to_pybytes()
    return text, offsets - offsets[0]


def _only_numerals(chunk: Any) -> bool:
    """Whether no cell is too long, and every byte could be part of a number."""
    text, offsets = _layout(chunk)
    return not text.translate(None, _NUMERALS) and np.diff(offsets).max() <= MAX_TEXT


def _only_counting_numbers(chunk: Any) -> bool:
    """Whether every cell is null, or spells a natural number of no more digits than int64."""
    text, offsets = _layout(chunk)
    lengths = np.diff(offsets)
    if text.translate(None, _DIGITS) or lengths.max() > _INT64_DIGITS:
        return False
    return b"0" not in np.frombuffer(text, np.uint8)[offsets[:-1][lengths > 1]].tobytes()


def _parsed(column: Any) -> Floats:
    return NumberArray(*stored_numbers(column.cast(pa.float64()), np.float64)).numbers(".")


class Texts(Bytes):
    """Cells of text."""

    def _whole_numbers(self) -> Segment | None:
        """Ids that spell whole numbers are those numbers, which are quicker to group."""
        if all(map(_only_counting_numbers, filter(len, self._column.chunks))):
            with suppress(pa.ArrowInvalid):  # an empty cell, or a number past int64
                return arrow_segment(self._column.cast(pa.int64()))
        return None

    def ids(self) -> tuple[Values, Codes]:
        return (self._whole_numbers() or self).distinct()

    def id_values(self) -> tuple[Any, Codes | None]:
        numbers = self._whole_numbers()
        return encoded(self._column) if numbers is None else numbers.id_values()

    def numbers(self, decimal: str) -> Floats:
        """Arrow reads plain decimals, which it rounds correctly, and `rules.number` the rest."""
        column = self._column
        if decimal == "." and all(map(_only_numerals, filter(len, column.chunks))):
            with suppress(pa.ArrowInvalid):  # a cell such as 1-2
                return _parsed(column)
        matches = pc.match_substring_regex(column, _PLAIN.format(mark=decimal))
        plain = column.filter(matches)
        is_plain, missing = stored_numbers(matches, np.bool_)
        present = True if missing is None else ~missing
        values = np.full(len(column), np.nan)
        values[is_plain & present] = _parsed(
            plain if decimal == "." else pc.replace_substring(plain, decimal, ".")
        )
        values[~is_plain & present] = Bytes(column.filter(pc.invert(matches))).numbers(decimal)
        return values


def plain_texts(cells: list[Any], line: Line, decimal: str) -> tuple[Segment, Integers]:
    """The cells that are plain numerals, or plain timestamps; and the positions of the others.

    In the segment, those others are missing. A timestamp without a zone is in UTC.
    """
    ascii_only = [cell if type(cell) is str and cell.isascii() else None for cell in cells]
    texts = pa.chunked_array([ascii_only], pa.large_string())

    def only(pattern: str) -> Any:
        return pc.if_else(pc.match_substring_regex(texts, pattern), texts, None)

    if line == "number":
        numbers = Texts(only(_PLAIN.format(mark=decimal))).numbers(decimal)
        return NumberArray(numbers), np.flatnonzero(np.isnan(numbers))
    each = (only(pattern).cast(dtype).cast(pa.int64()) for pattern, dtype in _PLAIN_MOMENTS.items())
    ticks, missing = stored_numbers(pc.coalesce(*each), np.int64)
    others = np.empty(0, np.int64) if missing is None else np.flatnonzero(missing)
    return Ticks(NumberArray(ticks, missing), "datetime", 1), others


def _categories(column: Any) -> Segment:
    """Each chunk may have its own dictionary. Those that differ are put end to end."""
    dictionaries: list[Any] = []
    parts, start = [], 0
    for chunk in column.chunks:
        if not dictionaries or not chunk.dictionary.equals(dictionaries[-1]):
            start += len(dictionaries[-1]) if dictionaries else 0
            dictionaries.append(chunk.dictionary)
        codes = codes_of([chunk], column.type.index_type)
        parts.append(np.where(codes < 0, -1, codes + start) if start else codes)
    categories = arrow_segment(pa.chunked_array(dictionaries, column.type.value_type))
    return Coded(categories, joined(parts, np.int64))


def _moments(column: Any) -> Segment:
    dtype = column.type
    clock: Clock = "instant" if getattr(dtype, "tz", None) else "datetime"
    if types.is_time(dtype) or types.is_duration(dtype):
        clock = "time" if types.is_time(dtype) else "duration"
    unit = "D" if types.is_date32(dtype) else "ms" if types.is_date64(dtype) else dtype.unit
    ticks = NumberArray(*stored_numbers(column, numpy_type(dtype)))
    return Ticks(ticks, clock, NANOSECONDS[unit])


def int96_segment(milliseconds: Any, nanoseconds: Any) -> Segment:
    """Parquet's INT96 timestamps, read in both units. The nanoseconds are right modulo 2⁶⁴."""
    unit = NANOSECONDS["ms"]
    coarse, missing = stored_numbers(milliseconds, np.int64)
    rest = (stored_numbers(nanoseconds, np.int64)[0] - coarse * unit) % unit
    ticks, codes = factorize(coarse)
    keys = NumberArray(codes * unit + rest, missing)
    return Typed(keys, lambda key: Moment("datetime", int(ticks[key // unit]) * unit + key % unit))


class Decimals(Bytes):
    """Decimal numbers. Each is stored as an integer, which is to be divided by 10^scale."""

    def __init__(self, column: Any) -> None:
        binary = pa.binary(column.type.byte_width)
        super().__init__(pa.chunked_array([chunk.view(binary) for chunk in column.chunks], binary))
        self._scale = column.type.scale

    def distinct(self) -> tuple[Values, Codes]:
        values, codes = super().distinct()
        integers = (int.from_bytes(value, "little", signed=True) for value in values)
        return [Decimal(f"{integer}e{-self._scale}") for integer in integers], codes

    def _integers(self) -> tuple[Integers, NDArray[np.bool_] | None] | None:
        """The stored integers and which rows are null, if int64 holds them all."""
        if not (words := self._column.type.byte_width // 8):
            return None
        stored, missing = stored_numbers(self._column, np.dtype((np.int64, (words,))))
        low = stored[:, 0]
        return (low, missing) if (stored[:, 1:] == (low >> 63)[:, None]).all() else None

    def id_values(self) -> tuple[Any, Codes | None]:
        if self._scale == 0 and (integers := self._integers()):
            return NumberArray(*integers).id_values()
        return self.ids()

    def numbers(self, decimal: str) -> Floats:
        """Where float64 holds both the integer and the power, their quotient is rounded once."""
        if 0 <= self._scale <= _EXACT_POWERS and (integers := self._integers()):
            low, missing = integers
            if ((low > -(2**53)) & (low < 2**53)).all():
                return NumberArray(low / float(10**self._scale), missing).numbers(decimal)
        return super().numbers(decimal)


class Uuids(Bytes):
    """UUIDs, which are stored as 16 bytes."""

    def distinct(self) -> tuple[Values, Codes]:
        keys, codes = super().distinct()
        return [uuid.UUID(bytes=key) for key in keys], codes

    def id_values(self) -> tuple[Any, Codes | None]:
        """Their spellings: 32 hexadecimal digits, with four hyphens."""
        keys, codes = encoded(self._column)
        digits = np.frombuffer(b"".join(keys.to_pylist()).hex().encode(), np.uint8).reshape(-1, 32)
        texts = np.ascontiguousarray(np.insert(digits, [8, 12, 16, 20], ord("-"), axis=1))
        return pa.array(texts.view("S36").ravel(), pa.string()), codes


def arrow_segment(column: Any) -> Segment:
    """The segment of an array, or of a chunked array, of an allowed type."""
    column = pa.chunked_array([column]) if isinstance(column, pa.Array) else column
    dtype = column.type
    if types.is_dictionary(dtype):
        return _categories(column)
    if name := _extension(dtype):
        storage = pa.chunked_array([c.storage for c in column.chunks], dtype.storage_type)
        if name == "arrow.uuid":
            return Uuids(storage)
        # Any other is JSON, or an engine's own name for a type that its schema allowed.
        stored = arrow_segment(storage)
        return Typed(stored, bool) if name == "arrow.bool8" else stored
    if types.is_null(dtype):
        return Coded(Objects([]), np.full(len(column), -1))
    if _is_number(dtype):
        return NumberArray(*stored_numbers(column, numpy_type(dtype)))
    if types.is_decimal(dtype):
        return Decimals(column)
    if dtype in _TEXT:  # few of Arrow's functions take views
        return Texts(column.cast(pa.large_string()) if dtype == pa.string_view() else column)
    if kind_of(dtype) == "plain":
        return Bytes(column.cast(pa.large_binary()) if dtype == pa.binary_view() else column)
    return _moments(column)
