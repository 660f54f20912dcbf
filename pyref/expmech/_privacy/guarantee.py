"""What a release promises, and the Lean theorems that say so."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from .._errors import ParameterError
from .._numbers import Number, as_written, exact, float_above, root_below

Neighbors = Literal["replace", "add-remove"]
Unit = Literal["row", "person"]
#: The kind of a budget.
Measure = Literal["epsilon", "rho"]


@dataclass(frozen=True)
class Guarantee:
    """The release is (ε, δ)-DP and δ-approximately ρ-zCDP, if `assumes` is true. All are exact.

    Attributes:
        epsilon: ε, or None for a total in ρ, and for Gaussian noise.
        rho: ρ, or None for a total in ε, and for a release that spends δ of such a total.
        assumes: In words, what the caller must make true.
        theorems: The names of the Lean theorems that prove it.
        delta: δ, which is 0 unless a job finds its own candidates.
        neighbors: The neighbour relation; None where the caller's sensitivity defines it.
        unit: What is protected, a "row" or a "person"; None likewise.
    """

    epsilon: Fraction | None
    rho: Fraction | None
    assumes: str
    theorems: tuple[str, ...]
    delta: Fraction = Fraction(0)
    neighbors: Neighbors | None = None
    unit: Unit | None = None

    def epsilon_at(self, delta: Number) -> float:
        """An ε for which this is (ε, `delta`)-DP, rounded up (`ExpMech.IsZCDP.isApproxPrivate`).

        Its own δ is part of `delta` (`ExpMech.IsApproxZCDP.isApproxPrivate`).

        Args:
            delta: The δ to allow, from 0 up to 1.
        """
        from .conversion import epsilon_at

        allowed = as_written(delta, "delta")
        if not 0 <= allowed < 1:
            raise ParameterError("delta must be at least 0 and below 1")
        bounds = []
        if self.epsilon is not None and allowed >= self.delta:
            bounds.append(float_above(self.epsilon))
        if self.rho is not None and allowed > self.delta:
            bounds.append(epsilon_at(self.rho, allowed - self.delta))
        if not bounds:
            raise ParameterError(f"no epsilon holds at so small a delta as {float(allowed):g}")
        return min(bounds)

    def to_dict(self) -> dict[str, Any]:
        """The same facts, for JSON. Numbers are rounded up, and stand under `exact` as they are."""
        numbers = {"epsilon": self.epsilon, "delta": self.delta, "rho": self.rho}
        return {
            **{key: None if n is None else float_above(n) for key, n in numbers.items()},
            "exact": {key: None if n is None else str(n) for key, n in numbers.items()},
            "neighbors": self.neighbors,
            "unit": self.unit,
            "assumes": self.assumes,
            "theorems": list(self.theorems),
        }


def check_neighbors(neighbors: object) -> None:
    """Refuse anything but one of `Neighbors`."""
    if not isinstance(neighbors, str) or neighbors not in ("replace", "add-remove"):
        raise ParameterError("neighbors must be 'replace' or 'add-remove'")


def measure_of(epsilon: object, rho: object) -> Measure:
    """Which of the two was given."""
    if (epsilon is None) == (rho is None):
        raise ParameterError("give epsilon or rho, and not both")
    return "epsilon" if rho is None else "rho"


def spending(
    epsilon: object, rho: object, rho_factor: Fraction | None
) -> tuple[Fraction, Fraction | None]:
    """The ε and ρ of a method with ρ = `rho_factor` · ε², given either. An ε is rounded down."""
    measure = measure_of(epsilon, rho)
    amount = exact(epsilon if rho is None else rho, measure)
    if amount < 0:
        raise ParameterError(f"{measure} must be at least 0")
    if measure == "epsilon":
        return amount, None if rho_factor is None else rho_factor * amount**2
    if rho_factor is None:
        raise ParameterError("a job that spends delta has no rho: give epsilon and delta")
    return root_below(amount / rho_factor), amount
