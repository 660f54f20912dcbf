"""The whole quantile job draws what the oracle does, from the rows on, on the same reals.

That is checked for the programs that users get, and for any other public choices, which Hypothesis
makes up. In each case, one draw's real is moved to both sides of a place where the answer changes.
"""

import math
import random
from bisect import bisect_left
from contextlib import ExitStack
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import expmech
from expmech._data.summaries.people import People
from expmech._jobs.quantile import ladder, quantile_request
from expmech._jobs.quantile.confidence import Intervals
from expmech._jobs.quantile.grid import Grid
from expmech._jobs.quantile.methods import Cells, Flip, Joint, OrNone, Span, Split, Tree, TreeCounts
from expmech._jobs.quantile.program import Pooling, QuantileRelease, bin_edges
from expmech._jobs.quantile.proved import plan_fields, strategy_fields
from expmech._jobs.quantile.quantile_job import Quantiles
from expmech._jobs.quantile.strategy import Plan, Sizing
from expmech._sampling import flip, geometric, joint, runs

from ..data.logical import mixed, tie_break, word
from ..streams import Stream
from .planting import plant

GROUPS, PEOPLE = ["a", "b", "c"], 40
#: The real that is aimed at a boundary comes within 256⁻³ of it.
AIM = 3


@dataclass(frozen=True)
class Case:
    """A table, and a request. A value is its own cell."""

    #: Each is a person, a group and a value.
    rows: list
    masses: list
    levels: list
    budget: dict
    neighbors: str = "replace"
    #: None if a row is the unit.
    per_person: str | None = None
    #: How many points a person is spread over.
    points: int = 3
    #: None if there are no groups.
    max_groups: int | None = None
    confidence: Fraction | None = None
    withhold: bool = True
    #: Public choices in place of those that `tuning` makes: fields of the program, and rungs.
    choices: dict | None = None
    rungs: list | None = None

    def released(self):
        """The program that a table runs, with its ε and its summary; and what the table spent."""
        grid = Grid(np.arange(len(self.masses), dtype=float), np.array(self.masses), "", {})
        if self.rungs:
            vars(grid)["rungs"] = np.array(self.rungs)
        columns = {name: [row[i] for row in self.rows] for i, name in enumerate(["id", "by", "x"])}
        columns["x"] = np.array(columns["x"], float)
        unit = {"person": "id"} if self.per_person else {"one_row_each": True}
        options = {"per_person": self.per_person or "spread", "withhold": self.withhold}
        if self.max_groups:
            options |= {"by": "by", "groups": GROUPS, "max_groups": self.max_groups}
        terms = {"neighbors": self.neighbors, "random_bytes": random.Random(0).randbytes}
        table = expmech.PrivateTable(columns, **terms, **unit, **self.budget)
        run = QuantileRelease.run_groups
        with (
            patch.multiple(quantile_request, make_grid=lambda *_: grid, SPREAD_POINTS=self.points),
            patch.object(QuantileRelease, "run_groups", autospec=True, side_effect=run) as spy,
        ):
            table.quantile("x", self.levels, confidence=self.confidence, **options, **self.budget)
        ((program, epsilon, tallies, _),) = (call.args for call in spy.call_args_list)
        return replace(program, **self.choices or {}), epsilon, tallies, table.spent

    def fields(self, program, epsilon):
        """The oracle's request. All but the program's free choices is worked out here."""
        points = self.points if self.per_person == "spread" else 1
        fields = {
            "cells": [[by, x] if self.max_groups else x for _, by, x in self._numbered()],
            "people": [row[0] for row in self.rows] if self.per_person else None,
            "edges": [cell + 0.5 + 2**-20 for cell in range(len(self.masses) - 1)],
            "base": self.masses,
            "levels": self.levels,
            "neighbors": self.neighbors,
            "epsilon": epsilon,
            "per_person": self.per_person,
            "max_points": points,
            "offsets": [mixed(mixed(word(str(person)))) for person in range(PEOPLE)],
            "rungs": self.rungs or list(range(len(self.masses))),
            **strategy_fields(program.strategy),
        }
        each = epsilon / points
        if self.max_groups:
            most = self.max_groups if self.per_person else 1
            fields |= {"groups": len(GROUPS), "max_groups": most}
            fields["kept"] = list(map(self._groups_of, range(PEOPLE)))
            each /= most * (2 if self.neighbors == "replace" else 1)
        if pooling := program.pooling:
            fields["pooling"] = plan_fields(pooling.plan) | {"levels": pooling.levels}
        if intervals := program.intervals:
            nats = math.log(2 * len(self.masses) / (1 - self.confidence))
            replaces = self.neighbors == "replace" and not self.max_groups
            moves = [1 if replaces else max(q, 1 - q) for q in self.levels]
            margins = [math.ceil(nats * 2 * move / (intervals.share * each)) for move in moves]
            fields |= {"end_share": intervals.share, "margins": margins}
        return fields

    def _numbered(self):
        return [(person, GROUPS.index(by), x) for person, by, x in self.rows]

    def _groups_of(self, person):
        own = {by for other, by, x in self._numbered() if other == person and x is not None}
        return sorted(own, key=lambda by: tie_break(str(person), GROUPS[by]))


