"""What the rows of a batch mean, worked out once for all the queries that read them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._arrays import Floats, Integers
from ..cells.rules import MAX_TEXT, found_labels, label, label_text
from ..cells.segments import Codes, Objects, Segment, Values, as_objects, factorize, take
from ..readers.batches import Batch, Field
from .intervals import IntervalLabels
from .people import Hashed, People
from .queries import Condition, Grouping, Label, Match
from .totals import ranked
lazy from ..cells.arrow_segments import plain_texts

#: So many distinct cells repay the loading of Arrow, which reads their plain numbers and dates.
_MANY_CELLS = 4096
_MOST_REMEMBERED = 1 << 20
#: A text is remembered only while its length, times the number of those before it, is under this.
_REMEMBERED_CHARACTERS = 1 << 25

#: One way to read a column as labels: the arguments of `Meanings.labels`.
type LabelView = tuple[Field, Match, IntervalLabels | None]


class Labels(NamedTuple):
    """A column's distinct stored values, the normal form of each, and the code of each row."""

    values: list[Any]
    forms: list[Label | None]
    codes: Codes

    def positions(self, index: dict[Any, int]) -> Integers:
        """For each distinct value, where `index` has its normal form, or -1."""
        return np.array([index.get(form, -1) for form in self.forms], np.int64)


class Owners(NamedTuple):
    """The rows that count, and whose each is. An owner is a person, or a person in one group."""

    rows: slice | NDArray[Any]
    of_row: Integers
    #: The person and the group of each owner. Without groups, an owner's number is the person's.
    people: Integers | None = None
    groups: Integers | None = None

    def people_of(self, owners: Integers) -> Integers:
        """The person of each of some owners."""
        return owners if self.people is None else self.people[owners]

    def groups_of(self, owners: Integers) -> Integers | None:
        """The group of each of some owners, if there are groups."""
        return None if self.groups is None else self.groups[owners]


def rows_where(usable: NDArray[np.bool_]) -> slice | NDArray[np.bool_]:
    """An index of the usable rows, which copies nothing where all are."""
    return slice(None) if usable.all() else usable


def _own_first(
    cell: Any, match: Match, held: Label | None, intervals: IntervalLabels
) -> Label | None:
    """A cell that is a listed interval stays so, though accounts write -1500 as "(1,500)"."""
    own = label(cell, match)
    return own if held is None or own in intervals.forms else held


def label_field(column: Any, intervals: IntervalLabels | None) -> Field:
    """A column whose cells are to match labels."""
    return Field((column,), "label" if intervals is None else "interval")


def group_fields(grouping: Grouping) -> list[Field]:
    """The columns that name a row's group."""
    return list(map(label_field, grouping.columns, grouping.intervals, strict=True))


def condition_field(condition: Condition) -> Field:
    """The column that a condition is about."""
    return label_field(condition.column, condition.intervals)


class GroupFinder:
    """Finds a row's public group from its labels, one column at a time."""

    def __init__(self, grouping: Grouping) -> None:
        assert grouping.keys is not None
        self.grouping, self.keys = grouping, grouping.keys
        #: For each column: its labels' numbers, and the sorted keys of the groups' beginnings.
        self._steps: list[tuple[dict[Label, int], Integers]] = []
        beginnings = np.zeros(len(self.keys), np.int64)
        for i in range(len(grouping.columns)):
            index: dict[Label, int] = {}
            numbers = [index.setdefault(key[i], len(index)) for key in self.keys]
            known, beginnings = np.unique(beginnings * len(index) + numbers, return_inverse=True)
            self._steps.append((index, known))
        self._group_at = beginnings.argsort()

    @cached_property
    def hashed(self) -> Hashed:
        """The hashes that choose among a person's groups."""
        keys = self.keys
        return Hashed(len(keys), lambda group: "\x1f".join(map(label_text, keys[group])))

    def of(self, columns: Sequence[Labels]) -> Integers:
        """The group of each row, or -1."""
        found, codes = columns[0].positions(self._steps[0][0]), columns[0].codes
        for column, (index, known) in zip(columns[1:], self._steps[1:], strict=True):
            before, here = take(found, codes, -1), take(column.positions(index), column.codes, -1)
            keys, codes = factorize(np.where(here < 0, -1, before * len(index) + here))
            found = known.searchsorted(keys).clip(max=len(known) - 1)
            found[known[found] != keys] = -1
        return take(take(self._group_at, found, -1), codes, -1)


