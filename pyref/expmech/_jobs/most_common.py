"""The k labels that most people name."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import takewhile
from typing import Any, Literal, Self

import numpy as np

from .._arrays import Integers
from .._data.summaries.queries import LabelCounts, Summary, Tally
from .._errors import ParameterError
from .._numbers import Ratio, float_above, integer, rate
from .._privacy.budget import Cost
from .._privacy.guarantee import Guarantee
from .._sampling.problem import Problem
from .._sampling.randomness import RandomBytes
from .._selection import top_k as selecting
from .._selection.accuracy import log_ratio, worst_expected_errors
from .._selection.costs import RHO_FACTORS
from .counts import LabelsRequest
from .job import Job
from .noisy_counts import Found, Listed, Shown
from .proved_picks import check_weighings, draw_picks
from .scope import Scope
from .withholding import UNSUPPORTED, Pick, bar_of, with_none, withholds
lazy from .._oracle.process import Oracle

MostCommonMechanism = Literal[
    "exponential", "permute-and-flip", "canonical", "noisy-counts", "auto"
]

#: "auto" sorts noisy counts if their rate is this many times that of one round of peeling. At equal
#: rates they err a little more than peeling. The canonical mechanism is no reason to ask for more:
#: it is nearly exact on some data, but on other data it errs more than peeling does.
LEAD_OVER_PEELING = Fraction(9, 8)
#: The same for 1/σ of Gaussian noise. Its tails are lighter, so it does as well with less.
GAUSSIAN_LEAD = Fraction(3, 4)


@dataclass(frozen=True, kw_only=True)
class MostCommonRequest(LabelsRequest):
    """The k most common categories."""

    name = "most_common"
    meanings = LabelsRequest.meanings | {
        "k": selecting.K,
        "ordered": selecting.ORDERED,
        "withhold": "Whether to give fewer picks where too few `candidates` have enough support. "
        'Left out, it is True only with `by`, and never for `mechanism="canonical"`.',
        "mechanism": 'One of those of `top_k`; "noisy-counts", to sort noisy counts; or "auto" for '
        "the most accurate, by k, `max_items`, `ordered` and the kind of budget.",
    }

    k: int = field(kw_only=False)
    ordered: bool = True
    withhold: bool | None = None
    mechanism: MostCommonMechanism = "auto"

    def check(self) -> None:
        selecting.check_choice(self.mechanism, MostCommonMechanism, self.ordered)
        self._keep(k=integer(self.k, "k", 1, selecting.MAX_K))
        # To name the canonical mechanism is to ask for exactly k labels.
        by_default = self.by is not None and self.mechanism != "canonical"
        self._keep(withhold=withholds(self.withhold, by_default))
        super().check()
        if self.candidates is not None:
            integer(self.k, "k", 1, len(self.candidates))
        elif self.mechanism in ("permute-and-flip", "canonical"):
            raise ParameterError(
                f"the mechanism {self.mechanism!r} needs candidates: a public list"
            )

    def within(self, scope: Scope) -> Job:
        counts, k, ordered, asked = self.counts(scope), self.k, self.ordered, self.mechanism
        shared: dict[str, Any] = {"scope": scope, "counts": counts, "k": k, "ordered": ordered}
        if isinstance(counts, Found):
            return Sorted(mechanism="threshold", theorem=counts.theorem, delta=self.delta, **shared)
        shared["withhold"] = withhold = bool(self.withhold)
        if withhold and asked == "canonical":  # not in `check`: a replay may yet change `withhold`
            raise ParameterError(
                "the canonical mechanism always gives k labels, even if no one named them: "
                "pass withhold=False, or choose another mechanism"
            )
        if asked == "noisy-counts" or (asked == "auto" and _noise_pays(counts, k)):
            return Sorted(mechanism="noisy-counts", theorem=counts.theorem, **shared)
        peels = ordered or withhold
        method = selecting.top_method(asked, scope.measure, len(counts.candidates), k, peels)
        if method == "canonical":
            return Selected(mechanism=method, theorem="ExpMech.canonical_guarantee", **shared)
        name = "ExpMech.mostCommonOrFewer_guarantee" if withhold else "ExpMech.mostCommon_guarantee"
        return Selected(mechanism=method, theorem=name, **shared)


@dataclass(frozen=True, eq=False, kw_only=True)
class MostCommon(Pick):
    """What all the methods share. Each ranks the same counts."""

    error_unit = "people"

    counts: Listed | Found
    k: int
    ordered: bool

    def query(self) -> LabelCounts:
        return self.counts.query()

    def settled(self) -> dict[str, Any]:
        return self.counts.settled()

    def items(self) -> list[str]:
        return heapq.nlargest(self.k, map(str, self.counts.items()), key=len)

    def scores(self, summary: Summary) -> list[tuple[Any, Fraction]]:
        return self.counts.scores(summary)

    def value(self, outcome: list[Any]) -> list[Any]:
        if isinstance(self.counts, Found):
            return list(outcome)
        return [self.counts.candidates[i] for i in outcome]


@dataclass(frozen=True, eq=False, kw_only=True)
class Selected(MostCommon):
    """`top_k` on the true counts, of which a person moves each by at most 1.

    If it withholds, it peels until "none" wins. Lean: `Oracle.mostCommonOrFewer`.
    """

    counts: Listed
    mechanism: selecting.TopMethod

    def rho_factors(self) -> dict[str, Fraction]:
        methods: list[Any] = ["canonical"] if self.mechanism == "canonical" else list(RHO_FACTORS)
        return {method: selecting.top_rho_factor(method, self.k) for method in methods}

    def draw(self, tally: Tally, epsilon: Fraction, random_bytes: RandomBytes) -> list[int]:
        counts = self.counts.true_counts(tally)
        if self.mechanism == "canonical":
            return selecting.top_k(
                counts,
                self.k,
                epsilon=epsilon,
                sensitivity=1,
                monotone=self.scope.adds_or_removes,
                ordered=False,
                mechanism=self.mechanism,
                random_bytes=random_bytes,
            )
        problem = (with_none if self.withhold else Problem)(counts, self._round_rate(epsilon))
        rounds = selecting.peel(self.mechanism, problem, self.k, random_bytes)
        winners = list(takewhile(lambda winner: winner < len(counts), rounds))
        return winners if self.ordered else sorted(winners)

    def proved_outcomes(self, summary: Summary, cost: Cost, oracle: Oracle) -> list[Any]:
        """Lean: `Oracle.Fast.mostCommon_sameLaw` and `Oracle.Fast.canonical_sameLaw`."""
        size = len(self.counts.candidates)
        fields: dict[str, Any] = {"candidates": size, "k": self.k}
        if self.mechanism == "canonical":
            return draw_picks(oracle, "canonical", self.scope, summary, cost, **fields)
        if self.withhold:
            fields["bar"] = bar_of(size, self._round_rate(cost.allowance * self.share))
        fields["mechanism"] = self.mechanism
        drawn = draw_picks(oracle, "peeling", self.scope, summary, cost, **fields)
        return drawn if self.ordered else list(map(sorted, drawn))

    def check_proved(self, cost: Cost) -> None:
        check_weighings(self.scope, len(self.counts.candidates), self.k)

    def _round_rate(self, epsilon: Fraction) -> Ratio:
        return rate(epsilon / self.k, 1, self.scope.adds_or_removes)

    def enough(self, epsilon: Fraction, beta: Fraction) -> Fraction:
        """The bar, and the error (`ExpMech.drawTopKOrFewer_accuracy`)."""
        size, eta = len(self.counts.candidates), self._round_rate(epsilon)
        return bar_of(size, eta) + log_ratio(size + 1, beta / self.k) / Fraction(*eta)

    def group_error(self, epsilon: Fraction, beta: Fraction) -> float:
        """By how much a label that is left out may beat a winner."""
        size = len(self.counts.candidates) + int(self.withhold)  # "none" counts as one
        monotone = self.scope.adds_or_removes
        return selecting.top_error(self.mechanism, size, self.k, epsilon, monotone, beta)

    def group_expected_errors(self, epsilon: Fraction) -> dict[str, float]:
        """Those of one round of peeling."""
        if self.mechanism == "canonical" or self.withhold:
            return {}
        eta = Fraction(*self._round_rate(epsilon))
        worst = worst_expected_errors(len(self.counts.candidates))
        return {method: worst[method] * float_above(1 / eta) for method in RHO_FACTORS}


def leaders(counts: Integers, k: int) -> Integers:
    """The positions of the k greatest counts; of equal ones, the first. Lean: `Oracle.leaders`."""
    contenders = np.arange(len(counts))
    if k < len(counts):
        contenders = contenders[counts >= np.partition(counts, -k)[-k]]
    return contenders[np.argsort(-counts[contenders], kind="stable")[:k]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Sorted(MostCommon):
    """The leaders of noisy counts. The true counts play no further part, even in a tie.

    If it withholds, it drops those below a bar. Lean: `Oracle.leadersReaching`. Labels that are
    found have passed a bar already, so they never withhold in this way.
    """

    adds_noise = True

    def rho_factors(self) -> dict[str, Fraction]:
        return self.counts.rho_factors()

    def with_delta(self, delta: Fraction) -> Self:
        return replace(self, delta=delta, counts=self.counts.with_delta(delta))

    def guarantee(self, epsilon: object = None, rho: object = None) -> Guarantee:
        self.counts.guarantee(epsilon, rho)  # it refuses a budget that is too small
        return super().guarantee(epsilon, rho)

    def outcomes(self, summary: Summary, epsilon: Fraction, random_bytes: RandomBytes) -> list[Any]:
        groups = self.counts.noisy(summary, epsilon, random_bytes)
        return self._winners(groups, epsilon, summary.labels)

    def check_proved(self, cost: Cost) -> None:
        self.counts.check_proved(cost)

    def proved_outcomes(self, summary: Summary, cost: Cost, oracle: Oracle) -> list[Any]:
        groups = self.counts.proved_noisy(summary, cost, oracle)
        return self._winners(groups, cost.allowance, summary.labels)

    def draw(self, tally: Tally, epsilon: Fraction, random_bytes: RandomBytes) -> Any:
        return self.outcomes(Summary([tally]), epsilon, random_bytes)[0]

    def _winners(
        self, groups: Iterable[Shown], allowance: Fraction, labels: list[str] | None
    ) -> list[Any]:
        """A found label's position among the others is private, so an outcome holds its text."""
        bar, drawn = self.bar(allowance) if self.withhold else None, []
        for positions, counts in groups:
            best = leaders(counts, self.k)
            winners = positions[best if bar is None else best[counts[best] >= bar]].tolist()
            drawn.append(winners if self.ordered else sorted(winners))
        return drawn if labels is None else [[labels[i] for i in winners] for winners in drawn]

    def bar(self, allowance: Fraction) -> int:
        """Noise alone seldom reaches it, in any label (`ExpMech.Noise.leaders_unnamed`)."""
        return self.counts.noise(allowance).cutoff(UNSUPPORTED / len(self.counts.items()))

    def enough(self, epsilon: Fraction, beta: Fraction) -> Fraction:
        """The bar, and the most noise (`ExpMech.Noise.leaders_accuracy`)."""
        return self.bar(epsilon) + Fraction(self.counts.group_error(epsilon, beta)) - 1

    def group_error(self, epsilon: Fraction, beta: Fraction) -> float:
        """By how much a label left out may beat a winner (`ExpMech.Noise.leaders_accuracy`).

        Each of the two counts errs by less than its bound. That is so without a public list too,
        where a lost label ranks as 0 (`ExpMech.Noise.survivors_accuracy`).
        """
        return 2 * self.counts.group_error(epsilon, beta) - 1

    def facts(self) -> dict[str, str]:
        return self.counts.facts() if isinstance(self.counts, Found) else super().facts()

    def facts_at(self, epsilon: Fraction, beta: Fraction) -> dict[str, str]:
        return super().facts_at(epsilon, beta) | self.counts.facts_at(epsilon, beta)


def _noise_pays(counts: Listed, k: int) -> bool:
    """Whether "auto" sorts noisy counts. It compares rates, which are public."""
    scope = counts.scope
    moved = counts.moved(scope.measure)
    if scope.measure == "epsilon":  # ε/moved, against ε/(k·steps)
        return Fraction(k * scope.all_groups(1, 2, "epsilon"), moved) >= LEAD_OVER_PEELING
    lead = LEAD_OVER_PEELING if counts.spends == "epsilon" else GAUSSIAN_LEAD
    # √(2ρ/moved), against √(8ρ/(k·steps²))
    return Fraction(k * scope.all_groups(1, 4, "rho"), 4 * moved) >= lead**2
