"""How an answer falls into groups and parts, and so into the rows and columns of a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

lazy import pyarrow as pa


class Heading(NamedTuple):
    """A column of answers: a statistic, which part of it, and which end of that part's interval."""

    name: str
    item: Any = None
    end: str | None = None

    def __str__(self) -> str:
        return " ".join(str(word) for word in self if word is not None)


def _level(q: Fraction) -> int | float:
    return int(q) if q.denominator == 1 else float(q)


@dataclass(frozen=True)
class Shape:
    """What is public of an answer's form."""

    #: The release's name, or else its job's.
    name: str = "value"
    by: tuple[Any, ...] = ()
    #: The q of each number, if the answer is a list of quantiles.
    levels: tuple[Fraction, ...] | None = None
    has_intervals: bool = False

    def groups(self, value: Any, interval: Any) -> Iterator[tuple[dict[Any, Any], Any, Any]]:
        """Each group's label in each column of `by`, its answer, and its interval."""
        if not self.by:
            yield {}, value, interval
            return
        for group, answer in value.items():
            labels = group if isinstance(group, tuple) else (group,)
            yield dict(zip(self.by, labels, strict=True)), answer, (interval or {}).get(group)

    def parts(self, value: Any, interval: Any) -> Iterator[tuple[Any, Any, Any]]:
        """The parts of one group's answer: what each is, its value, and its interval.

        A withheld list of quantiles has the parts that it would have had, without their values.
        """
        if self.levels is not None:
            levels, nothing = map(_level, self.levels), [None] * len(self.levels)
            yield from zip(levels, value or nothing, interval or nothing, strict=True)
        elif value in ([], {}):
            yield None, None, None
        elif isinstance(value, dict):
            yield from ((label, count, None) for label, count in value.items())
        elif isinstance(value, list):
            yield from ((place, pick, None) for place, pick in enumerate(value, 1))
        else:
            yield None, value, interval

    def rows(self, value: Any, interval: Any) -> list[tuple[dict[Any, Any], dict[Heading, Any]]]:
        """Each group's labels, and its cells."""
        rows = [(labels, self._cells(*answer)) for labels, *answer in self.groups(value, interval)]
        if any(heading.item is not None for _, cells in rows for heading in cells):
            for _, cells in rows:  # a group without an answer needs no column of its own
                cells.pop(Heading(self.name), None)
        return rows

    def headings(self, rows: list[tuple[dict[Any, Any], dict[Heading, Any]]]) -> list[Heading]:
        """The columns of `rows`. If no group was found, those of a withheld answer."""
        found = dict.fromkeys(heading for _, cells in rows for heading in cells)
        return list(found or self._cells(None, None))

    def _cells(self, value: Any, interval: Any) -> dict[Heading, Any]:
        cells = {}
        for item, part, ends in self.parts(value, interval):
            cells[Heading(self.name, item)] = part
            if self.has_intervals:
                for end, bound in zip(("low", "high"), ends or (None, None), strict=True):
                    cells[Heading(self.name, item, end)] = bound
        return cells

    def to_arrow(self, value: Any, interval: Any) -> Any:
        """The rows, as an Arrow table."""
        rows = self.rows(value, interval)
        headings = self.headings(rows)
        columns = [[labels[column] for labels, _ in rows] for column in self.by]
        columns += [[cells.get(heading) for _, cells in rows] for heading in headings]
        return pa.table(list(map(_array, columns)), names=[*map(str, (*self.by, *headings))])


def _array(cells: Sequence[Any]) -> Any:
    """Labels that have no one type in Arrow, such as intervals, become their text."""
    try:
        return pa.array(cells)
    except pa.ArrowException, OverflowError:
        return pa.array([None if cell is None else str(cell) for cell in cells])
