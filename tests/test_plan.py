"""A plan's parts fit in its total, and its bounds are those of the jobs that run."""

import json
import math
import re
from fractions import Fraction

import numpy as np
import pytest

import expmech
from expmech._selection.accuracy import worst_expected_errors


def test_plan():
    mode, auction, top = expmech.plan(
        [
            "mode:candidates=20,share=3",
            "auction:prices=10,highest=50",
            "top:candidates=20,k=2,error=100",
        ],
        epsilon=1,
    )
    assert mode.epsilon + auction.epsilon + top.epsilon == pytest.approx(1)
    assert mode.epsilon == pytest.approx(3 * auction.epsilon)
    assert mode.error == pytest.approx(2 * math.log(20 / 0.05) / mode.epsilon)
    assert auction.error == pytest.approx(50 * math.log(10 / 0.05) / auction.epsilon)
    assert (top.error, top.epsilon) == pytest.approx(
        (100, 4 * math.log(20 / 0.025) / 100), rel=1e-5
    )
    assert top.error <= 100
    for jobs in (
        ["mode"],
        ["variance:candidates=2"],
        ["mode:candidates=2,k=1"],
        ["mode:candidates=9,error=0.1"],
    ):
        with pytest.raises(ValueError, match=r"write mode|must be one of|too small"):
            expmech.plan(jobs, epsilon=1)


@pytest.mark.parametrize("size", [1, 2, 30])
def test_the_planned_worst_case_is_the_mechanisms(size):
    for kind, planned in zip(
        (expmech.ExponentialMechanism, expmech.PermuteAndFlip),
        worst_expected_errors(size).values(),
        strict=True,
    ):
        errors = [
            kind([g] + [0] * (size - 1), epsilon=2, sensitivity=1).expected_error()
            for g in np.arange(0, 6, 0.05)
        ]
        assert max(errors) == pytest.approx(planned, rel=1e-3, abs=1e-12)


@pytest.mark.parametrize(("count", "total"), [(10, 1), (3, 2), (7, "0.3")])
def test_the_shares_never_pass_the_total(run, count, total):
    jobs = ["mode:candidates=5"] * count
    parts = expmech.plan(jobs, epsilon=total)
    assert sum(part.guarantee.epsilon for part in parts) == Fraction(total)
    printed = re.findall(r"mode: epsilon ([\d.]+)", run("plan", *jobs, "--epsilon", total)[1])
    listed = json.loads(run("plan", *jobs, "--epsilon", total, "--json")[1])["jobs"]
    floats = [part.epsilon for part in parts]
    for shares in (floats, map(str, floats), printed, [part["epsilon"] for part in listed]):
        assert (
            Fraction(total) * Fraction(9999, 10000) < sum(map(Fraction, shares)) <= Fraction(total)
        )


@pytest.mark.parametrize(
    ("job", "replace", "add_remove"),
    [
        ("mode:candidates=20", 2, 1),
        ("median:candidates=20", 2, 1),
        ("quantile:candidates=20,q=0.9,withhold=false", 2, 1.8),
        ("auction_price:prices=20,highest=7", 7, 7),
        ("best_option:options=20,range=4", 8, 4),
        ("select:candidates=20,sensitivity=3", 6, 6),
    ],
)
def test_each_relation_has_its_own_bound(job, replace, add_remove):
    for neighbors, span in (("replace", replace), ("add-remove", add_remove)):
        (part,) = expmech.plan([job], epsilon=1, neighbors=neighbors)
        assert part.error == pytest.approx(span * math.log(20 / 0.05))
        assert part.guarantee.neighbors == neighbors


def test_a_total_in_rho_is_shared_in_rho():
    jobs = ["mode:candidates=9,share=3", "median", "top:candidates=9,k=2,error=50"]
    parts = expmech.plan(jobs, rho="0.1")
    assert sum(part.guarantee.rho for part in parts) == Fraction(1, 10)
    assert parts[0].guarantee.rho == 3 * parts[1].guarantee.rho
    assert parts[0].epsilon == pytest.approx(math.sqrt(8 * parts[0].guarantee.rho))


def test_a_plan_states_the_resolution(run):
    out = run("plan", "median:low=0,high=1e7", "--epsilon", 1)[1]
    assert "resolution: 4 significant digits" in out
