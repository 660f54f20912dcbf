"""What a job is: a request in its setting, ready to turn a summary into a private answer."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar, Self

from .._data.summaries.queries import Query, Summary, Tally
from .._errors import ParameterError
from .._privacy.budget import Cost
from .._privacy.guarantee import Guarantee, Measure, spending
from .._sampling.randomness import RandomBytes
from .scope import Scope
lazy from .._oracle.process import Oracle

#: The limit on the grouped answers of one release, as text. In memory they take ten times that.
MAX_ANSWER_BYTES = 100_000_000
#: What a number or a label in an answer is taken to need, besides its label and its group's.
ITEM_BYTES = 40


@dataclass(frozen=True, eq=False, kw_only=True)
class Job(ABC):
    """It alone knows its summary, scores, guarantee and error bound.

    A subclass speaks of one group, whose draw must be private under `scope.adds_or_removes`.
    This class shares the budget among the groups. An outcome is an answer as JSON values, such as
    a candidate's index, so that a ledger can store it.

    Where a method takes `epsilon`, that is the cost's `allowance`: a ρ, if the job `spends` ρ.
    """

    #: What its error is counted in.
    error_unit: ClassVar[str]
    #: Whether it adds `Noise`. Then it may spend ρ itself, and its own theorem covers its groups.
    adds_noise: ClassVar[bool] = False
    #: What shares the budget among the groups, if it adds no noise.
    grouped_theorem: ClassVar[str] = "ExpMech.grouped_guarantee"

    scope: Scope
    #: The method that draws. Never "auto".
    mechanism: str
    #: The one theorem from neighbouring tables to the running sampler's answer.
    theorem: str
    delta: Fraction = Fraction(0)
    #: Whether each answer comes with an `interval`, unless it is withheld.
    has_intervals: bool = False

    @abstractmethod
    def query(self) -> Query:
        """The summary that it needs, of whichever rows it is given."""

    def filtered_query(self) -> Query:
        """What the data is asked: `query`, of the rows that pass the request's filter."""
        return replace(self.query(), where=self.scope.where)

    @abstractmethod
    def rho_factors(self) -> dict[str, Fraction]:
        """One group's ρ/ε² by `mechanism`, and by others to compare. Empty if it spends δ."""

    @abstractmethod
    def scores(self, summary: Summary) -> list[tuple[Any, Fraction]]:
        """Each candidate with its exact score, in the job's own units. Not private."""

    @abstractmethod
    def draw(self, tally: Tally, epsilon: Fraction, random_bytes: RandomBytes) -> Any:
        """One group's outcome, at that group's ε."""

    @abstractmethod
    def value(self, outcome: Any) -> Any:
        """An outcome as the caller's answer."""

    @abstractmethod
    def group_error(self, epsilon: Fraction, beta: Fraction) -> float:
        """A proved bound on a group's error at that group's ε, but for a chance of `beta`."""

    def group_expected_errors(self, epsilon: Fraction) -> dict[str, float]:
        """By mechanism, the mean error when all rivals tie at the worst gap, if that is known."""
        return {}

    def settled(self) -> dict[str, Any]:
        """The request's parameters that the job fills in or limits, such as a default grid's."""
        return {}

    def items(self) -> Sequence[Any]:
        """The labels in the longest answer that one group can get, with "" for a bare number."""
        return [""]

    def interval(self, outcome: Any) -> Any:
        """An outcome's confidence interval, if one was asked for."""
        return None

    def bounds(self) -> tuple[float, float] | None:
        """The range to which numbers are clamped, if there is one."""
        return None

    def found_bounds(self, outcome: Any) -> tuple[float, float] | None:
        """The range to which an outcome's numbers were clamped, if the draw found it."""
        return None

    def provisos(self) -> dict[str, str]:
        """Those of `facts` without which the error bound would promise too much."""
        return {}

    def facts(self) -> dict[str, str]:
        """What else a reader of the answer should know, such as its resolution."""
        return {}

    def facts_at(self, epsilon: Fraction, beta: Fraction) -> dict[str, str]:
        """`facts`, with those that depend on the budget and fail with a chance of `beta`."""
        return self.facts()

    @property
    def spends(self) -> Measure:
        """What it draws at. A job that spends ρ adds Gaussian noise, and has no ε."""
        return self.scope.spends if self.adds_noise else "epsilon"

    @property
    def factors(self) -> tuple[int, int]:
        """What all the groups cost in ε and in ρ, as multiples of what `draw` is given."""
        return (1, 1) if self.adds_noise else self.scope.factors

    @property
    def share(self) -> Fraction:
        """The part of the allowance that `draw` and `group_error` are given."""
        return Fraction(1, self.factors[0])

    @property
    def counts_people(self) -> bool:
        """Whether its answer is the number of people, with noise. A gate then gives it."""
        return False

    def group_names(self, outcomes: list[Any]) -> Sequence[Any]:
        """The group that each outcome is of, if there are groups."""
        assert self.scope.groups is not None
        return self.scope.groups.names

    def with_delta(self, delta: Fraction) -> Self:
        """The same job, spending this δ."""
        return replace(self, delta=delta)

    def outcomes(self, summary: Summary, epsilon: Fraction, random_bytes: RandomBytes) -> list[Any]:
        """Every group's outcome, for `epsilon` in all."""
        each = epsilon * self.share
        return [self.draw(tally, each, random_bytes) for tally in summary.tallies]

    def proved_outcomes(self, summary: Summary, cost: Cost, oracle: Oracle) -> list[Any]:
        """`outcomes`, drawn by the oracle. Python only hands over, and rearranges the answer."""
        raise NotImplementedError

    def check_proved(self, cost: Cost) -> None:
        """Refuse a request that is past the oracle's limits. They are all public."""
        return

    def error(self, epsilon: Fraction, beta: Fraction) -> float:
        """The bound on each group's error, for `epsilon` in all."""
        return self.group_error(epsilon * self.share, beta)

    def rho_factor(self) -> Fraction | None:
        """The ρ/ε² of all the groups together."""
        factor = self.rho_factors().get(self.mechanism)
        return None if factor is None else factor * self.share**2 * self.factors[1]

    def guarantee(self, epsilon: object = None, rho: object = None) -> Guarantee:
        """What the release promises if it spends `epsilon`, or `rho`."""
        scope = self.scope
        composed = scope.groups is not None and not self.adds_noise
        as_epsilon, as_rho = spending(epsilon, rho, self.rho_factor())
        return Guarantee(
            epsilon=as_epsilon if self.spends == "epsilon" else None,
            rho=as_rho,
            assumes=scope.assumes,
            theorems=(self.theorem, *([self.grouped_theorem] if composed else []), *scope.theorems),
            delta=self.delta,
            neighbors=scope.neighbors,
            unit=scope.unit,
        )


def text_bytes(labels: Iterable[Any]) -> int:
    """What some labels take in JSON."""
    return len(json.dumps("".join(map(str, labels))))


def answer_bytes(items: Sequence[Any], groups: Any, names: Any) -> Any:
    """What so many groups' answers take, if their `names` take so much. Each item has its own."""
    return groups * (len(items) * ITEM_BYTES + text_bytes(items)) + len(items) * names


def check_answers(jobs: Iterable[Job]) -> None:
    """Refuse listed groups whose answers could not be held."""
    size = 0
    for job in jobs:
        if job.scope.groups is not None and not job.scope.finds_groups:
            size += answer_bytes(
                job.items(), job.scope.n_groups, text_bytes(job.scope.groups.names)
            )
    if size > MAX_ANSWER_BYTES:
        raise ParameterError(
            f"the answers would take {size // 10**6:,} MB as text, and the limit is "
            f"{MAX_ANSWER_BYTES // 10**6} MB: ask for fewer groups, or fewer items in each"
        )
