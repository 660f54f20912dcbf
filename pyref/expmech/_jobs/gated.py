"""Any job, for the groups that pass a gate. They are public once it is drawn.

The job is set up before the charge, for as many groups as may pass. So nothing about the data can
make it refuse, and what it says of itself holds whichever groups pass. Lean: `Oracle.gated`.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NoReturn, Self

import numpy as np

from .._data.cells.rules import number
from .._data.summaries.queries import Query, Summary, Tally
from .._errors import ParameterError
from .._privacy.budget import Cost
from .._privacy.guarantee import Guarantee
from .._sampling.randomness import RandomBytes
from .gate import Gate, Passed, sizes_moved
from .job import MAX_ANSWER_BYTES, Job, answer_bytes, text_bytes
from .labels import Groups
lazy from .._oracle.process import Oracle

#: The gate's part of the budget: the first at which it is sharp, or else the last.
SHARES = Fraction(1, 20), Fraction(1, 10), Fraction(1, 5), Fraction(1, 3)
#: The limit on the groups that are found. It is the first whose answers could be held.
MOST_FOUND = tuple(10**n for n in range(6, -1, -1))


def _natural(key: tuple[str, ...]) -> list[tuple[float, str]]:
    """The order in which people list labels: 9 before 10, and numbers before words."""
    return [(math.inf if math.isnan(value := number(text)) else value, text) for text in key]


@dataclass(frozen=True, eq=False, kw_only=True)
class Gated(Job):
    """An outcome is None for a listed group that does not pass. Otherwise it is a dict.

    That has the job's `outcome`, and for a found group the texts of its labels, as `group`.
    """

    adds_noise = True

    job: Job
    #: The same job for fewer found groups. It refuses as many as it could not answer.
    job_for: Callable[[int], Job]

    @classmethod
    def of(cls, job_on: Callable[[Groups], Job], groups: Groups, delta: Fraction) -> Gated:
        """The job that `job_on` gives, behind the gate of its scope. `delta` is for them both."""

        def job_for(most: int) -> Job:
            job = job_on(replace(groups, names=range(most)))
            if most > 1 and answer_bytes(job.items(), most, 0) > MAX_ANSWER_BYTES:
                raise ParameterError("the answers would be too large")
            return job

        job = job_on(groups) if groups.keys is not None else _for_most(job_for)
        kind = _Sizes if job.counts_people else Gated
        return kind(
            scope=job.scope,
            mechanism="threshold" if job.counts_people else job.mechanism,
            theorem="ExpMech.gated_costs",
            has_intervals=job.has_intervals,
            job=job,
            job_for=job_for,
        ).with_delta(delta)

    @property
    def error_unit(self) -> str:  # type: ignore[override]
        """The job's."""
        return self.job.error_unit

    def with_delta(self, delta: Fraction) -> Self:
        """Where both the groups and the job's labels are found, each has half."""
        own = delta / 2 if self.scope.finds_groups else delta
        return replace(
            self, delta=delta, job=self.job.with_delta(own) if self.job.delta else self.job
        )

    def _shares(self) -> Sequence[Fraction]:
        return SHARES if self.scope.min_count else SHARES[-1:]

    def gate(self, allowance: Fraction) -> Gate:
        """The gate, if this is the allowance of the whole release."""
        delta = self.delta - self.job.delta
        *lesser, last = (Gate(self.scope, share * allowance, delta) for share in self._shares())
        return next((gate for gate in lesser if gate.is_sharp()), last)

    def _rest(self, allowance: Fraction) -> dict[str, Fraction]:
        """What the gate leaves to the job, by the name of its measure."""
        return {self.spends: allowance - self.gate(allowance).allowance}

    def job_cost(self, allowance: Fraction) -> Cost:
        """What that buys. Any refusal of it has been made by `guarantee`."""
        return Cost.of(Job.guarantee(self.job, **self._rest(allowance)))

    def rho_factors(self) -> dict[str, Fraction]:
        """With a geometric gate, whichever share it has."""
        if (own := self._job_factor()) is None or (self.delta and self.scope.measure != "rho"):
            return {}
        scope = self.scope
        gate = Fraction(sizes_moved(scope, "rho"), 2 * sizes_moved(scope, "epsilon") ** 2)
        return {self.mechanism: max(gate * s**2 + own * (1 - s) ** 2 for s in self._shares())}

    def _job_factor(self) -> Fraction | None:
        return self.job.rho_factor()

    def guarantee(self, epsilon: object = None, rho: object = None) -> Guarantee:
        """It refuses a budget that is too small for the gate, or for the job."""
        promise = super().guarantee(epsilon, rho)
        allowance = Cost.of(promise).allowance
        self.gate(allowance).noise.check("the groups' sizes")
        return replace(promise, theorems=tuple(dict.fromkeys(self._theorems(promise))))

    def _theorems(self, promise: Guarantee) -> tuple[str, ...]:
        own = self.job.guarantee(**self._rest(Cost.of(promise).allowance))
        return *promise.theorems, *own.theorems

    def query(self) -> Query:
        return self.job.query()

    def draw(self, tally: Tally, epsilon: Fraction, random_bytes: RandomBytes) -> NoReturn:
        raise NotImplementedError("no group is drawn apart from the gate")

    def outcomes(self, summary: Summary, epsilon: Fraction, random_bytes: RandomBytes) -> list[Any]:
        assert summary.sizes is not None
        passed = self.gate(epsilon).passed(summary.sizes, random_bytes)
        return self._of_passed(
            summary,
            self._chosen(summary, passed, self.scope.n_groups),
            lambda part: self.job.outcomes(part, self.job_cost(epsilon).allowance, random_bytes),
        )

    def _most_proved(self, cost: Cost) -> int:
        """How many groups the Lean sampler can draw the job for. It refuses a list of more."""
        own = self.job_cost(cost.allowance)

        def checked(job: Job) -> Job:
            job.check_proved(own)
            return job

        if not self.scope.finds_groups:
            return checked(self.job).scope.n_groups
        return _for_most(lambda most: checked(self.job_for(most))).scope.n_groups

    def check_proved(self, cost: Cost) -> None:
        self._most_proved(cost)

    def proved_outcomes(self, summary: Summary, cost: Cost, oracle: Oracle) -> list[Any]:
        assert summary.sizes is not None
        passed = self.gate(cost.allowance).proved_passed(summary.sizes, oracle)
        return self._of_passed(
            summary,
            self._chosen(summary, passed, self._most_proved(cost)),
            lambda part: self.job.proved_outcomes(part, self.job_cost(cost.allowance), oracle),
        )

    def _chosen(self, summary: Summary, passed: Passed, most: int) -> Passed:
        """Of found groups, the greatest that can be held, in the order of their labels.

        It sees only the labels and the noisy sizes of those that passed, and those are private.
        """
        if summary.keys is None:
            return passed
        keys, items = [summary.keys[i] for i in passed.positions.tolist()], self.job.items()
        greatest = np.argsort(-passed.sizes, kind="stable")[:most]
        labels = np.array([text_bytes(keys[i]) for i in greatest.tolist()], np.int64)
        fit = answer_bytes(items, np.arange(len(labels)) + 1, labels.cumsum()) <= MAX_ANSWER_BYTES
        order = sorted(greatest[fit].tolist(), key=lambda i: _natural(keys[i]))
        return Passed(passed.positions[order], passed.sizes[order])

    def _drawn(
        self, summary: Summary, passed: Passed, draw: Callable[[Summary], list[Any]]
    ) -> list[Any]:
        return draw(summary.of_groups(passed.positions.tolist())) if len(passed.positions) else []

    def _of_passed(
        self, summary: Summary, passed: Passed, draw: Callable[[Summary], list[Any]]
    ) -> list[Any]:
        """A found group's position among the others is private, so an outcome holds its labels."""
        drawn = dict(
            zip(passed.positions.tolist(), self._drawn(summary, passed, draw), strict=True)
        )
        if (keys := summary.keys) is not None:
            return [{"group": list(keys[i]), "outcome": each} for i, each in drawn.items()]
        return [{"outcome": drawn[i]} if i in drawn else None for i in range(len(summary.tallies))]

    def group_names(self, outcomes: list[Any]) -> Sequence[Any]:
        groups = self.scope.groups
        assert groups is not None
        if not self.scope.finds_groups:
            return groups.names
        return [groups.name_of(outcome["group"]) for outcome in outcomes]

    def value(self, outcome: Any) -> Any:
        return None if outcome is None else self.job.value(outcome["outcome"])

    def interval(self, outcome: Any) -> Any:
        return None if outcome is None else self.job.interval(outcome["outcome"])

    def found_bounds(self, outcome: Any) -> tuple[float, float] | None:
        return None if outcome is None else self.job.found_bounds(outcome["outcome"])

    def group_error(self, epsilon: Fraction, beta: Fraction) -> float:
        """The job's, for a group that passes."""
        return self.job.error(self.job_cost(epsilon).allowance, beta)

    def scores(self, summary: Summary) -> list[tuple[Any, Fraction]]:
        return self.job.scores(summary)

    def settled(self) -> dict[str, Any]:
        return self.job.settled()

    def items(self) -> Sequence[Any]:
        return self.job.items()

    def bounds(self) -> tuple[float, float] | None:
        return self.job.bounds()

    def provisos(self) -> dict[str, str]:
        return self.job.provisos()

    def _groups_fact(self) -> dict[str, str]:
        if not self.scope.finds_groups:
            return {}
        assert self.scope.groups is not None
        spelling = (
            "A label is spelt as in the data"
            if self.scope.groups.match == "exact"
            else "Labels that differ in case or spacing are one group, which is spelt in lower case"
        )
        return {
            "groups": "they were found in the data, and small ones are left out, so a group that "
            f"is absent may well have people. {spelling}. If over {self.scope.n_groups:,} pass, or "
            "more than can be drawn or held, only the greatest are shown"
        }

    def facts(self) -> dict[str, str]:
        return self.job.facts() | self._groups_fact()

    def facts_at(self, epsilon: Fraction, beta: Fraction) -> dict[str, str]:
        gate = self.gate(epsilon)
        rule = (
            f"{gate.rule(beta)}. This takes {gate.allowance / epsilon} of the cost in {self.spends}"
        )
        own = self.job.facts_at(self.job_cost(epsilon).allowance, beta)
        return own | self._groups_fact() | {"sizes": rule}


