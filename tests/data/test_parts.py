"""People who are split into parts have the summaries that they have together, and leave no file."""

import csv
import io
import os
import signal
import stat
import subprocess
import sys
import tempfile
import uuid
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import expmech
from expmech import TableFile
from expmech._data.cells import ids
from expmech._data.cells.arrow_segments import arrow_segment
from expmech._data.cells.rules import person_id
from expmech._data.cells.segments import Objects
from expmech._data.readers import batches, delimited, rows
from expmech._data.source import Source
from expmech._data.summaries import parts, people, spill, totals
from expmech._data.summaries.queries import BinCounts, LabelCounts

from ..crosscheck.planting import plant
from . import forms
from .columns import TYPES
from .many_people import COLUMNS, QUERIES, SPELLINGS, inspected, summaries, tables
from .test_memory import MB, peak_of

pytestmark = pytest.mark.filterwarnings("error")


@contextmanager
def small_parts(batch_rows=3, part_bytes=100):
    """A few rows make a batch, a part and a file."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "BATCH_CELLS", 0)
        patch.setattr(batches, "_FEWEST_ROWS", batch_rows)
        patch.setattr(rows, "_CELLS_WITH_IDS", 4 * batch_rows)
        patch.setattr(delimited, "BLOCK", 10 * batch_rows)
        patch.setattr(parts, "PART_BYTES", part_bytes)
        patch.setattr(parts, "_BYTES_A_LABEL", part_bytes // 4)
        patch.setattr(spill, "MOST_IN_MEMORY", part_bytes)
        patch.setattr(totals, "_HELD_BETWEEN_PARTS", batch_rows)
        yield patch


def dicts(table):
    return [dict(zip(COLUMNS, row, strict=True)) for row in table]


def arrow(table):
    return pa.Table.from_pylist(dicts(table), pa.schema(dict.fromkeys(COLUMNS, pa.string())))


def iterator(table):
    return iter(dicts(table))


def text_file(table):
    csv.writer(file := io.StringIO()).writerows([COLUMNS, *table])
    return TableFile("t.csv", content=file.getvalue().encode())


def parquet(table):
    pq.write_table(arrow(table), file := io.BytesIO(), row_group_size=7)
    return TableFile("t.parquet", content=file.getvalue())


def lazy_polars(table):
    return forms.pl.from_arrow(arrow(table)).lazy()


def duck(table):
    return forms.connection().from_arrow(arrow(table))


STREAMS = [iterator, text_file, parquet, lazy_polars, duck]


def check_parts(table, stream, queries, part_bytes=100, all_ties=False):
    with small_parts(3, part_bytes) as patch:
        if all_ties:
            patch.setattr(people, "_mixed", np.zeros_like)
        expected = summaries(Source(dicts(table), "id"), queries)
        assert summaries(Source(stream(table[::-1]), "id"), queries) == expected


@settings(max_examples=40)
@given(
    tables(),
    st.sampled_from(STREAMS),
    st.sampled_from(QUERIES),
    st.sampled_from([4, 400]),
    st.booleans(),
)
def test_parts_add_up_to_the_whole(table, stream, queries, part_bytes, all_ties):
    check_parts(table, stream, queries, part_bytes, all_ties)


@dataclass(frozen=True, repr=False)
class Badge:
    """An id that has no spelling."""

    number: int


OBJECTS = [7, 7.0, "7", b" 7", Decimal("7.0"), np.int8(7), True, "True", 2**64, float(2**64)]
OBJECTS += [(1, "a"), (1.0, " a"), "('1', 'a')", b"\0a", "a", "\udcff", b"\xff", None, np.nan]


@settings(max_examples=25)
@given(tables(st.sampled_from(OBJECTS)), st.sampled_from(QUERIES))
def test_so_they_do_with_any_objects_as_ids(table, queries):
    check_parts(table, iterator, queries)


@settings(max_examples=40)
@given(tables(), st.sampled_from(STREAMS), st.sampled_from([q for each in QUERIES for q in each]))
def test_inspection_adds_up_too(table, stream, query):
    expected = inspected(Source(dicts(table), "id"), query)
    with small_parts():
        assert inspected(Source(stream(table), "id"), query) == expected


EVERYONE = [(text, "n", item, "1") for item in "abc" for person in SPELLINGS for text in person]


def test_it_fails_if_a_spelling_decides_the_part(monkeypatch):
    check_parts(EVERYONE, parquet, QUERIES[0])
    plant(monkeypatch, ids._own_forms, lambda real, texts: np.ones(len(texts), bool))
    with pytest.raises(AssertionError):
        check_parts(EVERYONE, parquet, QUERIES[0])


def test_ids_that_are_given_apart_or_have_no_spelling():
    query = [LabelCounts(None, ["a"])]
    with small_parts():
        for who in ([Badge(i % 5) for i in range(40)], (i % 5 for i in range(40))):
            assert summaries(Source(iter("a" * 40), who), query)[0][0] == [{0: 5}]
        for count in (39, 41):
            with pytest.raises(expmech.DataError, match="one id for each row"):
                Source(iter("a" * 40), range(count)).summarise(query)


def normal_forms(segment):
    normal = ids.IdForms()
    found, codes = normal.numbered(normal.of(segment))
    used = set(codes.tolist()) - {-1}
    assert len({str(found[code]) for code in used}) == len(used)
    return [None if code < 0 else str(found[code]) for code in codes]


@pytest.mark.parametrize("name", TYPES)
def test_the_ids_of_every_type(name):
    kind = TYPES[name]
    for cells in (kind.cells, kind.cells[:2], kind.cells[-1:], []):
        assert normal_forms(arrow_segment(kind.array(cells))) == [cell.person for cell in cells]


edges = st.sampled_from([2**63, -(2**63), 0]).flatmap(lambda n: st.integers(n - 2, n + 2))


def columns_of(cells, dtype):
    return st.tuples(st.lists(st.none() | cells, max_size=5), st.just(dtype))


@settings(max_examples=200)
@given(
    columns_of(st.text("-.019 a\t\0é", max_size=4) | edges.map(str), pa.string())
    | columns_of(edges.map(abs).map(str), pa.large_string())
    | columns_of(st.floats() | edges.map(float), pa.float64())
    | columns_of(edges.map(abs), pa.uint64())
    | columns_of(edges.map(Decimal), pa.decimal128(38, 0))
    | columns_of(st.uuids(), pa.uuid())
)
def test_the_shortcuts_for_ids_agree_with_each_cell(column):
    cells, dtype = column
    stored = [cell.bytes if isinstance(cell, uuid.UUID) else cell for cell in cells]
    for segment in (arrow_segment(pa.array([None, *stored], dtype)[1:]), Objects(cells)):
        assert normal_forms(segment) == list(map(person_id, cells))


def visits(count, who, **options):
    table = pa.table({"id": who, "x": np.arange(count) % 1000})
    pq.write_table(table, file := io.BytesIO(), **options)
    return TableFile("t.parquet", content=file.getvalue())


MEDIAN = [BinCounts("x", np.arange(1000.0), per_person="spread", units=256)]


def test_memory_does_not_grow_with_the_rows():
    file = visits(10**6, np.arange(10**6) % 99_991 * 2**20)
    with small_parts(20_000, 100_000):
        found, peak = peak_of(lambda: summaries(Source(file, "id"), MEDIAN))
    assert sum(found[0][0][0].values()) == 256 * 99_991
    assert peak < 8 * MB  # the two columns alone take 16


def test_a_long_id_is_not_stored_for_each_row():
    who = pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int32), ["a" * 100_000])
    file = visits(100_000, who, store_schema=False)
    with small_parts(20_000, 10**8):
        found, peak = peak_of(lambda: summaries(Source(file, "id"), MEDIAN))
    assert sum(found[0][0][0].values()) == 256
    assert peak < 30 * MB


@pytest.fixture
def files(monkeypatch, tmp_path):
    """The temporary files that are opened, each with its status when it was."""
    opened = []

    def recorded(real, **options):
        file = real(**options)
        opened.append((file, os.fstat(file.fileno())))
        return file

    real = tempfile.TemporaryFile
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **options: recorded(real, **options))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    return opened


def test_little_data_and_data_in_memory_never_reach_the_disk(files, monkeypatch):
    with small_parts():
        Source(dicts(EVERYONE), "id").summarise(MEDIAN)
        Source(forms.pl.from_arrow(arrow(EVERYONE)), "id").summarise(MEDIAN)
    monkeypatch.setattr(spill, "MOST_IN_MEMORY", 1)
    for stream in STREAMS:
        Source(stream(EVERYONE), "id").summarise(MEDIAN)
    assert not files


def test_the_file_is_private_has_no_name_and_is_closed_after_an_error(files):
    def failing():
        yield from dicts(EVERYONE)
        raise ZeroDivisionError

    with small_parts(), pytest.raises(ZeroDivisionError):
        Source(failing(), "id").summarise(MEDIAN)
    ((file, status),) = files
    assert (stat.S_IMODE(status.st_mode) & 0o077, status.st_nlink) == (0, 0)
    assert file.closed


SPILLING = """
import os, resource, sys
import expmech
from expmech._data.readers import batches, rows
from expmech._data.summaries import spill
rows._CELLS_WITH_IDS = batches.BATCH_CELLS = batches._FEWEST_ROWS = spill.MOST_IN_MEMORY = 1000
"""
WAITING = """
def visits():
    yield from ((i, "a") for i in range(20_000))
    folder = "/proc/self/fd/"
    print(*(os.path.realpath(folder + fd) for fd in os.listdir(folder)), flush=True)
    sys.stdin.read()
