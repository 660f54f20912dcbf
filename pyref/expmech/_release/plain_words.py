"""The opening of a statement, for a reader who knows nothing of ε."""

import math
from fractions import Fraction

from .._privacy.guarantee import Guarantee

#: The δ's at which a total in ρ is tried as (ε, δ), over and above its own. Any of them is valid.
_DELTAS = [Fraction(2, 3) ** k for k in range(1, 40)]


def best_guess(total: Guarantee) -> float:
    """The greatest chance of telling two neighbours apart by the answers, if both are as likely.

    A guess is a set S of answers, and is right with the chance (P(S) + Q(not S)) / 2. The guarantee
    bounds P(S) by exp(ε)·Q(S) + δ, and Q(not S) by exp(ε)·P(not S) + δ. Adding the two gives the
    bound (exp(ε) + δ) / (exp(ε) + 1).
    """
    extras = [Fraction(0)] if total.rho is None else _DELTAS
    deltas = [total.delta + extra * (1 - total.delta) for extra in extras]
    odds = [math.exp(-total.epsilon_at(delta)) for delta in deltas]
    return min((1 + delta * odd) / (1 + odd) for delta, odd in zip(deltas, odds, strict=True))


def _protection(total: Guarantee) -> str:
    whose = "one person's records were" if total.unit == "person" else "one person's record was"
    if total.neighbors == "replace":
        question = f"whether {whose} in the data, or which of two things that person had reported"
    else:
        question = f"whether {whose} in the data"
    right = math.ceil(100 * best_guess(total))
    limit = f"at most {right} times in 100" if right < 100 else "nearly every time"
    weak = "" if right < 100 else " So this promise, by itself, is a weak one."
    return (
        "**What it protects.** Suppose that someone knows everybody else's records, and wants to "
        f"learn {question}. If both were equally likely beforehand, a blind guess would be right "
        "50 times in 100. With all of these figures, the best possible guess is right "
        f"{limit}.{weak}"
    )


def plain_words(total: Guarantee, withholds: bool) -> list[str]:
    """Paragraphs on what the noise protects, what it does not, and how to read the figures."""
    reading = (
        "**How to read the figures.** None of them is exact. Parts need not add up to their whole, "
        "a count can be below zero, and a small difference between two figures may be chance. "
        "Figures about few people are the least reliable."
    )
    if withholds:
        reading += (
            " An empty cell means that the random error would have swamped the figure, most often "
            "because there were few people. It does not mean zero, and does not show that there "
            "was no one."
        )
    return [
        "These figures come from confidential records. Random error was put into them on purpose, "
        "to limit what they can reveal about any one person.",
        _protection(total),
        "**What it does not protect.** The figures are meant to show what is true of people in "
        "general, and that may say something about a person, whether or not they were in the data. "
        "A family, or another set of people, is protected less than one person is.",
        reading,
    ]
