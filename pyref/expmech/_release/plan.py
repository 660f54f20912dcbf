"""Sharing a total among jobs, and what each then promises. Uses no data."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from .._errors import ParameterError, ParameterTypeError
from .._jobs.catalogue import request_named
from .._jobs.job import Job
from .._jobs.request import Request
from .._numbers import Number, as_written, chance, float_above, float_below, positive
from .._parameters import documented
from .._privacy.budget import Cost
from .._privacy.guarantee import Guarantee, Measure, Neighbors, Unit, measure_of
from .._public import rounded
from .._selection.costs import MechanismChoice
from .._text import shortened
from .plan_settings import PLANNED, planned_request, usage

#: The budget for an error has so many significant digits, and a decimal exponent within the limit.
DIGITS = 6
_MAX_EXPONENT = 290


@dataclass(frozen=True)
class Planned:
    """One job's part of a plan. For `most_common`, the errors are those of each pick.

    Attributes:
        job: Its name.
        epsilon: Its ε, rounded down so that the parts fit in the total. Gaussian noise has none.
        unit: What its error is counted in.
        error: The chance of an answer that is this far from the best, or further, is at most β.
        expected_error: By mechanism, the mean error when all the rivals tie at the worst gap.
        rho: By mechanism, what it costs in ρ, rounded up.
        mechanism: The method that it would use.
        guarantee: What it would promise, exactly.
        facts: What else it says of itself, such as the resolution of its grid.
    """

    job: str
    epsilon: float | None
    unit: str
    error: float
    expected_error: dict[str, float]
    rho: dict[str, float]
    mechanism: str
    guarantee: Guarantee
    facts: dict[str, str]


@dataclass(frozen=True)
class Wish:
    """A job, with the error that it must keep to, or else its share of what the others leave."""

    request: Request
    job: Job
    share: Fraction = Fraction(1)
    error: Fraction | None = None


def amount(guarantee: Guarantee, measure: Measure) -> Fraction:
    """A guarantee's ε, or its ρ."""
    if (number := guarantee.epsilon if measure == "epsilon" else guarantee.rho) is None:
        raise ParameterError(f"this job has no cost in {measure}, as the total needs")
    return number


def _needed(wish: Wish, error: Fraction, beta: Fraction) -> Guarantee:
    """At the least budget of `DIGITS` digits at which the job's bound is at most `error`."""
    job, first = wish.job, 10 ** (DIGITS - 1)

    def allowance(rank: int) -> Fraction:
        decade, offset = divmod(rank, 9 * first)
        return Fraction((first + offset) * 10**decade, first * 10**_MAX_EXPONENT)

    ranks = range(2 * _MAX_EXPONENT * 9 * first)
    found = bisect_left(ranks, True, key=lambda rank: job.error(allowance(rank), beta) <= error)
    if found == len(ranks):
        raise ParameterError(f"no {job.spends} gives {wish.request.name} so small an error")
    return job.guarantee(**{job.spends: allowance(found)})


def allocate(
    wishes: Sequence[Wish], total: Fraction | None, measure: Measure, beta: Fraction
) -> list[Guarantee]:
    """Each wish's guarantee. Their amounts add up to at most `total`, exactly."""
    needs = [None if wish.error is None else _needed(wish, wish.error, beta) for wish in wishes]
    needed = sum((amount(need, measure) for need in needs if need), Fraction())
    shares = sum(wish.share for wish in wishes if wish.error is None)
    if total is None and shares:
        raise ParameterError("a total in epsilon or rho is needed, unless every job has an error")
    rest = Fraction() if total is None else total - needed
    if rest < 0 or (shares and not rest):
        need = shortened(needed, DIGITS, up=True)
        raise ParameterError(f"{measure} is too small: the errors asked for need {need}")
    return [
        need or wish.job.guarantee(**{measure: rest * wish.share / shares})
        for wish, need in zip(wishes, needs, strict=True)
    ]


def _wish(text: str, neighbors: Neighbors, measure: Measure, mechanism: MechanismChoice) -> Wish:
    name, _, rest = text.partition(":")
    kind = request_named(name, PLANNED)
    pairs = [[part.strip() for part in item.partition("=")] for item in rest.split(",") if item]
    given = {key: value for key, _, value in pairs}
    repeated = len(given) != len(pairs)
    aims = {key: positive(given.pop(key), key) for key in ("share", "error") if key in given}
    if repeated or len(aims) > 1 or (request := planned_request(kind, given, mechanism)) is None:
        raise ParameterError(f"write {usage(kind)}, and perhaps share=… or error=…")
    has_rows = given.keys() & {"max_items", "max_groups"} or given.get("of") == "rows"
    unit: Unit = "person" if has_rows else "row"
    return Wish(request, request.job(neighbors, unit, measure), **aims)


def _planned(name: str, job: Job, guarantee: Guarantee, beta: Fraction) -> Planned:
    allowance = Cost.of(guarantee).allowance
    costs = {job.mechanism: allowance}
    if job.spends == "epsilon":
        squared = (allowance * job.share) ** 2 * job.factors[1]
        costs = {method: factor * squared for method, factor in job.rho_factors().items()}
    return Planned(
        name,
        None if guarantee.epsilon is None else float_below(guarantee.epsilon),
        job.error_unit,
        job.error(allowance, beta),
        job.group_expected_errors(allowance * job.share),
        {method: float_above(cost) for method, cost in costs.items()},
        job.mechanism,
        guarantee,
        job.facts_at(allowance, beta),
    )


@documented(
    jobs='Each job\'s name and settings, such as "mode:candidates=20,share=2". A list is '
    "given by its size, and so are groups: groups=50, or groups=unlisted with a delta. "
    "`max_groups` or `max_items` means that a "
    "person may have several rows.",
    epsilon="The total in ε. It may be left out if every job has `error=`.",
    rho="The total in ρ, in place of `epsilon`.",
    beta="The chance, for each job, that its bound fails.",
)
def plan(
    jobs: list[str],
    *,
    epsilon: Number | None = None,
    rho: Number | None = None,
    beta: Number = "0.05",
    neighbors: Neighbors = "replace",
    mechanism: MechanismChoice = "exponential",
) -> list[Planned]:
    """Share a total among jobs, and say how wrong each answer may be.

    A job with `error=` gets the budget that it needs; the others divide the rest by `share`.
    Budgets add up (`ExpMech.rounds_isPrivate`, `ExpMech.rounds_isZCDP`).
    """
    if not isinstance(jobs, list | tuple) or not all(isinstance(job, str) for job in jobs):
        raise ParameterTypeError("jobs must be a list of texts such as 'mode:candidates=20'")
    given: Any = epsilon if rho is None else rho
    measure: Measure = "epsilon" if given is None else measure_of(epsilon, rho)
    total = None
    if given is not None:
        rounded(given, measure)
        total = positive(as_written(given, measure), measure)
    failure = chance(beta, "beta")
    wishes = [_wish(job, neighbors, measure, mechanism) for job in jobs]
    guarantees = allocate(wishes, total, measure, failure)
    return [
        _planned(text.partition(":")[0], wish.job, guarantee, failure)
        for text, wish, guarantee in zip(jobs, wishes, guarantees, strict=True)
    ]
