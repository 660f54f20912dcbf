"""Several quantiles and their intervals are the oracle's, on the same real for each draw."""

import random
from contextlib import ExitStack
from fractions import Fraction
from functools import partial, reduce
from itertools import pairwise
from unittest.mock import patch

import numpy as np
import pytest

import expmech
from expmech._jobs.quantile import confidence, quantile_job, quantile_request, ranks
from expmech._jobs.quantile.count_tree import CountTree
from expmech._jobs.quantile.grid import Grid, make_grid
from expmech._numbers import exact
from expmech._sampling import arithmetic, completions, joint, runs

from ..streams import Stream, digits
from . import noisy
from .planting import plant

#: A real that is aimed at a boundary is given to so many bytes.
DEPTH = 40


def in_turn(function, streams):
    """Call `function`, giving each point of the joint draw and each single draw its own stream."""
    readers = (stream.reader() for stream in streams)

    def fed(draw):
        return lambda *arguments: draw(*arguments[:-1], next(readers))

    with ExitStack() as stack:
        for owner, name in (joint.Sampler, "advance"), (runs, "draw"):
            stack.enter_context(patch.object(owner, name, fed(getattr(owner, name))))
        return function(None)


def on_reals(function, reals):
    return in_turn(function, [Stream(real.to_bytes(noisy.DEPTH)) for real in reals])


class Case:
    """A small table with ties, gaps and missing cells, on a grid with uneven base masses."""

    def __init__(self, rng, epsilons=(0, Fraction(1, 3), 1, 5), counts=None, levels=None):
        counts = counts or [rng.choice([0, 0, 0, 1, 2, 7, 20]) for _ in range(rng.randint(2, 5))]
        size, fourteenths = len(counts), sorted(rng.sample(range(15), rng.randint(2, 4)))
        self.masses = [rng.choice([1, 1, 3, 1000]) for _ in range(size)]
        self.cells = [None, *np.repeat(np.arange(size), counts).tolist()]
        self.people = rng.choice([None, [rng.randrange(25) for _ in self.cells]])
        self.levels = levels or [Fraction(i, 14) for i in fourteenths]
        self.epsilon, self.neighbors = rng.choice(epsilons), rng.choice(["replace", "add-remove"])
        self.grid = Grid(np.arange(size, dtype=float), np.array(self.masses), "", {})
        self.fields = {
            "edges": self.grid.edges.tolist(),
            "base": self.masses,
            **{key: vars(self)[key] for key in ("cells", "people", "levels", "neighbors")},
        }

    def release(self, random_bytes, **more):
        with patch.object(quantile_request, "make_grid", lambda *_: self.grid):
            return expmech.quantile(
                self.cells,
                self.levels,
                epsilon=self.epsilon,
                person=self.people,
                neighbors=self.neighbors,
                random_bytes=random_bytes,
                per_person="median",
                withhold=False,
                **more,
            )


def boundaries(case, pieces, earlier):
    """The reals at which the next point changes, given the earlier points, from wide windows."""
    numbers, rate = arithmetic.Multiprecision(300), Fraction(case.epsilon, 2)
    walk = reduce(joint.Sampler(pieces, case.levels, rate, 1).moved, earlier, joint.Walk())
    targets = [q * pieces.total for q in case.levels]
    with numbers.context():
        sums = completions.Completions(pieces, targets, rate, pieces.total, numbers)
        tail = joint.Tails(sums, walk)
        total, *tails = (exact(tail(j), "T") for j in range(walk.cell, len(case.masses)))
    return [1 - later / total for later in tails if 0 < later < total]


def check_joint(oracle, rng, case):
    """Each point in turn gets a real beside a boundary, so that unlikely tuples are reached too."""
    streams, earlier = [Stream(seed=rng.random()) for _ in case.levels], []
    release = partial(case.release, mechanism="joint")
    with patch.object(joint, "Sampler", wraps=joint.Sampler) as made:
        release(Stream().reader())
    for i in range(len(streams)):
        if edges := boundaries(case, made.call_args.args[0], earlier):
            edge, bits = rng.choice(edges), rng.choice([10, 35, 45, 70])
            real = edge + rng.choice([-1, 1]) * min(edge, 1 - edge) / 2**bits
            streams[i] = Stream(digits(real, DEPTH))
        answer = in_turn(release, streams)
        earlier = answer[: i + 1]
    fields = case.fields | {"method": "joint", "epsilon": case.epsilon}
    expected = oracle.run("quantiles", lambda i, n: streams[i].first(n), **fields)
    assert answer == expected, "Python and the oracle disagree"


def check_joints(oracle, count):
    rng = random.Random(1)
    for _ in range(count):
        check_joint(oracle, rng, Case(rng))


def check_windows(oracle, count):
    """The rate is so high, and the values so spread, that the float attempt leaves cells out."""
    rng = random.Random(6)
    for _ in range(count):
        case = Case(rng, epsilons=[9], counts=[4] * 6, levels=[Fraction(0), Fraction(1, 14)])
        check_joint(oracle, rng, case)


def check_splits(oracle, count):
    rng, found = random.Random(2), 0
    for case in [Case(rng, epsilons=(1, 5)) for _ in range(count)]:
        found += noisy.check(
            oracle,
            rng,
            on_reals,
            lambda source, case=case: case.release(source, mechanism="split"),
            len(case.levels),
            "quantiles",
            method="split",
            epsilon=case.epsilon,
            **case.fields,
        )
    assert found


