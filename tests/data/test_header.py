"""No record can become the header, and an ordinary title above it is passed over."""

import csv
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import expmech
from expmech import TableFile

from .scores import buyers, votes

WORDS = ["id", "colour", "HIV", "red"]


def file_of(content, **options):
    return TableFile("t.csv", content=content.encode(), **options)


def outcome(file, column):
    """The votes for each word, or the refusal."""
    try:
        return votes(file, *WORDS, column=column)
    except expmech.DataError as error:
        return str(error)


def stored(titles, rows, separator):
    """A text file; or, with no separator, a workbook."""
    if separator is None:
        book = openpyxl.Workbook()
        for row in [*([title] for title in titles), *rows]:
            book.active.append(row)
        book.save(content := io.BytesIO())
        return TableFile("t.xlsx", content=content.getvalue())
    csv.writer(text := io.StringIO(), delimiter=separator[0]).writerows(rows)
    lines = text.getvalue().replace(separator[0], separator)
    return file_of("".join(f"{title}\n" for title in titles) + lines)


ORDINARY = ["", "Visits", "Clinic visits (2026)", '"Visits, by clinic"', "Visits;;", "sep=,"]
DOUBTFUL = ["Visits, 2026", "a|b", '"Flu" cases']
titles = st.lists(st.sampled_from(ORDINARY * 2 + DOUBTFUL), max_size=2)
names = st.lists(st.sampled_from(["id", "colour", "size"]), min_size=2, unique=True)
cells = st.sampled_from([*WORDS, "", "HIV;red", "id,colour", "red\tcolour", "id|HIV"])
records = st.lists(st.lists(cells, max_size=5), max_size=5)
separators = st.sampled_from([",", ", ", ";", "\t", "|"] * 3 + [None])


@settings(max_examples=400)
@given(titles, names, records, separators, st.sampled_from(WORDS), st.integers(0, 5))
def test_no_record_becomes_the_header(titles, names, records, separator, column, place):
    """The file reads as it does with no records, and each record then counts for itself."""
    if separator == ", ":  # a space would be put inside the quotes too
        records = [[cell.replace(",", ";") for cell in record] for record in records]
    records.insert(place, ["red"] * len(names))  # the trust page says why one record must fit
    alone = outcome(stored(titles, [names], separator), column)
    found = outcome(stored(titles, [names, *records], separator), column)
    if column in names and (separator is None or set(titles) <= set(ORDINARY)):
        own = [cell for record in records for cell in record[names.index(column) :][:1]]
        assert found == list(map(own.count, WORDS))
    else:
        assert found == alone
        assert "begins with no header" in found


@given(titles, st.lists(st.sampled_from([*WORDS, ""])), separators, st.sampled_from(WORDS))
def test_no_record_becomes_the_header_of_one_column(titles, cells, separator, column):
    found = outcome(stored(titles, [["colour"], *zip(cells)], separator), column)
    if column == "colour" and not any(titles):
        assert found == list(map(cells.count, WORDS))
    else:
        assert found == outcome(stored(titles, [["colour"]], separator), column)
        assert "--header-line" in found


@pytest.mark.parametrize(
    ("top", "one", "other", "column"),
    [
        ("name,diagnosis\nAl,flu\n", "", "Bob,HIV\n", "HIV"),
        ("id,first,second\n", "0,answer,no\n1,yes,no\n", "0,yes,answer\n1,yes,no\n", "answer"),
        (",diagnosis\n", "0,flu\n", "0,HIV\n", "HIV"),
        ('"first\nname",diagnosis\n', "", "Bob,HIV\n", "HIV"),
        ('"name"s,diagnosis\n', "", "Bob,HIV\n", "HIV"),
    ],
)
def test_a_command_refuses_a_wrong_column_alike(run, tmp_path, top, one, other, column):
    path, results = tmp_path / "t.csv", set()
    for records in (one, other):
        path.write_text(top + records)
        results.add(run("mode", path, "--column", column, "--candidates", "yes,no", "--epsilon", 1))
    assert [code for code, _, _ in results] == [2]


def test_a_record_may_hold_the_name_of_its_column():
    for record in ("x,red", "colour,red", "colour,red,more", "colour;red\ny,red"):
        assert votes(file_of(f"id, colour\nz,red\n{record}\n"), "red", column="colour") == [2]
    assert votes(file_of("id, colour\ncolour,red\n"), "red", column="colour") == [1]


@pytest.mark.parametrize("title", ["Age", "Age,,", ",Age,", "Age, by patient", "Age;;"])
@pytest.mark.parametrize("table", ["id,name,age\n1,Al,70\n", "id\tname\tage\n1\tAl\t70\n"])
def test_a_title_is_not_taken_for_the_header(title, table):
    content = f"{title}\n\n{table}"
    with pytest.raises(ValueError, match=r"header .* ambiguous.*--header-line 3"):
        buyers(file_of(content, decimal="."), 70, column="age")
    assert buyers(file_of(content, header_line=3), 70, column="age") == [1]


@pytest.mark.parametrize(
    "content",
    [
        '"id","age"\n' + '"1",7,70\n' * 9,  # from R's write.table
        '"id" "age"\n"1" 7 70\n',
        "Age\nage,id\n70,1\n",
    ],
)
def test_a_header_that_is_short_is_refused(content):
    with pytest.raises(ValueError, match="header"):
        buyers(file_of(content), 70, column="age")


@pytest.mark.parametrize("content", ["Visits, 2026\nid,age\n1,70\n", "Visits\nage\n70\n"])
def test_a_title_that_could_be_the_header_needs_the_option(content):
    with pytest.raises(ValueError, match="--header-line"):
        buyers(file_of(content), 70, column="age")
    assert buyers(file_of(content, header_line=2), 70, column="age") == [1]


def rows_in(content, **options):
    try:
        return expmech.count(file_of(content, **options), epsilon=1000)
    except expmech.DataError as error:
        return str(error)


@pytest.mark.parametrize("record", ["Ann", "Lee, Ann", "Lee;Ann"])
def test_no_record_bears_on_the_header_of_a_bare_count(record):
    assert rows_in(f"id,name\n{record}\n") == 1
    assert rows_in(f"name\n{record}\n") == rows_in("name\n")
    assert rows_in(f"name\n{record}\n", header_line=1) == 1


@pytest.mark.parametrize("rows", [3, 300_000])
@pytest.mark.parametrize("blank", ["", ",,\n", '" ",\u00a0,\r\n'])
def test_a_bare_count_leaves_out_empty_rows(rows, blank):
    assert rows_in("id,name,age\n" + "1,Ann,30\n" * rows + ",,7\n" + blank * 5) == rows + 1


def test_a_bare_count_takes_no_header_for_a_row():
    content = "Visits;;\n\nid;name;age\n1;Ann;30\n"
    assert "--header-line" in rows_in(content)
    assert rows_in(content, header_line=3) == 1
