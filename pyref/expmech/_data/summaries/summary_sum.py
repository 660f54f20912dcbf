"""The summaries of disjoint sets of people add up."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..._arrays import Integers
from .queries import Reading, Summary
from .totals import ANY_ITEMS, Totals, numbered

_ANY_GROUPS = 2**63 // ANY_ITEMS


def _ranks[Name: (str, tuple[str, ...])](numbers: dict[Name, int]) -> tuple[list[Name], Integers]:
    """The names in order, and for each number the position of its name among them."""
    names = sorted(numbers)
    return names, numbered(numbers, names).argsort()


def add_reading(total: Reading, other: Reading) -> None:
    """Add to one reading that of some other people's rows."""
    for name, count in vars(other).items():
        if isinstance(count, int):
            setattr(total, name, (getattr(total, name) or 0) + count)
    for text, count in other.unmatched.items():
        total.unmatched[text] = total.unmatched.get(text, 0) + count


class SummarySum:
    """The sum of some summaries of one query. Found groups and labels are matched by their texts.

    Its memory grows with the totals that are not 0, and not with the summaries.
    """

    def __init__(self, first: Summary) -> None:
        self._keys: dict[tuple[str, ...], int] | None = None if first.keys is None else {}
        self._labels: dict[str, int] | None = None if first.labels is None else {}
        self._sizes = None if first.sizes is None else Totals(1, _ANY_GROUPS)
        self._totals, self._groups = Totals(_ANY_GROUPS, ANY_ITEMS), len(first.tallies)
        self._reading = None if first.reading is None else Reading()
        #: No total is greater in size.
        self._bound = 0
        self.add(first)

    def add(self, summary: Summary) -> None:
        """Take in the summary of some more people."""
        groups = np.arange(len(summary.tallies))
        in_group, items, totals = summary.entries()
        if self._reading is not None and summary.reading is not None:
            add_reading(self._reading, summary.reading)
        if self._keys is not None:
            groups = numbered(self._keys, summary.keys or ())
            self._groups = len(self._keys)
        if self._labels is not None:
            items = numbered(self._labels, summary.labels or ())[items]
        if self._sizes is not None:
            self._sizes.add(groups, summary.sizes)
        self._bound += int(np.abs(totals).max(initial=0))
        keys = groups[in_group] * ANY_ITEMS + items
        self._totals.make_room()
        self._totals.add(keys, totals if self._bound < 2**63 else totals.astype(object))

    def summary(self) -> Summary:
        """The summary of them all."""
        places, totals = self._totals.nonzero()
        groups, items = np.divmod(places, ANY_ITEMS)
        keys, labels, sizes, group_ranks = None, None, None, np.arange(self._groups)
        if self._keys is not None:
            keys, group_ranks = _ranks(self._keys)
        if self._labels is not None:
            labels, label_ranks = _ranks(self._labels)
            items = label_ranks[items]
        if self._sizes is not None:
            present, people = self._sizes.nonzero()
            sizes = np.zeros(self._groups, np.int64)
            sizes[group_ranks[present]] = people
        size = int(items.max(initial=0)) + 1
        ordered = Totals(self._groups, size)
        ordered.add(group_ranks[groups] * size + items, totals)
        return Summary(ordered.tallies(), labels, keys, sizes, self._reading)


def added(parts: Iterable[Sequence[Summary]]) -> list[Summary]:
    """The summary for each of some queries, from those of at least one set of people."""
    parts = iter(parts)
    sums = list(map(SummarySum, next(parts)))
    for summaries in parts:
        for total, summary in zip(sums, summaries, strict=True):
            total.add(summary)
    return [total.summary() for total in sums]
