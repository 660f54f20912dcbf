"""What one cell means: a label, a number, a person, or nothing.

Each rule looks at one stored value alone, and never raises. A value that is not text is first
spelled by `spell`, so it means what its text would mean in a file.
"""

import math
import numbers as abstract
import re
import unicodedata
from collections.abc import Hashable, Iterable
from decimal import Decimal
from enum import Enum
from typing import Any, Literal, NamedTuple

import numpy as np

from .moments import MONTHS, TEMPORAL, moment, written_moment

#: How labels are compared: whatever their case and spacing, or as they are written.
Match = Literal["loose", "exact"]
#: A label's normal form, from `label`.
type Label = Hashable
#: What an interval is of. A "datetime" is a date, with or without a time of day.
type Line = Literal["number", "datetime", "time", "duration"]


class Ends(NamedTuple):
    """The least and the greatest float64, or nanosecond, in an interval."""

    line: Line
    least: float
    greatest: float


MAX_TEXT = 1_000
#: What the markers of a missing value become when their column turns into text.
_MARKERS = ("", "nan", "NaN", "NaT", "<NA>")
#: A spreadsheet's errors. openpyxl also gives one for a date that is out of range.
_ERRORS = ("#N/A", "#VALUE!", "#DIV/0!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
MISSING = frozenset((*_MARKERS, *_ERRORS))
#: How R and databases write a missing value. NA is also Namibia, so these count if they are listed.
_MISSING_UNLESS_LISTED = frozenset(("NA", "NULL", "\\N"))
_TOO_LONG = 10**MAX_TEXT
_TRUTH = {"true": "1", "false": "0"}
_WORDS = {"true": 1.0, "false": 0.0} | {
    sign + word: float(sign + word) for sign in ("", "+", "-") for word in ("inf", "infinity")
}
_REAL = (abstract.Real, Decimal, np.bool_)
_BYTES = (bytes, bytearray, memoryview)

#: White space, and the NULs with which fixed-width exports fill a cell.
_PADDING = "\0" + "".join(filter(str.isspace, map(chr, range(0x3001))))
_PLAIN_FORMS: dict[int, int | None] = {
    **{code + 0xFEE0: code for code in range(0x21, 0x7F)},  # full-width ASCII
    **dict.fromkeys(map(ord, "‘’ʼ"), ord("'")),
    **dict.fromkeys(map(ord, "“”„"), ord('"')),
    **dict.fromkeys(map(ord, "‐‑‒–—−"), ord("-")),
    **dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff")),  # these show nothing
}
_SWAP_MARKS = str.maketrans(",.", ".,")

_DECIMAL = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_THOUSANDS = r"[1-9][0-9]{0,2}(?:(?:[, '][0-9]{3})+|(?:,[0-9]{2})+,[0-9]{3})(?:\.[0-9]*)?"
_CURRENCY = "[$€£¥₹]?"
_is_number = re.compile(rf"[+-]?{_DECIMAL}").fullmatch
_is_code = re.compile(r"[+-]?0[0-9]").match
_whole = re.compile(r"([+-]?)(0|[1-9][0-9]*)(?:\.0*)?").fullmatch
_whole_float = re.compile(r"(0|-?[1-9][0-9]*)\.0+").fullmatch
_is_binary = re.compile(r"^\0|[\x01-\x08\x0e-\x1b]").search
_range = re.compile(r"([(\[])([^,]+), ?([^,]+)([)\]])").fullmatch
_formatted = re.compile(
    rf"([+-]?){_CURRENCY} ?([+-]?)({_DECIMAL}|{_THOUSANDS}) ?{_CURRENCY}"
).fullmatch
_debit = re.compile(rf"{_CURRENCY} ?(?:\( ?(.+?) ?\)|([0-9][0-9,. ']*)-) ?{_CURRENCY}").fullmatch


def is_container(cell: object) -> bool:
    """Whether a Python object holds several values, and so is a row and not a cell."""
    return isinstance(cell, Iterable) and not isinstance(cell, (str, *_BYTES, Enum))


def _nearest(cell: Any) -> float:
    """A real number in float64. One past its range is infinite."""
    try:
        return float(cell)
    except OverflowError:
        return math.inf if cell > 0 else -math.inf
    except Exception:  # a signalling NaN, say
        return math.nan


def _spell_number(cell: Any) -> str:
    """A whole number has all its digits, and any other has the shortest that give its float64."""
    if isinstance(cell, Decimal):
        whole = cell.is_finite() and cell.adjusted() < MAX_TEXT and cell == cell.to_integral_value()
    else:
        whole = isinstance(cell, abstract.Rational) and cell.denominator == 1
    if whole:
        return str(int(cell)) if abs(int(cell)) < _TOO_LONG else ""
    value = _nearest(cell)
    return str(int(value)) if value.is_integer() else repr(value)


def _spell_object(cell: Any) -> str:
    if isinstance(cell, str):
        return str.__str__(cell)
    if isinstance(cell, _BYTES):
        return bytes(cell).decode(errors="backslashreplace")
    if isinstance(cell, bool | np.bool_):
        return str(bool(cell))
    if isinstance(cell, TEMPORAL):  # before numbers: NumPy's durations pass for integers
        return str(moment(cell) or "")
    if isinstance(cell, _REAL):
        return _spell_number(cell)
    if isinstance(cell, abstract.Complex):
        return str(complex(cell)) if cell.imag else _spell_number(cell.real)
    if hasattr(cell, "closed_left"):  # an interval of pandas
        opening, closing = "(["[cell.closed_left], ")]"[cell.closed_right]
        return f"{opening}{spell(cell.left)}, {spell(cell.right)}{closing}"
    return "" if cell is None or is_container(cell) else str.__str__(str(cell))


def spell(cell: object) -> str:
    """A stored value as text. Equal numbers have one spelling, whatever their types."""
    if type(cell) is str:
        return cell
    try:
        if type(cell) is float:
            return str(int(cell)) if cell.is_integer() else repr(cell)
        if type(cell) is int and abs(cell) < _TOO_LONG:
            return str(cell)
        return _spell_object(cell)
    except Exception:  # whatever a cell holds, it must not stop a release
        return ""


def fold(text: str) -> str:
    """Text without its differences of case, spacing, width, typography and composed accents."""
    if text.isascii():
        return " ".join(text.replace("\0", " ").split()).lower()
    text = " ".join(text.translate(_PLAIN_FORMS).replace("\0", " ").split())
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())


