"""What the jobs share that pick one public candidate by integer scores."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from .._data.summaries.queries import Summary, Tally
from .._numbers import float_above, rate
from .._privacy.budget import Cost
from .._sampling.problem import Problem, Vector
from .._sampling.randomness import RandomBytes
from .._selection.accuracy import error_bound, log_ratio, worst_expected_errors
from .._selection.costs import RHO_FACTORS, MechanismName
from .._selection.select import sampler_of
from .proved_picks import check_weighings, draw_picks
from .withholding import Pick, bar_of, with_none
lazy from .._oracle.process import Oracle


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Pick):
    """One draw. Scores and `sensitivity` are whole numbers of `score_unit`."""

    mechanism: MechanismName
    sensitivity: int
    monotone: bool
    score_unit: Fraction = Fraction(1)

    @abstractmethod
    def choices(self) -> Sequence[Any]:
        """The answer for each outcome."""

    def size(self) -> int:
        """The number of public candidates."""
        return len(self.choices())

    @abstractmethod
    def integer_scores(self, tally: Tally) -> Vector:
        """The score of each outcome. Not private."""

    @abstractmethod
    def oracle_job(self) -> tuple[str, dict[str, Any]]:
        """The name of its program in the oracle, and the public fields that only it has."""

    def rho_factors(self) -> dict[str, Fraction]:
        return RHO_FACTORS

    def scores(self, summary: Summary) -> list[tuple[Any, Fraction]]:
        scores = self.integer_scores(summary.tallies[0]).tolist()
        exact = {score: score * self.score_unit for score in set(scores)}
        return [(self.value(i), exact[score]) for i, score in enumerate(scores)]

    def draw(self, tally: Tally, epsilon: Fraction, random_bytes: RandomBytes) -> Any:
        eta = rate(epsilon, self.sensitivity, self.monotone)
        problem = (with_none if self.withhold else Problem)(self.integer_scores(tally), eta)
        winner = sampler_of(self.mechanism, problem).draw(random_bytes)
        return winner if winner < self.size() else None

    def proved_outcomes(self, summary: Summary, cost: Cost, oracle: Oracle) -> list[Any]:
        name, fields = self.oracle_job()
        if self.withhold:
            eta = rate(cost.allowance * self.share, self.sensitivity, self.monotone)
            fields["bar"] = bar_of(self.size(), eta)
        fields["mechanism"] = self.mechanism
        return draw_picks(oracle, name, self.scope, summary, cost, **fields)

    def check_proved(self, cost: Cost) -> None:
        check_weighings(self.scope, self.size(), 1)

    def items(self) -> list[Any]:
        return [max(map(str, self.choices()), key=len)]

    def value(self, outcome: int | None) -> Any:
        return None if outcome is None else self.choices()[outcome]

    def group_error(self, epsilon: Fraction, beta: Fraction) -> float:
        return error_bound(
            self.size() + int(self.withhold),
            epsilon=epsilon,
            sensitivity=self.sensitivity * self.score_unit,
            beta=beta,
            monotone=self.monotone,
        )

    def enough(self, epsilon: Fraction, beta: Fraction) -> Fraction:
        """The bar, and the error (`ExpMech.drawOrNone_accuracy`)."""
        eta = rate(epsilon, self.sensitivity, self.monotone)
        error = log_ratio(self.size() + 1, beta) / Fraction(*eta)
        return (bar_of(self.size(), eta) + error) * self.score_unit

    def group_expected_errors(self, epsilon: Fraction) -> dict[str, float]:
        if self.withhold:
            return {}
        eta = Fraction(*rate(epsilon, self.sensitivity * self.score_unit, self.monotone))
        worst, scale = worst_expected_errors(self.size()), float_above(1 / eta)
        return {mechanism: worst[mechanism] * scale for mechanism in self.rho_factors()}
