"""What a publisher can say of a release, in Markdown. It depends on no data and no answer."""

import math
import re
from fractions import Fraction
from typing import Any

from .. import __version__
from .._privacy.guarantee import Guarantee
from .._text import printable, shortened
from .old_answers import differences
from .order import Order
from .plain_words import plain_words
from .release_file import ReleaseFile

OPENING = "# Privacy statement\n"
#: The δ at which a total in ρ is also given as (ε, δ).
_DELTA = Fraction(1, 10**6)
#: A longer list of candidates or groups is given by its length.
_LONGEST_LIST = 12
_DIGITS = 4
_SAMPLERS = frozendict(
    python="`python`, which is tested against the program that the theorems are about",
    lean="`lean`, the program that the theorems are about",
)
_WITHHELD = (
    "An empty value, which is `null` in JSON, is an answer that was withheld, because there seemed "
    "to be too few people, or too small a total, to support one. It does not mean zero. To "
    "withhold is one of the random draw's outcomes, so the guarantee covers it: it does not show "
    "that a group is empty, and of two groups of one size, one may be answered and the other not."
)


def rounded_up(number: Fraction | float) -> str:
    """A cost or an error bound, never understated."""
    return "unbounded" if number == math.inf else shortened(number, _DIGITS, up=True)


def error_text(order: Order, beta: Fraction) -> str:
    """A statistic's error bound, with its unit."""
    job = order.job
    each = "" if job.scope.groups is None else " in each group"
    return f"{rounded_up(job.error(order.cost.allowance, beta))} {job.error_unit}{each}"


def _code(value: Any) -> str:
    """Text as a code span, in which Markdown sees no markup, HTML or link."""
    text = repr(value).removesuffix(".0") if type(value) is float else printable(value)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text or not text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def _parameter(value: Any) -> str:
    if not isinstance(value, list | tuple):
        return _code(value)
    if len(value) > _LONGEST_LIST:
        return f"a public list of {len(value):,}"
    return ", ".join(map(_code, value))


def _budget(cost: Guarantee, total: Guarantee) -> str:
    """A cost, in the measure of the total."""
    numbers = ({"ε": cost.epsilon} if total.rho is None else {"ρ": cost.rho}) | {"δ": cost.delta}
    return " and ".join(f"{letter} = {rounded_up(n)}" for letter, n in numbers.items() if n)


def _total(total: Guarantee) -> list[str]:
    whose = "all the rows of one person" if total.unit == "person" else "one row"
    change = (
        "adding or removing" if total.neighbors == "add-remove" else "changing, adding or removing"
    )
    kind = "differential privacy"
    converted = []
    if total.rho is not None:
        kind = "zero-concentrated differential privacy"
        kind, notion = (f"approximate {kind}", "IsApproxZCDP") if total.delta else (kind, "IsZCDP")
        delta = total.delta + min(_DELTA, (1 - total.delta) / 2)
        converted = [
            f"This gives differential privacy with ε = {rounded_up(total.epsilon_at(delta))} and "
            f"δ = {rounded_up(delta)} (`ExpMech.{notion}.isApproxPrivate`)."
        ]
    return [
        f"These statistics, together with all others charged to the same ledger, satisfy {kind} "
        f"with **{_budget(total, total)}** ({_parameter(list(total.theorems))}).",
        *converted,
        f"The guarantee limits how much {change} {whose} can change the chance of any result.",
        f"It assumes that {total.assumes}.",
    ]


def _section(order: Order, plan: ReleaseFile) -> list[str]:
    job = order.job
    parameters = order.request.parameters(job) | {"mechanism": None, "delta": None}
    facts = job.facts_at(order.cost.allowance, plan.beta)
    return [
        f"### {_code(order.name)}",
        "",
        f"- Method: {_code(order.request.name)}, by the mechanism {_code(job.mechanism)}",
        *(
            f"  - {_code(key)}: {_parameter(value)}"
            for key, value in parameters.items()
            if value is not None
        ),
        *(f"- {key.capitalize()}: {fact}" for key, fact in facts.items()),
        *([f"- Drawn by: {differences(order)}"] if order.name in plan.of_0_2 else []),
        f"- Cost: {_budget(order.guarantee, plan.guarantee)}",
        f"- Error bound: {error_text(order, plan.beta)}",
        f"- Sampler: {_SAMPLERS[plan.samplers[order.name]]}",
        f"- Theorems: {_parameter(list(order.guarantee.theorems))}",
        "",
    ]


def statement(plan: ReleaseFile) -> str:
    """The guarantee in plain words and exactly, and each statistic's method, cost and error."""
    withholds = any(
        getattr(order.request, "withhold", False) or order.request.min_count
        for order in plan.orders
    )
    lines = [
        OPENING,
        "## In plain words\n",
        *(f"{paragraph}\n" for paragraph in plain_words(plan.guarantee, withholds)),
        "## The guarantee\n",
        *_total(plan.guarantee),
        "",
        f"The answers were drawn at random, and expmech {__version__} wrote this statement. The "
        "names that begin with `ExpMech` are those of its theorems in Lean.",
        "",
    ]
    if withholds:
        lines += ["## Withheld answers", "", _WITHHELD, ""]
    lines += [
        "## Statistics",
        "",
        "The chance that an answer is given, and misses by more than its error bound, is at most "
        f"{rounded_up(plan.beta)}. That chance is for each statistic, and each group, by itself. "
        "The bounds are about the noise: they leave out sampling error, and the effect of limiting "
        "what one person contributes. Costs and bounds are rounded up.",
        "",
    ]
    lines += [line for order in plan.orders for line in _section(order, plan)]
    if plan.missing:
        lines += ["## Not published", "", f"These have no answer: {_parameter(plan.missing)}.", ""]
    return "\n".join(lines)