def _number_label(text: str) -> str | None:
    """The spelling of the number that text is. Leading zeros make it a code instead."""
    if whole := _whole(text):
        return "-" + whole[2] if whole[1] == "-" and whole[2] != "0" else whole[2]
    if _is_number(text) and not _is_code(text) and math.isfinite(value := float(text)):
        return spell(value)
    return None


def _loose(text: str) -> str:
    text = fold(text)
    if text[:1] not in "0123456789+-.([" and text[:3] not in MONTHS:
        return _TRUTH.get(text, text)
    if ends := _range(text):
        low, high = (_number_label(end) or end for end in ends.group(2, 3))
        return f"{ends[1]}{low}, {high}{ends[4]}"
    return _number_label(text) or str(written_moment(text) or text)


def label(cell: object, match: Match = "loose") -> Label | None:
    """The normal form in which labels are compared, or None for a cell that counts for nothing."""
    text = spell(cell).strip(_PADDING)
    if len(text) > MAX_TEXT or text in MISSING:
        return None
    if not text.isascii():  # a lone surrogate could not be printed or stored
        text = text.encode(errors="backslashreplace").decode()
    return text if match == "exact" else _loose(text) or None


def found_labels(cells: list[Any], forms: list[Label | None]) -> list[Label | None]:
    """The cells' normal forms where there is no public list, so that more of them are missing."""
    doubtful = {*_MISSING_UNLESS_LISTED, *map(fold, _MISSING_UNLESS_LISTED)}
    return [
        None if form in doubtful and spell(cell).strip(_PADDING) in _MISSING_UNLESS_LISTED else form
        for cell, form in zip(cells, forms, strict=True)
    ]


def label_text(form: Label) -> str:
    """A normal form as it is released. Different forms have different texts."""
    return str(form)


