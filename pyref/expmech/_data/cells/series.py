"""One column in memory, whatever library holds it: the kind of its type, and segments of its cells.

A library is loaded only once a column turns out to need it.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ..._errors import DataError
from ..._libraries import is_a
from .moments import NANOSECONDS
from .segments import Coded, Kind, NumberArray, Objects, Segment, Ticks, Typed
lazy from .arrow_segments import arrow_segment, kind_of

_NUMPY_KINDS: dict[str, Kind] = {"M": "date", "m": "duration", **dict.fromkeys("biufUSTO", "plain")}
_POLARS_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("String", "Binary", "Categorical", "Enum", "Boolean", "Null"), "plain"),
    **dict.fromkeys(("Date", "Datetime", "Time"), "date"),
    "Object": "plain",
    "Duration": "duration",
}


def _is_pandas(column: object) -> bool:
    return is_a(column, "pandas", "Series", "Index") or is_a(
        column, "pandas.api.extensions", "ExtensionArray"
    )


def _is_arrow(column: object) -> bool:
    return is_a(column, "pyarrow", "Array", "ChunkedArray")


def is_series(value: object) -> bool:
    """Whether a value is a column that has a type."""
    return _is_pandas(value) or _is_arrow(value) or is_a(value, "polars", "Series")


def polars_kind(dtype: Any) -> Kind | None:
    """The kind of an allowed type of Polars, and None for any other."""
    return "plain" if dtype.is_numeric() else _POLARS_KINDS.get(dtype.base_type().__name__)


def _pandas_kind(dtype: Any) -> Kind | None:
    if isinstance(dtype, np.dtype):
        return _NUMPY_KINDS.get(dtype.kind)
    if is_a(dtype, "pandas", "CategoricalDtype"):
        return _pandas_kind(dtype.categories.dtype)
    if is_a(dtype, "pandas", "ArrowDtype"):
        return kind_of(dtype.pyarrow_dtype)
    if is_a(dtype, "pandas", "DatetimeTZDtype", "PeriodDtype"):
        return "date"
    if is_a(dtype, "pandas", "IntervalDtype"):
        return "label"
    if is_a(dtype, "pandas", "SparseDtype"):
        return _pandas_kind(dtype.subtype)
    if hasattr(dtype, "numpy_dtype"):  # one of NumPy's, perhaps with a mask
        return _pandas_kind(dtype.numpy_dtype)
    return "plain" if is_a(dtype, "pandas", "StringDtype") else None


def type_of(column: Any) -> tuple[Kind | None, object]:
    """The kind of a column, or None if it is not allowed, and its type."""
    if isinstance(column, np.ndarray):
        if column.ndim == 0 or column.shape[1:] not in ((), (1,)):
            return None, f"array of {column.ndim} dimensions"
        return _NUMPY_KINDS.get(column.dtype.kind), column.dtype
    if _is_pandas(column):
        return _pandas_kind(column.dtype), column.dtype
    if _is_arrow(column):
        return kind_of(column.type), column.type
    if is_a(column, "polars", "Series"):
        return polars_kind(column.dtype), column.dtype
    cells = isinstance(column, Iterable) and not isinstance(column, str | bytes | Mapping)
    return "plain" if cells and not hasattr(column, "columns") else None, type(column).__name__


def sliceable(column: Any) -> Any:
    """The column in a form that has a length, and that slices by position."""
    if is_a(column, "pandas", "MultiIndex"):
        return column.tolist()
    if is_a(column, "pandas", "Series", "Index"):
        return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array
    return column if isinstance(column, list | np.ndarray) or is_series(column) else list(column)


def check_aligned(columns: Iterable[object]) -> None:
    """Refuse series of pandas that would be paired by position against their indexes."""
    indexes = [c.index for c in columns if is_a(c, "pandas", "Series")]  # type: ignore[attr-defined]
    if not all(index.equals(indexes[0]) for index in indexes[1:]):
        raise DataError(
            "the series have different indexes, so their rows may not line up: pass the frame "
            "itself, with the names of its columns as column= and person="
        )


def _numpy_segment(array: Any) -> Segment:
    missing = np.ma.getmaskarray(array).ravel() if hasattr(array, "mask") else None
    array = np.asarray(array).ravel()
    if array.dtype.kind in "biuf":
        return NumberArray(array, missing)
    if array.dtype.kind in "mM":
        dtype = array.dtype.newbyteorder("=")
        stored, (unit, multiple) = array.astype(dtype, copy=False), np.datetime_data(dtype)
        missing = np.isnat(stored) if missing is None else missing | np.isnat(stored)
        ticks = NumberArray(stored.view(np.int64), missing)
        if dtype.kind == "M" and unit in NANOSECONDS:
            return Ticks(ticks, "datetime", multiple * NANOSECONDS[unit])
        return Typed(ticks, lambda tick: np.int64(tick).view(dtype))
    cells = Objects(array.tolist())
    return cells if missing is None else Coded(cells, np.where(missing, -1, np.arange(len(array))))


def _pandas_segment(array: Any) -> Segment:
    dtype = array.dtype
    if is_a(dtype, "pandas", "CategoricalDtype"):
        return Coded(segment_of(sliceable(dtype.categories)), array.codes)
    if is_a(dtype, "pandas", "DatetimeTZDtype"):
        ticks = NumberArray(array.asi8, array.isna())
        return Ticks(ticks, "instant", NANOSECONDS[dtype.unit])
    if is_a(array, "pandas.arrays", "ArrowExtensionArray"):
        return segment_of(array.__arrow_array__())
    if is_a(array, "pandas.arrays", "IntegerArray", "FloatingArray", "BooleanArray"):
        return NumberArray(array.to_numpy(dtype.numpy_dtype, na_value=0), array.isna())
    if is_a(dtype, "pandas", "PeriodDtype"):
        codes, periods = array.factorize()
        return Coded(Objects(list(periods)), codes)
    if type(array).__name__ in ("NumpyExtensionArray", "DatetimeArray", "TimedeltaArray"):
        return _numpy_segment(array.to_numpy())
    return Objects(array.astype(object).tolist())


def segment_of(column: Any) -> Segment:
    """The segment of a `sliceable` column of an allowed type."""
    if isinstance(column, list):
        return Objects(column)
    if isinstance(column, np.ndarray):
        return _numpy_segment(column)
    if _is_pandas(column):
        return _pandas_segment(column)
    if is_a(column, "polars", "Series"):
        if column.dtype.base_type().__name__ in ("Object", "Int128", "UInt128"):  # not in Arrow
            return Objects(column.to_list())
        column = column.to_arrow()
    return arrow_segment(column)
