"""All that the job draws, from the histograms on. Lean: `Oracle.QuantileRelease`.

Its guarantee holds for every value of the fields (`ExpMech.quantileRelease_guarantee`,
`ExpMech.groupedQuantiles_guarantee`). `tuning` chooses them.
"""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from ..._arrays import Integers
from ..._data.summaries.queries import Tally
from ..._data.summaries.totals import Totals
from ..._privacy.guarantee import Measure
from ..._sampling.randomness import RandomBytes
from ..._selection.costs import RHO_FACTORS
from ..scope import Scope
from .confidence import Intervals
from .methods import Cells
from .ranks import Setting
from .strategy import Drawn, Plan, Strategy, price


@dataclass(frozen=True)
class QuantileAnswer:
    """All that is drawn for one table or group."""

    #: The noisy count, if there is one.
    count: int | None
    outcome: Drawn
    #: The cells at the ends of each level's interval, if there are intervals.
    intervals: list[list[int]]


@dataclass(frozen=True)
class Pooling:
    """Quantiles of all the groups together, at which the small groups' bins are cut."""

    levels: tuple[Fraction, ...]
    plan: Plan


def bin_edges(pooled: Drawn) -> Integers | None:
    """The first cell of each bin but the lowest. Lean: `Oracle.Outcome.binEdges`.

    A bin ends at each pooled quantile, and one that occurs twice has a bin to itself. There are no
    bins if the walks have crossed, as they do when all the groups together are too few.
    """
    if not isinstance(pooled, Cells) or pooled.high < pooled.low:
        return None
    cuts = [*pooled.between, pooled.high]
    tied = [cut for cut, times in Counter([pooled.low, *cuts]).items() if times > 1]
    return np.array(sorted({pooled.low, *(cut + 1 for cut in cuts), *tied}))


@dataclass(frozen=True, eq=False)
class QuantileRelease:
    """The public choices. Here alone, `epsilon` protects a person, who is `max_points` points."""

    scope: Scope
    #: That of the table, or of each group.
    setting: Setting
    strategy: Strategy
    max_points: int = 1
    intervals: Intervals | None = None
    pooling: Pooling | None = None

    @property
    def plans(self) -> list[Plan]:
        """All that a table or a group may be answered by."""
        strategy = self.strategy
        return [strategy] if isinstance(strategy, Plan) else [plan for _, plan in strategy.plans]

    def plan_for(self, count: int | None) -> Plan | None:
        """The plan that follows a noisy count, if there is one."""
        strategy = self.strategy
        return strategy if isinstance(strategy, Plan) else strategy.plan_for(count or 0)

    def run(
        self,
        epsilon: Fraction,
        tally: Tally,
        random_bytes: RandomBytes,
        edges: Integers | None = None,
    ) -> QuantileAnswer:
        """The draws for a table or a group. `edges` are those of the pooled bins, if any."""
        setting, strategy, each = self.setting, self.strategy, epsilon / self.max_points
        outcome: Drawn
        if isinstance(strategy, Plan):
            count, outcome = None, strategy.draw(setting, each, tally, random_bytes)
        else:
            count = strategy.count(each, tally, random_bytes)
            outcome = strategy.draw(setting, edges, count, each, tally, random_bytes)
        if self.intervals is None:
            return QuantileAnswer(count, outcome, [])
        ends = [self.intervals.draw(setting, q, each, tally, random_bytes) for q in setting.levels]
        return QuantileAnswer(count, outcome, ends)

    def _pool(self, pooling: Pooling) -> Setting:
        """Unlike a group, the pool can have a point replaced."""
        adds_or_removes = self.scope.neighbors == "add-remove"
        return replace(self.setting, levels=pooling.levels, adds_or_removes=adds_or_removes)

    def run_groups(
        self, epsilon: Fraction, tallies: list[Tally], random_bytes: RandomBytes
    ) -> tuple[Drawn, list[QuantileAnswer]]:
        """The pooled quantiles, if any, and then each group's draws. A table is one group."""
        pooled = None
        if self.pooling is not None:
            totals = Totals(1, len(self.setting.grid.points))
            for tally in tallies:
                totals.add(tally.index, tally.total)
            everyone = Tally(*totals.nonzero())
            each = epsilon / (self.scope.max_groups * self.max_points)
            pooled = self.pooling.plan.draw(self._pool(self.pooling), each, everyone, random_bytes)
        edges, each = bin_edges(pooled), epsilon * self.scope.share
        return pooled, [self.run(each, tally, random_bytes, edges) for tally in tallies]

    def _own_cost(self, measure: Measure, *, replaced: bool = False) -> Fraction:
        """What `run` costs. Lean: `cost` and `replacedCost` of `Oracle.QuantileRelease`."""
        own = self.strategy.cost(self.setting, measure, replaced=replaced)
        if self.intervals is not None:
            growth = self.setting.replaced_growth() if replaced else 1
            each = price(measure, growth * RHO_FACTORS["exponential"], self.intervals.share)
            own += 2 * len(self.setting.levels) * each
        return own

    def cost(self, measure: Measure) -> Fraction:
        """What `run_groups` costs, as a multiple of ε, or of ε² for ρ."""
        scope, cost = self.scope, self._own_cost(measure)
        if measure == "rho":
            if scope.groups is not None and scope.neighbors == "replace" and not scope.before_0_3:
                # g·max(2c₁, c₂), where each group runs at ε/(2g)
                cost = max(2 * cost, self._own_cost(measure, replaced=True)) / 4
            cost /= scope.max_groups
        if self.pooling is not None:
            cost += self.pooling.plan.cost(self._pool(self.pooling), measure)
        return cost