def as_json(drawn):
    match drawn:
        case None:
            return None
        case Cells(low, high, between):
            return {"low": low, "high": high, "cells": between}
        case TreeCounts(low, high, counts, _):
            return {"low": low, "high": high, "tree": counts.tolist()}
    return {"bins": drawn.counts.tolist()}


def drawn_on(stream_of, program, epsilon, tallies):
    """All that the program draws, if draw i reads `stream_of(i)`; and the number of draws."""
    numbers, noise = count(), geometric.noise

    def fed(draw):
        return lambda *arguments: draw(*arguments[:-1], stream_of(next(numbers)).reader())

    def one_by_one(rate, size, _):
        return np.concatenate([fed(noise)(rate, 1, None) for _ in range(size)])

    with ExitStack() as stack:
        stack.enter_context(patch.object(geometric, "noise", one_by_one))
        for owner, name in (joint.Sampler, "advance"), (flip.Sampler, "draw"), (runs, "draw"):
            stack.enter_context(patch.object(owner, name, fed(getattr(owner, name))))
        pooled, answers = program.run_groups(epsilon, tallies, None)
    groups = [vars(answer) | {"outcome": as_json(answer.outcome)} for answer in answers]
    grouped = {"pooled": as_json(pooled), "groups": groups}
    return grouped if program.scope.groups else groups[0], next(numbers)


def check_cost(oracle, case, program, epsilon, spent):
    cost = oracle.ask("quantile_cost", **case.fields(program, epsilon))
    cost = {measure: Fraction(multiple) for measure, multiple in cost.items()}
    assert cost == {measure: program.cost(measure) for measure in cost}, "the costs disagree"
    if case.choices is None:
        proved = cost["rho"] * epsilon**2 if "rho" in case.budget else cost["epsilon"] * epsilon
        assert spent * Fraction(9, 10) < proved <= spent, "the charge and the cost disagree"


def check(oracle, case, seeds):
    program, epsilon, tallies, spent = case.released()
    check_cost(oracle, case, program, epsilon, spent)
    for seed in seeds:
        _check_draws(oracle, case.fields(program, epsilon), seed, program, epsilon, tallies)


def _check_draws(oracle, fields, seed, *run):
    def streams(aimed=None, real=0):
        return lambda i: Stream(real.to_bytes(AIM) if i == aimed else b"", (seed, i))

    def beside_a_boundary(draws):
        """Many draws, such as those of the rungs after the stop, decide nothing."""
        rng = random.Random(seed)
        for aimed in rng.sample(range(draws), draws):
            low, high = sorted(rng.sample(range(256**AIM), 2))
            first = drawn_on(streams(aimed, low), *run)

            def changed(real, aimed=aimed, first=first):
                return drawn_on(streams(aimed, real), *run) != first

            if changed(high):
                real = bisect_left(range(high), True, low, key=changed)
                return [streams(aimed, real - 1), streams(aimed, real)]
        return [streams()]

    for stream_of in beside_a_boundary(drawn_on(streams(), *run)[1]):
        answer, draws = drawn_on(stream_of, *run)
        expected = oracle.run(
            "quantile_job", lambda i, n, of=stream_of: of(i).first(n), draws, **fields
        )
        assert answer == expected, "Python and the oracle disagree"


