"""A request with its job and its cost, and the answer that comes of it."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Self

from .. import __version__
from .._data.summaries.queries import Summary
from .._jobs.job import Job
from .._jobs.request import Request
from .._privacy.budget import Claim, Cost
from .._privacy.guarantee import Guarantee
from .._privacy.questions import Question
from .._sampling.randomness import RandomBytes
from .shape import Shape


@dataclass(frozen=True)
class Release:
    """A private answer.

    Attributes:
        value: The answer, or None if it was withheld; with `by`, a dict of these by group.
            Without `groups`, it has only the groups that were found.
        guarantee: What this answer alone promises, which is also its cost.
        mechanism: The method that drew it.
        interval: Its confidence interval, if it has one; with `by`, a dict by group.
        replayed: Whether it is a stored answer, given again for nothing.
        bounds: What each person's value was clamped to, where a sum, a mean or a count of rows
            found that privately. They are private answers too, and may be published.
    """

    value: Any
    guarantee: Guarantee = field(repr=False)
    mechanism: str
    interval: Any = None
    replayed: bool = False
    bounds: tuple[float, float] | None = None
    _shape: Shape = field(default_factory=Shape, repr=False, compare=False)

    def to_arrow(self) -> Any:
        """The answer as a `pyarrow.Table`, with a row for each group, or one row without `by`.

        The columns of `by` come first. Then there is one for each number or pick in an answer, and
        for each end of an interval. What was withheld is null.
        """
        return self._shape.to_arrow(self.value, self.interval)


@dataclass(frozen=True, eq=False)
class Order:
    """A request, its job, what it is to spend, and the name under which it is drawn once."""

    request: Request
    job: Job
    guarantee: Guarantee
    name: str | None = None

    @property
    def cost(self) -> Cost:
        """What a budget is charged."""
        return Cost.of(self.guarantee)

    def at(self, cost: Cost) -> Self:
        """The order at the cost that was paid, which a rounding may have cut."""
        if cost == self.cost:
            return self
        guarantee = replace(self.guarantee, **vars(cost))
        return replace(self, job=self.job.with_delta(cost.delta), guarantee=guarantee)

    def claim(self, origin: Question) -> Claim:
        """What it asks of a budget. Its name stands for just this question."""
        cost, asked = self.cost, {"job": self.request.name} | self.request.parameters(self.job)
        budget = {self.job.spends: cost.allowance, "delta": cost.delta}
        return Claim(self.name, asked | budget | origin | {"version": __version__}, cost)

    def outcomes(self, summary: Summary, random_bytes: RandomBytes) -> list[Any]:
        """Draw."""
        return self.job.outcomes(summary, self.cost.allowance, random_bytes)

    def release(self, outcomes: list[Any], replayed: bool = False) -> Release:
        """The outcomes, as the caller's answer."""
        job = self.job
        values, intervals = list(map(job.value, outcomes)), list(map(job.interval, outcomes))
        if job.scope.groups is None:
            (value,), (interval,) = values, intervals
        else:
            names = job.group_names(outcomes)
            value = dict(zip(names, values, strict=True))
            interval = dict(zip(names, intervals, strict=True)) if job.has_intervals else None
        bounds = next(filter(None, map(job.found_bounds, outcomes)), None)
        return Release(value, self.guarantee, job.mechanism, interval, replayed, bounds, self.shape)

    @property
    def shape(self) -> Shape:
        """The form of its answer."""
        groups, q = self.job.scope.groups, getattr(self.request, "q", None)
        return Shape(
            self.name or self.request.name,
            () if groups is None else groups.columns,
            q if isinstance(q, tuple) else None,
            self.job.has_intervals,
        )


def plain(answer: Any) -> Any:
    """An answer as JSON values. A label of another type becomes its text."""
    if isinstance(answer, dict):
        return {str(key): plain(value) for key, value in answer.items()}
    if isinstance(answer, list | tuple):
        return list(map(plain, answer))
    if type(answer) is float and math.isfinite(answer):
        return answer
    return answer if answer is None or type(answer) in (int, bool) else str(answer)
