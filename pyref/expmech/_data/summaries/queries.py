"""What may be asked of a table, and the summaries that it answers with.

A query holds public parameters alone. Where the table has people, each person's contribution is
bounded from their own rows; where it has none, each row is a person.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ..._arrays import Floats, Integers
from ..cells.rules import Label as Label
from ..cells.rules import Match as Match
from .bins import Bins
from .intervals import IntervalLabels
from .steps import Steps

#: What a person's many values come to. The rules are in `shares`.
PerPerson = Literal["spread", "median", "mean", "sum"]


@dataclass(frozen=True, eq=False)
class Grouping:
    """Groups. A row belongs to the one that its `columns` name, or to none.

    Of the groups in which a person has a row that the query can use, they keep `max_groups`, which
    a fixed public hash chooses.
    """

    columns: tuple[Any, ...]
    #: For each public group, the normal form of its label in each of the columns. Or None, for the
    #: groups of the data that someone keeps.
    keys: Sequence[tuple[Label, ...]] | None
    max_groups: int
    match: Match = "loose"
    #: Whether the summary is to have `sizes`, as it always has without `keys`.
    sized: bool = False

    @cached_property
    def intervals(self) -> list[IntervalLabels | None]:
        """For each column, the intervals among its public labels."""
        if self.keys is None:
            return [None] * len(self.columns)
        return [IntervalLabels.of(dict.fromkeys(labels)) for labels in zip(*self.keys, strict=True)]


@dataclass(frozen=True, eq=False)
class Condition:
    """A row meets it if its cell in `column` matches one of the labels."""

    column: Any
    #: Distinct normal forms.
    labels: Sequence[Label]
    match: Match = "loose"

    @cached_property
    def intervals(self) -> IntervalLabels | None:
        """The intervals among the labels."""
        return IntervalLabels.of(self.labels)


@dataclass(frozen=True, eq=False)
class Filtered:
    """What every kind of query has, besides a `grouping`."""

    #: The rows that fail one of these are dropped, before anyone's share is decided.
    where: tuple[Condition, ...] = field(default=(), kw_only=True)


@dataclass(frozen=True, eq=False)
class LabelCounts(Filtered):
    """How many people name each label.

    In a group, a person keeps `max_items` of their labels, which a fixed public hash chooses.
    """

    column: Any
    #: Distinct normal forms; or None for those of the data that have a count after the bounding.
    labels: Sequence[Label] | None
    match: Match = "loose"
    max_items: int | None = None
    grouping: Grouping | None = None
    #: To count rows, and not people: the most that a person keeps in a group. They are spread
    #: evenly over that person's rows, as `shares.spread` lays units.
    max_rows: int | None = None

    @cached_property
    def intervals(self) -> IntervalLabels | None:
        """The intervals among the labels."""
        return IntervalLabels.of(self.labels or ())


@dataclass(frozen=True, eq=False)
class BinCounts(Filtered):
    """How many units fall in each bin. Everyone who has a value has `units` of them.

    A value is in bin i if exactly i of the sorted `edges` are at most it. With "spread", a person's
    units are laid evenly along their sorted values. Otherwise all lie at their lower median, their
    mean or their sum.
    """

    column: Any
    edges: Floats
    grouping: Grouping | None = None
    per_person: PerPerson = "median"
    #: From 1 to 2²⁰.
    units: int = 1

    @cached_property
    def bins(self) -> Bins:
        """The bins between the edges."""
        return Bins(self.edges)


@dataclass(frozen=True, eq=False)
class RatingSums(Filtered):
    """Each column's sum of trunc(clamp(x)·2^shift) - trunc(low·2^shift), over the values x.

    A person with several values in a column adds the mean of their terms, rounded down. `clamp` is
    to [low, high]. The term for x = high must be below 2³².
    """

    columns: Sequence[Any]
    low: float
    high: float
    shift: int
    grouping: Grouping | None = None


@dataclass(frozen=True, eq=False)
class StepTotals(Filtered):
    """In each of some steps, how many people's values lie there, and their exact total.

    A person's value is the mean or the sum of their numbers; or how many rows they have, which
    reads no column. `steps.held_in` reads the tallies.
    """

    column: Any
    steps: Steps
    per_person: Literal["mean", "sum", "rows"]
    grouping: Grouping | None = None


type Query = LabelCounts | BinCounts | RatingSums | StepTotals


@dataclass(frozen=True)
class Tally:
    """The totals of one group that are not 0, by label, bin or column. `index` increases."""

    index: Integers
    #: Of dtype int64, or Python integers where that could overflow.
    total: NDArray[Any]

    def dense(self, size: int) -> NDArray[Any]:
        """All `size` totals."""
        totals = np.zeros(size, self.total.dtype)
        totals[self.index] = self.total
        return totals


@dataclass(frozen=True)
class Summary:
    """The answer to a query. Not private."""

    #: One for each group, or just one without a grouping.
    tallies: list[Tally]
    #: Where the query had no labels: the text of each normal form, sorted. `index` points here.
    labels: list[str] | None = None
    #: Where the grouping had no keys: the texts of each group's normal forms, sorted.
    keys: list[tuple[str, ...]] | None = None
    #: Where it was asked for: how many people keep each group.
    sizes: Integers | None = None
    #: Only for `inspect`.
    reading: Reading | None = None

    def entries(self) -> tuple[Integers, Integers, NDArray[Any]]:
        """All the tallies end to end: each total's group, its index, and the total."""
        tallies, nothing = self.tallies, np.empty(0, np.int64)
        return (
            np.arange(len(tallies)).repeat([len(tally.index) for tally in tallies]),
            np.concatenate([nothing, *(tally.index for tally in tallies)]),
            np.concatenate([nothing, *(tally.total for tally in tallies)]),
        )

    def of_groups(self, positions: Sequence[int]) -> Summary:
        """The summary of some of its groups, as if those were the public ones."""
        return Summary([self.tallies[i] for i in positions], self.labels)


@dataclass
class Reading:
    """What became of the cells that a query read. Not private."""

    cells: int = 0
    #: Missing, oversized and unusable cells.
    skipped: int = 0
    #: Numbers outside the grid or the bounds.
    clamped: int = 0
    #: The cells that name no candidate, with their counts.
    unmatched: dict[str, int] = field(default_factory=dict)
    #: These three are None without `person`.
    people: int | None = None
    repeated_people: int | None = None
    rows_without_person: int | None = None
    #: The rows that fail the filter, which no other count includes. None without a filter.
    rows_dropped: int | None = None
    #: The records of a text file that span lines. None for other data.
    multiline_records: int | None = None
