"""The default quantiles on neighbouring tables: the losses of all their steps fit in the charge.

A release is run on one table, and then on the other with each step made to repeat its outcome. So
both have the same steps, and each step's greatest loss is computed from what it was given.
"""

from fractions import Fraction
from random import Random

import numpy as np
import pytest

import expmech
from expmech._jobs.quantile import quantile_request
from expmech._jobs.quantile.strategy import BinNoise, Sizing
from expmech._sampling import above, geometric, runs

from .crosscheck.planting import plant

SIZE, EPSILON = 12, 4
#: The orders of Rényi divergence that are checked.
ORDERS = [1.01, 2, 8]


def draw_law(scores, ends, mass_before, rate):
    weights = scores.repeat(np.diff(ends)) * (rate[0] / rate[1]) + np.log(np.diff(mass_before))
    return weights - np.logaddexp.reduce(weights)


def walk_law(scores, threshold_rate, score_rate):
    """Each stop's log-probability. The last rung takes all the walks that reach it."""
    a, b = float(threshold_rate), float(score_rate)
    bars = np.arange(np.abs(scores).max() + 60 / a)[:, None]
    stops = -b * np.maximum(bars - scores, 0)
    stops[:, -1] = 0
    with np.errstate(divide="ignore"):
        passes = np.log(-np.expm1(stops[:, :-1])).cumsum(axis=1)
    stops[:, 1:] += passes
    return np.logaddexp.reduce(stops - a * bars, axis=0) + np.log(-np.expm1(-a))


def greatest_ratio(one, other):
    possible = one > -np.inf
    return (one[possible] - other[possible]).max()


def epsilon_lost(one, other, rate):
    """A step has a law; or it has counts, and the rate of their noise."""
    return greatest_ratio(one, other) if rate is None else rate * np.abs(one - other).sum()


def rho_lost(one, other, rate, order):
    """A step's Rényi divergence, over its order."""
    if rate is not None:
        noise = np.arange(-(reach := int(60 / rate)), reach + 1)
        scale = np.log(np.tanh(rate / 2))
        laws = (scale - rate * np.abs(noise - shift) for shift in (one - other)[one != other])
        return sum(rho_lost(law, scale - rate * np.abs(noise), None, order) for law in laws)
    possible = one > -np.inf
    moment = np.logaddexp.reduce(order * one[possible] - (order - 1) * other[possible])
    return moment / (order - 1) / order


@pytest.fixture
def loss(monkeypatch):
    """The sum of the steps' losses, as a share of the budget, and the kinds of step."""
    earlier, steps, rates = [], [], []

    def step(kind, given, outcome, rate=None):
        outcome = earlier[len(steps)][2] if earlier else outcome
        steps.append((kind, given, outcome, rate))
        return outcome

    def draw(real, *arguments):
        return step("draw", draw_law(*arguments[:-1]), real(*arguments))

    def walk(_, scores, threshold_rate, score_rate, random_bytes):
        law = walk_law(scores, threshold_rate, score_rate)
        return step("walk", law, int(law.argmax()))

    def no_noise(_, rate, size, random_bytes):
        rates.append(float(rate))
        return np.zeros(size, np.int64)

    def count(real, *arguments):
        centre = real(*arguments)
        return step("count", np.array([centre]), centre, rates[-1])

    def after_count(real, *arguments):
        drawn = real(*arguments)
        return (
            step("bins", drawn.counts, drawn, rates[-1]) if isinstance(drawn, BinNoise) else drawn
        )

    monkeypatch.setattr(quantile_request, "SPREAD_POINTS", 4)
    plant(monkeypatch, runs.draw, draw)
    plant(monkeypatch, above.first_reaching, walk)
    plant(monkeypatch, geometric.noise, no_noise)
    plant(monkeypatch, Sizing.count, count)
    plant(monkeypatch, Sizing.draw, after_count)

    def loss(q, rows, other_rows, neighbors, rho=None, **grouping):
        budget = {"epsilon": EPSILON} if rho is None else {"rho": rho}
        steps.clear()
        for each in (rows, other_rows):
            earlier[:] = steps
            steps.clear()
            terms = {"neighbors": neighbors, "random_bytes": Random(1).randbytes}
            table = expmech.PrivateTable(each, person=0, **terms, **budget)
            table.quantile(2, q, candidates=range(SIZE), **budget, **grouping)
        both = [(one[1], other[1], one[3]) for one, other in zip(earlier, steps, strict=True)]
        kinds = {kind for kind, *_ in steps}
        if rho is None:
            return sum(epsilon_lost(*each) for each in both) / EPSILON, kinds
        return max(sum(rho_lost(*each, order) for each in both) for order in ORDERS) / rho, kinds

    return loss


def crowd(size, groups="a"):
    return [(f"{group}{i}", group, 1 + i % (SIZE - 2)) for group in groups for i in range(size)]


def pairs(others, neighbors, groups="a", new_groups="a"):
    """Someone with many rows is added or changed, at the ends of the grid and between them."""
    low, high, both = [0] * 9, [SIZE - 1] * 9, [0, SIZE - 1] * 4
    changes = [(low, []), (high, []), (both, [])]
    for old, new in changes + ([(low, high), (both, [5])] if neighbors == "replace" else []):
        one = others + [("ann", group, value) for group in groups for value in old]
        other = others + [("ann", group, value) for group in new_groups for value in new]
        yield from ((one, other), (other, one))


@pytest.mark.parametrize("neighbors", ["replace", "add-remove"])
@pytest.mark.parametrize(
    ("q", "people", "kinds"),
    [
        (0.5, 3, {"draw"}),
        (0.95, 60, {"count", "walk"}),
        (0.05, 65, {"count", "walk"}),
        (0.95, 200, {"count", "draw"}),
        ([0.1, 0.9], 47, {"count", "walk"}),
    ],
)
def test_a_table(loss, q, people, kinds, neighbors):
    losses, seen = zip(
        *(loss(q, *p, neighbors) for p in pairs(crowd(people), neighbors)), strict=True
    )
    assert set().union(*seen) == kinds
    assert 0.25 < max(losses) <= 1 + 1e-9


@pytest.mark.parametrize("neighbors", ["replace", "add-remove"])
def test_pooled_bins(loss, neighbors):
    groups = "abcdefghijkl"
    grouping = {"by": 1, "groups": list(groups), "max_groups": 2}
    tables = pairs(crowd(60, groups), neighbors, "abc", "def")
    losses, seen = zip(
        *(loss([0.25, 0.75], *p, neighbors, **grouping) for p in tables), strict=True
    )
    assert set().union(*seen) == {"count", "walk", "draw", "bins"}
    assert 0.85 < max(losses) <= 1 + 1e-9


@pytest.mark.parametrize("new_groups", ["abc", "def"])
def test_pooled_bins_in_rho(loss, new_groups):
    """A person is replaced within their groups, or by someone in others."""
    groups = "abcdefghijkl"
    grouping = {"by": 1, "groups": list(groups), "max_groups": 2, "rho": Fraction(1, 8)}
    tables = pairs(crowd(150, groups), "replace", "abc", new_groups)
    losses, seen = zip(
        *(loss([0.25, 0.5, 0.75], *p, "replace", **grouping) for p in tables), strict=True
    )
    assert set().union(*seen) == {"count", "walk", "draw", "bins"}
    assert 0.55 < max(losses) <= 1 + 1e-9
