"""Picks that may be withheld are those of the oracle's programs, on the same reals.

The oracle is given the bar, which these tests work out for themselves.
"""

import math
import random
from fractions import Fraction
from functools import partial
from itertools import count, product

import pytest

import expmech
from expmech._data.summaries import shares
from expmech._jobs import most_common as top
from expmech._jobs import withholding
from expmech._sampling.problem import Problem

from . import noisy
from .planting import plant
from .programs import MECHANISMS, check_program, reals_needed

LABELS = range(3)
SETTINGS = list(product(MECHANISMS, ["replace", "add-remove"], [False, True]))
#: The rows of a table. At the ε of each job, its scores are then near the bar.
ROWS = 18


def bar_at(eta):
    return math.ceil(math.log(1000 * len(LABELS)) / eta)


def mode(rng, steps):
    cells, epsilon = rng.choices([None, 0, 0, 0, 1, 1], k=ROWS), Fraction(5, 4) * steps
    theirs = {"cells": cells, "candidates": len(LABELS), "bar": bar_at(epsilon / steps)}
    return epsilon, {"x": cells}, {"column": "x", "candidates": LABELS}, theirs


def most_common(rng, steps):
    epsilon, columns, ours, theirs = mode(rng, steps)
    return 3 * epsilon, columns, ours | {"k": 3}, theirs | {"k": 3}


def auction_price(rng, steps):
    """Its scores are whole numbers of halves."""
    cells, prices, epsilon = rng.choices([None, 0.5, 1, 2], k=ROWS), [0.5, 1, 1.5], Fraction(3, 2)
    theirs = {"cells": cells, "prices": prices, "bar": Fraction(bar_at(epsilon / 3), 2)}
    return epsilon, {"x": cells}, {"column": "x", "prices": prices}, theirs


def best_option(rng, steps):
    columns = {label: rng.choices([None, 1, 2.5, 4, 9], k=ROWS) for label in LABELS}
    theirs = {"cells": list(zip(*columns.values(), strict=True)), "candidates": len(LABELS)}
    theirs |= {"lo": 1, "hi": 5, "unit": Fraction(1, 2**28), "bar": bar_at(Fraction(1, 2**30))}
    return steps, columns, {"options": LABELS, "bounds": (1, 5)}, theirs


def check_picks(job, oracle):
    """Gives the answers that were compared."""
    rng, answers = random.Random(1), []
    for mechanism, neighbors, has_people in SETTINGS:
        epsilon, table, ours, theirs = job(rng, 2 if neighbors == "replace" else 1)
        shared = {"epsilon": epsilon, "neighbors": neighbors, "mechanism": mechanism}
        if has_people:
            theirs["people"] = table["id"] = rng.choices(range(ROWS), k=ROWS)
            ours["person"] = "id"

        def ask(random_bytes, table=table, arguments=ours | shared):
            function = getattr(expmech, job.__name__)
            answer = function(table, withhold=True, random_bytes=random_bytes, **arguments)
            if "prices" in arguments and answer is not None:
                answer = arguments["prices"].index(answer)
            answers.append(answer)
            return answer

        needed = reals_needed(mechanism, len(LABELS) + 1, ours.get("k", 1))
        check_program(oracle, rng, ask, needed, "pick", job=job.__name__, **shared, **theirs)
    return answers


def noisy_leaders(oracle):
    rng, answers = random.Random(1), []
    for case in range(12):
        a = math.exp(-(rate := Fraction(rng.randint(4, 8), 4)))
        bar = next(m for m in count() if a**m / (1 + a) <= 1 / (1000 * len(LABELS)))
        cells = [x for x in LABELS for _ in range(bar + rng.randint(-1, 1))]
        shared = {"k": 2, "ordered": case % 2 == 0}

        def ask(random_bytes, cells=cells, arguments=shared | {"epsilon": 2 * rate}):
            method = {"mechanism": "noisy-counts", "withhold": True, "random_bytes": random_bytes}
            answers.append(expmech.most_common(cells, candidates=LABELS, **method, **arguments))
            return answers[-1]

        fields = {"candidates": len(LABELS), "max_items": 1, "named": [[x] for x in cells]}
        fields |= shared | {"rate": rate, "bar": bar}
        noisy.check(oracle, rng, noisy.with_noise, ask, len(LABELS), "leaders", **fields)
    return answers


CHECKS = {
    job.__name__: partial(check_picks, job)
    for job in (mode, most_common, auction_price, best_option)
} | {"noisy": noisy_leaders}


@pytest.mark.parametrize("check", CHECKS)
def test_agreement_both_where_it_answers_and_where_it_withholds(oracle, check):
    answers = CHECKS[check](oracle)
    assert {answer in (None, []) for answer in answers} == {False, True}


def a_test_on_the_exact_scores(real, scores, eta):
    """None is given just if the best score is below the bar, which is not private."""
    problem = real(scores, eta)
    wins = scores.max() < problem.scores[-1]
    return Problem([*scores.tolist(), 10**6 if wins else -(10**6)], eta)


def none_is_passed_over(real, kind, problem, k, random_bytes):
    none = len(problem.scores) - 1
    return (winner for winner in real(kind, problem, k, random_bytes) if winner != none)


def medians(real, owners, values):
    return shares.lower_medians(owners, values, 2**31)


FAULTS = {
    "the bar is rounded down": (withholding.bar_of, lambda real, *a: real(*a) - 1, "auction_price"),
    "the bar ignores d": (withholding.bar_of, lambda real, _, eta: real(1, eta), "best_option"),
    "a test on the exact scores": (withholding.with_none, a_test_on_the_exact_scores, "mode"),
    "peeling goes on after none": (top.selecting.peel, none_is_passed_over, "most_common"),
    "a count at the bar is dropped": (top.Sorted.bar, lambda real, *a: real(*a) + 1, "noisy"),
    "a person gives their median": (shares.whole_means, medians, "best_option"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(oracle, monkeypatch, fault):
    function, faulty, check = FAULTS[fault]
    plant(monkeypatch, function, faulty)
    with pytest.raises(AssertionError, match="disagree"):
        CHECKS[check](oracle)
