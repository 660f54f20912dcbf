"""What is the same for every kind of query: its filter, its groups, and their sizes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..readers.batches import Field
from .counting import summariser, value_field
from .meanings import FoundGroups, GroupFinder, LabelView, Meanings, condition_field, group_fields
from .queries import Grouping, Label, LabelCounts, Query, Reading, Summary
from .summary_sum import SummarySum, add_reading

#: A batch of fewer rows is not worth handing to another thread.
_MANY_ROWS = 1 << 17


def fields_of(query: Query) -> list[Field]:
    """All that a query reads."""
    groups = [] if query.grouping is None else group_fields(query.grouping)
    fields = [value_field(query), *groups, *map(condition_field, query.where)]
    return [field for field in fields if field.names]


def labels_of(query: Query) -> Iterator[tuple[LabelView, Iterable[Label] | None]]:
    """Each way in which a query reads labels, and its public ones, if it has a list."""
    if isinstance(query, LabelCounts):
        yield (value_field(query), query.match, query.intervals), query.labels
    if (grouping := query.grouping) is not None:
        for i, field in enumerate(group_fields(grouping)):
            listed = None if grouping.keys is None else [key[i] for key in grouping.keys]
            yield (field, grouping.match, grouping.intervals[i]), listed
    for each in query.where:
        yield (condition_field(each), each.match, each.intervals), each.labels


class Answer:
    """One query's summary so far, for public groups or none."""

    def __init__(self, query: Query, groups: GroupFinder | None) -> None:
        self.query, self.groups, self._part = query, groups, summariser(query, groups)
        sized = groups is not None and (groups.grouping.sized or groups.grouping.keys is None)
        self._sizes = np.zeros(len(groups.keys), np.int64) if groups and sized else None

    def add(self, batch: Meanings) -> None:
        """Take in the rows of a batch that pass the filter."""
        if (batch := batch.where(self.query.where)).rows:
            self.add_kept(batch)

    def add_kept(self, batch: Meanings) -> None:
        """Take in some rows, all of which pass the filter."""
        if batch.has_people:
            self._part.make_room()
        self._part.add(batch)
        if self.groups is not None and self._sizes is not None:
            self._sizes += batch.sizes(self._part.usable(batch), self.groups)

    def describe(
        self, batch: Meanings, reading: Reading, bounds: tuple[float, float] | None
    ) -> None:
        """Add to `reading` what became of the rows that were last taken in."""
        self._part.describe(batch, reading, bounds)

    def summary(self) -> Summary:
        """The answer, once every batch is in."""
        return replace(self._part.summary(), sizes=self._sizes)


class _ForFoundGroups(Answer):
    """Each batch is summed up by itself, as if the groups that occur in it were public."""

    def __init__(self, query: Query, grouping: Grouping) -> None:
        super().__init__(query, None)
        self._grouping = grouping
        nothing = replace(self._part.summary(), tallies=[], keys=[], sizes=np.empty(0, np.int64))
        self._sum = SummarySum(nothing)

    def add_kept(self, batch: Meanings) -> None:
        groups = FoundGroups(self._grouping, batch.group_labels(self._grouping), batch.rows)
        own = Answer(self.query, groups)
        own.add_kept(batch)
        self._part, summary = own._part, own.summary()
        assert summary.sizes is not None
        kept = np.flatnonzero(summary.sizes).tolist()
        keys, sizes = [groups.texts[i] for i in kept], summary.sizes[kept]
        self._sum.add(replace(summary.of_groups(kept), keys=keys, sizes=sizes))

    def summary(self) -> Summary:
        return self._sum.summary()


class Inspected(Answer):
    """An answer that also says what became of the cells. `bounds` are for `clamped`."""

    def __init__(self, query: Query, bounds: tuple[float, float] | None) -> None:
        (self._answer,) = answers_to([query])
        self.query, self.groups, self._bounds = query, None, bounds
        self._reading = Reading(rows_dropped=0 if query.where else None)

    def add(self, batch: Meanings) -> None:
        kept = batch.where(self.query.where)
        found = Reading(rows_dropped=batch.records - kept.records if self.query.where else None)
        if kept.rows:
            self._answer.add_kept(kept)
            self._answer.describe(kept, found, self._bounds)
        if kept.rows and kept.has_people:
            people = kept.people.of_row + 1  # 0 takes the rows without a person
            rows = kept.occurrences(people, int(people.max()) + 1)
            found.rows_without_person = int(rows[0])
            found.people = int(np.count_nonzero(rows[1:]))
            found.repeated_people = int(np.count_nonzero(rows[1:] > 1))
        add_reading(self._reading, found)

    def summary(self) -> Summary:
        return replace(self._answer.summary(), reading=self._reading)


def answers_to(queries: Sequence[Query]) -> list[Answer]:
    """An answer to each query, with no rows yet. Those with one grouping find its groups once."""
    groupings = {query.grouping for query in queries}
    finders = {each: GroupFinder(each) for each in groupings if each and each.keys is not None}
    return [
        Answer(query, finders[query.grouping] if query.grouping else None)
        if query.grouping is None or query.grouping in finders
        else _ForFoundGroups(query, query.grouping)
        for query in queries
    ]


def add_all(answers: Sequence[Answer], batches: Iterator[Meanings]) -> None:
    """Give every batch to every answer, in order.

    A large batch is added up on a second thread, while this one reads the next and finds its
    groups. So the data is only ever read by the caller's thread, as a database's cursor demands.
    """
    finders = [answer.groups for answer in answers if answer.groups and not answer.query.where]

    def add(batch: Meanings) -> None:
        for answer in answers:
            answer.add(batch)

    for first in batches:
        if first.rows < _MANY_ROWS or first.has_people:
            add(first)
            continue
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(1) as worker:
            adding = worker.submit(add, first)
            for batch in batches:
                for finder in finders:
                    batch.groups(finder)
                adding.result()
                adding = worker.submit(add, batch)
            adding.result()
