"""What a reader is asked for and answers with, and how it finds and checks a column."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from ..._arrays import Integers
from ..._errors import DataError, DataTypeError
from ..cells.rules import fold
from ..cells.segments import Kind, Segment

#: A batch has about this many cells.
BATCH_CELLS = 1 << 20
#: With ids it has so many times more, since people who come in one batch need not be split.
_WITH_IDS = 3
#: With many columns it has this many rows instead, as far as `_MOST_CELLS` allows.
_FEWEST_ROWS = 1 << 14
_MOST_CELLS = 1 << 23
#: It ends early once its text takes about this many bytes.
BATCH_BYTES = 1 << 26
_NAMES_SHOWN = 20

_CONVERSIONS = {
    "date": "convert it to a number first, such as the year, or the days since a public date",
    "duration": "convert it to a number of days or seconds first, such as "
    "column / timedelta(days=1) or column.dt.total_seconds()",
    "label": "use mode or counts on it, or pass the numbers that it was made from",
}


class Field(NamedTuple):
    """A column, or the columns of some ratings, and the use that is made of it.

    The role "interval" is that of a label, where a number has the label of an interval.
    """

    names: tuple[Any, ...]
    role: Literal["label", "interval", "number", "ratings", "person"]
    #: For ratings: whether their rows also have columns that name groups, or for a filter.
    grouped: bool = False

    @property
    def numeric(self) -> bool:
        """Whether its cells are read as numbers."""
        return self.role in ("number", "ratings")

    @property
    def needs_decimal(self) -> bool:
        """Whether the decimal mark can change what a cell means."""
        return self.numeric or self.role == "interval"


#: What is read where only the number of rows matters. In a file, the first column stands for it.
NO_COLUMN = Field((), "label")

#: For each field, the positions of its columns in a table.
type Places = dict[Field, list[int]]


@dataclass
class Batch:
    """Some rows. A field has a segment for each column, or one of all its cells, row by row."""

    rows: int
    segments: dict[Field, list[Segment]]
    #: How often each row occurs, where an engine has grouped them. It never groups rows with ids.
    counts: Integers | None = None


class Reader(ABC):
    """One form of data. Making a reader reads no rows."""

    rereadable = True
    #: The decimal mark of numbers that are stored as text.
    decimal = "."
    #: Set by the reading of a text file.
    multiline_records: int | None = None

    @abstractmethod
    def check(self, fields: Sequence[Field]) -> None:
        """Refuse fields that do not fit the schema or the header."""

    @abstractmethod
    def batches(self, fields: Sequence[Field], whole: bool) -> Iterator[Batch]:
        """Read the fields once. If `whole`, data that is all in memory comes as one batch."""

    def count_rows(self) -> int:
        """The number of rows, whatever the columns hold."""
        return sum(batch.rows for batch in self.batches([NO_COLUMN], whole=False))


class NoSuchColumn(DataError):
    """A column that was asked for is not there."""


def shown(names: Sequence[Any]) -> str:
    """The first few of some names, for a message."""
    return ", ".join(map(repr, names[:_NAMES_SHOWN])) + ", …" * (len(names) > _NAMES_SHOWN)


def locate(fields: Sequence[Field], names: Sequence[Any]) -> Places:
    """Where each column is: by its exact name, or else whatever its case and spacing."""
    exactly: dict[Any, list[int]] = {}
    loosely: dict[str, list[int]] = {}
    for i, name in enumerate(names):
        exactly.setdefault(name, []).append(i)
        loosely.setdefault(fold(str(name)), []).append(i)
    found: dict[Any, list[int]] = {}
    for name in (name for field in fields for name in field.names):
        if name is None and len(names) != 1:
            raise DataError(f"column is needed: give column= as one of {shown(names)}")
        found[name] = [0] if name is None else exactly.get(name) or loosely.get(fold(str(name)), [])
        if not found[name]:
            raise NoSuchColumn(f"column {name!r} is not in the table, which has {shown(names)}")
    for name, places in found.items():
        if len(places) > 1:
            raise DataError(f"column {name!r} is in the table more than once")
    return {field: [found[name][0] for name in field.names] or [0] for field in fields}


def check_types(places: Places, type_at: Callable[[int], tuple[Kind | None, object]]) -> None:
    """Refuse a column whose type is not allowed for its use. `type_at` gives its kind and type."""
    for field, columns in places.items():
        for name, place in zip(field.names, columns, strict=True):
            kind, dtype = type_at(place)
            subject = f"column {name!r}"
            if name is None:
                subject = "person" if field.role == "person" else "the data"
            if kind is None:
                raise DataTypeError(
                    f"{subject} has the type {dtype}, which is not read: pass a column of text, "
                    "numbers, booleans, categories, dates, times, durations, bytes or UUIDs"
                )
            if field.numeric and kind != "plain":
                raise DataTypeError(
                    f"{subject} holds values of type {dtype}, and not numbers: {_CONVERSIONS[kind]}"
                )


def used(places: Places) -> list[int]:
    """The positions of the columns to read, each once."""
    return sorted({place for columns in places.values() for place in columns})


def batch_rows(places: Places) -> int:
    """How many rows a batch of these columns has."""
    columns = len(used(places))
    cells = BATCH_CELLS * (_WITH_IDS if any(field.role == "person" for field in places) else 1)
    return max(cells // columns, min(_FEWEST_ROWS, _MOST_CELLS // columns), 1)


def batch_of(
    places: Places, rows: int, segments: Mapping[int, Segment], counts: Integers | None = None
) -> Batch:
    """A batch, from the segment at each position."""
    by_field = {field: [segments[place] for place in columns] for field, columns in places.items()}
    return Batch(rows, by_field, counts)
