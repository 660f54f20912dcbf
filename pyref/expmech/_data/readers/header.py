"""Finding the header among a file's top lines.

No record may become the header, whatever columns are asked for. So the search passes over only
blank lines and titles, which have one cell, and it ends at the first line that has several. A
header of one column looks like a title, and its records do too, so it must be the first line.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ..._errors import DataError
from .batches import Field, NoSuchColumn, Places, locate, shown
from .table_file import TableFile

HEADER_LINES = 20
MAX_COLUMNS = 1_000_000


class Line(NamedTuple):
    """One way to split a line into cells."""

    cells: list[str]
    separator: str = ""
    #: A quoted cell may go on over further lines.
    length: int = 1

    @property
    def width(self) -> int:
        """The number of cells, without blank ones at the end."""
        return max((i + 1 for i, cell in enumerate(self.cells) if cell.strip()), default=0)


class Header(NamedTuple):
    """The header, the number of top lines up to its end, and where it has the fields."""

    line: Line
    end: int
    places: Places


#: Gives the ways to split one of the top lines.
type Splitter = Callable[[int], list[Line]]


def top_lines[T](file: TableFile, lines: Iterator[T]) -> Iterator[T]:
    """The lines that `find_header` may look at. Those above a given header are passed over."""
    above = (file.header_line or 1) - 1
    return islice(lines, above, above + HEADER_LINES)


def _possible_headers(count: int, split: Splitter) -> Iterator[int]:
    """The first line that is not blank, and the first that could not be a title."""
    only_blanks = True
    for start in range(count):
        readings = split(start)
        if not readings or any(line.length > 1 or line.width > 1 for line in readings):
            yield start
            return
        if only_blanks and all(line.width for line in readings):
            only_blanks = False
            yield start


def _naming(readings: Iterable[Line], fields: Sequence[Field]) -> tuple[Line, Places] | None:
    """The reading that names the columns in the fewest lines, and then has the most cells."""
    for line in sorted(readings, key=lambda line: (line.length, -len(line.cells))):
        if len(line.cells) > MAX_COLUMNS:
            raise DataError(f"a header is limited to {MAX_COLUMNS:,} columns")
        try:
            return line, locate(fields, line.cells)
        except NoSuchColumn:
            continue
    return None


def _is_rival(header: Header, readings: list[Line], fields: Sequence[Field]) -> bool:
    """Whether a later line, as a header of several columns, would give other cells."""
    try:
        found = _naming(readings, fields)
    except DataError:  # it has a name twice, or too many, as no header does
        return False
    if found is None or found[0].width < 2:
        return False
    line, places = found
    alike = line.separator == header.line.separator and places == header.places
    return not alike or len(header.line.cells) == 1


def _rival(header: Header, count: int, split: Splitter, fields: Sequence[Field]) -> int | None:
    """A later line that may be the true header, if this one may be a title.

    A header of several names is not in doubt once any record fits under it.
    """
    has_several = sum(bool(cell.strip()) for cell in header.line.cells) > 1
    rival: int | None = None
    later, width = header.end, header.line.width
    while later < count:
        readings = split(later)
        own = next((line for line in readings if line.separator == header.line.separator), None)
        if has_several and own and len(own.cells) > 1 and 0 < own.width <= width:
            return None
        if rival is None and _is_rival(header, readings, fields):
            rival = later
        later += own.length if own else count  # what is inside quotes is no line of its own
    return rival


def find_header(
    file: TableFile, count: int, split: Splitter, fields: Sequence[Field], options: str
) -> Header:
    """The header among the `count` top lines. If there is none, the user is to check `options`."""
    if any(None in field.names for field in fields):
        raise DataError("column is needed to read a file: give its name in the header")
    given = file.header_line is not None
    for start in range(min(count, 1)) if given else _possible_headers(count, split):
        if found := _naming(split(start), fields):
            header = Header(found[0], start + found[0].length, found[1])
            break
    else:
        raise _no_header(file, fields, options)
    if not given and not any(field.names for field in fields):
        return _unless_a_title(file, header)
    if not given and (rival := _rival(header, count, split, fields)) is not None:
        raise DataError(
            f"the header of {file.path} is ambiguous: lines {start + 1} and {rival + 1} both "
            f"name the columns. If line {start + 1} is a title, remove it or give "
            f"--header-line {rival + 1}; if it is the header, give --header-line {start + 1} "
            f"(outside a command, header_line={start + 1})"
        )
    return header


def _unless_a_title(file: TableFile, header: Header) -> Header:
    """Where no column is asked for, any line would do as a header. So no later one is looked at."""
    if header.line.width < 2:
        raise DataError(
            f"{file.path} begins with a line of one cell, which may be a title or the header. To "
            "count its rows, give the header's line as --header-line (outside a command, "
            "header_line=)"
        )
    return header


def _no_header(file: TableFile, fields: Sequence[Field], options: str) -> DataError:
    """It does not say where the search ended, since that line may be a record."""
    wanted = shown(list(dict.fromkeys(name for field in fields for name in field.names)))
    wanted = wanted or "a column"
    if file.header_line is not None:
        return DataError(
            f"line {file.header_line} of {file.path} is no header that names {wanted}: "
            f"check the name, --header-line, {options}"
        )
    return DataError(
        f"{file.path} begins with no header that names {wanted}: check the name, {options}. "
        "If a title is above the header, give the header's line as --header-line (outside a "
        "command, header_line=). That is needed if the title has several cells or holds a "
        f"separator, or if the header has one column or is below line {HEADER_LINES}"
    )
