"""A total, what releases cost, and the count of what has been spent.

The arithmetic is exact, and is that of `Oracle.Ledger`. Any run that it allows has the total's
guarantee, even if each cost is chosen after seeing the answers before it:
`ExpMech.ledger_isPrivate`, `ExpMech.ledger_isApproxPrivate`, `ExpMech.ledger_isZCDP` and
`ExpMech.ledger_isApproxZCDP`.
"""

import json
import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from typing import Any, NamedTuple, NoReturn, Protocol, Self

from .._errors import BudgetError, ParameterError, ParameterTypeError
from .guarantee import Guarantee
from .questions import Question, check_same, to_json

#: How many additions and removals of one person take a table to its neighbour.
_STEPS = {"add-remove": 1, "replace": 2}
#: The part of a total by which costs that were floats may pass it, through their rounding alone.
ROUNDING = Fraction(1, 2**50)


@dataclass(frozen=True)
class Cost:
    """A release is (`epsilon`, `delta`)-DP, and `rho`-zCDP but for `delta`. It may lack one."""

    epsilon: Fraction | None
    delta: Fraction
    rho: Fraction | None

    def __post_init__(self) -> None:
        if min(self.epsilon or 0, self.delta, self.rho or 0) < 0:
            raise ParameterError("a cost must be at least 0")

    @classmethod
    def of(cls, guarantee: Guarantee) -> Self:
        """What a release with this guarantee is charged."""
        return cls(guarantee.epsilon, guarantee.delta, guarantee.rho)

    @property
    def allowance(self) -> Fraction:
        """What its job draws at: its ε if it has one, and else its ρ."""
        return (self.rho or Fraction(0)) if self.epsilon is None else self.epsilon


def group_factors(max_groups: int, neighbors: str) -> tuple[int, int]:
    """What all the groups cost in ε and in ρ, as multiples of one group's cost under add-remove.

    So each group gets the release's ε, or its ρ, divided by that factor.
    Lean: `Oracle.epsilonFactor`, `Oracle.rhoFactor` and `ExpMech.grouped_guarantee`.
    """
    steps = _STEPS[neighbors]
    return steps * max_groups, steps**2 * max_groups


def grouped_cost(max_groups: int, groups: int, neighbors: str, added: int, replaced: int) -> int:
    """What all the groups cost, if one costs `added` under add-remove and `replaced` under replace.

    A replaced person leaves some groups, joins others, and is replaced within the rest.
    Lean: `Oracle.groupedCost` and `ExpMech.grouped_costs`.
    """
    if neighbors == "add-remove":
        return min(max_groups, groups) * added
    return min(max_groups * max(2 * added, replaced), groups * replaced)


def approximately(number: Fraction) -> str:
    """A budget of any size, to ten digits, for people to read."""
    rounded = Context(prec=10, traps=[]).divide(number.numerator, number.denominator)
    return f"{rounded:g}"


def _part_that_fits(needed: Fraction, left: Fraction, total: Fraction) -> Fraction:
    """All of what is needed, unless the excess is a rounding of the total and a trifle of that."""
    is_rounding = 0 < needed - left <= min(total * ROUNDING, needed / 10**6)
    return left / needed if is_rounding else Fraction(1)


class Spent(NamedTuple):
    """The sums of the costs: `amount` is in the budget's own measure, which is ε or ρ."""

    amount: Fraction = Fraction(0)
    delta: Fraction = Fraction(0)


