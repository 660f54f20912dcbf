"""Picks that may be withheld. "None" is one more candidate, and its score is public.

That score is the *bar*. It takes part in the private draw like any other, so no test is made on
the exact scores, and the cost is the same. Lean: `Oracle.drawOrNone`.
"""

import math
from abc import abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np

from .._errors import ParameterError, ParameterTypeError
from .._numbers import Ratio
from .._privacy.guarantee import Guarantee
from .._sampling.problem import Problem, Vector, wide_enough
from .._selection.accuracy import log_ratio
from .._text import shortened
from .job import Job

#: The greatest chance that an answer holds a candidate whose score is 0.
UNSUPPORTED = Fraction(1, 1000)


def withholds(withhold: object, by_default: bool) -> bool:
    """What a request's `withhold` comes to."""
    if withhold is None:
        return by_default
    if not isinstance(withhold, bool):
        raise ParameterTypeError("withhold must be True, False or None")
    return withhold


@lru_cache(maxsize=16)  # every group asks for the same
def bar_of(size: int, eta: Ratio) -> int:
    """⌈ln(size/β)/η⌉, where β is `UNSUPPORTED` (`ExpMech.drawOrNone_unsupported`)."""
    return math.ceil(log_ratio(size, UNSUPPORTED) / Fraction(*eta))


def with_none(scores: Vector, eta: Ratio) -> Problem:
    """The draw among these candidates and, after them, "none". Lean: `Oracle.withNone`."""
    bar = bar_of(len(scores), eta)
    return Problem(np.append(wide_enough(scores, bar), bar), eta)


@dataclass(frozen=True, eq=False, kw_only=True)
class Pick(Job):
    """A job that picks public candidates. If it withholds, it may pick fewer, or none."""

    withhold: bool = False

    @abstractmethod
    def enough(self, epsilon: Fraction, beta: Fraction) -> Fraction:
        """But for a chance of `beta`, "none" is not preferred to a candidate with this score."""

    def guarantee(self, epsilon: object = None, rho: object = None) -> Guarantee:
        """It refuses a budget at which no bar is high enough."""
        promise = super().guarantee(epsilon, rho)
        if self.withhold and not (promise.epsilon or promise.rho):
            raise ParameterError("a budget of 0 supports no answer: give more, or withhold=False")
        return promise

    def facts(self) -> dict[str, str]:
        if self.withhold:
            return {
                "withholding": "a pick is withheld where no candidate seems to have enough "
                f"support. {self._chance().capitalize()} that the answer holds a candidate with no "
                f"support at all is at most 1 in {UNSUPPORTED.denominator:,}"
            }
        if self.scope.groups is None:
            return {}
        return {"withholding": "none, so even a group with no one in it gets a whole answer"}

    def facts_at(self, epsilon: Fraction, beta: Fraction) -> dict[str, str]:
        if not self.withhold:
            return self.facts()
        enough = self.enough(epsilon * self.share, beta)
        # Prices and ratings may be in units far below 1.
        least = f"{math.ceil(enough):,}" if enough > 10 else shortened(enough, 2, up=True)
        return self.facts() | {
            "support": f"{self._chance()} that a pick is withheld while a candidate that scores at "
            f"least {least} {self.error_unit} is left out is at most {shortened(beta, 4, up=True)}"
        }

    def _chance(self) -> str:
        """The theorems are about one group, and among many groups some will be unlucky."""
        return "the chance" if self.scope.groups is None else "in each group, the chance"
