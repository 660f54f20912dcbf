"""What every job is told of its release: whom it protects, in which groups, on what budget."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

from .._data.summaries.queries import Condition, Grouping
from .._errors import ParameterError
from .._privacy.budget import group_factors, grouped_cost
from .._privacy.guarantee import Measure, Neighbors, Unit, check_neighbors
from .labels import Groups

#: The limit on groups times candidates, for a job that scores every candidate in every group.
MAX_SCORES = 100_000_000


@dataclass(frozen=True)
class Scope:
    """The public setting of a job. `measure` is the kind of budget, by which "auto" chooses."""

    neighbors: Neighbors
    unit: Unit
    measure: Measure
    groups: Groups | None
    #: The most groups that one person counts in.
    max_groups: int
    #: A row counts only if it meets all of these.
    where: tuple[Condition, ...] = ()
    #: A group is answered only if its noisy number of people is at least this.
    min_count: int | None = None
    #: The measure of the release's own budget. Noise is geometric for ε, and Gaussian for ρ.
    spends: Measure = "epsilon"
    #: Whether it describes a stored answer from before 0.3.0, when all groups paid by `factors`.
    before_0_3: bool = False

    @classmethod
    def of(
        cls,
        neighbors: Neighbors,
        unit: Unit,
        measure: Measure,
        groups: Groups | None,
        max_groups: int | None,
    ) -> Self:
        """The setting of a request's groups on a table with these terms."""
        check_neighbors(neighbors)
        if groups is None or unit == "row":
            return cls(neighbors, unit, measure, groups, 1)
        if max_groups is None:
            raise ParameterError(
                "by needs max_groups when a person may have several rows: "
                "the most groups that one person counts in"
            )
        return cls(neighbors, unit, measure, groups, min(max_groups, len(groups.names)))

    @property
    def assumes(self) -> str:
        """In words, what the caller must make true."""
        has = "id" if self.unit == "person" else "row"
        return f"the candidates and parameters are public, and a person has one {has}"

    @cached_property
    def grouping(self) -> Grouping | None:
        """What a query needs of the groups."""
        if (groups := self.groups) is None:
            return None
        return Grouping(groups.columns, groups.keys, self.max_groups, groups.match, self.has_gate)

    @property
    def has_gate(self) -> bool:
        """Whether only the groups that pass a gate are answered."""
        return self.finds_groups or self.min_count is not None

    @property
    def theorems(self) -> tuple[str, ...]:
        """What carries a job's guarantee from the rows that it is given to the whole table."""
        return ("ExpMech.Costs.filter",) if self.where else ()

    @property
    def finds_groups(self) -> bool:
        """Whether the groups have no public list."""
        return self.groups is not None and self.groups.keys is None

    @property
    def adds_or_removes(self) -> bool:
        """Whether a group's draw need only protect an added or a removed person."""
        return self.groups is not None or self.neighbors == "add-remove"

    @property
    def factors(self) -> tuple[int, int]:
        """What all the groups cost in ε and in ρ, as multiples of one group's cost."""
        return (1, 1) if self.groups is None else group_factors(self.max_groups, self.neighbors)

    @property
    def share(self) -> Fraction:
        """Each group's share of ε."""
        return Fraction(1, self.factors[0])

    @property
    def n_groups(self) -> int:
        """The number of groups, which is 1 without `by`. Behind a gate, fewer may be drawn."""
        return 1 if self.groups is None else len(self.groups.names)

    def all_groups(self, added: int, replaced: int, measure: Measure) -> int:
        """What all the groups cost, if one costs `added` under add-remove, or `replaced`."""
        if self.groups is None:
            return added if self.neighbors == "add-remove" else replaced
        if self.before_0_3:
            return added * self.factors[0 if measure == "epsilon" else 1]
        return grouped_cost(self.max_groups, self.n_groups, self.neighbors, added, replaced)

    def check_size(self, candidates: int) -> None:
        """Refuse too many scores."""
        if self.groups is not None and len(self.groups.names) * candidates > MAX_SCORES:
            raise ParameterError(f"groups times candidates is limited to {MAX_SCORES:,}")

    def parameters(self) -> dict[str, Any]:
        """All that defines the groups."""
        if self.groups is None:
            return {}
        return {
            "by": self.groups.columns,
            "groups": None if self.finds_groups else self.groups.names,
            **({} if self.min_count is None else {"min_count": self.min_count}),
            "max_groups": self.max_groups,
            "group_match": self.groups.match,
        }
