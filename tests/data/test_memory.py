"""Small inputs that unpack to much: each is read in little memory, or refused by a stated limit."""

import gzip
import io
import tracemalloc

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import expmech
from expmech import TableFile
from expmech._data.readers import batches, delimited, excel, files, header, parquet, pieces, rows
from expmech._data.readers.batches import Field
from expmech._data.summaries import meanings

from .scores import scores, votes

MB = 10**6


def peak_of(work):
    """What some work gives, and the most bytes that Python and NumPy held during it."""
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("length", [900, 2000])
def test_long_cells_of_an_iterator_are_not_kept(monkeypatch, length):
    monkeypatch.setattr(rows, "BATCH_BYTES", MB)
    monkeypatch.setattr(meanings, "_REMEMBERED_CHARACTERS", MB)
    cells = (f"a{i}".ljust(length, "a") for i in range(20_000))
    answer, peak = peak_of(lambda: expmech.mode(cells, candidates=["a"], epsilon=1))
    assert answer == "a"
    assert peak < 12 * MB


@pytest.mark.parametrize("before", [0, 30], ids=["among the top lines", "further down"])
@pytest.mark.parametrize("piece", [b"a" * MB, b"a" * 999 + b"\n"], ids=["one line", "many"])
def test_a_cell_of_a_gigabyte_is_refused_before_the_charge(before, piece):
    content = gzip.compress(b"id,x\n" + b"1,a\n" * before + b'2,"')
    content += gzip.compress(piece * (MB // len(piece))) * 1000 + gzip.compress(b'"\n')
    file = TableFile("t.csv.gz", content=content)
    table = expmech.PrivateTable(file, one_row_each=True, epsilon=1)
    with pytest.raises(expmech.DataError, match="limited to 16,000,000 characters"):
        table.mode("x", candidates=["a"], epsilon=1)
    assert table.spent == 0


@pytest.mark.parametrize("before", [0, 21, 27, 40])
@pytest.mark.parametrize("filler", ["a", "\n"])
def test_the_limit_on_a_record_does_not_depend_on_the_others(monkeypatch, before, filler):
    for name, value in {"MAX_RECORD": 200, "BLOCK": 50, "_TOP": 50}.items():
        monkeypatch.setattr(delimited, name, value)

    def read(length):
        content = "id,x\n" + "1,a\n" * before + f'2,"{filler * (length - 5)}"\n' * 2 + "3,a\n"
        return votes(TableFile("t.csv", content=content.encode()), "a", column="x")

    assert read(200) == [before + 1]
    with pytest.raises(expmech.DataError, match="too long a record"):
        read(201)


OPTIONS = [f"c{i}" for i in range(500)]


def test_empty_lines_of_a_wide_file_are_no_rows():
    content = ",".join(OPTIONS) + "\n" * 1_100_000 + "1," * 499 + "1\n"
    book = openpyxl.Workbook()
    book.active.append(OPTIONS)
    book.active.cell(1_000_000, 1, 1)
    book.save(workbook := io.BytesIO())
    for path, stored in (("t.csv", content.encode()), ("t.xlsx", workbook.getvalue())):
        file = TableFile(path, content=stored)
        assert expmech.inspect("best_option", file, options=OPTIONS, bounds=(0, 1)).cells == 500


def test_short_records_of_a_wide_file_come_in_batches(monkeypatch):
    monkeypatch.setattr(delimited, "_MOST_PADDED", 50_000)
    monkeypatch.setattr(batches, "BATCH_CELLS", 1)
    monkeypatch.setattr(batches, "_MOST_CELLS", 50_000)
    file = TableFile("t.csv", content=(",".join(OPTIONS) + "\n1" * 500).encode())
    read = files.file_reader(file).batches([Field(tuple(OPTIONS), "ratings")], whole=False)
    assert max(batch.rows for batch in read) < 200
    assert scores("best_option", file, options=OPTIONS, bounds=(0, 1))[:2] == [500, 0]


def long_cells(count, **options):
    codes = pa.repeat(pa.scalar(0, pa.int32()), count)
    column = pa.DictionaryArray.from_arrays(codes, ["a" * 2000])
    pq.write_table(pa.table({"x": column}), file := io.BytesIO(), store_schema=False, **options)
    return TableFile("t.parquet", content=file.getvalue())


def arrow_bytes_held(file):
    """The most that Arrow holds beside a batch, and the number of rows in all."""
    before, most, count = pa.total_allocated_bytes(), 0, 0
    for batch in files.file_reader(file).batches([Field(("x",), "label")], whole=False):
        most, count = max(most, pa.total_allocated_bytes() - before), count + batch.rows
    return most, count


def test_equal_cells_of_a_parquet_file_are_not_unpacked():
    most, count = arrow_bytes_held(long_cells(400_000))
    assert count == 400_000
    assert most < 10 * MB


def test_other_text_of_a_parquet_file_comes_in_batches(monkeypatch):
    monkeypatch.setattr(pieces, "BATCH_BYTES", MB)
    file = long_cells(40_000, use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY")
    most, count = arrow_bytes_held(file)
    assert count == 40_000
    assert most < 40 * MB


def test_the_other_limits(monkeypatch, tmp_path):
    monkeypatch.setattr(parquet, "MAX_GROUP_BYTES", 1000)
    with pytest.raises(expmech.DataError, match=r"1,000 bytes.*smaller row groups"):
        votes(long_cells(1), "a", column="x")
    monkeypatch.setattr(excel, "MAX_UNPACKED_BYTES", 1000)
    openpyxl.Workbook().save(path := tmp_path / "t.xlsx")
    with pytest.raises(expmech.DataError, match=r"1,000 bytes.*as CSV"):
        votes(TableFile(path), "a", column="x")
    monkeypatch.setattr(header, "MAX_COLUMNS", 2)
    with pytest.raises(expmech.DataError, match="2 columns"):
        votes(TableFile("t.csv", content=b"x,y,z\n"), "a", column="x")
    monkeypatch.setattr(files, "MAX_LIST_CHARACTERS", 5)
    (path := tmp_path / "list.txt").write_text("a\nb\nc\n")
    with pytest.raises(expmech.DataError, match="5 characters"):
        files.read_list(path)
