"""The quantile job: its program at a given budget, and the answers that are read from the draws."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any

import numpy as np

from ..._data.summaries.queries import BinCounts, PerPerson, Summary, Tally
from ..._errors import ParameterError
from ..._numbers import float_above
from ..._privacy.budget import Cost
from ..._privacy.guarantee import Guarantee
from ..._sampling.geometric import MIN_RATE
from ..._sampling.randomness import RandomBytes
from ..._selection.accuracy import worst_expected_errors
from ..._selection.costs import RHO_FACTORS
from ..job import Job
from .confidence import around
from .grid import Grid
from .pooled_bins import PooledBins, bins_error
from .program import QuantileAnswer, QuantileRelease, bin_edges
from .ranks import points_in, run_scores
from .strategy import BinNoise, Drawn, Plan, Sizing
from .tuning import POOLED_LEVELS, Tuning
lazy from ..._oracle.process import Oracle
lazy from . import proved

#: `inspect` lists every point of a grid that has at most so many.
MAX_LISTED = 1000


@dataclass(frozen=True, eq=False, kw_only=True)
class Quantiles(Job):
    """Points of a grid near some quantiles of one column. A rank is a person.

    An outcome is None, or a sorted list with a position in the grid for each level. For a bare q it
    is one position, among the candidates as the caller listed them. With intervals, it is a pair:
    that, and the cells of each level's two ends.
    """

    error_unit = "ranks"

    column: Any
    per_person: PerPerson
    tuning: Tuning
    #: For each q of the caller's list, its position among the levels. None for a bare q.
    asked: tuple[int, ...] | None
    #: Those that the guarantee rests on besides `theorem`.
    other_theorems: tuple[str, ...]

    @property
    def grid(self) -> Grid:
        """The points that may be answers."""
        return self.tuning.setting.grid

    @cached_property
    def _cost(self) -> Fraction:
        """The programs' shares add up to at most this, so they run at ε over it."""
        return max(program.cost("epsilon") for program in self.tuning.samples)

    def program(self, epsilon: Fraction) -> tuple[QuantileRelease, Fraction]:
        """The program that spends `epsilon` in all, and the ε that it is run at."""
        return self.tuning.program(epsilon / self._cost), epsilon / self._cost

    @cached_property
    def _least_epsilon(self) -> Fraction:
        """Below this, the noise of a count or of a walk would be wider than can be drawn."""
        program = self.tuning.samples[0]
        if isinstance(program.strategy, Plan):
            return Fraction(0)
        shares = [program.strategy.share * self.scope.share]
        if program.pooling is not None and program.pooling.plan.low is not None:
            shares.append(program.pooling.plan.low / 2 / self.scope.max_groups)
        return MIN_RATE * self._cost * program.max_points / min(shares)

    def guarantee(self, epsilon: object = None, rho: object = None) -> Guarantee:
        promise = super().guarantee(epsilon, rho)
        if (promise.epsilon or 0) < self._least_epsilon:
            least = float_above(self._least_epsilon)
            raise ParameterError(
                f"the budget is too small: the noisy count that these quantiles begin with needs "
                f"an epsilon of {least:.2g}, and even then its noise is about a billion"
            )
        return replace(promise, theorems=(self.theorem, *self.other_theorems, *self.scope.theorems))

    def rho_factors(self) -> dict[str, Fraction]:
        cost = max(program.cost("rho") for program in self.tuning.samples)
        own = cost / self._cost**2 * self.scope.max_groups
        plain = self.asked is None and not self.tuning.withhold and self.tuning.confidence is None
        if not (plain and self.mechanism in RHO_FACTORS and self.grid.is_uniform):
            return {self.mechanism: own}
        paid = own / RHO_FACTORS[self.mechanism]  # groups save the same part with either mechanism
        return {mechanism: paid * factor for mechanism, factor in RHO_FACTORS.items()}

    def query(self) -> BinCounts:
        edges, points = self.grid.edges, self.tuning.max_points
        return BinCounts(self.column, edges, self.scope.grouping, self.per_person, points)

    def outcomes(self, summary: Summary, epsilon: Fraction, random_bytes: RandomBytes) -> list[Any]:
        program, epsilon = self.program(epsilon)
        drawn = program.run_groups(epsilon, summary.tallies, random_bytes)
        return self._read(program, epsilon, *drawn)

    def proved_outcomes(self, summary: Summary, cost: Cost, oracle: Oracle) -> list[Any]:
        assert cost.epsilon is not None
        program, epsilon = self.program(cost.epsilon)
        drawn = proved.run_groups(program, epsilon, summary.tallies, cost, oracle)
        return self._read(program, epsilon, *drawn)

    def check_proved(self, cost: Cost) -> None:
        if not cost.epsilon:
            raise ParameterError("with the Lean sampler, quantiles need a budget above 0")
        proved.check(*self.program(cost.epsilon))

    def _read(
        self,
        program: QuantileRelease,
        epsilon: Fraction,
        pooled: Drawn,
        answers: list[QuantileAnswer],
    ) -> list[Any]:
        """Each group's outcome, from what either sampler drew."""
        bins, strategy = None, program.strategy
        if (edges := bin_edges(pooled)) is not None:
            assert isinstance(strategy, Sizing)
            assert strategy.bins is not None
            rate = strategy.bins * epsilon * self.scope.share / program.max_points
            bins = PooledBins(self.grid, edges, program.setting.levels, rate)
        return [self._outcome(self._cells(program, bins, each), each.intervals) for each in answers]

    def draw(self, tally: Tally, epsilon: Fraction, random_bytes: RandomBytes) -> Any:
        return self.outcomes(Summary([tally]), epsilon / self.scope.share, random_bytes)[0]

    def _cells(
        self, program: QuantileRelease, bins: PooledBins | None, answer: QuantileAnswer
    ) -> list[int] | None:
        """A cell for each level, read from what was drawn."""
        drawn, withhold = answer.outcome, self.tuning.withhold
        if drawn is None:
            return None
        if isinstance(drawn, BinNoise):
            assert bins is not None
            return bins.quantiles(drawn.counts, withhold)
        if withhold and drawn.high < drawn.low:  # a walk has stopped before it reached the data
            return None
        plan = program.plan_for(answer.count)
        assert plan is not None
        return sorted(plan.cells(program.setting, drawn))

    def _outcome(self, cells: list[int] | None, ends: list[list[int]]) -> Any:
        if cells is None:
            return None
        answer = self.grid.position(cells[0]) if self.asked is None else cells
        return [answer, ends] if ends else answer

    def _cells_of(self, outcome: Any) -> list[int]:
        answer = outcome if self.tuning.confidence is None else outcome[0]
        return [self.grid.cell(answer)] if self.asked is None else answer

    def _as_asked(self, answers: list[Any]) -> Any:
        """One answer for each level, in the shape and the order of the caller's q."""
        return answers[0] if self.asked is None else [answers[i] for i in self.asked]

    def value(self, outcome: Any) -> Any:
        if outcome is None:
            return None
        return self._as_asked(list(map(self.grid.value, self._cells_of(outcome))))

    def interval(self, outcome: Any) -> Any:
        if outcome is None or self.tuning.confidence is None:
            return None
        pairs = zip(self._cells_of(outcome), outcome[1], strict=True)
        return self._as_asked([around(self.grid, cell, ends) for cell, ends in pairs])

    def group_error(self, epsilon: Fraction, beta: Fraction) -> float:
        """The greatest bound of any way that may be taken. `provisos` says how it is meant."""
        if epsilon / self.scope.share < self._least_epsilon:
            return math.inf
        program, whole = self.program(epsilon / self.scope.share)
        strategy, each = program.strategy, whole * self.scope.share / program.max_points
        errors = [plan.error(program.setting, each, beta) for plan in program.plans]
        if isinstance(strategy, Sizing) and strategy.bins is not None:
            errors.append(bins_error(len(POOLED_LEVELS) + 1, strategy.bins * each, beta))
        return max(errors) / program.max_points

    def group_expected_errors(self, epsilon: Fraction) -> dict[str, float]:
        if self.asked is not None or not isinstance(self.tuning.samples[0].strategy, Plan):
            return {}
        setting, worst = self.tuning.setting, worst_expected_errors(self.grid.spread)
        rate = setting.rate_for(epsilon / self._cost, setting.levels[0])
        scale = float_above(1 / rate) if rate else math.inf
        return {mechanism: worst[mechanism] * scale for mechanism in self.rho_factors()}

    def scores(self, summary: Summary) -> list[tuple[Any, Fraction]]:
        """Minus the ranks by which a point misses the nearest target.

        A fine grid lists only its points that hold a value.
        """
        tally, size, levels = summary.tallies[0], len(self.grid.points), self.tuning.setting.levels
        scale = math.lcm(*(q.denominator for q in levels))
        each = (run_scores(tally, size, q * points_in(tally), scale) for q in levels)
        best, ends = reduce(lambda a, b: (np.maximum(a[0], b[0]), a[1]), each)
        cells = np.arange(size) if self.grid.places is None else self.grid.places
        cells = cells if size <= MAX_LISTED else tally.index
        scores = best[ends.searchsorted(cells, "right") - 1].tolist()
        return [
            (self.grid.value(cell), Fraction(score, scale * self.tuning.max_points))
            for cell, score in zip(cells.tolist(), scores, strict=True)
        ]

    def settled(self) -> dict[str, Any]:
        return self.grid.parameters

    def items(self) -> list[Any]:
        each = 1 if self.tuning.confidence is None else 3  # an interval has two ends
        return [""] * each * (1 if self.asked is None else len(self.asked))

    def bounds(self) -> tuple[float, float]:
        return self.grid.points.item(0), self.grid.points.item(-1)

    def provisos(self) -> dict[str, str]:
        ranks = "they are counted after each value is rounded to the grid, and clamped to its range"
        if self.tuning.max_points > 1:
            ranks += "; a rank is one person, whose weight is spread over their values"
        provisos = {"ranks": ranks}
        plans = [plan for program in self.tuning.samples for plan in program.plans]
        if any(plan.low or plan.high for plan in plans):
            provisos["tails"] = (
                "where few people lie beyond a quantile, it is found in steps of at most 1%, or "
                "of one point of the grid, and may be one step further off than the error bound"
            )
        if self.tuning.samples[0].pooling is not None:
            provisos["interpolation"] = (
                "a small group's answers may be interpolated within bins that hold about a tenth "
                "of all the groups' people each; the error bound is then about some point of the "
                "answer's bin, or beyond it if it is the first or the last"
            )
        return provisos

    def facts(self) -> dict[str, str]:
        facts = {"resolution": self.grid.resolution} | self.provisos()
        if self.tuning.confidence is not None:
            facts["confidence"] = str(float(self.tuning.confidence))
        return facts
