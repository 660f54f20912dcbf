"""The public numbers of the quantile job, chosen from the request and the budget alone.

None of them bears on privacy, and none depends on the data. A request gets one of three programs:

1. One draw at the whole budget, where a count would have nothing to decide. So it is for one
   central quantile, and for a named method that never withholds.
2. A noisy count, which chooses a plan from the `menu`, or withholds.
3. For several quantiles of several groups: pooled quantiles first, and then as in 2. But a small
   group is counted in the bins that those cut.

`weights` divides the budget among those steps, and `needs` says how many points a plan needs.
"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from ..._numbers import log
from ..._selection.costs import RHO_FACTORS
from ..scope import Scope
from .confidence import Intervals
from .menu import FEW, MAX_JOINT, TAIL, Menu
from .methods import MAX_ENTRIES, Joint, Method, OrNone, Split
from .program import Pooling, QuantileRelease
from .ranks import Setting
from .strategy import COUNT_RHO_FACTOR, Plan, Sizing, Strategy
from .weights import GREATEST_POOL_WEIGHT, Weights, pool_weight

#: A joint draw of more than a `FEW` levels may take this many steps, plus so many to a cell.
JOINT_STEPS, JOINT_STEPS_A_CELL = 10_000_000, 10

POOLED_LEVELS = tuple(Fraction(n, 100) for n in (2, 8, 16, 26, 38, 50, 62, 74, 84, 92, 98))
#: Pooled bins serve the levels that have at least this part of the points beyond them.
LEAST_FOR_BINS = Fraction(1, 20)


@dataclass(frozen=True, eq=False)
class Tuning:
    """What the choices are made from. `mechanism` is a method's name, or "auto"."""

    scope: Scope
    setting: Setting
    mechanism: str
    withhold: bool
    confidence: Fraction | None
    max_points: int

    def program(self, epsilon: Fraction) -> QuantileRelease:
        """The program that is to run at this ε, for a person in all the groups."""
        if self._only_method is not None:
            return self.samples[0]
        each = epsilon * self.scope.share / self.max_points
        return self._program(each, self._menus[0 if self._joins_quickly(each) else -1])

    @cached_property
    def samples(self) -> list[QuantileRelease]:
        """At any ε, the program has the steps and the shares of one of these."""
        return [self._program(Fraction(1), menu) for menu in self._menus]

    @cached_property
    def _beyond(self) -> Fraction:
        """The least part of the points that lies beyond a level."""
        return min(self.setting.levels[0], 1 - self.setting.levels[-1])

    @cached_property
    def _weights(self) -> Weights:
        groups = 0 if self.scope.groups is None else len(self.scope.groups.names)
        bins_serve = len(self.setting.levels) > 1 and self._beyond >= LEAST_FOR_BINS
        pools = groups > 1 and bins_serve and self.mechanism == "auto"
        if pools and self.scope.has_gate:  # few of them may pass
            return Weights(self.scope.measure, GREATEST_POOL_WEIGHT)
        return Weights(self.scope.measure, pool_weight(groups) if pools else Fraction(0))

    @cached_property
    def _menus(self) -> list[Menu]:
        """Where ε decides whether a joint draw is quick enough: a menu with it, and one without."""
        m = len(self.setting.levels)
        may_join = [True, False] if FEW < m <= MAX_JOINT else [m <= FEW]
        request = self.scope, self.setting, self.mechanism, self.withhold
        return [Menu(*request, self._weights, each) for each in may_join]

    @cached_property
    def _only_method(self) -> Method | None:
        """The method that draws at the whole budget, if a count would have nothing to decide."""
        methods, is_central = self._menus[0].methods, self._beyond >= TAIL
        if self.withhold:
            return methods[0] if is_central and methods == [OrNone()] else None
        has_no_rival = is_central and len(methods) == 1 and not self._weights.pool
        return methods[0] if has_no_rival or self.mechanism != "auto" else None

    def _joins_quickly(self, epsilon: Fraction) -> bool:
        """For each pair of levels, a joint draw goes through the grid, or a window of ranks."""
        m, grid = len(self.setting.levels), self.setting.grid
        if Joint().entries(self.setting, self._weights.one_draw_share * epsilon / 2) > MAX_ENTRIES:
            return False  # even with the half of its share that two walks leave it
        steps = JOINT_STEPS + JOINT_STEPS_A_CELL * len(grid.points)
        # A window reaches so many ranks to each side, at ε = 1. Each rank may bring two pieces.
        reach = 2 * m * math.ceil(log(m * grid.spread))
        for_a_person = self._weights.one_draw_share * epsilon * self.max_points
        return m**2 * len(grid.points) <= steps or m**2 * 4 * reach <= steps * for_a_person

    def _program(self, epsilon: Fraction, menu: Menu) -> QuantileRelease:
        """Here and below, `epsilon` protects one point in one group."""
        strategy = self._strategy(epsilon, menu)
        intervals, pooling = self._intervals(strategy), self._pooling(epsilon)
        return QuantileRelease(
            self.scope, self.setting, strategy, self.max_points, intervals, pooling
        )

    def _strategy(self, epsilon: Fraction, menu: Menu) -> Strategy:
        if self._only_method is not None:
            return Plan(self._only_method)
        weights, plans = self._weights, tuple(offer.at(epsilon) for offer in menu.offers)
        if not weights.pool:
            return Sizing(weights.count_share, plans)
        large = math.ceil(Fraction(menu.large) / epsilon)
        bins = weights.share(weights.draws, COUNT_RHO_FACTOR)
        return Sizing(weights.count_share, plans, large, bins)

    def _pooling(self, epsilon: Fraction) -> Pooling | None:
        """The walks stop one noise scale short, so that they seldom run past a small pool."""
        if not (weight := self._weights.pool):
            return None
        scope, setting = self.scope, replace(self.setting, levels=POOLED_LEVELS)
        if scope.measure == "rho":  # as a group's own cost counts
            weight /= scope.max_groups
        plan = self._weights.plan(setting, Split(), weight, low=True, high=True)
        assert plan.low is not None
        in_pool = epsilon / scope.share / scope.max_groups
        scale = 2 / (plan.low * in_pool)
        return Pooling(POOLED_LEVELS, replace(plan, shift=math.floor(scale)))

    def _intervals(self, strategy: Strategy) -> Intervals | None:
        """The lower ends together cost about what the answer does, and so do the upper ends."""
        if self.confidence is None:
            return None
        m = len(self.setting.levels)
        if self.scope.measure == "rho" and isinstance(strategy, Plan):
            return Intervals(self.confidence, Fraction(1, math.isqrt(m - 1) + 1))  # 1/⌈√m⌉
        share = self._weights.share(Fraction(1, m), RHO_FACTORS["exponential"])
        return Intervals(self.confidence, share)
