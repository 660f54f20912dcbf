"""The privacy bounds of noisy counts, of the threshold, and of the canonical top-k."""

import sympy as sp

from ._privacy import ratio_bound
from ._steps import Derivation, Expr, equal, nonnegative

_ETA, _EPSILON = sp.symbols("eta epsilon", positive=True)


def _tail(start: Expr) -> Expr:
    """The weight of the integers from `start` on, where n weighs aⁿ, with a = exp(-η)."""
    n, t = sp.Dummy("n", integer=True), sp.Dummy("t", positive=True)
    a = 1 / (1 + t)  # SymPy can see that this is between 0 and 1, so the series converges
    return sp.simplify(a**start * sp.summation(a**n, (n, 0, sp.oo))).subs(t, sp.exp(_ETA) - 1)


def noise_ratio(share: Expr = 1) -> Derivation:
    """Noise of rate ε/c on counts, of which c move by 1, has a ratio of at most exp(ε).

    The result is the greatest ratio. Lean: `ExpMech.geometric_le`, `ExpMech.listedCounts_costs`.

    Args:
        share: A factor on the rate. Above 1, the derivation is not certified.
    """
    count = sp.Symbol("n", integer=True)
    moved, beyond = sp.Symbol("c", positive=True), sp.Symbol("t", nonnegative=True)
    a = sp.exp(-_ETA)

    def loss(answer: Expr) -> Expr:
        return _ETA * (sp.Abs(answer - count) - sp.Abs(answer - count - 1))

    total = (moved * loss(count + 1 + beyond)).subs(_ETA, share * _EPSILON / moved)
    return Derivation(
        sp.exp(total),
        (
            equal("the normaliser, whatever the count", _tail(0) + _tail(1), (1 + a) / (1 - a)),
            equal("the loss at an answer above both counts", loss(count + 1 + beyond), _ETA),
            equal("the loss at an answer below both", loss(count - beyond), -_ETA),
            nonnegative("the losses of the counts that move add up", _EPSILON - total),
        ),
    )


def gaussian_divergence(share: Expr = 1) -> Derivation:
    """Gaussian noise of rate ρ/Δ² on a number that moves by Δ has a Rényi divergence of at most αρ.

    The result is the bound at the order α. The α-th moment of the ratio is a constant times
    θ(t)/θ(0), where θ(t) sums exp(-r(x + t)²) over the integers. Splitting pairs of integers by the
    parity of their sum gives θ(u + v)·θ(u - v) = A(u)·A(v) + B(u)·B(v), and so θ(t) ≤ θ(0).
    Lean: `ExpMech.theta_le`, `ExpMech.gaussian_isZCDP`.

    Args:
        share: A factor on the rate. Above 1, the derivation is not certified.
    """
    rho, move, gap = sp.symbols("rho Delta g", positive=True)
    x, u, v, a, b, parity = sp.symbols("x u v a b e", real=True)
    order, rate = 1 + gap, share * rho / move**2
    bound = order * rate * move**2
    moment = -rate * (order * (x - move) ** 2 + (1 - order) * x**2)
    pair = (a + b + parity + u + v) ** 2 + (a - b + u - v) ** 2
    halves = 2 * (a + u + parity / 2) ** 2 + 2 * (b + v + parity / 2) ** 2
    a_t, b_t, a_0, b_0 = sp.symbols("A_t B_t A_0 B_0", positive=True)
    slack = (a_t**2 + b_t**2) * (a_0**2 + b_0**2) - (a_t * a_0 + b_t * b_0) ** 2
    return Derivation(
        bound,
        (
            equal("complete the square", moment, gap * bound - rate * (x - order * move) ** 2),
            equal("a pair of integers, by the parity of their sum", pair, halves),
            nonnegative("Cauchy-Schwarz: theta(t)^4 is at most theta(2t) theta(0)^3", slack),
            nonnegative("the divergence is within the budget", order * rho - bound),
        ),
    )


def threshold_delta() -> Derivation:
    """The δ of a threshold b, where a person names c labels (`ExpMech.foundCounts_costs`).

    Each of the person's own labels shows with probability p, so none does with probability
    r = (1 - p)^c. That holds on both neighbours, so r cancels, and δ is 1 - r ≤ c·p.
    """
    bar, c = sp.Symbol("b", integer=True, nonnegative=True), sp.Symbol("c", positive=True)
    a, p = sp.exp(-_ETA), sp.Symbol("p", positive=True)
    passes = a**bar / (1 + a)
    odds, slack, more = sp.symbols("o s m", nonnegative=True)
    r, shared = 1 / (1 + odds), sp.Symbol("R", nonnegative=True)
    # R is an event's chance on the neighbour, given that none of its own labels shows.
    here = r * (sp.exp(_EPSILON) * shared - slack) + (1 - r)
    there = r * shared + more
    gap = sp.exp(_EPSILON) * there + (1 - r) - here
    growth = ((c + 1) * p - (1 - r * (1 - p))) - (c * p - (1 - r))
    return Derivation(
        c * passes,
        (
            equal("a count of 1 passes", _tail(bar) / (_tail(0) + _tail(1)), passes),
            nonnegative("the slack of privacy, with 1 - r for delta", sp.simplify(gap)),
            nonnegative("c p - (1 - r) starts at 0, and grows with c", sp.simplify(growth)),
        ),
    )


def canonical_ratio(share: Expr = 1) -> Derivation:
    """At the rate ε/(2w), for scores of range w, a subset's ratio is at most exp(ε).

    The result is the ratio for one of two subsets, by their regrets on the two neighbours.
    Lean: `ExpMech.HasRange.regret`, `ExpMech.canonical_guarantee`.

    Args:
        share: A factor on the rate. Above 1, the derivation is not certified.
    """
    width, top = sp.Symbol("w", positive=True), sp.Symbol("t", real=True)
    below, above, lead = sp.symbols("s_1 s_2 s_3", nonnegative=True)
    # Every score moves by between t - w and t. The worst pair here need not be the worst there.
    rise = (top - below) - (top - width + above) - lead
    regrets, others = sp.symbols("r_1 r_2", real=True), sp.symbols("r'_1 r'_2", real=True)
    bound = ratio_bound(
        [-regret for regret in regrets],
        [-regret for regret in others],
        epsilon=_EPSILON,
        sensitivity=width,
        rate=share * _EPSILON / (2 * width),
    )
    moves = nonnegative("a regret rises by at most the range", width - rise)
    return Derivation(bound.ratio, (moves, *bound.steps))
