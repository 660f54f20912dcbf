"""Counts with noise, of public labels or of those that pass a threshold.

The counts of all the groups are one vector, whose noise is set by how many one person can move.
"""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from .._arrays import Integers
from .._data.summaries.queries import Label, LabelCounts, Match, Summary, Tally
from .._errors import ParameterError
from .._privacy.budget import Cost
from .._privacy.guarantee import Guarantee, Measure
from .._sampling.randomness import RandomBytes
from .job import Job
from .noise import Noise
lazy from .._oracle.process import Oracle

#: The bound on the error of found labels holds for so many in a group. Their own number is private.
MOST_LABELS = 10**9
#: The Lean sampler's limit on groups times candidates.
MAX_PROVED_COUNTS = 2_500_000
#: Python draws about so many listed counts at once, which bounds its memory.
_BATCH = 2**20


class Shown(NamedTuple):
    """The labels of one group that are released, by increasing position, and their noisy counts."""

    positions: Integers
    counts: Integers


@dataclass(frozen=True, eq=False, kw_only=True)
class Noisy(Job):
    """What counts share, whether their labels are public or come from the data."""

    error_unit = "people"
    adds_noise = True

    column: Any
    match: Match
    #: The most labels that a person counts for in one group.
    max_items: int

    @abstractmethod
    def noisy(
        self, summary: Summary, allowance: Fraction, random_bytes: RandomBytes
    ) -> Iterator[Shown]:
        """What each group shows."""

    @abstractmethod
    def proved_noisy(self, summary: Summary, cost: Cost, oracle: Oracle) -> Iterator[Shown]:
        """`noisy`, drawn by the oracle."""

    @abstractmethod
    def outcomes_of(self, groups: Iterable[Shown], labels: list[str] | None) -> list[Any]:
        """What the groups show, as outcomes."""

    def replaced(self) -> int:
        """How many of a group's counts can differ if a person is replaced."""
        return 2 * self.max_items

    def moved(self, measure: Measure) -> int:
        """How many counts can differ between neighbours, in all the groups. Each differs by 1."""
        return self.scope.all_groups(self.max_items, self.replaced(), measure)

    def noise(self, allowance: Fraction) -> Noise:
        """The noise of each count."""
        return Noise(self.spends, allowance, self.moved(self.spends))

    def rho_factors(self) -> dict[str, Fraction]:
        """With geometric noise of rate η, each count that moves costs η in ε, and η²/2 in ρ."""
        return {self.mechanism: Fraction(self.moved("rho"), 2 * self.moved("epsilon") ** 2)}

    def guarantee(self, epsilon: object = None, rho: object = None) -> Guarantee:
        """It refuses a budget that leaves the noise less than its least rate."""
        promise = super().guarantee(epsilon, rho)
        self.noise(Cost.of(promise).allowance).check("these counts")
        return promise

    def outcomes(self, summary: Summary, epsilon: Fraction, random_bytes: RandomBytes) -> list[Any]:
        return self.outcomes_of(self.noisy(summary, epsilon, random_bytes), summary.labels)

    def proved_outcomes(self, summary: Summary, cost: Cost, oracle: Oracle) -> list[Any]:
        return self.outcomes_of(self.proved_noisy(summary, cost, oracle), summary.labels)

    def draw(self, tally: Tally, epsilon: Fraction, random_bytes: RandomBytes) -> Any:
        return self.outcomes(Summary([tally]), epsilon, random_bytes)[0]

    def limits(self) -> dict[str, Any]:
        """What the oracle is told of one person."""
        scope, items = self.scope, self.max_items
        return {"neighbors": scope.neighbors, "max_groups": scope.max_groups, "max_items": items}

    def settled(self) -> dict[str, Any]:
        return {"match": self.match, "max_items": self.max_items}

    def facts_at(self, epsilon: Fraction, beta: Fraction) -> dict[str, str]:
        return self.facts() | {"noise": str(self.noise(epsilon))}


