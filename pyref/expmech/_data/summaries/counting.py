"""From batches to summaries: the one implementation, for every form of data.

With people, a batch has all the rows of everyone in it.
"""

import math
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._arrays import Floats, Integers
from ..cells.rules import found_labels, label_text, spell
from ..cells.segments import take
from ..readers.batches import NO_COLUMN, Field
from .meanings import GroupFinder, Labels, Meanings, label_field, rows_where
from .people import Hashed
from .queries import (
    BinCounts,
    Label,
    LabelCounts,
    Query,
    RatingSums,
    Reading,
    StepTotals,
    Summary,
)
from .shares import Sums, lower_medians, spread, whole_means
from .steps import ITEMS_A_STEP
from .totals import ANY_ITEMS, Totals, numbered, summed


def value_field(query: Query) -> Field:
    """The column, or the columns, that a query sums up."""
    if isinstance(query, RatingSums):
        return Field(tuple(query.columns), "ratings", bool(query.grouping or query.where))
    if isinstance(query, LabelCounts):
        return label_field(query.column, query.intervals)
    if isinstance(query, StepTotals) and query.per_person == "rows":
        return NO_COLUMN
    return Field((query.column,), "number")


class Summariser(ABC):
    """The totals of one query so far."""

    def __init__(self, query: Query, groups: GroupFinder | None, size: int) -> None:
        self._field, self._groups, self._size = value_field(query), groups, size
        self._group_count = 1 if groups is None else len(groups.keys)
        self._totals = Totals(self._group_count, size)

    @abstractmethod
    def add(self, batch: Meanings) -> None:
        """Take in a batch."""

    def make_room(self) -> None:
        """Get ready for another part's rows."""
        self._totals.make_room()

    def usable(self, batch: Meanings) -> NDArray[np.bool_]:
        """Which rows have a cell that the query can use. Only those count for a group's size."""
        usable = np.zeros(batch.rows, bool)
        for block in batch.numbers(self._field):
            usable |= ~np.isnan(block).all(axis=1)
        return usable

    def summary(self) -> Summary:
        """The answer, once every batch is in."""
        return Summary(self._totals.tallies())

    def describe(
        self, batch: Meanings, reading: Reading, bounds: tuple[float, float] | None
    ) -> None:
        """Add to `reading` what became of the batch's cells."""
        low, high = bounds or (-math.inf, math.inf)
        weights = np.ones(batch.rows, np.int64) if batch.counts is None else batch.counts
        for block in batch.numbers(self._field):
            reading.cells += int(weights.sum()) * block.shape[1]
            reading.skipped += int(np.isnan(block).sum(axis=1) @ weights)
            reading.clamped += int(((block < low) | (block > high)).sum(axis=1) @ weights)

    def _add(
        self, groups: Integers | None, items: Integers, weights: NDArray[Any] | None, units: int = 1
    ) -> None:
        if units != 1:
            weights = np.full(len(items), units) if weights is None else weights * units
        self._totals.add(items if groups is None else groups * self._size + items, weights)

    def _count_rows(self, batch: Meanings, items: Integers, units: int = 1) -> None:
        """Count each row `units` times, for its item and in its group, if it has both."""
        groups = None if self._groups is None else batch.groups(self._groups)
        rows = rows_where((items if groups is None else items | groups) >= 0)
        groups = None if groups is None else groups[rows]
        self._add(groups, items[rows], batch.counts_of(rows), units)


class _Numbering(NamedTuple):
    """The labels of a column, numbered in an order on which no one else's labels bear."""

    #: The column's own list of forms, and for each its number, or -1.
    forms: list[Label | None]
    numbers: Integers
    #: For each number, its item in the totals.
    items: Integers
    hashed: Hashed


