"""The bound of a mean's two noisy totals."""

import sympy as sp

from ._steps import Derivation, Expr, equal, nonnegative


def mean_ratio(share: Expr = 1) -> Derivation:
    """An added person raises a mean's two totals by M in all, so the rate ε/M costs ε.

    Their value lies u above the lower bound and v below the upper, so M = u + v. The result is the
    greatest ratio, which is at answers below both totals. Lean: `ExpMech.totals_costs`.

    Args:
        share: A factor on the rate. Above 1, the derivation is not certified.
    """
    epsilon, above = sp.symbols("epsilon u", positive=True)
    below, gap = sp.symbols("v g", nonnegative=True)
    rate = share * epsilon / (above + below)
    losses = [rate * (abs(gap + move) - abs(gap)) for move in (above, below)]
    loss = sp.simplify(sum(losses))
    near, far = sp.symbols("a b", nonnegative=True)
    return Derivation(
        sp.exp(loss),
        (
            nonnegative(
                "an answer between a total's two values loses no more", near + far - (far - near)
            ),
            equal("the two totals' losses add", loss, rate * (above + below)),
            nonnegative("the loss is within epsilon", epsilon - loss),
        ),
    )