@dataclass(frozen=True, eq=False, kw_only=True)
class Listed(Noisy):
    """A count for each public candidate (`ExpMech.listedCounts_costs`)."""

    candidates: Sequence[Any]
    labels: list[Label]

    def replaced(self) -> int:
        return min(super().replaced(), len(self.candidates))

    def query(self) -> LabelCounts:
        binds = self.scope.unit == "person" and self.max_items < len(self.candidates)
        most = self.max_items if binds else None
        return LabelCounts(self.column, self.labels, self.match, most, self.scope.grouping)

    def items(self) -> Sequence[Any]:
        return self.candidates

    def true_counts(self, tally: Tally) -> Integers:
        """Each candidate's count. Not private."""
        return tally.dense(len(self.candidates))

    def scores(self, summary: Summary) -> list[tuple[Any, Fraction]]:
        totals = self.true_counts(summary.tallies[0]).tolist()
        return list(zip(self.candidates, map(Fraction, totals), strict=True))

    def _joined(self, tallies: Iterable[Tally]) -> Integers:
        return np.concatenate(list(map(self.true_counts, tallies)))

    def _parted(self, counts: Integers) -> Iterator[Shown]:
        positions = np.arange(len(self.candidates))
        return (Shown(positions, own) for own in counts.reshape(-1, len(positions)))

    def noisy(
        self, summary: Summary, allowance: Fraction, random_bytes: RandomBytes
    ) -> Iterator[Shown]:
        noise, together = self.noise(allowance), math.ceil(_BATCH / len(self.candidates))
        for start in range(0, len(summary.tallies), together):
            counts = self._joined(summary.tallies[start : start + together])
            yield from self._parted(counts + noise.draw(len(counts), random_bytes))

    def _listed(self) -> int:
        return self.scope.n_groups * len(self.candidates)

    def check_proved(self, cost: Cost) -> None:
        if self._listed() > MAX_PROVED_COUNTS:
            raise ParameterError(
                f"the Lean sampler draws at most {MAX_PROVED_COUNTS:,} listed counts, which is "
                "groups times candidates"
            )

    def proved_noisy(self, summary: Summary, cost: Cost, oracle: Oracle) -> Iterator[Shown]:
        fields = {"counts": self._joined(summary.tallies), "listed": self._listed()}
        return self._parted(np.array(oracle.draw("listed_counts", cost, **fields, **self.limits())))

    def outcomes_of(self, groups: Iterable[Shown], labels: list[str] | None) -> list[Any]:
        return [shown.counts.tolist() for shown in groups]

    def value(self, outcome: list[int]) -> dict[Any, int]:
        return dict(zip(self.candidates, outcome, strict=True))

    def group_error(self, epsilon: Fraction, beta: Fraction) -> float:
        """That of all a group's counts together (`ExpMech.Noise.add_accuracy`)."""
        return self.noise(epsilon).bound(beta / len(self.candidates))


@dataclass(frozen=True, eq=False, kw_only=True)
class Found(Noisy):
    """The labels of the data whose noisy counts pass a bar (`ExpMech.foundCounts_costs`).

    A tally holds only counts above 0, so a label that no one kept gets no chance.
    """

    def bar(self, allowance: Fraction) -> int:
        """A count of 1 passes it so rarely that all of one person's labels together cost δ."""
        return self.noise(allowance).bar(self.delta, self.max_items * self.scope.max_groups)

    def query(self) -> LabelCounts:
        most = self.max_items if self.scope.unit == "person" else None
        return LabelCounts(self.column, None, self.match, most, self.scope.grouping)

    def rho_factors(self) -> dict[str, Fraction]:
        """Beside δ, it claims a ρ only where a total in ρ needs one."""
        return super().rho_factors() if self.scope.measure == "rho" else {}

    def scores(self, summary: Summary) -> list[tuple[Any, Fraction]]:
        tally, labels = summary.tallies[0], summary.labels or []
        pairs = zip(tally.index.tolist(), tally.total.tolist(), strict=True)
        return [(labels[i], Fraction(total)) for i, total in pairs]

    def _joined(self, summary: Summary) -> Integers:
        return np.concatenate([tally.total for tally in summary.tallies])

    def _parted(self, summary: Summary, passed: Integers, counts: Integers) -> Iterator[Shown]:
        """`passed` has the increasing places, in `_joined`, of the noisy `counts`."""
        positions = np.concatenate([tally.index for tally in summary.tallies])[passed]
        starts = np.cumsum([0, *(len(tally.index) for tally in summary.tallies)])
        for start, stop in pairwise(passed.searchsorted(starts).tolist()):
            yield Shown(positions[start:stop], counts[start:stop])

    def noisy(
        self, summary: Summary, allowance: Fraction, random_bytes: RandomBytes
    ) -> Iterator[Shown]:
        counts = self._joined(summary)
        counts = counts + self.noise(allowance).draw(len(counts), random_bytes)
        passed = np.flatnonzero(counts > self.bar(allowance))
        return self._parted(summary, passed, counts[passed])

    def proved_noisy(self, summary: Summary, cost: Cost, oracle: Oracle) -> Iterator[Shown]:
        fields = {"counts": self._joined(summary), "bar": self.bar(cost.allowance)}
        pairs = oracle.draw("found_counts", cost, **fields, **self.limits())
        return self._parted(summary, *np.array(pairs, np.int64).reshape(-1, 2).T)

    def outcomes_of(self, groups: Iterable[Shown], labels: list[str] | None) -> list[Any]:
        """A label's position among the others is private, so an outcome holds its text."""
        assert labels is not None
        return [[[labels[i], n] for i, n in np.column_stack(shown).tolist()] for shown in groups]

    def value(self, outcome: list[Any]) -> dict[str, int]:
        return dict(outcome)

    def group_error(self, epsilon: Fraction, beta: Fraction) -> float:
        """That of all the labels together, a lost one as 0 (`ExpMech.Noise.survivors_accuracy`)."""
        noise = self.noise(epsilon).bound(beta / MOST_LABELS)
        return noise if noise == math.inf else noise + self.bar(epsilon)

    def facts(self) -> dict[str, str]:
        return {
            "labels": "rare labels are left out. The error bound covers all the labels at once, "
            f"taking the count of one that is left out as 0, if there are at most {MOST_LABELS:,}"
        }

    def facts_at(self, epsilon: Fraction, beta: Fraction) -> dict[str, str]:
        threshold = f"a label is shown if its noisy count is at least {self.bar(epsilon) + 1:,}"
        return super().facts_at(epsilon, beta) | {"threshold": threshold}