class _Labels(Summariser):
    def __init__(self, query: LabelCounts, groups: GroupFinder | None) -> None:
        self._query, self._is_open = query, query.labels is None
        self._forms: list[Label] = [] if query.labels is None else list(query.labels)
        self._index = {form: i for i, form in enumerate(self._forms)}
        self._last: _Numbering | None = None
        super().__init__(query, groups, ANY_ITEMS if self._is_open else len(self._forms))

    def _column(self, batch: Meanings) -> Labels:
        return batch.matches(self._field, self._query.match, self._query.intervals)

    def _counted(self, column: Labels) -> Labels:
        if self._is_open:
            return column._replace(forms=found_labels(column.values, column.forms))
        return column

    def _numbering(self, column: Labels) -> _Numbering:
        """The parts of a table share one list of forms, so it is numbered once for them all."""
        if self._last is None or self._last.forms is not column.forms:
            counted, labels, index = self._counted(column), self._forms, self._index
            items = np.arange(len(labels))
            if self._is_open:
                labels = sorted(set(counted.forms) - {None}, key=label_text)
                index = {form: i for i, form in enumerate(labels)}
                self._forms += [form for form in labels if form not in self._index]
                items = numbered(self._index, labels)
            hashed = Hashed(len(labels), lambda number: label_text(labels[number]))
            self._last = _Numbering(column.forms, counted.positions(index), items, hashed)
        return self._last

    def usable(self, batch: Meanings) -> NDArray[np.bool_]:
        column = self._column(batch)
        return take(self._numbering(column).numbers >= 0, column.codes, False)

    def add(self, batch: Meanings) -> None:
        column = self._column(batch)
        _, numbers, items, hashed = self._numbering(column)
        if batch.has_people:
            groups, kept, weights = self._shares(batch, take(numbers, column.codes, -1), hashed)
            self._add(groups, items[kept], weights)
            return
        positions = take(items, numbers, -1)
        if self._groups is not None:
            self._count_rows(batch, take(positions, column.codes, -1))
        else:
            counts = batch.occurrences(column.codes, len(positions))
            self._add(None, positions[positions >= 0], counts[positions >= 0])

    def _shares(
        self, batch: Meanings, items: Integers, hashed: Hashed
    ) -> tuple[Integers | None, Integers, Integers | None]:
        """What people add: groups, the numbers of labels, and weights unless all are 1."""
        owners, size = batch.owners(items >= 0, self._groups), max(hashed.size, 1)
        if self._query.max_rows is not None:
            owner, items, weights = spread(
                owners.of_row,
                items[owners.rows],
                size,
                self._query.max_rows,
                lambda some: batch.people.offsets(owners.people_of(some)),
                at_most=True,
            )
            return owners.groups_of(owner), items, weights
        pairs, _ = summed(owners.of_row * size + items[owners.rows], None)
        owner, items = np.divmod(pairs, size)
        if (limit := self._query.max_items) is not None:
            keep = batch.people.kept(owner, owners.people_of(owner), items, limit, hashed)
            owner, items = owner[keep], items[keep]
        return owners.groups_of(owner), items, None

    def _text_of(self, item: int) -> str:
        return label_text(self._forms[item])

    def summary(self) -> Summary:
        if not self._is_open:
            return super().summary()
        keys, counts = self._totals.nonzero()
        groups, items = np.divmod(keys, self._size)
        counted = sorted(np.unique(items).tolist(), key=self._text_of)
        ranks = np.zeros(len(self._forms), np.int64)
        ranks[counted] = np.arange(len(counted))
        totals = Totals(self._group_count, len(counted))
        totals.add(groups * len(counted) + ranks[items], counts)
        return Summary(totals.tallies(), list(map(self._text_of, counted)))

    def describe(
        self, batch: Meanings, reading: Reading, bounds: tuple[float, float] | None
    ) -> None:
        column = batch.labels(self._field, self._query.match, self._query.intervals)
        values, forms, codes = self._counted(column)
        counts = batch.occurrences(codes, len(values)).tolist()
        reading.cells += batch.records
        reading.skipped += batch.records
        for value, form, count in zip(values, forms, counts, strict=True):
            if count and form is not None:
                reading.skipped -= count
                if form not in self._index:
                    text = spell(value)
                    reading.unmatched[text] = reading.unmatched.get(text, 0) + count


class _Bins(Summariser):
    def __init__(self, query: BinCounts, groups: GroupFinder | None) -> None:
        self._query, self._bins = query, query.bins
        super().__init__(query, groups, len(query.edges) + 1)

    def add(self, batch: Meanings) -> None:
        values, edges = batch.numbers(self._field)[0].ravel(), self._query.edges
        if batch.has_people:
            self._add_people(batch, values)
        elif self._groups is None and batch.counts is None and len(values) > len(edges):
            below = np.sort(values).searchsorted(np.append(edges, np.nan))  # NaN sorts last
            self._add(None, np.arange(self._size), np.diff(below, prepend=0) * self._query.units)
        else:
            self._count_rows(batch, self._bins.of(values), self._query.units)

    def _add_people(self, batch: Meanings, values: Floats) -> None:
        rule, units = self._query.per_person, self._query.units
        owners = batch.owners(~np.isnan(values), self._groups)
        values = values[owners.rows]
        # Bins keep the order of values, so a rule that goes by rank may work on the bins.
        if rule == "spread":
            owner, bins, weights = spread(
                owners.of_row,
                self._bins.of(values),
                self._size,
                units,
                lambda some: batch.people.offsets(owners.people_of(some)),
            )
            self._add(owners.groups_of(owner), bins, weights)
            return
        if rule == "median":
            owner, bins = lower_medians(owners.of_row, self._bins.of(values), self._size)
        else:
            sums = Sums(owners.of_row, values)
            owner = sums.owners
            bins = self._bins.of(sums.means() if rule == "mean" else sums.totals())
        self._add(owners.groups_of(owner), bins, None, units)


