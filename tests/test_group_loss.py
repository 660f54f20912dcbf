"""The privacy loss of whole grouped releases, from the laws that a `PrivateTable` draws from.

Each table is some fixed rows, and one more person or none. That person is each of those who have up
to three rows, among three groups and two values. Every pair of neighbours is compared.
"""

from fractions import Fraction
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest

from expmech import PrivateTable, reference
from expmech._privacy.budget import group_factors, grouped_cost
from expmech._sampling import gaussian, geometric, runs
from expmech._selection.select import sampler_of
from expmech._selection.top_k import peel

from .crosscheck.planting import plant

#: The orders of Rényi divergence that are checked.
ORDERS = [1.01, 2, 8]
_PICK = {"withhold": False, "mechanism": "exponential"}
#: For each job: its parameters, a person's values, and for each measure the values of the fixed
#: rows that bring its loss near its claim. Where there are two lists, the groups take them in turn.
JOBS = {
    "mode": (
        {"column": 2, "candidates": ["a", "b"], "withhold": False},
        "ab",
        {"epsilon": ["aaaa"], "rho": [""]},
    ),
    "most_common": (
        {"column": 2, "k": 2, "candidates": ["a", "b", "c", "d"], **_PICK},
        ["ab", "cd"],
        {"epsilon": ["ab" * 9], "rho": [""]},
    ),
    "median": (
        {"column": 2, "bounds": (0, 100), "step": 1, **_PICK},
        [0, 100],
        {"epsilon": [[1] * 4], "rho": [[50] * 4]},
    ),
    "auction_price": (
        {"column": 2, "prices": [1, 16], **_PICK},
        [1, 16],
        {"epsilon": [[16] * 5, [1] * 80], "rho": [[]]},
    ),
    "best_option": (
        {"options": [2, 3], "bounds": (0, 1), **_PICK},
        [0, 1],
        {"epsilon": [[1] * 4], "rho": [[]]},
    ),
    "counts": (
        {"column": 2, "candidates": ["a", "b"], "max_items": 1},
        "ab",
        {"epsilon": ["a"], "rho": ["a"]},
    ),
}


@cache
def selection_law(mechanism, scores, rate):
    """Log-probabilities, from enclosures that are far narrower than a float's rounding."""
    law = reference.probabilities if mechanism == "exponential" else reference.flip_probabilities
    return np.log([float(interval.low) for interval in law(scores, Fraction(*rate))])


def peeling_law(mechanism, scores, rate, k):
    """That of each list of k winners."""
    if not k:
        return np.zeros(1)
    return np.concatenate(
        [
            first + peeling_law(mechanism, scores[:i] + scores[i + 1 :], rate, k - 1)
            for i, first in enumerate(selection_law(mechanism, scores, rate))
        ]
    )


def noise_law(count, rate, power):
    weights = -float(rate) * np.abs(np.arange(-300, 320) - count) ** power  # tails below 1e-12
    return weights - np.logaddexp.reduce(weights)


@pytest.fixture
def laws_of(monkeypatch):
    """The law of each of the independent draws that a release makes, and its guarantee."""
    laws, noises = [], []

    def selection(real, mechanism, problem):
        laws.append(selection_law(mechanism, tuple(problem.scores.tolist()), problem.rate))
        return real(mechanism, problem)

    def peeling(real, mechanism, problem, k, random_bytes):
        laws.append(peeling_law(mechanism, tuple(problem.scores.tolist()), problem.rate, k))
        return iter(range(k))

    def in_runs(real, scores, ends, mass_before, rate, random_bytes):
        assert (np.diff(mass_before) == 1).all()
        each = tuple(scores.repeat(np.diff(ends)).tolist())
        laws.append(selection_law("exponential", each, rate))
        return real(scores, ends, mass_before, rate, random_bytes)

    def no_noise(real, rate, size, random_bytes):
        noises.extend([(rate, 1 if real.__module__ == geometric.__name__ else 2)] * size)
        return np.zeros(size, np.int64)

    plant(monkeypatch, sampler_of, selection)
    plant(monkeypatch, peel, peeling)
    plant(monkeypatch, runs.draw, in_runs)
    plant(monkeypatch, geometric.noise, no_noise)
    plant(monkeypatch, gaussian.noise, no_noise)

    def laws_of(release):
        laws.clear()
        noises.clear()
        answer = release()
        if noises:
            centres = [count for group in answer.value.values() for count in group.values()]
            laws.extend(noise_law(n, *noise) for n, noise in zip(centres, noises, strict=True))
        assert len(laws) >= len(answer.value)
        return np.array(laws), answer.guarantee

    return laws_of


def rows_of(who, group, value):
    """A text stands for a row for each of its letters. A number is also a rating, and 1 less it."""
    if isinstance(value, str):
        return [(who, group, letter) for letter in value]
    return [(who, group, value, 1 - value)]


