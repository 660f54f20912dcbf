"""How one table or group is answered: by a plan, or by the plan that its noisy size calls for.

Each step gets a *share* of ε. A cost is a multiple of ε, or of ε² for ρ.
Lean: `Oracle.Plan`, `Oracle.Sizing`, `Oracle.Strategy`.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..._arrays import Integers
from ..._data.summaries.queries import Tally
from ..._privacy.guarantee import Measure
from ..._sampling import geometric
from ..._sampling.randomness import RandomBytes
from . import ladder
from .methods import Cells, Method, Span, TreeCounts
from .ranks import Setting, points_before, points_in

#: The ρ of a count with geometric noise, over its rate squared.
COUNT_RHO_FACTOR = Fraction(1, 2)


class BinNoise(NamedTuple):
    """A noisy count for each bin that the pooled quantiles cut."""

    counts: Integers


#: What is drawn for some levels. None is no number.
type Drawn = Cells | TreeCounts | BinNoise | None


def price(measure: Measure, factor: Fraction, share: Fraction | None) -> Fraction:
    """The cost of a step, if there is one, whose ρ is `factor` times its own ε²."""
    if share is None:
        return Fraction(0)
    return share if measure == "epsilon" else factor * share**2


@dataclass(frozen=True)
class Plan:
    """Perhaps a walk down to the first level, and one up to the last; and a method for the rest."""

    method: Method
    #: The method's share.
    inner: Fraction = Fraction(1)
    #: The walks' shares.
    low: Fraction | None = None
    high: Fraction | None = None
    #: By how many points the walks stop short.
    shift: int = 0

    def between(self, setting: Setting) -> Setting:
        """The setting of the levels that no walk finds."""
        if self.low is None and self.high is None:
            return setting
        first, stop = 0 if self.low is None else 1, None if self.high is None else -1
        return replace(setting, levels=setting.levels[first:stop])

    def draw(
        self, setting: Setting, epsilon: Fraction, tally: Tally, random_bytes: RandomBytes
    ) -> Cells | TreeCounts | None:
        """Down, up, and between."""
        grid, levels, shift = setting.grid, setting.levels, self.shift
        low, high = 0, len(grid.points) - 1
        if self.low is not None:
            each = self.low * epsilon
            low = ladder.walk_down(grid.rungs, levels[0], shift, each, tally, random_bytes)
        if self.high is not None:
            each = self.high * epsilon
            high = ladder.walk_up(grid.rungs, levels[-1], shift, each, tally, random_bytes)
        if not (inside := self.between(setting)).levels:
            return Cells(low, high, [])
        span = Span(setting, low, high, tally)
        return self.method.draw(inside, span, self.inner * epsilon, random_bytes)

    def cells(self, setting: Setting, drawn: Cells | TreeCounts) -> list[int]:
        """A cell for each level. They are out of order only if the walks have crossed."""
        if isinstance(drawn, Cells):
            between = drawn.between
        else:
            read = drawn.tree.quantiles(drawn.counts, self.between(setting).levels)
            between = [drawn.low + cell for cell in read]
        first = [] if self.low is None else [drawn.low]
        return first + between + ([] if self.high is None else [drawn.high])

    def cost(self, setting: Setting, measure: Measure, *, replaced: bool = False) -> Fraction:
        """What its draws cost. With `replaced`, the ρ is for a point replaced within a group."""
        cost = price(measure, ladder.RHO_FACTOR, self.low)
        cost += price(measure, ladder.RHO_FACTOR, self.high)
        if (inside := self.between(setting)).levels:
            growth = self.method.replaced_growth(inside) if replaced else 1
            cost += price(measure, growth * self.method.rho_factor(inside), self.inner)
        return cost

    def error(self, setting: Setting, epsilon: Fraction, beta: Fraction) -> float:
        """The greatest of its steps' bounds, among which `beta` is shared.

        Clamping to the walks' ends changes no rank between them, and at an end it is the walk's
        bound that holds for the side beyond (`ExpMech.quantileRelease_accuracy`). That theorem
        leaves out what is read from a tree.
        """
        walks = [share for share in (self.low, self.high) if share is not None]
        inside = self.between(setting)
        each = beta / (len(walks) + bool(inside.levels))
        errors = [
            ladder.walk_error(setting.grid.rungs, self.shift, s * epsilon, each) for s in walks
        ]
        if inside.levels:
            errors.append(self.method.error(inside, self.inner * epsilon, each))
        return max(errors)


@dataclass(frozen=True)
class Sizing:
    """The choice of a plan by a noisy count of the points."""

    #: The count's share.
    share: Fraction
    #: Each plan, after the least noisy count for it, if it has one. The first that fits is used.
    #: Where none fits, the answer is withheld.
    plans: tuple[tuple[int | None, Plan], ...]
    #: If there are pooled bins, a group whose noisy count is below this is counted in them.
    large: int = 0
    #: The share of the counts in those bins, if they are ever used.
    bins: Fraction | None = None

    def count(self, epsilon: Fraction, tally: Tally, random_bytes: RandomBytes) -> int:
        """The noisy count."""
        return points_in(tally) + int(geometric.noise(self.share * epsilon, 1, random_bytes)[0])

    def plan_for(self, count: int) -> Plan | None:
        """The first plan that fits a noisy count."""
        return next((plan for least, plan in self.plans if least is None or least <= count), None)

    def draw(
        self,
        setting: Setting,
        edges: Integers | None,
        count: int,
        epsilon: Fraction,
        tally: Tally,
        random_bytes: RandomBytes,
    ) -> Drawn:
        """The draws that follow a noisy count. `edges` are those of the pooled bins, if any."""
        if edges is not None and self.bins is not None and count < self.large:
            ends = points_before(tally, np.concatenate([[0], edges, [len(setting.grid.points)]]))
            rate = self.bins * epsilon / setting.counts_moved(1)
            noise = geometric.noise(rate, len(edges) + 1, random_bytes)
            return BinNoise(ends[1:] - ends[:-1] + noise)
        plan = self.plan_for(count)
        return None if plan is None else plan.draw(setting, epsilon, tally, random_bytes)

    def cost(self, setting: Setting, measure: Measure, *, replaced: bool = False) -> Fraction:
        """The most that the count and the draws after it cost. `replaced` is as for a plan."""
        growth = 2 if replaced else 1
        bins = price(measure, growth * COUNT_RHO_FACTOR / setting.counts_moved(1), self.bins)
        plans = (plan.cost(setting, measure, replaced=replaced) for _, plan in self.plans)
        after = max([bins, *plans])
        return price(measure, COUNT_RHO_FACTOR, self.share) + after


type Strategy = Plan | Sizing
