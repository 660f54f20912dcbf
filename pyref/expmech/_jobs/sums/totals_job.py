"""What sums, means and counts share: bounds, whole totals, and noise on those of all the groups.

Python draws as `Oracle.Totals.run` does. What becomes of the noisy totals only rearranges private
answers, so it is in floats, and is the same for both samplers.
"""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._data.summaries.queries import StepTotals, Summary, Tally
from ..._data.summaries.steps import Steps, held_in
from ..._errors import ParameterError
from ..._numbers import root_below
from ..._privacy.budget import Cost, group_factors
from ..._privacy.guarantee import Guarantee, Measure
from ..._sampling.randomness import RandomBytes
from ..._selection.costs import RHO_FACTORS
from ..job import Job
from ..noise import Noise
from ..withholding import UNSUPPORTED
from .clamped import Clamped, clamped
from .search import Candidates, Search
lazy from ..._oracle.process import Oracle

#: The part of the budget that finds the bounds.
SEARCH_SHARES = frozendict(epsilon=Fraction(3, 10), rho=Fraction(1, 4))
#: At this rate one person outweighs any width, so the search has no use for more.
_MOST_RATE = 128
#: In each of several groups, this many deviations' worth of people may lie beyond each bound.
_ALLOWED = 3
#: A table of so many groups has people to spare, and wide bounds would spoil all of it. So its
#: search falls twice as steeply with their size, and needs more people to find any.
_MANY_GROUPS = 10
#: Totals are rounded to units of which the noise is about so many, as far as `_MOST_PARTS` allows.
_UNITS_OF_NOISE, _MOST_PARTS = 4096, 2**53
#: The last digit of an answer is at most this much of its noise's deviation.
LAST_DIGIT = 1 / 3
#: The Lean sampler's limit.
MAX_PROVED_GROUPS = 100_000

type Bounds = tuple[float, float]


class Estimate(NamedTuple):
    """A noisy statistic, its noise's deviation, and a bound on that noise, in the data's units."""

    centre: float
    deviation: float
    margin: float
    #: What the statistic cannot go beyond.
    limits: Bounds


def readable(number: float) -> str:
    """A number to three digits, for a sentence."""
    return f"{float(f'{number:.3g}'):,.12g}"


def _whole_if_it_is(number: float) -> int | float:
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