class FoundGroups(GroupFinder):
    """The groups that occur in one batch. They are numbered in the order of their texts.

    So where the hash leaves a tie between two groups, no one else's rows bear on it.
    """

    def __init__(self, grouping: Grouping, columns: Sequence[Labels], rows: int) -> None:
        keys: list[tuple[str, ...]] = [()]
        groups = np.zeros(rows, np.int64)
        for values, forms, codes in columns:
            column = Labels(values, found_labels(values, forms), codes)
            labels = sorted(set(column.forms) - {None}, key=label_text)
            here = take(column.positions({form: i for i, form in enumerate(labels)}), codes, -1)
            pairs, codes = factorize(np.where((here | groups) < 0, -1, groups * len(labels) + here))
            occurring = np.sort(pairs[pairs >= 0])
            groups = np.where(pairs < 0, -1, occurring.searchsorted(pairs)).take(codes)
            parts = (divmod(pair, len(labels)) for pair in occurring.tolist())
            keys = [(*keys[before], label_text(labels[last])) for before, last in parts]
        self.grouping, self.keys, self.texts, self._of_row = grouping, keys, keys, groups

    def of(self, columns: Sequence[Labels]) -> Integers:
        return self._of_row


class Meanings:
    """One batch. `remembered` has the normal forms of the texts of earlier batches."""

    #: The last call of `owners` with groups. Their sizes ask for the same again.
    _last_owners: tuple[GroupFinder, NDArray[np.bool_], Owners] | None = None

    def __init__(
        self,
        batch: Batch,
        ids: Segment | None,
        decimal: str,
        remembered: dict[Match, dict[str, Label | None]],
    ) -> None:
        assert ids is None or batch.counts is None, "no engine groups rows that have ids"
        self.rows, self.counts, self.has_people = batch.rows, batch.counts, ids is not None
        self._segments, self.ids = batch.segments, ids
        self._decimal, self._remembered = decimal, remembered
        self._labels: dict[tuple[Field, Match], Labels] = {}
        self._numbers: dict[Segment, Floats] = {}
        self._groups: dict[GroupFinder, Integers] = {}

    @property
    def records(self) -> int:
        """The number of rows, each as often as it occurs."""
        return self.rows if self.counts is None else int(self.counts.sum())

    def counts_of(self, rows: slice | NDArray[Any]) -> Integers | None:
        """How often each of some rows occurs, or None if each occurs once."""
        return None if self.counts is None else self.counts[rows]

    def occurrences(self, codes: Codes, size: int) -> Integers:
        """How many rows have each of `size` codes."""
        totals = np.zeros(size + 1, np.int64)  # the last takes the code -1
        np.add.at(totals, codes, 1 if self.counts is None else self.counts)
        return totals[:-1]

    def distinct(self, field: Field) -> tuple[Values, Codes]:
        """A column's distinct stored values, and the code of each row."""
        return self._segments[field][0].distinct()

    def labels(self, field: Field, match: Match, intervals: IntervalLabels | None) -> Labels:
        """A column as labels. A cell has the form of the one of `intervals` that holds it."""
        if intervals is None:
            return self._plain_labels(field, match)
        return self._in_intervals(self._segments[field][0], match, intervals)

    def _in_intervals(self, segment: Segment, match: Match, intervals: IntervalLabels) -> Labels:
        stored, codes = segment.distinct()
        if not isinstance(stored, list) and intervals.line == "number":  # each row may have its own
            stored, merged = factorize(intervals.lowered(stored.astype(np.float64)))
            codes = take(merged, codes, -1)
        values = as_objects(stored)
        held = intervals.holding(values, self._decimal)
        forms = [
            form if form and type(v) in (int, float) else _own_first(v, match, form, intervals)
            for v, form in zip(values, held, strict=True)
        ]
        return Labels(values, forms, codes)

    def matches(self, field: Field, match: Match, intervals: IntervalLabels | None) -> Labels:
        """`labels`, where a cell that matches no public label may be taken as missing."""
        if intervals is None or not intervals.alone:
            return self.labels(field, match, intervals)
        segment = self._segments[field][0]
        if (places := intervals.at_once(segment)) is None:
            stored, codes = segment.distinct()
            places = take(self._places(as_objects(stored), match, intervals), codes, -1)
        return Labels(intervals.in_order, [*intervals.in_order], places)

    def _places(self, cells: list[Any], match: Match, intervals: IntervalLabels) -> Integers:
        """Each cell's place among the intervals, or -1. Only the irregular are seen one by one."""
        places, others = np.full(len(cells), -1), np.arange(len(cells))
        if len(cells) >= _MANY_CELLS and intervals.line in ("number", "datetime"):
            plain, others = plain_texts(cells, intervals.line, self._decimal)
            places[:] = intervals.at_once(plain)
        rest = self._in_intervals(Objects([cells[i] for i in others.tolist()]), match, intervals)
        index = {form: i for i, form in enumerate(intervals.in_order)}
        places[others] = take(rest.positions(index), rest.codes, -1)
        return places

    def _plain_labels(self, field: Field, match: Match) -> Labels:
        if (field, match) not in self._labels:
            stored, codes = self.distinct(field)
            values, known = as_objects(stored), self._remembered.setdefault(match, {})
            if len(known) > _MOST_REMEMBERED:
                known = self._remembered[match] = {}  # another thread may be using the old one
            known.update(
                (v, label(v, match))
                for v in values
                if type(v) is str and v not in known and len(v) <= MAX_TEXT
                if len(v) * len(known) < _REMEMBERED_CHARACTERS
            )
            forms = [known[v] if type(v) is str and v in known else label(v, match) for v in values]
            self._labels[field, match] = Labels(values, forms, codes)
        return self._labels[field, match]

    def numbers(self, field: Field) -> list[Floats]:
        """A field as numbers, in blocks with a row for each row and one or more columns."""
        for segment in self._segments[field]:
            if segment not in self._numbers:
                self._numbers[segment] = segment.numbers(self._decimal).reshape(self.rows, -1)
        return [self._numbers[segment] for segment in self._segments[field]]

    def group_labels(self, grouping: Grouping) -> list[Labels]:
        """The columns that name a row's group."""
        columns = zip(group_fields(grouping), grouping.intervals, strict=True)
        return [self.matches(field, grouping.match, intervals) for field, intervals in columns]

    def groups(self, groups: GroupFinder) -> Integers:
        """The group of each row, or -1."""
        if groups not in self._groups:
            self._groups[groups] = groups.of(self.group_labels(groups.grouping))
        return self._groups[groups]

    def where(self, conditions: Sequence[Condition]) -> Meanings:
        """The rows that meet all the conditions."""
        if not conditions:
            return self
        meets = np.ones(self.rows, bool)
        for each in conditions:
            column = self.matches(condition_field(each), each.match, each.intervals)
            meets &= take(column.positions(dict.fromkeys(each.labels, 0)) == 0, column.codes, False)
        return _SomeRows(self, np.flatnonzero(meets))

    @cached_property
    def people(self) -> People:
        """The people, if `has_people`."""
        assert self.ids is not None
        return People.of(self.ids)

    def owners(self, usable: NDArray[np.bool_], groups: GroupFinder | None) -> Owners:
        """The usable rows that have a person, in the groups that their person keeps."""
        usable = usable & (self.people.of_row >= 0)
        if groups is None:
            chosen = rows_where(usable)
            return Owners(chosen, self.people.of_row[chosen])
        last = self._last_owners
        if last is None or last[0] is not groups or not np.array_equal(last[1], usable):
            self._last_owners = last = None  # its memory is free before the next needs any
            self._last_owners = last = groups, usable, self._owners_in(groups, usable)
        return last[2]

    def _owners_in(self, groups: GroupFinder, usable: NDArray[np.bool_]) -> Owners:
        usable = usable & (self.groups(groups) >= 0)
        rows, size = rows_where(usable), len(groups.keys)
        pairs, codes = ranked(self.people.of_row[rows] * size + self.groups(groups)[rows])
        people, in_group = np.divmod(pairs, size)
        limit = groups.grouping.max_groups
        keep = self.people.kept(people, people, in_group, limit, groups.hashed)
        if keep.all():
            return Owners(rows, codes, people, in_group)
        stay = np.flatnonzero(keep.take(codes))
        kept = stay if isinstance(rows, slice) else np.flatnonzero(rows).take(stay)
        return Owners(
            kept, (keep.cumsum() - 1).take(codes.take(stay)), people[keep], in_group[keep]
        )

    def sizes(self, usable: NDArray[np.bool_], groups: GroupFinder) -> Integers:
        """How many people keep each group. Without people, its number of usable rows."""
        if not self.has_people:
            return self.occurrences(np.where(usable, self.groups(groups), -1), len(groups.keys))
        kept = self.owners(usable, groups).groups
        assert kept is not None
        return np.bincount(kept, minlength=len(groups.keys))


class _SomeRows(Meanings):
    """Some rows of a batch. What their cells mean is worked out once, for the whole batch."""

    def __init__(self, whole: Meanings, rows: Integers) -> None:
        self.rows, self.counts, self.has_people = len(rows), whole.counts_of(rows), whole.has_people
        self._whole, self._kept, self._groups = whole, rows, {}

    def labels(self, field: Field, match: Match, intervals: IntervalLabels | None) -> Labels:
        column = self._whole.labels(field, match, intervals)
        return column._replace(codes=column.codes[self._kept])

    def matches(self, field: Field, match: Match, intervals: IntervalLabels | None) -> Labels:
        column = self._whole.matches(field, match, intervals)
        return column._replace(codes=column.codes[self._kept])

    def numbers(self, field: Field) -> list[Floats]:
        return [block[self._kept] for block in self._whole.numbers(field)]

    @cached_property
    def people(self) -> People:
        return self._whole.people.of_rows(self._kept)
