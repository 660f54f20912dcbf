"""What holds private data and its budget, and carries out orders."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import fields
from fractions import Fraction
from functools import partial
from typing import Any, Literal

from .._data.readers.files import TableFile
from .._data.source import Source
from .._data.summaries.queries import Summary
from .._errors import DataTypeError, ParameterError, ParameterTypeError
from .._jobs.job import Job, check_answers
from .._jobs.request import Request
from .._jobs.scope import Scope
from .._numbers import Number, as_written
from .._privacy.budget import Budget, Claim, Cost, MemoryBudget, Terms
from .._privacy.guarantee import Guarantee, Measure, Neighbors, Unit, measure_of
from .._privacy.questions import Question, is_before_0_3, is_of_0_2
from .._sampling.randomness import RandomBytes
from .old_answers import as_in_0_2
from .order import Order, Release, plain
lazy from .._oracle.process import Oracle
lazy from .._privacy.ledger import Ledger

#: What draws: the Python code, or the program that is proved in Lean.
Sampler = Literal["python", "lean"]


def _check_sampler(sampler: object, random_bytes: RandomBytes) -> None:
    if not isinstance(sampler, str) or sampler not in ("python", "lean"):
        raise ParameterError("sampler must be 'python' or 'lean'")
    if sampler == "lean" and random_bytes is not os.urandom:
        raise ParameterError("the Lean sampler reads the system's bytes, so takes no random_bytes")


def sampler_of(answer: dict[str, Any]) -> Sampler:
    """What drew a stored answer. Version 0.2.0 had one sampler, and did not say."""
    sampler: Sampler = answer.get("sampler", "python")
    return sampler


def _written(value: Number | None, name: str) -> Fraction | None:
    return None if value is None else as_written(value, name)


def _unit_name(person: Any, one_row_each: object) -> str:
    """What a ledger calls the unit. Its owner must state it: a wrong guess would be a leak."""
    if not isinstance(one_row_each, bool):
        raise ParameterTypeError("one_row_each must be True or False")
    if (person is not None) == one_row_each:
        raise ParameterError(
            "say whom the table protects, in one way: person=<the column of ids>, "
            "or one_row_each=True if no one has more than one row"
        )
    if one_row_each:
        return "row"
    return f"person:{person if isinstance(person, str | int) else '(ids given apart)'}"


def identity(data: Any) -> dict[str, Any] | None:
    """What tells a file from another, and from itself once it has changed. None for other data."""
    if not isinstance(data, TableFile):
        return None
    options = {each.name: getattr(data, each.name) for each in fields(data)}
    on_disk = options.pop("content") is None and os.path.exists(data.path)
    modified = os.stat(data.path).st_mtime_ns if on_disk else None
    return options | {"path": os.fspath(data.path), "modified": modified}


class Curator:
    """`PrivateTable` and the release file both work through it, and take its parameters."""

    def __init__(
        self,
        data: Any,
        *,
        person: Any = None,
        one_row_each: bool = False,
        epsilon: Number | None = None,
        delta: Number = 0,
        rho: Number | None = None,
        neighbors: Neighbors = "replace",
        ledger: str | os.PathLike[str] | None = None,
        sampler: Sampler = "python",
        random_bytes: RandomBytes = os.urandom,
    ) -> None:
        unit = _unit_name(person, one_row_each)
        _check_sampler(sampler, random_bytes)
        self._sampler = sampler
        self.measure: Measure = measure_of(epsilon, rho)
        self._unit: Unit = "row" if one_row_each else "person"
        self._data, self._neighbors, self._random_bytes = data, neighbors, random_bytes
        total = _written(epsilon, "epsilon"), as_written(delta, "delta"), _written(rho, "rho")
        self.terms = Terms(*total, unit, neighbors)
        self.source = Source(data, person)
        if not self.source.rereadable:
            raise DataTypeError(
                "a PrivateTable reads its data for each release, and an iterator or a pipe can be "
                "read only once: give a list, a frame or a stored file"
            )
        self.budget: Budget = (
            MemoryBudget(self.terms) if ledger is None else Ledger(self.terms, ledger)
        )

    @property
    def guarantee(self) -> Guarantee:
        """What all the releases together promise."""
        terms, neighbors, unit = self.terms, self._neighbors, self._unit
        theorem = "ExpMech.ledger_isPrivate"
        if terms.rho is not None:
            theorem = "ExpMech.ledger_isApproxZCDP" if terms.delta else "ExpMech.ledger_isZCDP"
        elif terms.delta:
            theorem = "ExpMech.ledger_isApproxPrivate"
        assumes = Scope.of(neighbors, unit, self.measure, None, None).assumes
        assumes += "; and nothing else is released from this data"
        return Guarantee(
            terms.epsilon, terms.rho, assumes, (theorem,), terms.delta, neighbors, unit
        )

    def job(self, request: Request, spends: Measure, name: str | None) -> Job:
        """The job that answers a request on this data, or that has answered this name."""
        stored = None if name is None else self.budget.question_of(name)
        if stored is not None and is_before_0_3(stored):  # all noise was then geometric
            return request.job(self._neighbors, self._unit, self.measure, "epsilon", True)
        return request.job(self._neighbors, self._unit, self.measure, spends)

    def as_stored(self, request: Request, name: str | None) -> Request:
        """The request, under the defaults of the version that has answered this name."""
        stored = None if name is None else self.budget.question_of(name)
        return as_in_0_2(request, stored) if stored is not None and is_of_0_2(stored) else request

    def order(
        self, request: Request, epsilon: Number | None, rho: Number | None, name: str | None
    ) -> Order:
        """A request with its cost."""
        if rho is not None and self.measure == "epsilon":
            raise ParameterError("this table's total is in epsilon, so give epsilon, not rho")
        request = self.as_stored(request, name)
        job = self.job(request, measure_of(epsilon, rho), name)
        guarantee = job.guarantee(_written(epsilon, "epsilon"), _written(rho, "rho"))
        return Order(request, job, guarantee, name)

    def release_all(self, orders: Sequence[Order], origin: Question | None = None) -> list[Release]:
        """Check them all, read the data once, and then charge, draw and store each in turn.

        `origin` says where they are asked, if not simply of this data.
        """
        origin = {"file": identity(self._data)} if origin is None else origin
        check_answers(order.job for order in orders)
        claims = [order.claim(origin) for order in orders]
        stored, _ = self.budget.quote(claims)
        new = [order for order, answer in zip(orders, stored, strict=True) if answer is None]
        self.check_sampler(new)
        with Oracle() if new and self._sampler == "lean" else nullcontext() as oracle:
            queries = [order.job.filtered_query() for order in new]
            summaries = iter(self.source.summarise(queries))
            return [
                self._release(order, claim, next(summaries), oracle)
                if answer is None
                else order.release(answer["outcomes"], replayed=True)
                for order, claim, answer in zip(orders, claims, stored, strict=True)
            ]

    def check_sampler(self, orders: Sequence[Order]) -> None:
        """Refuse what the sampler cannot draw."""
        if self._sampler == "lean":
            for order in orders:
                order.job.check_proved(order.cost)

    def _release(
        self, order: Order, claim: Claim, summary: Summary, oracle: Oracle | None
    ) -> Release:
        answer, paid = self.budget.release(claim, partial(self._draw, order, summary, oracle))
        if paid is None:  # another thread or process has answered since the quote
            return order.release(answer["outcomes"], replayed=True)
        return order.at(paid).release(answer["outcomes"])

    def _draw(
        self, order: Order, summary: Summary, oracle: Oracle | None, paid: Cost
    ) -> dict[str, Any]:
        """What a budget stores: each group's outcome, and its answer for people to read."""
        order = order.at(paid)
        if oracle is None:
            outcomes = order.outcomes(summary, self._random_bytes)
        else:
            outcomes = order.job.proved_outcomes(summary, paid, oracle)
        answers = [plain(order.job.value(outcome)) for outcome in outcomes]
        return {"outcomes": outcomes, "answers": answers, "sampler": self._sampler}