@dataclass(frozen=True)
class Terms:
    """A total in ε or in ρ, perhaps with δ, and whom it protects.

    `unit` is "row", or "person:" and the column of ids.
    """

    epsilon: Fraction | None
    delta: Fraction
    rho: Fraction | None
    unit: str
    neighbors: str

    def __post_init__(self) -> None:
        if (self.epsilon is None) == (self.rho is None):
            raise ParameterError("give the total as either epsilon or rho")
        if self.total <= 0:
            raise ParameterError(f"{self.measure} must be positive")
        if not 0 <= self.delta < 1:
            raise ParameterError("delta must be at least 0 and below 1")
        if self.unit != "row" and not self.unit.startswith("person:"):
            raise ParameterError("the unit must be 'row', or 'person:' and a column")
        if not isinstance(self.neighbors, str) or self.neighbors not in _STEPS:
            raise ParameterError("neighbors must be 'replace' or 'add-remove'")

    def __str__(self) -> str:
        delta = f" and delta {approximately(self.delta)}" if self.delta else ""
        unit = self.unit.replace("person:", "person in the column ", 1)
        total = f"{self.measure} {approximately(self.total)}{delta}"
        return f"{total} for each {unit}, with {self.neighbors} neighbors"

    @property
    def measure(self) -> str:
        """What is summed: "epsilon" or "rho"."""
        return "epsilon" if self.rho is None else "rho"

    @property
    def total(self) -> Fraction:
        """The total, in that measure."""
        return self.epsilon or self.rho or Fraction(0)

    def amount(self, cost: Cost) -> Fraction:
        """A cost, in that measure."""
        if (amount := cost.epsilon if self.rho is None else cost.rho) is None:
            raise ParameterError(f"this job has no cost in {self.measure}, as the total needs")
        return amount

    def fitted(self, spent: Spent, costs: Iterable[Cost]) -> list[Cost]:
        """The costs, but one that passes what is left only by a rounding is cut to what is left.

        So eleven releases at the float 1/11 fit in 1. The cut comes before the charge and the draw.
        """
        left, left_delta, fitting = self.total - spent.amount, self.delta - spent.delta, []
        for cost in costs:
            part = _part_that_fits(self.amount(cost), left, self.total)
            delta = cost.delta * _part_that_fits(cost.delta, left_delta, self.delta)
            # ρ goes as the square of ε, so it falls by at least the part that ε does.
            epsilon, rho = (amount and amount * part for amount in (cost.epsilon, cost.rho))
            fitting.append(Cost(epsilon, delta, rho))
            left, left_delta = left - self.amount(fitting[-1]), left_delta - delta
        return fitting

    def charge(self, spent: Spent, costs: Iterable[Cost]) -> Spent:
        """What is spent after `costs`, unless it passes the total. Lean: `Oracle.Ledger.charge`."""
        amount = delta = Fraction(0)
        for cost in costs:
            amount, delta = amount + self.amount(cost), delta + cost.delta
        for measure, needed, left in (
            (self.measure, amount, self.total - spent.amount),
            ("delta", delta, self.delta - spent.delta),
        ):
            if needed > left:
                raise BudgetError(
                    f"this needs {measure} {approximately(needed)}, which is "
                    f"{approximately(needed - left)} more than the {approximately(left)} that "
                    "the total has left; nothing was spent"
                )
        return Spent(spent.amount + amount, spent.delta + delta)


class Claim(NamedTuple):
    """A release that is asked for: its name if it has one, its question, and its cost."""

    name: str | None
    question: Question
    cost: Cost


class Stored(NamedTuple):
    """A named release, in JSON. It has no answer if it was stopped after its charge."""

    question: str
    answer: str | None


class Book(Protocol):
    """Where a budget writes, while no one else can. What is written has been committed."""

    spent: Spent

    def find(self, name: str) -> Stored | None:
        """The last release of this name."""

    def write_charge(self, claim: Claim, spent: Spent) -> None:
        """Record a release, and what is spent with it."""

    def write_answer(self, answer: Any) -> None:
        """Record the answer of the release that was just charged."""


def _answered(book: Book, name: str | None) -> tuple[Question, str] | None:
    """The question that a name stands for, and its answer in JSON, if it has one."""
    if name is None:
        return None
    if not isinstance(name, str):
        raise ParameterTypeError(f"name must be a str, not {type(name).__name__}")
    if not name or not name.isprintable():
        raise ParameterError("name must be one line of printable text")
    if (stored := book.find(name)) is None or stored.answer is None:
        return None
    return json.loads(stored.question), stored.answer


