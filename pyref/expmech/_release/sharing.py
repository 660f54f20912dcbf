"""What each statistic of a release file costs, given what that file has paid before."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction

from .._errors import BudgetError, Error
from .._jobs.job import Job
from .._jobs.request import Request
from .._privacy.budget import ROUNDING, approximately
from .._privacy.ledger import Entry
from .._privacy.questions import is_of_0_2
from .curator import Curator
from .order import Order
from .plan import Wish, allocate


@dataclass(frozen=True)
class Statistic:
    """A request under its name, with the one of `AIMS` by which it asks for budget."""

    name: str
    request: Request
    job: Job
    aim: str
    size: Fraction


@contextmanager
def within(place: str) -> Iterator[None]:
    """Say where in the file an error is."""
    try:
        yield
    except Error as error:
        raise type(error)(f"{place}: {error}") from None


def _fixed_order(
    statistic: Statistic, curator: Curator, paid: Entry | None, beta: Fraction
) -> Order | None:
    """A statistic's order, unless its cost is a share that has yet to be worked out."""
    name, request, size, measure = statistic.name, statistic.request, statistic.size, statistic.aim
    # The cost of an error bound may have changed since 0.2.0, and its answers keep what they paid.
    if statistic.aim == "error" and not (paid and is_of_0_2(paid.parameters)):
        wish = Wish(request, statistic.job, error=size)
        (guarantee,) = allocate([wish], None, curator.measure, beta)
        return Order(request, statistic.job, guarantee, name)
    if statistic.aim in ("share", "error"):
        if paid is None:
            return None
        size, measure = curator.terms.amount(paid.cost), curator.measure
        if statistic.aim == "error":
            size, measure = paid.cost.allowance, "epsilon"
    epsilon, rho = (size, None) if measure == "epsilon" else (None, size)
    return curator.order(request, epsilon, rho, name)


def orders_for(
    statistics: list[Statistic],
    curator: Curator,
    charges: list[Entry],
    spend: Fraction,
    beta: Fraction,
) -> list[Order]:
    """Each statistic's cost. Shares divide `spend`, less the fixed costs and the past `charges`.

    So a run that was interrupted goes on from where it stopped, with what is left.
    """
    terms = curator.terms
    answered = {entry.name: entry for entry in charges if entry.answered}
    rest = spend - sum(terms.amount(entry.cost) for entry in charges)
    orders: dict[str, Order] = {}
    for statistic in statistics:
        with within(f"statistic {statistic.name!r}"):
            if order := _fixed_order(statistic, curator, answered.get(statistic.name), beta):
                orders[statistic.name] = order
                rest -= 0 if order.name in answered else terms.amount(order.cost)
    sharing = [statistic for statistic in statistics if statistic.name not in orders]
    unpaid = [repr(statistic.name) for statistic in statistics if statistic.name not in answered]
    crumb = spend * ROUNDING
    if unpaid and (rest <= crumb if sharing else rest < -crumb):
        raise BudgetError(
            f"there is too little for {', '.join(unpaid)}: fixed costs and this file's past "
            f"charges take {terms.measure} {approximately(spend - rest)} of the "
            f"{approximately(spend)} that it may spend"
        )
    if sharing:
        wishes = [Wish(s.request, s.job, share=s.size) for s in sharing]
        for s, share in zip(sharing, allocate(wishes, rest, curator.measure, beta), strict=True):
            orders[s.name] = Order(s.request, s.job, share, s.name)
    return [orders[statistic.name] for statistic in statistics]
