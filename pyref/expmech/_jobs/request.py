"""A request: what a user asks of a job, as one frozen value that checks itself."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields, replace
from fractions import Fraction
from typing import Any, ClassVar, Self

from .._data.summaries.queries import Condition, Label, Match
from .._errors import ParameterError
from .._numbers import as_written, chance, integer
from .._privacy.guarantee import Measure, Neighbors, Unit
from .gated import Gated
from .job import Job, check_answers
from .labels import Groups, check_intervals, check_match, conditions_of, filter_of
from .scope import Scope

#: The least δ. Below it a threshold protects no better, and is slow to find.
MIN_DELTA = Fraction(1, 10**300)
MAX_MIN_COUNT = 10**15


def derived() -> Any:
    """A field that is no parameter: `check` works it out from the others, and keeps it."""
    return field(init=False, repr=False, compare=False)


@dataclass(frozen=True, kw_only=True)
class Request(ABC):
    """Its fields are the user's parameters, but for the data and the budget.

    Every interface reads them: the functions, the table, the commands, the release file, `plan`,
    `inspect` and the ledger. Those here are the filter and the groups, which every job takes.
    """

    #: The name of its function, its method, its command and its job in a release file.
    name: ClassVar[str]
    #: What its parameters mean, where `_parameters.SHARED` does not say.
    meanings: ClassVar[frozendict[str, str]] = frozendict()

    where: Any = None
    by: Any = None
    groups: Any = None
    max_groups: int | None = None
    min_count: int | None = None
    delta: Any = None
    match: Match = "loose"
    conditions: tuple[Condition, ...] = derived()

    def __post_init__(self) -> None:
        check_match(self.match)
        self._keep(where=filter_of({} if self.where is None else self.where))
        self._keep(conditions=conditions_of(self.where, self.match))
        if self.by is not None:
            self._keep(groups=Groups.of(self.by, self.groups, self.match))
        elif any(each is not None for each in (self.groups, self.max_groups, self.min_count)):
            raise ParameterError("groups, max_groups and min_count need by: the column to group by")
        if self.max_groups is not None:
            self._keep(max_groups=integer(self.max_groups, "max_groups", 1))
        if self.min_count is not None:
            self._keep(min_count=integer(self.min_count, "min_count", 1, MAX_MIN_COUNT))
        self._check_delta()
        self.check()

    @property
    def finds_labels(self) -> bool:
        """Whether its job spends δ on labels of its own."""
        return False

    def listed_labels(self) -> list[Label]:
        """The normal forms of the candidates that cells are to match."""
        return []

    def _check_intervals(self) -> None:
        check_intervals(self.listed_labels(), "candidates")
        if self.groups is not None:
            for column in zip(*self.groups.keys or (), strict=True):
                check_intervals(column, "groups")

    def _check_delta(self) -> None:
        finds_groups = self.groups is not None and self.groups.keys is None
        if self.delta is not None:
            self._keep(delta=as_written(self.delta, "delta"))
        if not (finds_groups or self.finds_labels):
            if self.delta:
                raise ParameterError(
                    "give a public list or delta, and not both: delta is only for finding labels, "
                    "or with by, for finding groups"
                )
        elif self.delta is None:
            raise ParameterError(
                "by needs groups, a public list such as groups=['CA', 'NY']; or else delta, such "
                "as 1e-8, to find the large groups in the data"
                if finds_groups
                else "give candidates, a public list; or else delta, such as 1e-8, to find the "
                "common labels in the data"
            )
        elif chance(self.delta, "delta") < MIN_DELTA:
            raise ParameterError(f"delta must be at least {float(MIN_DELTA):g}")

    @abstractmethod
    def check(self) -> None:
        """Refuse a parameter that is wrong on any table, and `_keep` the others as checked."""

    @abstractmethod
    def within(self, scope: Scope) -> Job:
        """The job that answers it in this setting."""

    def _keep(self, **checked: Any) -> None:
        """Hold these fields in their checked form, such as a tuple in place of an iterator."""
        vars(self).update(checked)

    @classmethod
    def takes(cls) -> dict[str, bool]:
        """The names of its parameters, and whether each is required."""
        return {each.name: each.default is MISSING for each in fields(cls) if each.init}

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> Self:
        """The request whose parameters are among these arguments."""
        keys = cls.takes()
        if missing := [key for key in keys if keys[key] and key not in arguments]:
            raise ParameterError(f"{missing[0]} is required")
        return cls(**{key: arguments[key] for key in keys if key in arguments})

    def job(
        self,
        neighbors: Neighbors = "replace",
        unit: Unit = "row",
        measure: Measure = "epsilon",
        spends: Measure | None = None,
        before_0_3: bool = False,
    ) -> Job:
        """The job that answers it on a table with these terms. By default it spends `measure`."""
        if not before_0_3:  # a stored answer may be for labels that were then only text
            self._check_intervals()

        def job_on(groups: Groups | None) -> Job:
            scope = Scope.of(neighbors, unit, measure, groups, self.max_groups)
            scope = replace(scope, spends=spends or measure, before_0_3=before_0_3)
            return self.within(replace(scope, where=self.conditions, min_count=self.min_count))

        if self.groups is not None and (self.groups.keys is None or self.min_count):
            job: Job = Gated.of(job_on, self.groups, self.delta or Fraction(0))
        else:
            job = job_on(self.groups)
        check_answers([job])
        return job

    def parameters(self, job: Job) -> dict[str, Any]:
        """Its fields, as its job settled them. They are all that defines the question."""
        shared = Request.takes()
        own = {key: getattr(self, key) for key in self.takes() if key not in shared}
        own |= {f"where {column!r}": labels for column, labels in self.where.items()}
        own |= {"where_match": self.match} if self.where else {}
        return own | job.settled() | job.scope.parameters() | {"mechanism": job.mechanism}
