"""The proved bounds, derived again in SymPy by steps that SymPy checks."""

from ._above import first_above_ratio
from ._bounds import (
    expected_error,
    flip_law,
    incentive,
    lead,
    misstatement,
    net_rows,
    packing,
    tail,
    zcdp_rate,
)
from ._counts import canonical_ratio, gaussian_divergence, noise_ratio, threshold_delta
from ._gate import gate_ratio
from ._picks import unsupported_chance, withheld_ratio
from ._privacy import RatioBound, ratio_bound, ratio_limit
from ._quantiles import joint_ratio, split_ratio
from ._steps import Derivation, Step
from ._totals import mean_ratio
from ._vc_dimension import reconstruction, useful_rows, vc_error, vc_rows

__all__ = [
    "Derivation",
    "RatioBound",
    "Step",
    "canonical_ratio",
    "expected_error",
    "first_above_ratio",
    "flip_law",
    "gate_ratio",
    "gaussian_divergence",
    "incentive",
    "joint_ratio",
    "lead",
    "mean_ratio",
    "misstatement",
    "net_rows",
    "noise_ratio",
    "packing",
    "ratio_bound",
    "ratio_limit",
    "reconstruction",
    "split_ratio",
    "tail",
    "threshold_delta",
    "unsupported_chance",
    "useful_rows",
    "vc_error",
    "vc_rows",
    "withheld_ratio",
    "zcdp_rate",
]