def twentieths(*numerators):
    return [Fraction(n, 20) for n in numerators]


shares = st.sampled_from([Fraction(1), Fraction(1, 3), Fraction(3, 4)])


def level_lists(least, most):
    levels = st.sampled_from(twentieths(10, 1, 5, 8, 15, 18, 19))
    return st.lists(levels, min_size=least, max_size=most, unique=True).map(sorted)


def random_rows(rng, size, people, values):
    return [(rng.randrange(people), rng.choice(GROUPS), rng.choice(values)) for _ in range(size)]


@st.composite
def cases(draw, levels, budgets):
    masses = draw(st.lists(st.sampled_from([1, 3, 50]), min_size=3, max_size=5))
    rng, values = random.Random(draw(st.integers(0, 99))), [*range(-1, len(masses) + 1), None]
    return Case(
        rows=random_rows(rng, draw(st.sampled_from([150, 60, 8, 0])), PEOPLE, values),
        masses=masses,
        levels=levels,
        budget={draw(st.sampled_from(["epsilon", "rho"])): draw(st.sampled_from(budgets))},
        neighbors=draw(st.sampled_from(["replace", "add-remove"])),
        per_person=draw(st.sampled_from(["spread", None, "median", "mean", "sum"])),
        points=draw(st.integers(2, 5)),
        max_groups=draw(st.sampled_from([None, 1, 2])),
        confidence=draw(st.sampled_from([None, None, Fraction(4, 5)])),
        withhold=draw(st.sampled_from([True, True, False])),
    )


@st.composite
def plans(draw, method):
    """A plan with this method, and levels that suit it."""
    ends = [] if method == OrNone() else draw(st.sets(st.sampled_from(["low", "high"])))
    walks = {end: draw(shares) for end in sorted(ends)}
    least, most = (1, 1) if method in (Flip(), OrNone()) else (not walks, 3)
    levels = draw(level_lists(len(walks) + least, len(walks) + most))
    return Plan(method, draw(shares), **walks, shift=draw(st.integers(0, 3))), levels


@st.composite
def untuned(draw, method):
    (plan, levels), sizes = draw(plans(method)), st.integers(0, 40)
    case, pooling = draw(cases(levels, [4, 1, 16])), None
    other = replace(plan, inner=plan.inner / 2)
    menu = st.tuples(st.tuples(sizes, st.just(plan)), st.tuples(st.none() | sizes, st.just(other)))
    strategy = draw(st.builds(Sizing, shares, menu, sizes, st.none() | shares) | st.just(plan))
    if case.max_groups and draw(st.booleans()):
        pooled, pooled_levels = draw(plans(Split()))
        pooling = Pooling(tuple(pooled_levels), pooled)
    rungs = st.sets(st.integers(0, len(case.masses) - 1), min_size=1).map(sorted)
    return replace(case, choices={"strategy": strategy, "pooling": pooling}, rungs=draw(rungs))


@pytest.mark.parametrize("numerators", [[10], [18], [5, 10, 15], [1, 10, 18]])
@settings(max_examples=8)
@given(data=st.data(), seed=st.integers(0, 99))
def test_the_programs_that_users_get_are_the_oracles(oracle, numerators, data, seed):
    check(oracle, data.draw(cases(twentieths(*numerators), [8, 2, 16, 40])), [seed])


@pytest.mark.parametrize("method", [Joint(), Split(), Tree(1), Tree(2), Flip(), OrNone()])
@settings(max_examples=6)
@given(data=st.data(), seed=st.integers(0, 99))
def test_so_is_the_program_for_any_public_choices(oracle, method, data, seed):
    check(oracle, data.draw(untuned(method)), [seed])


