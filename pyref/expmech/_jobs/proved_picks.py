"""How the jobs that pick hand their summaries to the Lean sampler, and its limit on them."""

from typing import Any

from .._data.summaries.queries import Summary
from .._errors import ParameterError
from .._privacy.budget import Cost
from .scope import Scope
lazy from .._oracle.process import Oracle

#: Each round of each group weighs every candidate. So many can take the oracle minutes.
MAX_WEIGHINGS = 10**9


def check_weighings(scope: Scope, candidates: int, k: int) -> None:
    """Refuse picks that would take the oracle too long."""
    if scope.n_groups * k * candidates > MAX_WEIGHINGS:
        raise ParameterError(
            f"the Lean sampler is limited to {MAX_WEIGHINGS:,} for groups times picks times "
            "candidates: ask for fewer, or use sampler='python'"
        )


def draw_picks(
    oracle: Oracle, job: str, scope: Scope, summary: Summary, cost: Cost, **fields: Any
) -> list[Any]:
    """Every group's outcome. The oracle shares the cost among the groups, and derives the rate."""
    max_groups = None if scope.groups is None else scope.max_groups
    setting = {"neighbors": scope.neighbors, "max_groups": max_groups}
    outcomes: list[Any] = oracle.draw(job, cost, tallies=summary.tallies, **setting, **fields)
    return outcomes