def losses(laws_of, job, neighbors, max_groups, measure, groups="xyz", spends=None, **changed):
    """The worst loss in ε and in ρ, each as a fraction of the claim, if there is one."""
    parameters, values, crowds = JOBS[job]
    crowd = [
        row
        for g, own in zip(groups, crowds[measure] * len(groups), strict=False)
        for i, value in enumerate(own)
        for row in rows_of(f"{g}{i}", g, value)
    ]
    cells = list(product(groups, values))
    people = [own for size in range(4 if max_groups else 2) for own in combinations(cells, size)]
    unit = {"person": 0} if max_groups else {"one_row_each": True}
    factors = group_factors(max_groups or 1, neighbors)
    total = {"epsilon": factors[0]} if measure == "epsilon" else {"rho": Fraction(factors[1], 100)}
    total, budget = (total, total) if spends is None else ({measure: 1}, {spends: 1})

    def release(rows):
        table = PrivateTable(rows, neighbors=neighbors, **unit, **total)
        grouping = {"by": 1, "groups": list(groups), "max_groups": max_groups}
        return getattr(table, job)(**parameters | changed, **grouping, **budget)

    tables = [
        [("other", "elsewhere", 0, 0)[: 3 if isinstance(values[0], str) else 4], *crowd]
        + [row for cell in own for row in rows_of(f"id{i % 2}", *cell)]
        for i, own in enumerate(people)
    ]
    laws, promises = zip(*(laws_of(lambda t=table: release(t)) for table in tables), strict=True)
    (promise,) = set(promises)
    laws = np.unique(laws[1:], axis=0), np.array(laws[:1])  # with the person, and without
    pairs = [laws, laws[::-1], *([(laws[0], laws[0])] if neighbors == "replace" else [])]
    epsilon = rho = 0
    for left, right in pairs:
        for law in left:  # the draws are independent, so their losses add up
            ratios = law - right
            epsilon = max(epsilon, ratios.max(axis=2).sum(axis=1).max())
            for order in ORDERS:
                moments = np.log(np.exp(law + (order - 1) * ratios).sum(axis=2)).sum(axis=1)
                rho = max(rho, moments.max() / (order - 1) / order)
    claims = {"epsilon": (epsilon, promise.epsilon), "rho": (rho, promise.rho)}
    return {key: loss / claim for key, (loss, claim) in claims.items() if claim is not None}


#: The groups, and how many of them a person keeps; None if a row is the unit.
SHAPES = {"rows": ("xyz", None), "people": ("xyz", 2), "one group": ("x", 1)}


@pytest.mark.parametrize("measure", ["epsilon", "rho"])
@pytest.mark.parametrize("neighbors", ["add-remove", "replace"])
@pytest.mark.parametrize(
    ("job", "shape"), [case for case in product(JOBS, SHAPES) if case != ("most_common", "rows")]
)
def test_the_loss_is_within_the_claim_and_close_to_it(laws_of, job, neighbors, shape, measure):
    groups, max_groups = SHAPES[shape]
    loss = losses(laws_of, job, neighbors, max_groups, measure, groups)
    assert max(loss.values()) <= 1 + 1e-9
    assert loss[measure] > 0.85


@pytest.mark.parametrize("neighbors", ["add-remove", "replace"])
def test_so_is_that_of_geometric_noise_under_a_total_in_rho(laws_of, neighbors):
    loss = losses(laws_of, "counts", neighbors, 2, "rho", spends="epsilon")
    assert all(0.95 < loss[measure] <= 1 + 1e-9 for measure in ("epsilon", "rho"))


@pytest.mark.parametrize(("neighbors", "near"), [("add-remove", 0.9), ("replace", 0.45)])
def test_so_is_that_of_picks_that_may_be_withheld(laws_of, neighbors, near):
    """With so few people "none" nearly always wins, so a removal changes little."""
    loss = losses(laws_of, "mode", neighbors, 2, "epsilon", withhold=None)
    assert near < loss["epsilon"] <= 1 + 1e-9
    assert loss["rho"] <= 1 + 1e-9


FAULTS = {
    "a replacement is one step": (group_factors, lambda real, g, _: real(g, "add-remove"), "mode"),
    "a person is in one group": (group_factors, lambda real, _, rel: real(1, rel), "mode"),
    "two steps cost twice the rho": (group_factors, lambda real, *a: (real(*a)[0],) * 2, "mode"),
    "no one changes groups": (grouped_cost, lambda _, g, n, rel, a, r: g * r, "auction_price"),
    "a count leaves and none arrives": (grouped_cost, lambda _, g, n, rel, a, r: g * a, "counts"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(laws_of, monkeypatch, fault):
    function, faulty, job = FAULTS[fault]
    plant(monkeypatch, function, faulty)
    assert losses(laws_of, job, "replace", 2, "rho")["rho"] > 1.25


@pytest.mark.parametrize("shape", ["rows", "people"])
def test_a_quartile_pays_less_than_two_whole_steps(laws_of, monkeypatch, shape):
    """In ρ it pays half of what a median does."""
    parameters, values, _ = JOBS["median"]
    monkeypatch.setitem(JOBS, "quantile", (parameters | {"q": 0.25}, values, {"rho": [[50] * 4]}))
    groups, max_groups = SHAPES[shape]
    loss = losses(laws_of, "quantile", "replace", max_groups, "rho", groups)
    assert 0.8 < loss["rho"] <= 1 + 1e-9