def _stored_answer(book: Book, claim: Claim) -> Any | None:
    if (answered := _answered(book, claim.name)) is None:
        return None
    question, answer = answered
    check_same(str(claim.name), question, claim.question)
    return json.loads(answer)


class Budget(ABC):
    """Lets releases through until the next would pass the total."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms

    @abstractmethod
    def _hold(self) -> AbstractContextManager[Book]:
        """The book, with every other thread and process kept out."""

    @property
    def spent(self) -> Fraction:
        """The sum of the costs, in the budget's own measure."""
        with self._hold() as book:
            return book.spent.amount

    @property
    def spent_delta(self) -> Fraction:
        """The sum of the costs in δ."""
        with self._hold() as book:
            return book.spent.delta

    @property
    def remaining(self) -> Fraction:
        """What is left, in the budget's own measure."""
        return self.terms.total - self.spent

    def question_of(self, name: str) -> Question | None:
        """The question to which a name has an answer, if it has one."""
        with self._hold() as book:
            return answered[0] if (answered := _answered(book, name)) else None

    def quote(self, claims: Sequence[Claim]) -> tuple[list[Any | None], Spent]:
        """Each claim's stored answer if it has one, and what would be spent after the others.

        It refuses what `release` would, and spends nothing.
        """
        with self._hold() as book:
            answers = [_stored_answer(book, claim) for claim in claims]
            costs = [c.cost for c, answer in zip(claims, answers, strict=True) if answer is None]
            return answers, self.terms.charge(book.spent, self.terms.fitted(book.spent, costs))

    def release(self, claim: Claim, draw: Callable[[Cost], Any]) -> tuple[Any, Cost | None]:
        """Charge, draw, store. Gives the answer, and what was paid; None if it was stored already.

        The book is held throughout, so that of those who race with one name, one pays and draws.
        `draw` must keep to the cost that it is given, and not use this budget. If it raises, the
        charge stays.
        """
        with self._hold() as book:
            if (stored := _stored_answer(book, claim)) is not None:
                return stored, None
            (cost,) = self.terms.fitted(book.spent, [claim.cost])
            book.write_charge(claim._replace(cost=cost), self.terms.charge(book.spent, [cost]))
            answer = draw(cost)
            book.write_answer(answer)
            return answer, cost


class _MemoryBook:
    """Keeps only what can be asked for again: the sums, and the named releases."""

    def __init__(self) -> None:
        self.spent = Spent()
        self._named: dict[str, Stored] = {}
        self._last: str | None = None

    def find(self, name: str) -> Stored | None:
        return self._named.get(name)

    def write_charge(self, claim: Claim, spent: Spent) -> None:
        if claim.name is not None:
            self._named[claim.name] = Stored(to_json(claim.question), None)
        self.spent, self._last = spent, claim.name

    def write_answer(self, answer: Any) -> None:
        if self._last is not None:
            self._named[self._last] = self._named[self._last]._replace(answer=json.dumps(answer))


class MemoryBudget(Budget):
    """A copy would spend the total a second time, so there can be none."""

    def __init__(self, terms: Terms) -> None:
        super().__init__(terms)
        self._book, self._lock, self._process = _MemoryBook(), threading.Lock(), os.getpid()

    def __reduce__(self) -> NoReturn:  # `copy` and `pickle` both come here
        raise BudgetError("a budget in memory cannot be copied or pickled: share a ledger= file")

    @contextmanager
    def _hold(self) -> Iterator[Book]:
        if os.getpid() != self._process:  # before the lock, which a fork may have left held
            raise BudgetError(
                "a budget in memory cannot be used after a fork: share a ledger= file"
            )
        with self._lock:
            yield self._book
