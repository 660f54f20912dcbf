"""A request: what a user asks of a job, as one frozen value that checks itself."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields, replace
from typing import Any, ClassVar, Self

from .._data.summaries.queries import Condition, Match
from .._errors import ParameterError
from .._numbers import integer
from .._privacy.guarantee import Measure, Neighbors, Unit
from .job import Job, check_answers
from .labels import Groups, check_match, conditions_of, filter_of
from .scope import Scope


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
    match: Match = "loose"
    conditions: tuple[Condition, ...] = derived()

    def __post_init__(self) -> None:
        check_match(self.match)
        self._keep(where=filter_of({} if self.where is None else self.where))
        self._keep(conditions=conditions_of(self.where, self.match))
        if self.by is not None:
            self._keep(groups=Groups.of(self.by, self.groups, self.match))
        elif self.groups is not None or self.max_groups is not None:
            raise ParameterError("groups and max_groups need by: the column to group by")
        if self.max_groups is not None:
            self._keep(max_groups=integer(self.max_groups, "max_groups", 1))
        self.check()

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
        scope = Scope.of(neighbors, unit, measure, self.groups, self.max_groups)
        scope = replace(scope, spends=spends or measure, before_0_3=before_0_3)
        job = self.within(replace(scope, where=self.conditions))
        check_answers([job])
        return job

    def parameters(self, job: Job) -> dict[str, Any]:
        """Its fields, as its job settled them. They are all that defines the question."""
        shared = Request.takes()
        own = {key: getattr(self, key) for key in self.takes() if key not in shared}
        own |= {f"where {column!r}": labels for column, labels in self.where.items()}
        own |= {"where_match": self.match} if self.where else {}
        return own | job.settled() | job.scope.parameters() | {"mechanism": job.mechanism}
