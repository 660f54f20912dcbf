"""The privacy loss of releases behind a gate, from the laws that a `PrivateTable` draws from.

Each table is a crowd, and one more person or none. Groups are drawn independently, and each is
absent, or has one noisy count. Its law is found by giving the release noise of our choosing.
"""

from bisect import bisect_left
from fractions import Fraction
from functools import cache
from itertools import permutations

import numpy as np
import pytest

from expmech import PrivateTable
from expmech._jobs import gate, gated
from expmech._jobs.noise import Noise

from .crosscheck.planting import plant

CROWD = [(f"{group}{i}", group, "v") for group in "abcd" for i in range(2)]
#: Each person's groups. They keep two, and "x" and "y" have no one else.
PEOPLE = ["", "ab", "cd", "abc", "xy", "ax"]
BUDGETS, DELTA, ORDERS = {"epsilon": 6, "rho": 1}, Fraction(1, 1000), [1.01, 2, 8]
NOISES = range(-150, 150)


def log_chances(noise, centre=0):
    weights = -float(noise.rate) * np.abs(np.array(NOISES) - centre) ** (
        1 + (noise.measure == "rho")
    )
    return weights - np.logaddexp.reduce(weights)


@pytest.fixture
def laws_of(monkeypatch):
    """For each group that a release can show, the logarithms of its law. The first is for None."""
    script, noises = [], []

    def scripted(real, noise, count, random_bytes):
        noises.append(noise)
        return np.full(count, script.pop() if script else 0)

    plant(monkeypatch, Noise.draw, scripted)

    def laws_of(release):
        @cache
        def shown(gate_noise):
            script[:], noises[:] = [gate_noise], []
            return {group: each["v"] for group, each in release().value.items() if each}

        counts, laws = shown(NOISES[-1]), {}
        at_gate, in_job = noises
        for group, count in counts.items():
            least = bisect_left(NOISES, True, key=lambda noise: group in shown(noise))
            fails, passes = map(np.logaddexp.reduce, np.split(log_chances(at_gate), [least]))
            laws[group] = np.append(fails, passes + log_chances(in_job, count))
        return laws

    return laws_of


def losses(laws_of, measure, neighbors, listed):
    """The worst loss in the measure, and the worst chance of a group that a neighbour lacks.

    Each is a fraction of the claim.
    """
    budget = {measure: BUDGETS[measure], "delta": 0 if listed else DELTA}
    asked = {"groups": list("abcdxy"), "min_count": 12} if listed else {}

    def release(own):
        rows = CROWD + [("new", group, "v") for group in own]
        table = PrivateTable(rows, person=0, neighbors=neighbors, **budget)
        return table.counts(2, candidates=["v"], by=1, max_groups=2, **asked, **budget)

    laws = {own: laws_of(lambda own=own: release(own)) for own in PEOPLE}
    loss = lone = 0
    for pair in permutations(PEOPLE, 2):
        if neighbors == "add-remove" and all(pair):
            continue
        here, there = (laws[own] for own in pair)
        lone = max(lone, -np.expm1(sum(here[g][0] for g in here.keys() - there.keys())))
        shared = np.array([(here[g], here[g] - there[g]) for g in here.keys() & there.keys()])
        law, ratios = shared[:, 0], shared[:, 1]
        if measure == "epsilon":
            loss = max(loss, ratios.max(axis=1).sum())
        for order in ORDERS if measure == "rho" else ():
            moments = np.logaddexp.reduce(law + (order - 1) * ratios, axis=1).sum()
            loss = max(loss, moments / (order - 1) / order)
    return loss / BUDGETS[measure], lone / DELTA


@pytest.mark.parametrize("listed", [True, False], ids=["min_count", "unlisted"])
@pytest.mark.parametrize("neighbors", ["add-remove", "replace"])
@pytest.mark.parametrize("measure", BUDGETS)
def test_the_loss_is_within_the_claim(laws_of, measure, neighbors, listed):
    loss, lone = losses(laws_of, measure, neighbors, listed)
    assert (0.6 if measure == "epsilon" else 0.3) < loss <= 1 + 1e-9
    assert lone == 0 if listed else 0.1 < lone <= 1


FAULTS = {
    "the job has the whole budget": (gated.Gated._rest, lambda _, job, all: {job.spends: all}),
    "a person moves one size": (gate.sizes_moved, lambda *_: 1),
    "each of a person's groups has all of delta": (
        Noise.bar,
        lambda f, n, delta, _: f(n, delta, 1),
    ),
    "the threshold is one too low": (Noise.bar, lambda real, *given: real(*given) - 1),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(laws_of, monkeypatch, fault):
    plant(monkeypatch, *FAULTS[fault])
    assert max(losses(laws_of, "epsilon", "add-remove", False)) > 1.05
