"""A gate lets through the groups whose numbers of people, plus noise, reach a threshold.

It serves `min_count`, and groups that have no public list. Lean: `Oracle.Gate`.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .._arrays import Integers
from .._privacy.budget import Cost
from .._privacy.guarantee import Measure
from .._sampling.randomness import RandomBytes
from .._text import shortened
from .noise import Noise
from .scope import Scope
from .withholding import UNSUPPORTED
lazy from .._oracle.process import Oracle


class Passed(NamedTuple):
    """The groups that pass, by increasing position, and their noisy sizes."""

    positions: Integers
    sizes: Integers


def sizes_moved(scope: Scope, measure: Measure) -> int:
    """How many of the groups' sizes can differ between neighbours. Each differs by 1."""
    if scope.finds_groups:  # the data may have any number of them
        return scope.max_groups * (1 if scope.neighbors == "add-remove" else 2)
    return scope.all_groups(1, 1, measure)


@dataclass(frozen=True)
class Gate:
    """The gate of a scope, at its own part of the budget. It spends `delta` if it finds groups."""

    scope: Scope
    allowance: Fraction
    delta: Fraction

    @cached_property
    def noise(self) -> Noise:
        """That of each size."""
        return Noise(self.scope.spends, self.allowance, sizes_moved(self.scope, self.scope.spends))

    @cached_property
    def threshold(self) -> int:
        """The least noisy size that passes. One person's own groups together cost δ."""
        least = self.scope.min_count or 1
        if not self.scope.finds_groups:
            return least
        return max(least, self.noise.bar(self.delta, self.scope.max_groups) + 1)

    def is_sharp(self) -> bool:
        """Whether `min_count` is all that it asks for, and a group of half that seldom passes."""
        least = self.scope.min_count
        if least is None or not self.noise.drawable:
            return False
        return 2 * self.noise.cutoff(UNSUPPORTED) <= least == self.threshold

    def passed(self, sizes: Integers, random_bytes: RandomBytes) -> Passed:
        """Draw. A found group has at least one person, so no other gets a chance."""
        return self._reaching(sizes + self.noise.draw(len(sizes), random_bytes))

    def proved_passed(self, sizes: Integers, oracle: Oracle) -> Passed:
        """`passed`, drawn by the oracle: a size is the count of the one label of its group."""
        scope = self.scope
        epsilon, rho = (
            (self.allowance, None) if scope.spends == "epsilon" else (None, self.allowance)
        )
        cost = Cost(epsilon, self.delta, rho)
        limits = {"neighbors": scope.neighbors, "max_groups": scope.max_groups, "max_items": 1}
        if scope.finds_groups:
            pairs = oracle.draw(
                "found_counts", cost, counts=sizes, bar=self.threshold - 1, **limits
            )
            return Passed(*np.array(pairs, np.int64).reshape(-1, 2).T)
        noisy = oracle.draw("listed_counts", cost, counts=sizes, listed=len(sizes), **limits)
        return self._reaching(np.array(noisy, np.int64))

    def _reaching(self, noisy: Integers) -> Passed:
        positions = np.flatnonzero(noisy >= self.threshold)
        return Passed(positions, noisy[positions])

    def rule(self, beta: Fraction) -> str:
        """In words, which groups pass (`ExpMech.Gate.accuracy`)."""
        least, margin = self.threshold, self.noise.cutoff(beta)
        done = "shown" if self.scope.finds_groups else "answered"
        text = (
            f"a group is {done} only if its number of people, plus noise, is at least {least:,}. "
            f"The noise is {self.noise}. The chance is at most {shortened(beta, 4, up=True)} that "
            f"a given group of {max(least + margin - 1, 1):,} or more does not pass"
        )
        return (
            f"{text}, or that one of {least - margin:,} or fewer does" if least >= margin else text
        )
