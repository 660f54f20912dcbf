"""SymPy certifies the bounds of noisy counts and of the top k, and only at the proved rates."""

import pytest
import sympy as sp

from expmech import symbolic


@pytest.mark.parametrize(
    "derive",
    [
        symbolic.noise_ratio,
        symbolic.gaussian_divergence,
        symbolic.canonical_ratio,
        symbolic.gate_ratio,
    ],
)
def test_a_ratio_is_certified_at_its_rate_and_not_above(derive):
    assert derive().certified
    assert not derive(sp.Rational(11, 10)).certified


def test_the_greatest_ratio_of_noise_is_the_bound():
    assert str(symbolic.noise_ratio().result) == "exp(epsilon)"


def test_the_threshold_is_certified():
    assert symbolic.threshold_delta().certified
