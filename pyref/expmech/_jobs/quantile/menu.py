"""The plans among which a noisy count chooses, from the most accurate to the least demanding."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from ..._selection.costs import resolved
from ..scope import MAX_SCORES, Scope
from .count_tree import depth_for
from .methods import Flip, Joint, Method, OrNone, Split, Tree
from .needs import Need, need_of
from .ranks import Setting
from .strategy import Plan
from .weights import Weights

#: A level with less than this part of the points beyond it is in a tail. Nearer the middle, a walk
#: needs about as many points as a draw does, and errs more.
TAIL = Fraction(1, 6)
#: Of many rungs near its target a walk tends to stop at an early one. Where there are points to
#: spare, a walk by itself therefore aims so many noise scales further.
FURTHER = 1.5
#: Up to so many levels, the tree errs far more than the joint draw does.
FEW = 9
#: The joint draw's time grows as the square of the levels. Near this many, the tree errs as little.
MAX_JOINT = 32
#: Under a budget in ρ, splitting more levels than this errs about as little as the joint draw does,
#: and is far quicker.
MAX_JOINT_FOR_RHO = 3
#: That ends when the count, times the rate of one draw at the whole weight, passes this. Ties then
#: hold many ranks, and the other methods gain more from them.
MANY_TIES = 1200
#: The tree's ρ is ε²/2 over the number of counts that differ between neighbours.
LEAST_COUNTS_MOVED = 4


class Offer(NamedTuple):
    """A plan, with its need if it has one, and its shift. Both are for ε = 1."""

    need: float | None
    plan: Plan
    shift: float = 0

    def at(self, epsilon: Fraction) -> tuple[int | None, Plan]:
        """The least noisy count, and the plan."""
        least = None if self.need is None else math.ceil(Fraction(self.need) / epsilon)
        if not self.shift:
            return least, self.plan
        return least, replace(self.plan, shift=int(Fraction(self.shift) / epsilon))


@dataclass(frozen=True, eq=False)
class Menu:
    """The plans for one request. `mechanism` is a method's name, or "auto"."""

    scope: Scope
    setting: Setting
    mechanism: str
    withhold: bool
    weights: Weights
    #: Whether a joint draw of more than a `FEW` levels is quick enough.
    may_join: bool

    @cached_property
    def offers(self) -> list[Offer]:
        """The first that fits the count is taken, so each needs less than all before it.

        Where none fits, the answer is withheld, unless the last has no need.
        """
        direct = [self._plan(method, low=False, high=False) for method in self.methods]
        offers, least = [], math.inf
        for need, plan, shift in (*self._direct_offers(direct), *self._walking_offers()):
            if need is not None and need < least:
                offers.append(Offer(need, plan, shift))
                least = need
        return offers if self.withhold else [*offers, Offer(None, direct[-1])]

    @cached_property
    def large(self) -> float:
        """The count from which a group is better served by a plan than by pooled bins."""
        least = min(offer.need for offer in self.offers if offer.need is not None)
        return max(least, self._need(self.offers[0].plan).bare)

    @cached_property
    def methods(self) -> list[Method]:
        """The methods that may draw all the levels, with no walk."""
        if self.mechanism != "auto":
            named = Joint(), Split(), self._tree(walks=0), Flip()
            return [method for method in named if method.name == self.mechanism]
        if len(self.setting.levels) > 1:
            return self._methods_after(walks=0)
        if self.withhold:
            return [OrNone()]
        best = resolved("auto", self.scope.measure, has_base=not self.setting.grid.is_uniform)
        return [Flip() if best == Flip.name else Split()]

    def _methods_after(self, walks: int) -> list[Method]:
        """The methods for the levels that so many walks leave, the least measured error first."""
        scope, left = self.scope, len(self.setting.levels) - walks
        if left <= 1:
            return [Split()]
        groups = 1 if scope.groups is None else len(scope.groups.names)
        trees_fit = groups * len(self.setting.grid.points) <= MAX_SCORES
        joint: list[Method] = [Joint()] if left <= FEW or self.may_join else []
        tree: list[Method] = [self._tree(walks)] if left > FEW and trees_fit else []
        if scope.measure == "epsilon":
            return [*joint, *tree] or [Split()]
        if len(self.setting.levels) > MAX_JOINT:
            return [*tree, Split()]
        # Only the split draws gain from the lower sensitivity of adding or removing a person.
        if left <= MAX_JOINT_FOR_RHO and not scope.adds_or_removes:
            return joint
        return [Split(), *joint, *tree]

    def _tree(self, walks: int) -> Tree:
        """Between two walks there are far fewer cells, so the tree is less deep."""
        depth = depth_for(len(self.setting.grid.points)) - (1 if walks == 2 else 0)
        return Tree(max(depth, LEAST_COUNTS_MOVED // self.setting.counts_moved(1)))

    def _plan(self, method: Method, *, low: bool, high: bool) -> Plan:
        return self.weights.plan(self.setting, method, self.weights.draws, low=low, high=high)

    def _need(self, plan: Plan, further: float = 0) -> Need:
        return need_of(plan, self.setting, self.weights.count_share, further)

    def _direct_offers(self, plans: list[Plan]) -> Iterator[Offer]:
        """Splitting gives way to the next method on a table with many ties."""
        splits_first = len(plans) > 1 and plans[0].method == Split()
        if splits_first and self.scope.groups is None:  # for many groups, speed counts for more
            has_ties = MANY_TIES / float(self.weights.one_draw_share / 2)
            yield Offer(max(self._need(plans[1]).full, has_ties), plans[1])
        for plan in plans:
            yield Offer(self._need(plan).full, plan)

    def _walking_plans(self) -> list[Plan]:
        """A plan for each method, with the walks into the tails that need the fewest points."""
        levels = self.setting.levels
        has_low, has_high = levels[0] < TAIL, 1 - levels[-1] < TAIL
        if self.mechanism != "auto" or not (has_low or has_high):
            return []
        choices = [(has_low, has_high)]
        if has_low and has_high:
            choices += [(True, False), (False, True)]
        each_choice = (
            [self._plan(method, low=low, high=high) for method in self._methods_after(low + high)]
            for low, high in choices
        )
        return min(each_choice, key=lambda plans: min(map(self._need, plans)))

    def _walking_offers(self) -> Iterator[Offer]:
        plans = self._walking_plans()
        for plan in plans:
            if len(self.setting.levels) == 1:
                scale = 2 / float(plan.low or plan.high or 0)
                yield Offer(self._need(plan, FURTHER).full, plan, shift=-FURTHER * scale)
            yield Offer(self._need(plan).full, plan)
        if plans and not self.withhold:  # with so few points, a draw with no walk falls apart first
            yield Offer(self._need(plans[-1]).bare, plans[-1])
