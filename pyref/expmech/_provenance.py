"""Refusing a public parameter that plainly came from the private data.

Which values occur in the data is itself private: a candidate that one person has would be released
only if they are there. Only some such parameters can be told by their type, so this is a guard
against a common slip, and no proof that a parameter is public.
"""

import gc
from collections import Counter
from collections.abc import MappingView
from typing import Any

from ._errors import ParameterTypeError
from ._libraries import is_a

#: What `value_counts()` calls its result, without and with `normalize`.
_COUNT_NAMES = ("count", "proportion")


def is_value_counts(value: object) -> bool:
    """Whether a value has the name or the shape that `value_counts()` gives its result."""
    if is_a(value, "pandas", "Series") or is_a(value, "polars", "Series"):
        name = getattr(value, "name", None)
        return isinstance(name, str) and name in _COUNT_NAMES
    if is_a(value, "pandas", "DataFrame") or is_a(value, "polars", "DataFrame"):
        names = list(getattr(value, "columns", ()))
        return len(names) > 1 and names[-1] in _COUNT_NAMES
    if is_a(value, "pyarrow", "StructArray"):
        return [field.name for field in getattr(value, "type", ())] == ["values", "counts"]
    return False


def _holds_found_labels(value: Any) -> bool:
    """Whether it is what pandas gives for `unique()`, or as the index of counts or of groups.

    Those cannot be told from any other index, but for a range that no column has given its name.
    """
    if not is_a(value, "pandas", "Index"):
        return is_a(value, "pandas.api.extensions", "ExtensionArray")
    is_range = is_a(value, "pandas", "RangeIndex", "IntervalIndex") or getattr(value, "freq", None)
    return value.name is not None or not is_range


def _origin(value: object, name: str) -> str | None:
    # Scores are no labels, and options are often a frame's own `columns`, which are public.
    if name not in ("scores", "options") and _holds_found_labels(value):
        return "an index or an array of pandas, as value_counts().index and unique() are"
    if isinstance(value, Counter):
        return "a Counter"
    if isinstance(value, set | frozenset):
        return "a set"
    # A view shows its mapping only through a proxy, which hides the mapping's type.
    if isinstance(value, MappingView) and any(
        isinstance(held, Counter) for held in gc.get_referents(value)
    ):
        return "part of a Counter"
    return "named as value_counts() names its result" if is_value_counts(value) else None


def refuse_if_from_data(value: object, name: str) -> None:
    """Raise `ParameterTypeError` if `value`, the parameter `name`, was plainly made from data."""
    if type(value) in (list, tuple, range) or (origin := _origin(value, name)) is None:
        return
    if name == "scores":
        remedy = (
            "Give a list with a score for every public candidate, those that no one has too; "
            "or pass the rows to expmech.mode(rows, candidates=[...], epsilon=...)"
        )
    else:
        remedy = f"Give {name}=[...] as a list that was fixed without looking at the data"
    if name == "groups":
        remedy += ". If there is no public list, give delta=... in place of groups"
    elif name != "where":
        remedy += (
            ". If there is no public list, use expmech.most_common(rows, k, epsilon=..., "
            "delta=...) without candidates"
        )
    raise ParameterTypeError(
        f"{name} is {origin}, so it seems to come from the data, and could reveal a value that "
        f"only one person has. {remedy}"
    )
