"""The reader of Python rows. They have no schema, so each is read alone."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from typing import Any

import numpy as np

from ..cells.rules import fold, is_container, spell
from ..cells.segments import Objects
from .batches import BATCH_BYTES, Batch, Field, Reader

#: Stands for the cell that a row of the wrong shape lacks. Being a list, it means nothing.
ABSENT: list[Any] = []
_BATCH_CELLS, _CELLS_WITH_IDS = 1 << 16, 1 << 20
#: Rows are taken this many at a time. One cell in `_SAMPLED` is measured, to end a batch early.
_ROWS_TAKEN, _SAMPLED = 1 << 10, 31
_SCALARS = frozenset((str, int, float, bool, type(None)))
_folded = lru_cache(maxsize=1 << 12)(fold)


def ratings_in_order(field: Field, fields: Sequence[Field]) -> bool:
    """Whether a row's cells are the ratings, in order. Beside ids or groups they are positions."""
    return field.role == "ratings" and not field.grouped and all(f.role != "person" for f in fields)


def _is_sequence(row: Any, length: int) -> bool:
    """Whether a row is a sequence of so many cells."""
    if isinstance(row, np.ndarray):
        return row.ndim == 1 and len(row) == length
    try:
        return isinstance(row, Sequence) and is_container(row) and len(row) == length
    except Exception:  # whatever a row is, it must not stop a release
        return False


def _cell_at(row: Any, position: Any) -> Any:
    try:
        return ABSENT if isinstance(row, str | bytes) else row[position]
    except Exception:
        return ABSENT


def _named(row: Any) -> dict[Any, Any] | None:
    """A row whose cells have names, as a dict."""
    if isinstance(row, dict):
        return row
    try:
        if isinstance(row, tuple) and hasattr(row, "_fields"):
            return dict(zip(row._fields, row, strict=True))
        if hasattr(row, "keys"):  # any mapping, a row of sqlite3, or a series of pandas
            return dict(row)
    except Exception:
        pass
    return None


def _cells_of(row: Any, keys: Sequence[Any]) -> list[Any]:
    """A row's cells: by position, by their exact keys, or else whatever their case and spacing."""
    by_position = not isinstance(row, Mapping) and not isinstance(keys[0], str)
    if by_position or (named := _named(row)) is None:
        return [_cell_at(row, key) for key in keys]
    cells = [named.get(key, ABSENT) for key in keys]
    if any(cell is ABSENT for cell in cells):
        loosely: dict[str, Any] = {}
        for key, cell in named.items():
            name = _folded(spell(key))
            loosely[name] = ABSENT if name in loosely else cell
        cells = [
            loosely.get(_folded(spell(key)), ABSENT) if cell is ABSENT else cell
            for key, cell in zip(keys, cells, strict=True)
        ]
    return cells


def _column(rows: list[Any], key: Any) -> list[Any]:
    shapes = set(map(type, rows))
    if key is None:
        if shapes <= _SCALARS:
            return rows
        return [_cell_at(row, 0) if _is_sequence(row, 1) else row for row in rows]
    if shapes <= {dict, list, tuple}:
        with suppress(LookupError, TypeError):
            return list(map(itemgetter(key), rows))
    return [_cells_of(row, [key])[0] for row in rows]


def _ratings(row: Any, options: Sequence[Any], in_order: bool) -> Iterable[Any]:
    if type(row) not in (list, tuple) and (named := _named(row)) is not None:
        cells = _cells_of(named, options)
        if isinstance(row, Mapping) or any(cell is not ABSENT for cell in cells):
            return cells
        row = list(named.values())
    if not in_order:
        return _cells_of(row, options)
    if type(row) in (list, tuple):
        return row if len(row) == len(options) else [ABSENT] * len(options)
    fits = _is_sequence(row, len(options))
    return [_cell_at(row, i) if fits else ABSENT for i in range(len(options))]


def _all_ratings(rows: list[Any], options: Sequence[Any], in_order: bool) -> list[Any]:
    if set(map(type, rows)) == {dict}:
        with suppress(KeyError):
            return [row[option] for row in rows for option in options]
    return [cell for row in rows for cell in _ratings(row, options, in_order)]


class PythonRows(Reader):
    """An iterable of cells, of sequences, or of mappings."""

    def __init__(self, rows: Iterable[Any]) -> None:
        self._rows, self.rereadable = rows, not isinstance(rows, Iterator)

    def check(self, fields: Sequence[Field]) -> None:
        """Rows have no schema. `shapes` looks at them as they are read."""

    def count_rows(self) -> int:
        return sum(1 for _ in self._rows)

    def batches(self, fields: Sequence[Field], whole: bool) -> Iterator[Batch]:
        most_cells = _CELLS_WITH_IDS if whole else _BATCH_CELLS
        enough = max(most_cells // sum(len(field.names) for field in fields), 1)
        whole = whole and isinstance(self._rows, Sized)
        cells: dict[Field, list[Any]] = {field: [] for field in fields}
        iterator, count, size = iter(self._rows), 0, 0
        while rows := list(islice(iterator, min(enough, _ROWS_TAKEN))):
            count += len(rows)
            for field, found in cells.items():
                if field.role == "ratings":
                    new = _all_ratings(rows, field.names, ratings_in_order(field, fields))
                else:
                    new = _column(rows, field.names[0])
                found += new
                size += _SAMPLED * sum(len(c) for c in new[::_SAMPLED] if type(c) in (str, bytes))
            if not whole and (count >= enough or size >= BATCH_BYTES):
                yield Batch(count, {field: [Objects(found)] for field, found in cells.items()})
                cells, count, size = {field: [] for field in fields}, 0, 0
        if count:
            yield Batch(count, {field: [Objects(found)] for field, found in cells.items()})
