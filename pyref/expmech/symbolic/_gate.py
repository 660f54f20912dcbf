"""The privacy bound of a job behind a gate."""

import sympy as sp

from ._steps import Derivation, Expr, nonnegative


def gate_ratio(share: Expr = 1) -> Derivation:
    """A gate at the share s of ε, and then a job at the rest, have a ratio of at most exp(ε).

    The result is the greatest ratio. Lean: `ExpMech.gated_costs`.

    Args:
        share: A factor on the job's budget. Above 1, the derivation is not certified.
    """
    epsilon, moved, odds = sp.symbols("epsilon c o", positive=True)
    at_gate = epsilon / (1 + odds)  # any share between 0 and 1
    rate, in_job = at_gate / moved, share * (epsilon - at_gate)
    # A group's chance to pass is a tail of the noise. The chance q at the tail's first integer is
    # at most 1 - exp(-rate) of it, and one more person adds the integer before that one.
    tail, slack = sp.Symbol("T", positive=True), sp.Symbol("t", nonnegative=True)
    first = tail * (1 - sp.exp(-rate)) - slack
    with_person = tail + sp.exp(rate) * first
    total = moved * rate + in_job
    return Derivation(
        sp.exp(sp.simplify(total)),
        (
            nonnegative(
                "one more person makes a group at most exp(rate) times likelier to pass",
                sp.simplify(sp.exp(rate) * tail - with_person),
            ),
            nonnegative(
                "the losses of the sizes that move, and of the job, add up",
                sp.simplify(epsilon - total),
            ),
        ),
    )