expmech.mode(visits(), column=1, person=0, candidates=["a"], epsilon=1)
"""
ON_A_SMALL_DISK = """
file = expmech.TableFile("t.csv", content=b"id,x\\n" + b"1,a\\n" * 600_000)
table = expmech.PrivateTable(file, person="id", epsilon=1)
for room in (0, 10**6, 600_000 * 3 - 1000, resource.RLIM_INFINITY):
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
    try:
        table.mode("x", candidates=["a"], epsilon=1)
    except expmech.SpillError as error:
        print(error, end=". ")
    print(table.spent)
"""


def started(program, folder):
    environment = os.environ | {"TMPDIR": str(folder), "PYTHONPATH": os.pathsep.join(sys.path)}
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    command = [sys.executable, "-B", "-c", SPILLING + program]
    return subprocess.Popen(command, env=environment, text=True, **pipes)


@pytest.mark.skipif(sys.platform != "linux", reason="it sees the open file through /proc")
def test_a_kill_leaves_nothing(tmp_path):
    with started(WAITING, tmp_path) as process:
        open_files = process.stdout.readline()
        process.kill()
    assert str(tmp_path) in open_files
    assert process.returncode == -signal.SIGKILL
    assert not list(tmp_path.iterdir())


def test_a_full_disk_is_a_clear_error_and_spends_nothing(tmp_path):
    *refusals, spent = started(ON_A_SMALL_DISK, tmp_path).communicate()[0].splitlines()
    assert (len(refusals), spent) == (3, "1")
    for refusal in refusals:
        assert f"need room in {tmp_path}: File too large" in refusal
        assert refusal.endswith("Nothing was spent. 0")
    assert not list(tmp_path.iterdir())


def test_no_other_folder_stands_in_for_the_one_that_is_named(monkeypatch, tmp_path, run):
    monkeypatch.setenv("TMPDIR", str(tmp_path / "missing"))
    (path := tmp_path / "t.csv").write_bytes(text_file(EVERYONE).content)
    with small_parts():
        code, out, error = run("median", path, "--column", "x", "--person", "id", "--epsilon", 1)
    assert (code, out) == (2, "")
    assert "missing: No such file or directory" in error


@pytest.mark.parametrize("bits", [7, 15, 31, 62])
def test_ids_at_the_ends_of_a_type_stay_apart_in_batches_of_any_width(bits):
    end = 2**bits
    who = [0, 1, end - 1, -end, end, 0, -end - 1, -1, end - 1, end, -end, -end, 1, 1]
    with small_parts(batch_rows=2):
        source = Source(iter([{"id": each, "x": "a"} for each in who]), "id")
        (summary,) = source.summarise([LabelCounts("x", ["a"])])
    assert summary.tallies[0].total.tolist() == [len(set(who))]
