"""The command that shares a total among jobs. It reads no data."""

from fractions import Fraction
from typing import Annotated

from typer import Argument, Option

from .._numbers import float_above
from .._privacy.guarantee import Measure
from .._release import plan as planning
from .._release.plan_settings import PLANNED, usage
from .._text import shortened
from . import _options as o
from ._output import print_json

_USAGE = "\n\n".join(usage(kind).replace("[", r"\[") for kind in PLANNED.values())


def _print_part(part: planning.Planned, beta: str) -> None:
    measure: Measure = "rho" if part.epsilon is None else "epsilon"
    budget = shortened(planning.amount(part.guarantee, measure), planning.DIGITS, up=False)
    error = shortened(part.error, 4, up=True) if part.error < float("inf") else "inf"
    print(f"{part.job}: {measure} {budget}, by {part.mechanism}")
    print(f"  off by less than {error} {part.unit}, but for a chance of {beta}")
    if part.expected_error:
        means = ", ".join(f"{mean:.4g} with {name}" for name, mean in part.expected_error.items())
        print(f"  on average, when the rivals tie at the worst gap: {means}")
    for name, fact in part.facts.items():
        print(f"  {name}: {fact}")


def _total(parts: list[planning.Planned], key: str) -> Fraction | None:
    """The sum of the parts' ε, δ or ρ, if all of them have one."""
    amounts = [getattr(part.guarantee, key) for part in parts]
    return None if None in amounts else sum(amounts, Fraction())


def plan(
    jobs: Annotated[
        list[str], Argument(help=f"Such as mode:candidates=20,share=2. The jobs are:\n\n{_USAGE}")
    ],
    epsilon: Annotated[str | None, Option(help="The total budget.")] = None,
    rho: Annotated[str | None, Option(help="The total in zCDP, in place of --epsilon.")] = None,
    beta: Annotated[str, Option(help="The chance, for each job, that its bound fails.")] = "0.05",
    neighbors: o.Relation = "replace",
    mechanism: o.Mechanism = "exponential",
    as_json: o.Json = False,
) -> None:
    """Share a total among jobs, and say how wrong each answer may be.

    Add share=W to weight a job, or error=E to give it the budget that it needs.
    """
    parts = planning.plan(
        jobs, epsilon=epsilon, rho=rho, beta=beta, neighbors=neighbors, mechanism=mechanism
    )
    totals = {key: _total(parts, key) for key in ("epsilon", "delta", "rho")}
    if as_json:
        rounding = {"epsilon": float, "delta": float, "rho": float_above}
        numbers = {key: None if n is None else rounding[key](n) for key, n in totals.items()}
        listed = [vars(part) | {"guarantee": part.guarantee.to_dict()} for part in parts]
        print_json(numbers | {"beta": float(beta), "jobs": listed})
        return
    for part in parts:
        _print_part(part, beta)
    texts = {
        key: f"{key} {shortened(n, planning.DIGITS, up=True)}" for key, n in totals.items() if n
    }
    delta = f", and {texts.pop('delta')}" if "delta" in texts else ""
    print(f"total: {', or '.join(texts.values())}{delta}")
