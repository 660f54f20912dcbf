"""Public labels and groups, and the normal forms in which cells are compared with them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Self

from .._data.cells.rules import MAX_TEXT, is_container, label
from .._data.summaries.intervals import IntervalLabels
from .._data.summaries.queries import Condition, Label, Match
from .._errors import ParameterError, ParameterTypeError
from .._provenance import refuse_if_from_data
from .._public import listed, public_list


def check_match(match: object) -> None:
    """Refuse anything but a `Match`."""
    if not isinstance(match, str) or match not in ("loose", "exact"):
        raise ParameterError("match must be 'loose' or 'exact'")


def _normal_form(value: Any, match: Match, name: str, position: int) -> Label:
    if (form := label(value, match)) is None:
        raise ParameterError(
            f"{name}: number {position + 1} is blank, a marker of a missing value such as 'nan', "
            f"or longer than {MAX_TEXT:,} characters"
        )
    return form


def _refuse_repeats(values: Sequence[Any], forms: list[Any], name: str) -> None:
    first: dict[Any, int] = {}
    for i, form in enumerate(forms):
        if first.setdefault(form, i) != i:
            raise ParameterError(
                f"{name} {values[first[form]]!r} and {values[i]!r} are the same label"
            )


def normal_forms(values: Sequence[Any], match: Match, name: str) -> list[Label]:
    """The forms in which public labels are compared. They must be usable, and all different."""
    forms = [_normal_form(value, match, name, i) for i, value in enumerate(values)]
    _refuse_repeats(values, forms, name)
    return forms


def check_intervals(forms: Iterable[Label], name: str) -> None:
    """Refuse labels among which a number could not tell its own, such as intervals that overlap."""
    IntervalLabels.of(dict.fromkeys(forms), name)


def _is_rule(value: Any) -> bool:
    """Whether it says how to choose rows. As a label, it would match none."""
    return callable(value) or isinstance(value, Mapping | slice)


def filter_of(where: Any) -> frozendict[Any, tuple[Any, ...]]:
    """Each column's public labels. One label may stand for a list of one."""
    if not isinstance(where, Mapping) or any(map(_is_rule, where.values())):
        raise ParameterTypeError(
            "where must be a dict of each column's labels, such as "
            "{'state': ['CA', 'NY'], 'age': ['[18, 65)']}"
        )
    return frozendict(
        (column, public_list(labels, "where") if is_container(labels) else (labels,))
        for column, labels in where.items()
    )


def conditions_of(where: Mapping[Any, Sequence[Any]], match: Match) -> tuple[Condition, ...]:
    """What a query needs of a filter."""
    conditions = []
    for column, labels in where.items():
        forms = normal_forms(labels, match, name := f"where {column!r}")
        check_intervals(forms, name)
        conditions.append(Condition(column, forms, match))
    return tuple(conditions)


def check_keys(values: Sequence[Any], name: str) -> None:
    """Refuse labels that could not each have an answer of their own in a dict."""
    try:
        distinct = len(set(values)) == len(values)
    except TypeError:
        distinct = False
    if not distinct:
        raise ParameterError(f"{name} must be distinct keys of a dict, unlike 1 and True")


@dataclass(frozen=True)
class Groups:
    """The groups of a request: those of a public list, or else those that a gate finds."""

    columns: tuple[Any, ...]
    #: Whether `by` is a list, so that a group's name is a tuple of labels.
    several: bool
    #: As the caller names them. Without a list, a range as long as the most that may be found.
    names: Sequence[Any]
    #: For each group, the normal form of its label in each of the columns. None without a list.
    keys: tuple[tuple[Label, ...], ...] | None
    match: Match

    def name_of(self, texts: Sequence[str]) -> Any:
        """The name of a found group."""
        return tuple(texts) if self.several else texts[0]

    @classmethod
    def of(cls, by: Any, groups: Any, match: Match) -> Self:
        """The groups that these arguments describe."""
        if isinstance(groups, cls):
            return groups
        several = isinstance(by, list | tuple)
        columns = tuple(listed(by, "by")) if several else (by,)
        if groups is None:
            return cls(columns, several, (), None, match)
        refuse_if_from_data(groups, "groups")
        if isinstance(groups, Mapping):
            parts = _combinations(columns, groups)
        elif several:
            parts = [_combination(name, len(columns)) for name in listed(groups, "groups")]
        else:
            parts = [(name,) for name in listed(groups, "groups")]
        names = parts if several else [name for (name,) in parts]
        keys = [
            tuple(_normal_form(part, match, "groups", i) for part in labels)
            for i, labels in enumerate(parts)
        ]
        _refuse_repeats(names, keys, "groups")
        check_keys(names, "groups")
        return cls(columns, several, tuple(names), tuple(keys), match)


def _combination(name: Any, width: int) -> tuple[Any, ...]:
    parts = tuple(name) if isinstance(name, list | tuple) else (name,)
    if len(parts) != width:
        raise ParameterTypeError(f"groups must be tuples of {width} labels, one for each of by")
    return parts


def _combinations(columns: tuple[Any, ...], labels: Mapping[Any, Any]) -> list[Any]:
    if len(labels) != len(columns) or any(key not in columns for key in labels):
        raise ParameterError("groups, as a dict, must have a list of labels for each of by")
    return listed(product(*(public_list(labels[column], "groups") for column in columns)), "groups")
