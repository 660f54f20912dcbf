"""The exponential mechanism of differential privacy: exact, fast, and held to Lean proofs."""

from importlib import import_module
from typing import Any

from ._errors import (
    BudgetError,
    ClusterError,
    DataError,
    DataTypeError,
    Error,
    LedgerError,
    OracleError,
    ParameterError,
    ParameterTypeError,
    SpillError,
)
from ._privacy.conversion import rho_for
from ._privacy.guarantee import Guarantee
from ._selection.accuracy import epsilon_for_error, error_bound
from ._selection.first_above import first_above
from ._selection.mechanisms import ExponentialMechanism, PermuteAndFlip
from ._selection.select import select
from ._selection.top_k import top_k
lazy from ._data.readers.files import TableFile
lazy from ._release.functions import (
    auction_price,
    best_option,
    count,
    counts,
    mean,
    median,
    mode,
    most_common,
    quantile,
    sum,
)
lazy from ._release.inspection import Inspection, inspect
lazy from ._release.order import Release
lazy from ._release.plan import Planned, plan
lazy from ._release.private_table import PrivateTable
lazy from ._release.synthetic import net_mechanism
lazy from ._selection.net import net_error_bound

__version__ = "0.3.0"
__all__ = [
    "BudgetError",
    "ClusterError",
    "DataError",
    "DataTypeError",
    "Error",
    "ExponentialMechanism",
    "Guarantee",
    "Inspection",
    "LedgerError",
    "OracleError",
    "ParameterError",
    "ParameterTypeError",
    "PermuteAndFlip",
    "Planned",
    "PrivateTable",
    "Release",
    "SpillError",
    "TableFile",
    "auction_price",
    "best_option",
    "count",
    "counts",
    "epsilon_for_error",
    "error_bound",
    "first_above",
    "inspect",
    "mean",
    "median",
    "mode",
    "most_common",
    "net_error_bound",
    "net_mechanism",
    "plan",
    "quantile",
    "rho_for",
    "select",
    "sum",
    "top_k",
]


def __getattr__(name: str) -> Any:
    """`expmech.audit` and its like need heavier libraries, so they load when first used."""
    if name in ("audit", "reference", "symbolic"):
        return import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