@dataclass(frozen=True, eq=False, kw_only=True)
class Totals(Job):
    """An outcome is None if no bounds were found.

    Otherwise it is a dict with the `value` and its `interval`, unless those are withheld, and with
    the `bounds`, if they were found.
    """

    adds_noise = True
    per_person: ClassVar[Literal["mean", "sum", "rows"]]
    #: How many totals a group has.
    width: ClassVar[int] = 1
    #: A large value, for an example.
    large: ClassVar[int] = 100_000

    mechanism: str = "noisy-totals"
    theorem: str = "ExpMech.totals_costs"
    column: Any = None
    #: The public bounds, or None to find some.
    given: Bounds | None
    confidence: Fraction

    @abstractmethod
    def candidates(self) -> Candidates:
        """The bounds that it may find."""

    @abstractmethod
    def widest(self) -> Bounds:
        """Bounds at which its noise is greatest for their size, if it finds them."""

    @abstractmethod
    def moves(self, bounds: Bounds, parts: int, measure: Measure) -> tuple[int, int]:
        """How far a person moves a group's totals if added, and if replaced, by `noise.size`."""

    @abstractmethod
    def centres(self, totals: Clamped, parts: int) -> NDArray[Any]:
        """Every group's whole totals, end to end. Not private."""

    @abstractmethod
    def estimates(
        self, noisy: list[int], bounds: Bounds, parts: int, deviation: float, margin: float
    ) -> Iterator[Estimate | None]:
        """What each group's noisy totals come to. The noise is described in the totals' units."""

    @abstractmethod
    def statistic(self, total: Fraction, people: int) -> Fraction | None:
        """A group's exact answer, if it has one."""

    @abstractmethod
    def scale(self, bounds: Bounds) -> float:
        """The distance that is cut into `parts`."""

    @cached_property
    def steps(self) -> Steps:
        """Their edges hold every bound that it may use."""
        return self.candidates().steps if self.given is None else Steps(np.array(self.given))

    def query(self) -> StepTotals:
        return StepTotals(self.column, self.steps, self.per_person, self.scope.grouping)

    def bounds(self) -> Bounds | None:
        return self.given

    def noise_share(self) -> Fraction:
        """The part of the budget that is left for the noise."""
        return 1 - SEARCH_SHARES[self.spends] if self.given is None else Fraction(1)

    def moved(self, bounds: Bounds, parts: int, measure: Measure) -> int:
        """How far a person moves the totals of all the groups."""
        return self.scope.all_groups(*self.moves(bounds, parts, measure), measure)

    def parts(self, allowance: Fraction) -> int:
        """How many of the totals' units the bounds' `scale` is."""
        rate = allowance / self.moved(self.widest(), 1, self.spends)
        per_part = rate if self.spends == "epsilon" else root_below(2 * rate)
        return min(max(math.ceil(_UNITS_OF_NOISE * per_part), 1), _MOST_PARTS)

    def noise(self, allowance: Fraction, bounds: Bounds | None = None) -> Noise:
        """The noise on each total, within these bounds, or else the greatest that it may be."""
        moved = self.moved(
            bounds or self.given or self.widest(), self.parts(allowance), self.spends
        )
        return Noise(self.spends, allowance * self.noise_share(), moved)

    def noisy_people(self, allowance: Fraction) -> float:
        """The noise's deviation, as a multiple of the most that one person adds."""
        return self.noise(allowance).deviation / self.parts(allowance)

    def search(self, allowance: Fraction) -> Search:
        """The draw of the bounds."""
        scope, epsilon = self.scope, allowance * SEARCH_SHARES[self.spends]
        if self.spends == "rho":
            epsilon = root_below(epsilon / RHO_FACTORS["exponential"])
        moved = group_factors(scope.max_groups, scope.neighbors)[0]
        allowed = 0 if scope.n_groups == 1 else round(_ALLOWED * self.noisy_people(allowance))
        epsilon = min(epsilon, Fraction(_MOST_RATE * moved))
        power = 4 if scope.n_groups >= _MANY_GROUPS else 2
        return Search(self.candidates(), epsilon, moved, allowed, power)

    def rho_factors(self) -> dict[str, Fraction]:
        """With geometric noise. At one part, bounds around 0 cost the most that any do."""
        bounds = self.given or self.widest()
        noise = Fraction(self.moved(bounds, 1, "rho"), 2 * self.moved(bounds, 1, "epsilon") ** 2)
        share = 0 if self.given else SEARCH_SHARES["epsilon"]
        return {self.mechanism: RHO_FACTORS["exponential"] * share**2 + noise * (1 - share) ** 2}

    def guarantee(self, epsilon: object = None, rho: object = None) -> Guarantee:
        """It refuses a budget that leaves the noise less than its least rate."""
        promise = super().guarantee(epsilon, rho)
        self.noise(Cost.of(promise).allowance).check("these totals")
        return promise

    def _at(self, ends: tuple[int, int]) -> Bounds:
        return self.steps.edges.item(ends[0]), self.steps.edges.item(ends[1])

    def noisy(
        self, summary: Summary, allowance: Fraction, random_bytes: RandomBytes
    ) -> tuple[tuple[int, int], list[int]] | None:
        """The positions of the bounds among the edges, and all the groups' noisy totals."""
        held = held_in(*summary.entries())
        ends = (0, 1) if self.given else self.search(allowance).draw(held, random_bytes)
        if ends is None:
            return None
        totals = clamped(held, len(summary.tallies), self.steps, ends)
        centres = self.centres(totals, self.parts(allowance))
        noise = self.noise(allowance, self._at(ends)).draw(len(centres), random_bytes)
        return ends, (centres + noise.astype(object)).tolist()

    def fields(self, summary: Summary, allowance: Fraction) -> dict[str, Any]:
        """What the oracle is told: the job's public numbers, and the summary."""
        held, scope = held_in(*summary.entries()), self.scope
        return {
            "neighbors": scope.neighbors,
            "max_groups": scope.max_groups,
            "listed": scope.n_groups,
            "mean": self.per_person == "mean",
            "parts": self.parts(allowance),
            "noise_share": self.noise_share(),
            "edges": list(map(Fraction, self.steps.edges.tolist())),
            "search": None if self.given else self.search(allowance).fields(),
            "sizes": np.bincount(held.groups, minlength=len(summary.tallies)),
            "steps": held.steps,
            "counts": held.counts,
            "totals": held.totals,
            "shifts": self.steps.shifts[held.steps],
        }

    def check_proved(self, cost: Cost) -> None:
        if self.scope.n_groups > MAX_PROVED_GROUPS:
            raise ParameterError(
                f"the Lean sampler draws the totals of at most {MAX_PROVED_GROUPS:,} groups"
            )

    def outcomes(self, summary: Summary, epsilon: Fraction, random_bytes: RandomBytes) -> list[Any]:
        return self.outcomes_of(self.noisy(summary, epsilon, random_bytes), summary, epsilon)

    def proved_outcomes(self, summary: Summary, cost: Cost, oracle: Oracle) -> list[Any]:
        drawn = oracle.draw("totals", cost, **self.fields(summary, cost.allowance))
        return self.outcomes_of(drawn, summary, cost.allowance)

    def draw(self, tally: Tally, epsilon: Fraction, random_bytes: RandomBytes) -> Any:
        return self.outcomes(Summary([tally]), epsilon, random_bytes)[0]

    def outcomes_of(
        self, drawn: tuple[tuple[int, int], list[int]] | None, summary: Summary, allowance: Fraction
    ) -> list[Any]:
        """What `noisy` gives, as each group's outcome."""
        if drawn is None:
            return [None] * len(summary.tallies)
        bounds, parts = self._at(drawn[0]), self.parts(allowance)
        noise = self.noise(allowance, bounds)
        spread = max(noise.deviation, 1), noise.bound((1 - self.confidence) / self.width)
        estimates = self.estimates(drawn[1], bounds, parts, *spread)
        found = {} if self.given else {"bounds": list(map(_whole_if_it_is, bounds))}
        return [found | ({} if each is None else self._written(each)) for each in estimates]

    def _written(self, estimate: Estimate) -> dict[str, Any]:
        """Without the digits that are only noise. The interval's ends are rounded outward."""
        centre, deviation, margin, (least, most) = estimate
        places = -math.floor(math.log10(min(max(deviation * LAST_DIGIT, 1e-300), 1e300)))
        margin += 10.0**-places / 2
        numbers = (centre - margin, centre, centre + margin)
        rounded = (min(max(round(number, places) + 0.0, least), most) for number in numbers)
        low, value, high = map(_whole_if_it_is if places <= 0 else float, rounded)
        return {"value": value, "interval": [low, high]}

    def value(self, outcome: Any) -> Any:
        return None if outcome is None else outcome.get("value")

    def interval(self, outcome: Any) -> Any:
        if not self.has_intervals or self.value(outcome) is None:
            return None
        return tuple(outcome["interval"])

    def found_bounds(self, outcome: Any) -> Bounds | None:
        return None if self.given or outcome is None else tuple(outcome["bounds"])

    def rounding(self, margin: float, deviation: float) -> float:
        """The most that dropping digits adds to an error, in the totals' units."""
        return deviation * LAST_DIGIT / 2

    def group_error(self, epsilon: Fraction, beta: Fraction) -> float:
        """That of the clamped statistic (`ExpMech.Noise.add_accuracy`), in `error_unit`."""
        noise = self.noise(epsilon)
        if (margin := noise.bound(beta / self.width)) == math.inf:
            return margin
        error = (margin + self.rounding(margin, max(noise.deviation, 1))) / self.parts(epsilon)
        return error * (self.scale(self.given) if self.given else 1)

    def scores(self, summary: Summary) -> list[tuple[Any, Fraction]]:
        """The exact statistic. Without given bounds, values are clamped only to the widest."""
        ends = 0, len(self.steps.edges) - 1
        totals = clamped(held_in(*summary.entries()), len(summary.tallies), self.steps, ends)
        exact = self.statistic(totals.totals[0] * totals.unit, totals.people[0])
        return [] if exact is None else [(type(self).__name__.lower(), exact)]

    def provisos(self) -> dict[str, str]:
        return {
            "clamping": "for a sum or a mean, a person's own total or mean is moved to the nearer "
            "bound if it lies beyond them. Error bounds and intervals leave out what that changes"
        }

    def facts(self) -> dict[str, str]:
        if self.given:
            return self.provisos()
        return self.provisos() | {
            "search": f"{float(SEARCH_SHARES[self.spends]):.0%} of the budget finds the bounds, "
            "which come with the answers. If too few people show where the values lie, nothing "
            "is answered. The chance of bounds so near 0 that they leave out every other value is "
            f"at most 1 in {UNSUPPORTED.denominator:,}"
        }

    def facts_at(self, epsilon: Fraction, beta: Fraction) -> dict[str, str]:
        facts = self.facts()
        if self.has_intervals:
            facts["interval"] = (
                "the chance that one is given, and misses its group's own figure after the "
                f"clamping, is at most {float(1 - self.confidence):.4g}"
            )
        if not self.given:
            search = self.search(epsilon)
            few, many = (readable(math.ceil(search.people_needed(x))) for x in (1, self.large))
            more = f", beyond {search.allowed:,} in each group" if search.allowed else ""
            facts["people"] = (
                f"finding bounds takes about {few} people with values near 1, or {many} with "
                f"values near {self.large:,}{more}"
            )
        deviation = self.noisy_people(epsilon) * (self.scale(self.given) if self.given else 1)
        kind = str(self.noise(epsilon)).partition(",")[0]
        size = f"a standard deviation of at most about {readable(deviation)} {self.error_unit}"
        return facts | {"noise": f"{kind}, with {size}"}