ROWS = random_rows(random.Random(0), 50, 12, range(5))
LEVELS = twentieths(4, 10, 14)
HALF = Fraction(1, 2)
WALKING = Plan(Split(), HALF, low=HALF, high=Fraction(1), shift=1)
TUNED = Case(ROWS, [1, 3, 1, 50, 3], LEVELS, {"epsilon": 2}, per_person="spread")
MEDIAN = replace(TUNED, levels=[HALF], budget={"epsilon": 3})
WALKS = replace(TUNED, choices={"strategy": WALKING})
BY_SIZE = Sizing(Fraction(1), ((33, Plan(Tree(1))), (25, Plan(Split()))), 25, HALF)
POOLED = replace(
    TUNED,
    budget={"epsilon": 8},
    max_groups=2,
    choices={"strategy": BY_SIZE, "pooling": Pooling(tuple(LEVELS), WALKING)},
)
INTERVALS = replace(MEDIAN, budget={"epsilon": 6}, confidence=HALF)
SEEDS = range(6)


@pytest.mark.parametrize("case", [TUNED, MEDIAN, WALKS, POOLED, INTERVALS])
def test_the_cases_for_the_faults_pass_without_them(oracle, case):
    check(oracle, case, SEEDS)


def with_argument(position, change):
    """A fault that changes one argument of a call."""

    def fault(real, *arguments):
        return real(*arguments[:position], change(arguments[position]), *arguments[position + 1 :])

    return fault


def doubled(position):
    return with_argument(position, lambda number: 2 * number)


def unclamped(init, span, setting, low, high, tally):
    inside = (low <= tally.index) & (tally.index <= high)
    init(span, setting, low, high, type(tally)(tally.index[inside], tally.total[inside]))


def a_cell_early(real, pooled):
    return None if (edges := real(pooled)) is None else edges - 1


def overspending(real, job, epsilon):
    program, epsilon = real(job, epsilon)
    return program, epsilon * Fraction(101, 100)


FAULTS = {
    "a person is protected as one point": (
        WALKS,
        QuantileRelease.run,
        with_argument(0, lambda program: replace(program, max_points=1)),
    ),
    "everyone has the same offset": (WALKS, People.offsets, lambda real, *a: 0 * real(*a)),
    "a walk spends twice its share": (WALKS, ladder._stop, doubled(2)),
    "a walk is not shifted": (WALKS, ladder.walk_up, with_argument(2, lambda _: 0)),
    "the walk down aims at 1 - q": (WALKS, ladder.walk_down, with_argument(1, lambda q: 1 - q)),
    "points beyond a walk are dropped": (WALKS, Span.__init__, unclamped),
    "none is drawn at twice the rate": (MEDIAN, OrNone.draw, doubled(3)),
    "none is no candidate": (MEDIAN, OrNone.draw, lambda _, __, *a: Split().draw(*a)),
    "the count spends twice its share": (TUNED, Sizing.count, doubled(1)),
    "the exact size chooses": (
        POOLED,
        Sizing.draw,
        lambda real, *a: real(*a[:3], int(a[5].total.sum()), *a[4:]),
    ),
    "the bins start a cell early": (POOLED, bin_edges, a_cell_early),
    "the pool is protected as a group is": (
        POOLED,
        QuantileRelease._pool,
        lambda real, *a: replace(real(*a), adds_or_removes=True),
    ),
    "the groups get the whole budget": (POOLED, QuantileRelease.run, doubled(1)),
    "an end spends twice its share": (INTERVALS, Intervals.draw, doubled(3)),
    "the pool is not paid for": (
        POOLED,
        QuantileRelease.cost,
        with_argument(0, lambda program: replace(program, pooling=None)),
    ),
    "the program runs at more than the charge": (TUNED, Quantiles.program, overspending),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(oracle, monkeypatch, fault):
    case, function, planted = FAULTS[fault]
    plant(monkeypatch, function, planted)
    with pytest.raises(AssertionError, match="disagree"):
        check(oracle, case, SEEDS)