class _Ratings(Summariser):
    def __init__(self, query: RatingSums, groups: GroupFinder | None) -> None:
        self._query, self._rows = query, 0
        self._floor = math.trunc(math.ldexp(query.low, query.shift))
        self._span = math.trunc(math.ldexp(query.high, query.shift)) - self._floor
        assert self._span < 2**32
        super().__init__(query, groups, len(query.columns))

    @np.errstate(all="ignore")
    def _units(self, values: Floats) -> Integers:
        """Every step is exact: a power of two, whole numbers, and a difference below 2³²."""
        clamped = np.clip(values, self._query.low, self._query.high)
        clamped[np.isnan(values)] = self._query.low
        np.trunc(np.ldexp(clamped, self._query.shift, out=clamped), out=clamped)
        clamped -= float(self._floor)
        return clamped.astype(np.int64)

    def _widened(self, units: Integers) -> NDArray[Any]:
        return units if self._rows * self._span < 2**62 else units.astype(object)

    def add(self, batch: Meanings) -> None:
        blocks = batch.numbers(self._field)
        self._rows += batch.records
        if batch.has_people:
            self._add_people(batch, blocks)
            return
        groups = None if self._groups is None else batch.groups(self._groups)
        rows, first = slice(None) if groups is None else rows_where(groups >= 0), 0
        for block in blocks:
            units = self._widened(self._units(block[rows]))
            if batch.counts is not None:
                units = units * batch.counts[rows, None]
            options = np.arange(first, first := first + block.shape[1])
            if groups is None:
                self._add(None, options, units.sum(axis=0))
            else:
                self._totals.add((groups[rows, None] * self._size + options).ravel(), units.ravel())

    def _add_people(self, batch: Meanings, blocks: list[Floats]) -> None:
        owners = batch.owners(self.usable(batch), self._groups)
        for option, column in enumerate(column for block in blocks for column in block.T):
            values = column[owners.rows]
            rated = rows_where(~np.isnan(values))
            owner, means = whole_means(
                owners.of_row[rated], self._widened(self._units(values[rated]))
            )
            self._add(owners.groups_of(owner), np.full(len(owner), option), means)


class _Steps(Summariser):
    def __init__(self, query: StepTotals, groups: GroupFinder | None) -> None:
        self._query = query
        super().__init__(query, groups, ITEMS_A_STEP * (len(query.steps.edges) + 1))

    def _values(self, batch: Meanings) -> tuple[Integers | None, Floats, Integers | None]:
        """The group and the value of each person, and how many people each stands for."""
        values = batch.numbers(self._field)[0].ravel()
        if batch.has_people:
            owners = batch.owners(~np.isnan(values), self._groups)
            sums = Sums(owners.of_row, values[owners.rows])
            values = sums.means() if self._query.per_person == "mean" else sums.totals()
            return owners.groups_of(sums.owners), values, None
        groups = None if self._groups is None else batch.groups(self._groups)
        rows = rows_where(
            ~np.isnan(values) if groups is None else ~np.isnan(values) & (groups >= 0)
        )
        return None if groups is None else groups[rows], values[rows], batch.counts_of(rows)

    def add(self, batch: Meanings) -> None:
        self._add(*self._query.steps.items(*self._values(batch)))

    def describe(
        self, batch: Meanings, reading: Reading, bounds: tuple[float, float] | None
    ) -> None:
        """The bounds are on a person's value, and not on a cell."""
        super().describe(batch, reading, None)
        self._count_clamped(batch, reading, bounds)

    def _count_clamped(
        self, batch: Meanings, reading: Reading, bounds: tuple[float, float] | None
    ) -> None:
        if bounds is not None:
            _, values, counts = self._values(batch)
            outside = (values < bounds[0]) | (values > bounds[1])
            reading.clamped += int(outside.sum() if counts is None else counts @ outside)


class _Rows(_Steps):
    def usable(self, batch: Meanings) -> NDArray[np.bool_]:
        return np.ones(batch.rows, bool)

    def _values(self, batch: Meanings) -> tuple[Integers | None, Floats, Integers | None]:
        if batch.has_people:
            owners = batch.owners(self.usable(batch), self._groups)
            rows = np.bincount(owners.of_row)
            present = np.flatnonzero(rows)
            return owners.groups_of(present), rows[present].astype(np.float64), None
        if self._groups is None:
            return None, np.ones(1), np.array([batch.records])
        sizes = batch.occurrences(batch.groups(self._groups), self._group_count)
        present = np.flatnonzero(sizes)
        return present, np.ones(len(present)), sizes[present]

    def describe(
        self, batch: Meanings, reading: Reading, bounds: tuple[float, float] | None
    ) -> None:
        """A row stands for a cell."""
        reading.cells += batch.records
        self._count_clamped(batch, reading, bounds)


def summariser(query: Query, groups: GroupFinder | None) -> Summariser:
    """The summariser of a query, whose grouping `groups` finds."""
    if isinstance(query, LabelCounts):
        return _Labels(query, groups)
    if isinstance(query, StepTotals):
        return (_Rows if query.per_person == "rows" else _Steps)(query, groups)
    return _Bins(query, groups) if isinstance(query, BinCounts) else _Ratings(query, groups)