def check_intervals(oracle, count):
    """The shares and the margins are worked out here, from the theorems' conditions."""
    rng, found = random.Random(3), 0
    for case in [Case(rng, epsilons=(10, 40)) for _ in range(count)]:
        m, size = len(case.levels), len(case.masses)
        each = Fraction(case.epsilon, 3 * m)
        moves = [1 if case.neighbors == "replace" else max(q, 1 - q) for q in case.levels]
        margins = [int(np.log(2 * size / 0.2) * 2 * move / each) + 1 for move in moves]

        def outcome(source, case=case):
            with patch.object(quantile_job.Quantiles, "interval", lambda _, outcome: outcome):
                return case.release(source, mechanism="split", confidence=0.8).interval

        fields = {"epsilon": m * each, "end_epsilon": each, "margins": margins} | case.fields
        found += noisy.check(
            oracle, rng, on_reals, outcome, 3 * m, "quantiles", method="split", **fields
        )
    assert found


def check_trees(oracle, count):
    rng, found = random.Random(4), 0
    for case in [Case(rng, epsilons=(Fraction(1, 3), 1, 5)) for _ in range(count)]:
        with patch.object(quantile_request, "make_grid", lambda *_, case=case: case.grid):
            request = quantile_request.QuantileRequest(
                q=case.levels, mechanism="tree", withhold=False
            )
        program, _ = request.job(case.neighbors).program(case.epsilon)
        tree = CountTree.over(len(case.masses), program.strategy.method.depth)

        def counts(source, case=case):
            with patch.object(CountTree, "quantiles", return_value=[0] * 4) as read:
                case.release(source, mechanism="tree")
            return read.call_args.args[0].tolist()

        shape = {"branching": tree.branching, "depth": tree.depth, "epsilon": case.epsilon}
        fields = {"method": "tree"} | shape | case.fields
        found += noisy.check(
            oracle, rng, noisy.with_noise, counts, sum(tree.widths), "quantiles", **fields
        )
    assert found


CASES = {check_joints: 25, check_windows: 20, check_splits: 12, check_intervals: 6, check_trees: 3}


@pytest.mark.parametrize("check", CASES)
def test_agreement(oracle, check):
    check(oracle, CASES[check])


def doubled_rate(init, self, pieces, levels, rate, spread):
    init(self, pieces, levels, 2 * rate, spread)


def windows_unaccounted(errors, sums, walk):
    return errors(sums, walk)[0], 0


def leaves_alone(counts, tree, tally):
    return counts(tree, tally) * (np.arange(sum(tree.widths)) < tree.size)


FAULTS = {
    "twice the rate": (check_joints, joint.Sampler.__init__, doubled_rate),
    "no margin for rounding": (check_joints, joint._errors, lambda f, *a: (0, f(*a)[1])),
    "no margin for the windows": (check_windows, joint._errors, windows_unaccounted),
    "a shared cell is forgotten": (
        check_joints,
        joint.Sampler.moved,
        lambda moved, *a: moved(*a)._replace(sharing=1),
    ),
    "the walk restarts at each target": (
        check_joints,
        joint.Sampler.moved,
        lambda moved, *a: moved(*a)._replace(moved_at=0, end=0),
    ),
    "no two points share a piece": (check_joints, completions.fill, lambda f, m, e: f(m, e[:1])),
    "whole ranks only": (
        check_joints,
        arithmetic.Arithmetic.growth,
        lambda growth, self, rate, whole, part: growth(self, rate, whole, (0, 1)),
    ),
    "the wrong relation": (check_splits, ranks.Setting.sensitivity, lambda _, __, q: max(q, 1 - q)),
    "half the margin": (check_intervals, confidence.Intervals.margin, lambda f, *a: f(*a) // 2),
    "no padding": (check_intervals, confidence.padded, lambda _, tally, size, rows: tally),
    "empty inner nodes": (check_trees, CountTree.counts, leaves_alone),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(oracle, monkeypatch, fault):
    check, function, planted = FAULTS[fault]
    plant(monkeypatch, function, planted)
    with pytest.raises(AssertionError, match="disagree"):
        check(oracle, CASES[check])


def test_floats_keep_within_their_margin_on_a_large_grid():
    rng, grid = np.random.default_rng(5), make_grid((0, 1e7))
    values = rng.lognormal(10, 1, 300).round(-2)
    occupied = np.unique(grid.edges.searchsorted(values, "right"), return_counts=True)
    pieces = completions.Pieces(grid.mass_before, *occupied)
    targets, walk = [Fraction(300 * i, 7) for i in range(1, 7)], joint.Walk()
    cells = [0, *occupied[0][::9].tolist(), *(occupied[0][::9] + 2).tolist()]
    tails = []
    for numbers, radius in (arithmetic.Arithmetic(), 90), (arithmetic.Multiprecision(200), 300):
        with numbers.context():
            sums = completions.Completions(pieces, targets, Fraction(2), radius, numbers)
            tail = joint.Tails(sums, walk)
            tails.append([exact(tail(cell), "T") for cell in sorted(cells)])
            tails.append([exact(error, "error") for error in joint._errors(sums, walk)])
    computed, (relative, absolute), true, _ = tails
    assert all(a >= b for a, b in pairwise(true))
    assert absolute < relative * true[0] < true[0] / 10**9
    for ours, truth in zip(computed, true, strict=True):
        assert abs(ours - truth) <= ours * relative / 100 + absolute
