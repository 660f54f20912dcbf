"""`counts`, `most_common` and `top_k` give the answers of the oracle's programs."""

import random
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np
import pytest

import expmech
from expmech._jobs import most_common
from expmech._jobs.noisy_counts import Found, Noisy
from expmech._sampling import canonical, geometric

from . import noisy
from .planting import plant

LABELS, DELTA = 5, Fraction(1, 3)


def settings(rng):
    return Fraction(rng.randint(2, 9), 4), rng.choice(["replace", "add-remove"]), rng.randint(1, 3)


def labels_of_one(rng, most):
    return rng.sample(range(LABELS), rng.randint(1, most))


def rows_of(rng, named):
    rows = [{"id": i, "x": x} for i, own in enumerate(named) for x in own * rng.randint(1, 2)]
    return rng.sample(rows, len(rows))


def asking(function, rows, *arguments, **keywords):
    """A function of `random_bytes`, whose answer is in the oracle's form."""

    def ask(random_bytes):
        answer = function(
            rows, *arguments, column="x", person="id", random_bytes=random_bytes, **keywords
        )
        return list(answer.values()) if isinstance(answer, dict) else answer

    return ask


def listed(oracle):
    rng, found = random.Random(1), 0
    for case in range(12):
        epsilon, neighbors, most = settings(rng)
        named = [labels_of_one(rng, most) for _ in range(6)]
        rate = epsilon / min(oracle.ask("countsMoved", items=most)[neighbors], LABELS)
        fields = {"candidates": LABELS, "max_items": most, "rate": rate, "named": named}
        ours = {"candidates": range(LABELS), "epsilon": epsilon, "neighbors": neighbors}
        function = expmech.counts
        if case % 3:
            top = {"k": rng.randint(2, LABELS), "ordered": case % 3 == 1}
            function = partial(expmech.most_common, mechanism="noisy-counts", **top)
            fields |= top
        ask = asking(function, rows_of(rng, named), max_items=most, **ours)
        found += noisy.check(oracle, rng, noisy.with_noise, ask, LABELS, "counts", **fields)
    return found


def in_groups(rows, neighbors, top, keywords, random_bytes):
    table = expmech.PrivateTable(
        rows, person="id", epsilon=9, delta=DELTA, neighbors=neighbors, random_bytes=random_bytes
    )
    keywords |= {"delta": DELTA, "by": "group", "groups": range(3), "max_groups": 2}
    if top:
        return [list(map(int, x)) for x in table.most_common("x", **top, **keywords).value.values()]
    groups = table.counts("x", **keywords).value
    return [[[group, int(x)], n] for group in groups for x, n in groups[group].items()]


def found(oracle):
    rng, boundaries = random.Random(1), 0
    for case in range(9):
        epsilon, neighbors, most = settings(rng)
        epsilon *= 4
        named = [
            [[g, labels_of_one(rng, most)] for g in rng.sample(range(3), 2)] for _ in range(12)
        ]
        rows = [
            {"id": i, "group": g, "x": x}
            for i, own in enumerate(named)
            for g, labels in own
            for x in labels
        ]
        rate = epsilon / oracle.ask("countsMoved", items=2 * most)[neighbors]
        bar = geometric.cutoff(rate, DELTA / (2 * most))
        top = {"k": 2, "ordered": case % 3 == 1} if case % 3 else {}
        ask = partial(in_groups, rows, neighbors, top, {"epsilon": epsilon, "max_items": most})
        fields = {"max_groups": 2, "max_items": most, "rate": rate, "bar": bar, "groups": 3}
        draws = len({(row["group"], row["x"]) for row in rows})
        boundaries += noisy.check(
            oracle, rng, noisy.with_noise, ask, draws, "threshold", named=named, **fields, **top
        )
    return boundaries


def subsets(oracle):
    rng, found = random.Random(1), 0
    for case in range(16):
        epsilon, neighbors, _ = settings(rng)
        named, k = [labels_of_one(rng, LABELS) for _ in range(5)], rng.randint(2, 3)
        scores = [sum(x in own for own in named) for x in range(LABELS)]
        fields = {"scores": scores, "k": k, "epsilon": epsilon, "sensitivity": 1}
        fields["monotone"] = neighbors == "add-remove"
        ours = {"candidates": range(LABELS), "epsilon": epsilon, "neighbors": neighbors}
        ask = asking(expmech.most_common, rows_of(rng, named), k, ordered=False, **ours)
        if case % 2:
            ask = partial(own_scores, fields)
        found += noisy.check(oracle, rng, noisy.in_stages, ask, 3, "canonical", **fields)
    return found


def own_scores(fields, random_bytes):
    return expmech.top_k(**fields, ordered=False, random_bytes=random_bytes)


@pytest.mark.parametrize("check", [listed, found, subsets])
def test_python_gives_the_oracles_answer_also_beside_boundaries(oracle, check):
    assert check(oracle) >= 3


def ties_by_last(real, values, k):
    return len(values) - 1 - real(values[::-1], k)


def bar_for_one_label(real, job, epsilon):
    return job.noise(epsilon).cutoff(job.delta)


def at_the_full_rate(real, problem, k, random_bytes):
    problem.rate = 2 * problem.rate[0], problem.rate[1]
    return real(problem, k, random_bytes)


def with_a_label_of_count_0(real, job, summary, *rest):
    tallies = [type(t)(np.append(0, t.index), np.append(0, t.total)) for t in summary.tallies]
    return real(job, replace(summary, tallies=tallies), *rest)


FAULTS = {
    "replace costs one step": (Noisy.moved, lambda real, job, _: job.max_items, listed),
    "a threshold at twice the rate": (Noisy.noise, lambda real, job, a: real(job, 2 * a), found),
    "ties go to the last label": (most_common.leaders, ties_by_last, listed),
    "delta not shared among labels": (Found.bar, bar_for_one_label, found),
    "the bar itself passes": (Found.bar, lambda real, *args: real(*args) - 1, found),
    "a count of 0 gets a draw": (Found.noisy, with_a_label_of_count_0, found),
    "subsets at the full rate": (canonical.draw, at_the_full_rate, subsets),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(oracle, monkeypatch, fault):
    function, faulty, check = FAULTS[fault]
    plant(monkeypatch, function, faulty)
    with pytest.raises(AssertionError, match="disagree"):
        check(oracle)