def _plain_number(text: str, decimal: str | None) -> str | None:
    """The number in `text`, in Python's notation. `decimal` decides only where both marks fit."""
    if decimal != "," and _is_number(text):
        return text
    text = fold(text)
    if debit := _debit(text):  # accounts write -5 as (5), or as 5-
        text = "-" + (debit[1] or debit[2])
    readings = [text, text.translate(_SWAP_MARKS)]
    for reading in reversed(readings) if decimal == "," else readings:
        if (found := _formatted(reading)) and not (found[1] and found[2]):
            return found[1] + found[2] + re.sub("[, ']", "", found[3])
    return None


def number(cell: object, decimal: str = ".") -> float:
    """The cell in float64, or NaN for a cell that counts for nothing."""
    if type(cell) is not str:
        if isinstance(cell, TEMPORAL):
            return math.nan
        if isinstance(cell, _REAL):
            return _nearest(cell)
        if isinstance(cell, complex | np.complexfloating):
            return math.nan if cell.imag else _nearest(cell.real)
    text = spell(cell).strip(_PADDING)
    if len(text) > MAX_TEXT:
        return math.nan
    plain = _plain_number(text, decimal)
    return _WORDS.get(fold(text), math.nan) if plain is None else float(plain)


def on_line(cell: object) -> tuple[Line, int] | None:
    """The line and the nanosecond of a date, time or duration. Without a zone, it is in UTC."""
    form = label(cell)
    if form is None or (found := written_moment(label_text(form))) is None:
        return None
    return "datetime" if found.clock == "instant" else found.clock, found.nanoseconds


def interval_ends(form: Label) -> Ends | None:
    """Those of a label such as "[18, 65)" or "[2024-01-01, inf)"; None for other labels."""
    if not (parts := _range(fold(label_text(form)))):
        return None
    texts, open_low, open_high = parts.group(2, 3), parts[1] == "(", parts[4] == ")"
    low, high = numbers = [number(end.replace("∞", "inf")) for end in texts]
    if not any(map(math.isnan, numbers)):
        low = math.nextafter(low, math.inf) if open_low else low
        return Ends("number", low, math.nextafter(high, -math.inf) if open_high else high)
    ends = [on_line(text) for text in texts]
    lines = {end[0] for end in ends if end}
    if len(lines) != 1 or not all(e or math.isinf(n) for e, n in zip(ends, numbers, strict=True)):
        return None
    low, high = (end[1] if end else n for end, n in zip(ends, numbers, strict=True))
    return Ends(lines.pop(), low + open_low, high - open_high)


def public_number(text: str, decimal: str | None = ".") -> str:
    """The exact decimal that a listed number means, read as a cell is; other text is unchanged."""
    stripped = text.strip(_PADDING)
    return text if len(stripped) > MAX_TEXT else _plain_number(stripped, decimal) or text


def _object_id(cell: object) -> Hashable | None:
    """An id that is not text, as its text where it has one."""
    if isinstance(cell, _BYTES):
        return bytes(cell).decode(errors="surrogateescape")
    if isinstance(cell, tuple):
        return tuple(map(person_id, cell))
    kind: Any = type(cell)
    if kind.__repr__ is not object.__repr__ or kind.__str__ is not object.__str__:
        return spell(cell)
    hash(cell)  # raises if it cannot be a key
    return cell  # its spelling is its address, which would split a person whose ids are equal


def person_id(cell: object) -> Hashable | None:
    """The form in which ids are compared, or None for a row without a person.

    It is the id's spelling, so that 7, 7.0, " 7" and b"7" are one person. Case and leading zeros
    count, and so does every byte of a binary key.
    """
    try:
        text: Hashable | None = cell if type(cell) is str else _object_id(cell)
    except Exception:  # whatever a cell holds, it must not stop a release
        return None
    if not isinstance(text, str):
        return text
    if text is not cell and isinstance(cell, _BYTES) and _is_binary(text):
        return text
    text = text.strip(_PADDING)
    if "." in text and (whole := _whole_float(text)):
        return whole[1]
    return None if text in MISSING else text
