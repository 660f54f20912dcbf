"""The assumption on np.exp, and the written bounds on the float weights."""

import random
from itertools import accumulate

import gmpy2
import numpy as np
import pytest
from hypothesis import given, settings

from expmech._sampling import careful, fast, floats, precise
from expmech._sampling.problem import Problem

from . import strategies
from .crosscheck.checks import check_weights, many_integers
from .streams import Stream


def test_exp_is_far_inside_its_allowance():
    rng = np.random.default_rng(0)
    near_seams = -np.arange(5000) * np.log(2) / 32 - rng.uniform(0, 1e-12, 5000)
    x = np.concatenate(
        [
            rng.uniform(floats.CLAMP, 0, 20_000),
            -np.geomspace(1e-300, 1, 5000),
            near_seams,
            [0, floats.CLAMP],
        ]
    )
    with gmpy2.context(precision=120):
        exact = np.array([float(gmpy2.exp(value)) for value in x.tolist()])
    in_pieces = np.concatenate([np.exp(piece) for piece in np.array_split(x, 4000)])
    for computed in (np.exp(x), in_pieces):
        assert (abs(computed - exact) <= 4 * np.spacing(exact)).all()


@pytest.mark.parametrize(
    ("exp", "steps", "bound"),
    [(careful.exp, 256, 5.1), (floats.exp_by_table, 64, 8 + 2202 + 4)],  # np.exp within 4 ulps
)
def test_our_own_exp_is_within_its_bound(exp, steps, bound):
    rng = np.random.default_rng(0)
    seams = (rng.integers(0, 500 * steps, 5000) + 0.5) / -steps
    tiny = -np.geomspace(1e-320, 1, 2000)
    x = np.concatenate([rng.uniform(floats.CLAMP, 0, 20_000), seams, tiny, [0, floats.CLAMP]])
    in_place = x.copy()
    pairs = zip(x.tolist(), exp(in_place, in_place).tolist(), strict=True)
    with gmpy2.context(precision=120):
        worst = max(abs(computed / gmpy2.exp(value) - 1) for value, computed in pairs)
    assert worst <= bound * floats.UNIT


@pytest.mark.parametrize("by_table", [False, True])
def test_a_first_attempt_beside_a_boundary_is_right_by_either_exp(monkeypatch, by_table):
    """Early scores lie where the series errs most in one direction, and late ones in the other."""
    monkeypatch.setattr(floats, "_exp_is_slow", lambda: by_table)
    half = floats.VERY_MANY // 2
    problem = Problem(np.repeat([0, -0.499 / 64, -0.501 / 64], [1, half, half]), (1, 1))
    sampler, second = fast.Sampler(problem), careful.Sampler(problem)
    top, early, late = precise.enclose(Problem(problem.scores[[0, 1, -1]], (1, 1)), 0, 3, 120)[0]
    edge = (top + half * early << 64) // (top + half * (early + late))
    for step in (sign * 2**bits for sign in (-1, 1) for bits in (17, 20, 22, 26, 30)):
        digits = (edge + step).to_bytes(8)
        assert sampler.draw(Stream(digits).reader()) == second.decide(digits) == half + (step > 0)


def test_the_second_attempt_decides_close_to_a_boundary():
    scores = np.random.default_rng(0).normal(size=3 * careful.BLOCK + 5)
    problem = Problem(scores, (1, 2))
    sums = list(accumulate(precise.enclose(problem, 0, len(scores), 120)[0]))
    sampler = careful.Sampler(problem)
    for i in (0, 77, careful.BLOCK - 1, careful.BLOCK, 3 * careful.BLOCK - 1, len(scores) - 2):
        edge = (sums[i] << 64) // sums[-1]
        words = (edge + step for step in (-(2**17), 0, 2**17))  # 2¹⁷ is 64u
        assert [sampler.decide(word.to_bytes(8)) for word in words] == [i, None, i + 1]


@settings(max_examples=300)
@given(strategies.problems())
def test_the_weights_are_within_their_bound(p):
    check_weights(p)


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int32", "int64", "uint64", ">i8"])
@pytest.mark.parametrize("base", [False, True])
def test_looked_up_weights_are_within_the_bound(dtype, base):
    floats._table.cache_clear()
    check_weights(many_integers(random.Random(base), dtype, base))
    assert floats._table.cache_info().misses == 1
