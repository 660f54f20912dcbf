"""The job's program, as the oracle is asked to draw it. Lean: `Oracle.Fast.Quantile.Job`."""

from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from ..._arrays import Integers
from ..._data.summaries.queries import Tally
from ..._errors import ParameterError
from ..._numbers import float_above
from ..._privacy.budget import Cost
from ..._sampling.geometric import MIN_RATE
from .confidence import MAX_MARGIN
from .count_tree import CountTree
from .grid import NONE_ODDS, Grid
from .methods import MAX_ENTRIES, Cells, Joint, OrNone, Tree, TreeCounts
from .program import QuantileAnswer, QuantileRelease
from .strategy import BinNoise, Drawn, Plan, Strategy
lazy from ..._oracle.process import Oracle


def strided(cells: Integers) -> list[list[int]]:
    """Increasing cells, as evenly spaced runs: the first of each, its stride, and its length."""
    gaps = np.diff(cells, append=cells[-1] + 1)
    starts = np.flatnonzero(np.diff(gaps, prepend=0))
    runs = np.column_stack([cells[starts], gaps[starts], np.diff(starts, append=len(cells))])
    return list(runs.tolist())


@lru_cache(maxsize=4)
def mass_layers(grid: Grid) -> list[list[int]]:
    """Runs of cells, each with a mass to add to them. A layer is the cells of at least some mass.

    The rounder numbers are evenly spaced among the less round, so the runs are few.
    """
    cells, masses, laid, runs = np.arange(len(grid.masses)), grid.masses, 0, []
    while len(cells):
        least = int(masses.min())
        runs += [[*run, least - laid] for run in strided(cells)]
        heavier = masses > least
        cells, masses, laid = cells[heavier], masses[heavier], least
    return runs


def plan_fields(plan: Plan) -> dict[str, Any]:
    """A plan, as the oracle reads it."""
    method = {"method": plan.method.name} | vars(plan.method)
    if plan.method == OrNone():
        method = {"method": "or-none", "beta": Fraction(1, NONE_ODDS)}
    return vars(plan) | method


def strategy_fields(strategy: Strategy) -> dict[str, Any]:
    """A plan, or those among which a noisy count chooses."""
    if isinstance(strategy, Plan):
        return {"plan": plan_fields(strategy)}
    return {
        "plans": [plan_fields(plan) | {"least": least} for least, plan in strategy.plans],
        "count_share": strategy.share,
        "large": strategy.large,
        "bin_share": strategy.bins,
    }


def _fields(program: QuantileRelease, epsilon: Fraction) -> dict[str, Any]:
    """All the public choices of a program that runs at this ε."""
    scope, setting, grid = program.scope, program.setting, program.setting.grid
    walks = program.pooling is not None or any(plan.low or plan.high for plan in program.plans)
    fields = strategy_fields(program.strategy) | {
        "size": len(grid.points),
        "masses": mass_layers(grid),
        "rungs": strided(grid.rungs) if walks else [],
        "neighbors": scope.neighbors,
        "levels": setting.levels,
        "max_points": program.max_points,
        "max_groups": None if scope.groups is None else scope.max_groups,
    }
    if (pooling := program.pooling) is not None:
        fields["pooling"] = plan_fields(pooling.plan) | {"levels": pooling.levels}
    if (intervals := program.intervals) is not None:
        each = intervals.share * epsilon * scope.share / program.max_points
        rates = (setting.rate_for(each, q) for q in setting.levels)
        margins = [intervals.margin(len(grid.points), rate) for rate in rates]
        fields |= {"end_share": intervals.share, "margins": margins}
    return fields


def check(program: QuantileRelease, epsilon: Fraction) -> None:
    """Refuse a program that the oracle could not draw on some table, at this ε."""
    for plan in program.plans:
        inside = plan.between(program.setting)
        own = plan.inner * epsilon * program.scope.share / program.max_points
        match plan.method:
            case Tree(depth) if (rate := own / inside.counts_moved(depth)) < MIN_RATE:
                raise ParameterError(
                    "with the Lean sampler, the noise of the mechanism 'tree' is limited to about "
                    f"a billion: epsilon must be {float_above(MIN_RATE / rate):.2g} times as large"
                )
            case Joint() as joint if joint.entries(inside, own) > MAX_ENTRIES:
                raise ParameterError(
                    "with the Lean sampler and so small a budget, the mechanism 'joint' is limited "
                    f"to {MAX_ENTRIES:,} for the number of q times the grid's points"
                )


def _drawn(outcome: dict[str, Any] | None, plan: Plan | None) -> Drawn:
    if outcome is None:
        return None
    if "bins" in outcome:
        return BinNoise(np.array(outcome["bins"]))
    low, high = outcome["low"], outcome["high"]
    if "cells" in outcome:
        return Cells(low, high, outcome["cells"])
    assert plan is not None
    assert isinstance(plan.method, Tree)
    tree = CountTree.over(max(high - low, 0) + 1, plan.method.depth)
    return TreeCounts(low, high, np.array(outcome["tree"]), tree)


def run_groups(
    program: QuantileRelease, epsilon: Fraction, tallies: list[Tally], cost: Cost, oracle: Oracle
) -> tuple[Drawn, list[QuantileAnswer]]:
    """`program.run_groups` at this ε, drawn by the oracle, which checks that `cost` covers it."""
    assert cost.epsilon is not None
    fields = _fields(program, epsilon)
    reply = oracle.draw("quantiles", cost, share=epsilon / cost.epsilon, tallies=tallies, **fields)
    if program.scope.groups is None:
        reply = {"pooled": None, "groups": [reply]}

    def answer(count: int | None, outcome: Any, intervals: list[list[int]]) -> QuantileAnswer:
        # No margin can be wide enough at so small an ε, so the interval is the whole grid.
        pairs = zip(intervals, fields.get("margins", []), strict=True)
        ends = [[0, fields["size"] - 1] if margin == MAX_MARGIN else own for own, margin in pairs]
        return QuantileAnswer(count, _drawn(outcome, program.plan_for(count)), ends)

    return _drawn(reply["pooled"], None), [answer(**group) for group in reply["groups"]]
