"""A file as data: its options, its text, and what every reader of a file shares.

Errors never quote a file, whose lines may be private.
"""

import codecs
import csv
import io
import os
import sys
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import KW_ONLY, dataclass, field
from importlib import import_module
from pathlib import PurePath
from typing import Any, BinaryIO, Literal, TextIO
lazy from compression import lzma, zlib, zstd

from ..._errors import DataError, ParameterError, ParameterTypeError
from .batches import Field, Reader

WORKBOOKS = (".xlsx", ".xlsm")
_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": "zstd"}
#: How some files that are not text begin, and what to do with each.
_SIGNATURES = {
    b"PK\x03\x04": "is a workbook or a zip archive: name a workbook .xlsx, or unpack the archive",
    b"\xd0\xcf\x11\xe0": "is an old or encrypted Excel workbook: save it as .xlsx or CSV",
    b"PAR1\x15": "is a Parquet file: give it by a name that ends in .parquet",
    b"\x1f\x8b": "is compressed with gzip: unpack it, or give it by a name that ends in .gz",
    b"\x28\xb5\x2f\xfd": "is compressed with Zstandard: give it by a name that ends in .zst",
    b"\xfd7zXZ\0": "is compressed with xz: give it by a name that ends in .xz",
}


@dataclass(frozen=True)
class TableFile:
    """A CSV, TSV, Parquet or .xlsx file as the `data` of a job.

    Args:
        path: The file, or `-` for standard input. A text file may end in .gz, .bz2, .xz
            or .zst.
        encoding: The encoding of a text file.
        separator: One character. By default the header shows it.
        decimal: "." or ",". It decides what a number such as `1,234` means. The default is ".",
            but a numeric job asks for it where the separator is a semicolon.
        quotes: "standard" if `"` encloses cells, and "none" if it is ordinary text. By default it
            encloses them, but a cell may span lines only between commas or semicolons.
        header_line: The number of the header's line, from 1. By default it is the first that is
            neither blank nor a title of one cell.
        sheet: The name of a workbook's sheet. By default it is the leftmost.
        content: The file's bytes, where they are already in memory.
    """

    path: str | os.PathLike[str]
    _: KW_ONLY
    encoding: str = "utf-8"
    separator: str | None = None
    decimal: str | None = None
    quotes: Literal["standard", "none"] | None = None
    header_line: int | None = None
    sheet: str | None = None
    content: bytes | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.path, str | os.PathLike):
            raise ParameterTypeError("path must be the name of a file")
        try:
            "".encode(codecs.lookup(self.encoding).name)
        except LookupError, TypeError, ValueError:
            raise ParameterError(
                f"encoding {self.encoding!r} is not a known text encoding"
            ) from None
        if self.separator is not None and (
            not isinstance(self.separator, str)
            or len(self.separator) != 1
            or self.separator in '"\r\n '
        ):
            raise ParameterError("separator must be one character, and not a quote or a space")
        if self.decimal not in (None, ".", ","):
            raise ParameterError("decimal must be '.' or ','")
        if self.quotes not in (None, "standard", "none"):
            raise ParameterError("quotes must be 'standard' or 'none'")
        line = self.header_line
        if line is not None and (type(line) is not int or not 1 <= line <= 1_000_000):
            raise ParameterError("header_line must be a whole number from 1 to 1,000,000")
        if self.sheet is not None and suffixes(self)[-1] not in WORKBOOKS:
            raise ParameterError("sheet is for a workbook, whose name ends in .xlsx")

    def is_stored(self) -> bool:
        """Whether it can be read twice, as a pipe cannot."""
        if self.content is not None:
            return True
        # A missing file counts as stored, so that the error about it comes from opening it.
        return self.path != "-" and (os.path.isfile(self.path) or not os.path.exists(self.path))

    def open(self) -> BinaryIO:
        """The file's bytes."""
        if self.content is not None:
            return io.BytesIO(self.content)
        return open(
            sys.stdin.fileno() if self.path == "-" else self.path, "rb", closefd=self.path != "-"
        )


def suffixes(file: TableFile) -> list[str]:
    """The endings of a file's name, in lower case, after an empty one."""
    return ["", *PurePath(os.fspath(file.path).lower()).suffixes]


@contextmanager
def _unpacked(file: TableFile) -> Iterator[Any]:
    with file.open() as stream:
        if (module := _COMPRESSIONS.get(suffixes(file)[-1])) is None:
            yield stream if hasattr(stream, "peek") else io.BufferedReader(stream)
            return
        try:
            with import_module(f"compression.{module}").open(stream) as unpacked:
                yield unpacked
        except OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError:
            raise DataError(f"{file.path} is cut short, or is not a {module} file") from None


@contextmanager
def text_of(file: TableFile, remedy: str) -> Iterator[TextIO]:
    """The text of a file. One that turns out to be malformed is refused, with this `remedy`."""
    csv.field_size_limit(2**31 - 1)  # a long cell counts for nothing; it is no error
    encoding = "utf-8-sig" if codecs.lookup(file.encoding).name == "utf-8" else file.encoding
    with _unpacked(file) as stream:
        for signature, cause in _SIGNATURES.items():
            if stream.peek(8).startswith(signature):
                raise DataError(f"{file.path} {cause}")
        try:
            with io.TextIOWrapper(stream, encoding, newline="") as text:
                yield text
        except UnicodeError:
            raise DataError(f"{file.path} is not {file.encoding} text: {remedy}") from None
        except csv.Error as error:
            after = "expected after" in str(error)
            cause = "text follows a closing quote" if after else "it has an unclosed quote"
            raise MalformedQuotes(f"{file.path} is malformed: {cause}") from None


def lines_within(text: TextIO, room: int, refusal: str) -> Iterator[str]:
    """The next lines, until they pass `room` characters in all. No more than that is ever read."""
    while line := text.readline(max(room, 0) + 1):
        if (room := room - len(line)) < 0:
            raise DataError(refusal)
        yield line


class MalformedQuotes(DataError):
    """A text file's quotes do not follow the standard."""


class FileReader(Reader):
    """A reader of a file. If `skips_blanks`, it leaves out lines in which every cell is blank."""

    def __init__(self, file: TableFile, skips_blanks: bool) -> None:
        self._file, self._skips_blanks = file, skips_blanks
        self.rereadable, self.decimal = file.is_stored(), file.decimal or "."

    @abstractmethod
    def _opened(self, fields: Sequence[Field]) -> AbstractContextManager[Any]:
        """The open file, once its header or schema is found to fit the fields."""

    def count_rows(self) -> int:
        """A spreadsheet leaves empty rows, such as `,,`, and they are no one's."""
        return Reader.count_rows(type(self)(self._file, skips_blanks=True))

    def check(self, fields: Sequence[Field]) -> None:
        if self.rereadable:  # the header of a pipe is checked when it is read
            with self._opened(fields):
                pass
