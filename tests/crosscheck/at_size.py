"""Comparing a job's two samplers at real sizes, on the same reals, many of them beside boundaries.

Python draws first. Each of its samplers is *fed*: it gets reals of its own, which may be aimed at
that draw's boundaries, and these are written down in order. The oracle then replays them.
"""

import math
import random
from collections import defaultdict, deque
from functools import partial
from itertools import repeat
from unittest.mock import patch

import gmpy2
import numpy as np
import pytest

from expmech._data.summaries.queries import Summary, Tally
from expmech._oracle.process import Oracle
from expmech._release.order import Order
from expmech._sampling import above, canonical, fast, flip, floats, gaussian, geometric, joint, runs

from ..streams import Stream
from .planting import plant

#: A real is chosen to so many bytes, far past any aim. Arbitrary bytes follow.
DEPTH = 24
ONE = 256**DEPTH
#: An aimed real is within 2**-n of its boundary, for one of these n. They straddle the margins.
CLOSENESS = 16, 24, 30, 34, 38, 42, 46, 50, 54, 62, 70, 100
#: The most reals that are aimed in one batch of coins or of noise, besides those at its borders.
MOST_AIMED = 200


def _reader(real):
    return Stream(real.to_bytes(DEPTH), real).reader()


class Reals:
    """Stands in for `random_bytes`. It aims a `share` of the reals, to within at most `bits`."""

    def __init__(self, seed, share, bits):
        self.rng, self.share = random.Random(seed), share
        self._closeness = [n for n in CLOSENESS if n <= bits]
        #: The first bytes of each real, in the order of the oracle's draws.
        self.draws = []
        #: How many of them lie beside a boundary.
        self.aimed = 0

    def __call__(self, count):
        raise NotImplementedError("a sampler read bytes, and has no feed")

    def closeness(self):
        return self.rng.choice(self._closeness)

    def anywhere(self):
        return self.rng.randrange(ONE)

    def beside(self, boundary):
        """A real on either side of a boundary, which is a number from 0 to 1."""
        self.aimed += 1
        step = self.rng.choice([-1, 1]) * ((ONE + self.anywhere()) >> (self.closeness() + 1))
        return (int(boundary * ONE) + step) % ONE

    def across(self, outcome):
        """A real beside a place where `outcome` changes, found by bisection."""
        bits = self.closeness()
        near = self.anywhere() >> self.rng.choice([0, 0, 0, bits // 2])
        near = self.rng.choice([near, ONE - 1 - near])
        ends = [end := self.anywhere() >> (bits - 4), ONE - 1 - end]
        first = outcome(near)
        others = (real for real in [self.anywhere(), *ends] if outcome(real) != first)
        if (far := next(others, None)) is None:
            return near
        while abs(far - near) > ONE >> bits:
            middle = (near + far) // 2
            near, far = (middle, far) if outcome(middle) == first else (near, middle)
        self.aimed += 1
        return self.rng.choice([near, far])

    def some_of(self, size):
        """The positions to aim in a batch: some at random, and those around the powers of two."""
        count = min(MOST_AIMED, self.rng.binomialvariate(size, self.share))
        borders = [2**n - side for n in range(9, size.bit_length()) for side in (0, 1)]
        ends = [i for i in [*borders, size - 1] if i < size] if count and borders else []
        return sorted({*self.rng.sample(range(size), count), *ends})

    def read_by(self, draw, real):
        """The outcome of `draw(random_bytes)` on this real, which is written down."""
        stream, used = Stream(real.to_bytes(DEPTH), real), []
        reader = stream.reader()
        outcome = draw(lambda count: used.append(count) or reader(count))
        self.draws.append(list(stream.first(max(DEPTH, sum(used) + 8))))
        return outcome


def one_real(reals, function, *arguments, side=lambda outcome: outcome):
    """The feed of a sampler that reads one real, and changes nothing. It is aimed by `side`."""
    draw = partial(function, *arguments)
    if reals.rng.random() < reals.share:
        return reals.read_by(draw, reals.across(lambda real: side(draw(_reader(real)))))
    return reals.read_by(draw, reals.anywhere())


def _weighted(reals, function, sampler):
    """Half of the aimed reals are at the borders of the blocks."""
    many = len(sampler._problem.scores) > fast.ONE_BLOCK
    block = reals.rng.choice([1, fast.BLOCK]) if many else 1
    return one_real(reals, function, sampler, side=lambda outcome: outcome // block)


def _batch(reals, size, boundary, offered):
    """A row of bytes for each of `size` reals, of which the oracle gets at least so many."""
    rows = np.frombuffer(bytearray(reals.rng.randbytes(size * DEPTH)), np.uint8).reshape(-1, DEPTH)
    draws = rows[:, :offered].tolist()
    with gmpy2.context(precision=8 * DEPTH):
        for i in reals.some_of(size):
            rows[i] = draws[i] = list(reals.beside(boundary(i)).to_bytes(DEPTH))
    reals.draws += draws
    return rows


def _coins(reals, function, sampler):
    """Each coin has a real, and one more picks among the heads."""
    problem = sampler._problem

    def bias(i):
        gap = gmpy2.mpq(problem.top) - gmpy2.mpq(problem.scores.item(i))
        return gmpy2.exp(-gmpy2.mpq(*problem.rate) * gap)

    coins = _batch(reals, len(problem.scores), bias, 6)
    with np.errstate(all="ignore"):
        about = coins[:, :8].copy().view(">u8")[:, 0] < floats.weights(problem, slice(None)) * 2**64
    heads = max(1, int(about.sum()))
    last = _batch(reals, 1, lambda _: gmpy2.mpq(reals.rng.randrange(heads), heads), DEPTH)
    rounds = np.vstack([coins, last]).reshape(-1, DEPTH // 4, 4).swapaxes(0, 1)
    return function(sampler, Stream(rounds.tobytes()).reader())


def _places(reals, rate, size):
    """A row of bytes for each of so many draws of geometric noise."""

    def boundary(_):
        a, nats = gmpy2.exp(-gmpy2.mpq(rate)), reals.rng.uniform(0, reals.rng.choice([2, 30]))
        return a ** math.floor(nats / rate) * reals.rng.choice([a, 2 * a / (1 + a)])

    return _batch(reals, size, boundary, 12)


def _settling(module, rates, rows):
    """A real that 8 bytes do not settle goes on along its own row. Rows may begin alike."""
    rests, settle = defaultdict(deque), module._settle
    for rate, row in zip(rates, map(bytes, rows), strict=False):
        rests[row[:8]].append((rate, row[8:]))

    def on_its_own(rate, first, _):
        while (own := rests[first].popleft())[0] != rate:
            pass
        return settle(rate, first, Stream(own[1]).reader())

    return patch.object(module, "_settle", on_its_own)


def _noise(reals, function, rate, size, boundary=None):
    """Each draw has a real. It is aimed at any of its boundaries, unless one is given."""
    rows = _batch(reals, size, boundary, 12) if boundary else _places(reals, rate, size)
    with _settling(geometric, repeat(rate), rows):
        return function(rate, size, Stream(rows[:, :8].tobytes()).reader())


def _rounds(reals, function, rate, rounds):
    """Each round of Gaussian noise has a real that proposes, and then one that may accept."""
    k, start = math.isqrt(1 // (2 * rate)), len(reals.draws)
    first = _places(reals, wide := rate * (2 * k + 1), rounds)
    with _settling(geometric, repeat(wide), first):
        proposals = geometric.noise(wide, rounds, Stream(first[:, :8].tobytes()).reader())
    exponents = [rate * (size - k) * (size - k - 1) for size in abs(proposals).tolist()]
    second = _batch(reals, rounds, lambda i: gmpy2.exp(-gmpy2.mpq(exponents[i])), 8)
    both = reals.draws[start:]
    reals.draws[start::2], reals.draws[start + 1 :: 2] = both[:rounds], both[rounds:]
    words = np.hstack([first[:, :8], second[:, :8]])
    with _settling(geometric, repeat(wide), first), _settling(gaussian, exponents, second):
        return function(rate, rounds, Stream(words.tobytes()).reader())


def _walk(reals, function, scores, threshold_rate, rate):
    """The scores that may just reach the threshold are aimed there. The oracle stops early."""
    noise = _noise(reals, geometric.noise, threshold_rate, 1)
    gaps, drawn = max(noise[0], ~noise[0]) - scores, len(reals.draws)
    close = np.flatnonzero((gaps > 0) & (gaps * float(rate) < 10)).tolist()

    def reaching(i):
        return gmpy2.exp(-gmpy2.mpq(rate) * int(gaps[i]))

    with patch.object(reals, "some_of", lambda _: close[:MOST_AIMED]):
        own = _noise(reals, geometric.noise, rate, len(scores), reaching)
    chunks = np.split(own, range(floats.CHUNK, len(own), floats.CHUNK))
    with patch.object(geometric, "noise", side_effect=[noise, *chunks]):
        stop = function(scores, threshold_rate, rate, None)
    if stop is not None:
        del reals.draws[drawn + stop + 1 :]
    return stop


#: Each sampler, whose last argument is `random_bytes`, and its feed. A feed takes the `Reals`, the
#: sampler and its other arguments. It appends to `reals.draws` what the oracle's program reads.
FEEDS = {
    (fast.Sampler, "draw"): _weighted,
    (flip.Sampler, "draw"): _coins,
    (geometric, "noise"): _noise,
    (gaussian, "_accepted"): _rounds,
    (above, "first_reaching"): _walk,
    (runs, "draw"): one_real,
    (joint.Sampler, "advance"): one_real,
    (canonical.Sampler, "_missed"): one_real,
    (canonical.Sampler, "_reach"): one_real,
    (canonical, "_uniform"): one_real,
}


def _fed(feed, function, *arguments):
    *others, source = arguments
    return feed(source, function, *others) if isinstance(source, Reals) else function(*arguments)


class Replay(Oracle):
    """The oracle on given reals. Each request goes on where the last one stopped."""

    def __init__(self, draws):
        self.left = draws
        super().__init__()

    def _reply(self, request):
        if request.get("op") != "draw":
            return super()._reply(request)
        reply = super()._reply(request | {"op": "replay", "draws": self.left})
        assert "more" not in reply, f"the samplers disagree: draw {reply['more']} needs more bytes"
        self.left = self.left[reply.get("drawn", 0) :]
        return reply


def compare(order, summary, *, seed=0, share=1.0, bits=100, feeds=frozendict()):
    """Both samplers give the same outcomes from the same draws. Needs the fixture `lean_sampler`.

    Returns the outcomes, and how many reals were beside a boundary. Past about 46 `bits` a draw
    takes Python's exact path, which is slow among many candidates. `feeds` adds to `FEEDS`.
    """
    reals = Reals(seed, share, bits)
    with pytest.MonkeyPatch.context() as patches:
        for (owner, name), feed in (FEEDS | dict(feeds)).items():
            plant(patches, getattr(owner, name), partial(_fed, feed))
        ours = order.outcomes(summary, reals)
    order.job.check_proved(order.cost)
    with Replay(reals.draws) as oracle:
        assert ours == order.job.proved_outcomes(summary, order.cost, oracle), (
            "the samplers disagree"
        )
        assert not oracle.left, "the samplers disagree: the oracle made fewer draws"
    return ours, reals.aimed


def order_of(request, *, epsilon=None, rho=None, neighbors="replace", unit="row"):
    """A request at a cost, on a table with these terms."""
    measure = "epsilon" if rho is None else "rho"
    job = request.job(neighbors, unit, measure, measure)
    return Order(request, job, job.guarantee(epsilon, rho))


def summary_of(totals):
    """The summary that has these totals: a row for each group, with its zeros."""
    rows = map(np.asarray, totals)
    return Summary([Tally(index := np.flatnonzero(row), row[index]) for row in rows])
