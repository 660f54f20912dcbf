"""Comparing noise and the canonical mechanism with the oracle, on the same real for each draw."""

from contextlib import ExitStack
from functools import partial
from unittest.mock import patch

from expmech._sampling import canonical, gaussian, geometric

from ..streams import Stream

#: Each real is given to so many bytes: more than a float attempt can use.
DEPTH = 12


def _stream(real):
    return Stream(real.to_bytes(DEPTH))


def with_noise(function, reals):
    """Call `function` with the first 8 bytes of each real. A draw that needs more gets its own."""
    readers = [_stream(real).reader() for real in reals]
    rests = {reader(8): reader for reader in readers}

    def fed(settle):
        return lambda rate, digits, _: settle(rate, digits, rests[digits])

    with ExitStack() as stack:
        for module in (geometric, gaussian):
            stack.enter_context(patch.object(module, "_settle", fed(module._settle)))
        return function(Stream(b"".join(rests)).reader())


def in_stages(function, reals):
    """Call `function`, giving each stage of the canonical mechanism its own real."""
    stages = (canonical.Sampler, "_missed"), (canonical.Sampler, "_reach"), (canonical, "_uniform")

    def fed(stage, real):
        return lambda *arguments: stage(*arguments[:-1], _stream(real).reader())

    with ExitStack() as stack:
        for (owner, name), real in zip(stages, reals, strict=True):
            stack.enter_context(patch.object(owner, name, fed(getattr(owner, name), real)))
        return function(None)


def _beside_a_boundary(rng, answer):
    """Two adjacent reals, found by bisection, between which `answer` changes; or one real."""
    low, high = sorted(rng.getrandbits(8 * DEPTH - rng.choice([0, 0, 0, 30])) for _ in range(2))
    if (first := answer(low)) == answer(high):
        return [low]
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if answer(middle) == first else (low, middle)
    return [low, high]


def check(oracle, rng, feed, function, draws, op, **fields):
    """`function(random_bytes)` is the oracle's answer. Returns whether a boundary was tried."""
    reals, aimed = [rng.getrandbits(8 * DEPTH) for _ in range(draws)], rng.randrange(draws)

    def moved(real):
        return [*reals[:aimed], real, *reals[aimed + 1 :]]

    def answer(real):
        return feed(function, moved(real))

    def first_bytes(real, draw, count):
        return _stream(moved(real)[draw]).first(count)

    tried = _beside_a_boundary(rng, answer)
    for real in tried:
        expected = oracle.run(op, partial(first_bytes, real), **fields)
        assert answer(real) == expected, "Python and the oracle disagree"
    return len(tried) == 2
