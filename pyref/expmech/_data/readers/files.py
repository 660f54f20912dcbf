"""The reader for each kind of file, and the public lists that commands read from files."""

import csv
import os
from collections.abc import Sequence
from itertools import islice
from typing import Any

from ..cells.rules import public_number, spell
from ..cells.segments import Segment, as_objects
from .batches import Field
from .table_file import WORKBOOKS, FileReader, lines_within, suffixes, text_of
from .table_file import TableFile as TableFile
lazy from .delimited import DelimitedText
lazy from .excel import Workbook
lazy from .parquet import Parquet

#: A list is read no further than one item past the limit on candidates.
_MOST_ITEMS = 1_000_001
MAX_LIST_CHARACTERS = 100_000_000


def file_reader(file: TableFile, skips_blanks: bool = False) -> FileReader:
    """The reader that a file's name calls for."""
    suffix = suffixes(file)[-1]
    if suffix in (".parquet", ".pq"):
        return Parquet(file, skips_blanks)
    if suffix in WORKBOOKS:
        return Workbook(file, skips_blanks)
    return DelimitedText(file, skips_blanks)


def read_list(path: str | os.PathLike[str], encoding: str = "utf-8") -> list[str]:
    """The items of a public list, one to a line. An item may be in quotes."""
    with text_of(TableFile(path, encoding=encoding), "save the list as UTF-8") as text:
        refusal = f"{path} is too large: a list is limited to {MAX_LIST_CHARACTERS:,} characters"
        lines = lines_within(text, MAX_LIST_CHARACTERS, refusal)
        rows = csv.reader(lines, delimiter="\t", skipinitialspace=True, strict=True)
        return list(islice(filter(None, (" ".join(row).strip() for row in rows)), _MOST_ITEMS))


def _cells(segment: Segment) -> list[Any]:
    values, codes = segment.distinct()
    cells = [*as_objects(values), None]
    return [cells[code] for code in codes.tolist()]


def read_rows(file: TableFile, columns: Sequence[str]) -> list[list[Any]]:
    """The rows that are not empty, for a table of scores. Column 0 holds exact numbers."""
    fields = [Field((name,), "label" if i else "number") for i, name in enumerate(columns)]
    rows = []
    for batch in file_reader(file, skips_blanks=True).batches(fields, whole=False):
        for score, *names in zip(*(_cells(batch.segments[f][0]) for f in fields), strict=True):
            exact = public_number(score, file.decimal) if isinstance(score, str) else score
            rows.append(["" if exact is None else exact, *(spell(n).strip("\0") for n in names)])
    return rows