@dataclass(frozen=True, eq=False, kw_only=True)
class _Sizes(Gated):
    """For a count of people, the gate's noisy size is the answer. So it has the whole budget."""

    def _shares(self) -> Sequence[Fraction]:
        return [Fraction(1)]

    def _job_factor(self) -> Fraction:
        return Fraction(0)

    def _theorems(self, promise: Guarantee) -> tuple[str, ...]:
        return "ExpMech.Gate.costs", *self.scope.theorems

    def _most_proved(self, cost: Cost) -> int:
        return self.scope.n_groups

    def _drawn(
        self, summary: Summary, passed: Passed, draw: Callable[[Summary], list[Any]]
    ) -> list[Any]:
        sizes: list[int] = passed.sizes.tolist()
        return sizes

    def value(self, outcome: Any) -> Any:
        return None if outcome is None else outcome["outcome"]

    def group_error(self, epsilon: Fraction, beta: Fraction) -> float:
        """That of a count that is given (`ExpMech.Noise.add_accuracy`)."""
        return self.gate(epsilon).noise.bound(beta)

    def facts_at(self, epsilon: Fraction, beta: Fraction) -> dict[str, str]:
        rule = (
            f"{self.gate(epsilon).rule(beta)}. That noisy number is the count, so those near the "
            "threshold tend to be too high"
        )
        return self.facts() | {"sizes": rule}


def _for_most(job_for: Callable[[int], Job]) -> Job:
    """The job for the most groups that it accepts. A refusal of one group is not about size."""
    for most in MOST_FOUND[:-1]:
        with suppress(ParameterError):
            return job_for(most)
    return job_for(MOST_FOUND[-1])
