"""On Spark the executors do the work, and the driver gets the summaries that one machine makes."""

import os
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings

import expmech
from expmech import TableFile
from expmech._data import cluster
from expmech._data.source import Source
from expmech._jobs.catalogue import REQUESTS
from expmech._release.curator import Curator

from .many_people import COLUMNS, QUERIES, SPELLINGS, inspected, summaries, tables

pytestmark = pytest.mark.spark
EVERY_QUERY = [query for each in QUERIES for query in each]
EVERYONE = [(text, "n", item, "1") for item in "abc" for person in SPELLINGS for text in person]


def frame_of(spark, table):
    """Rows that lie in three partitions, whoever's they are."""
    return spark.createDataFrame(table, ", ".join(f"{c} string" for c in COLUMNS)).repartition(3)


def both(spark, table, person):
    rows = [dict(zip(COLUMNS, row, strict=True)) for row in table]
    return Source(frame_of(spark, table), person), Source(rows, person)


@settings(max_examples=4)
@given(table=tables())
def test_every_query_has_the_summary_that_it_has_on_one_machine(spark, table):
    for person in ("id", None):
        there, here = both(spark, EVERYONE + table, person)
        assert summaries(there, EVERY_QUERY) == summaries(here, EVERY_QUERY)


def test_no_rows(spark):
    there, here = both(spark, [], "id")
    assert summaries(there, EVERY_QUERY) == summaries(here, EVERY_QUERY)


@pytest.mark.parametrize("person", ["id", None])
def test_inspection(spark, person):
    there, here = both(spark, [*EVERYONE, ("7", "n", "a", "9")], person)
    assert inspected(there, QUERIES[-1][0]) == inspected(here, QUERIES[-1][0])


SKEW_JOINS = {
    "autoBroadcastJoinThreshold": "-1",
    "adaptive.skewJoin.skewedPartitionThresholdInBytes": "1k",
    "adaptive.skewJoin.skewedPartitionFactor": "1",
    "adaptive.advisoryPartitionSizeInBytes": "1k",
}


def people_after_a_skewed_join(spark):
    """One person has all the rows. To share out the join, Spark splits their partition."""
    rows = spark.range(40_000, numPartitions=4).selectExpr("id DIV 1000000 AS id", "id AS x")
    for key, value in SKEW_JOINS.items():
        spark.conf.set(f"spark.sql.{key}", value)
    try:
        joined = rows.join(spark.range(10, numPartitions=1).selectExpr("id % 10 AS id"), "id")
        return expmech.inspect("median", joined, column="x", person="id", bounds=(0, 1)).people
    finally:
        for key in SKEW_JOINS:
            spark.conf.unset(f"spark.sql.{key}")


def test_a_skewed_join_splits_no_person(spark, monkeypatch):
    assert people_after_a_skewed_join(spark) == 1
    monkeypatch.setattr(cluster, "_by_person", lambda frame, i: frame.repartition(frame[i]))
    assert people_after_a_skewed_join(spark) > 1


ROWS, PEOPLE = 10**7, 10**6
ITEMS, REGIONS = [f"item {i}" for i in range(20)], list(range(20))
JOBS = {
    "mode": {"column": "item", "candidates": ITEMS},
    "most_common": {"column": "item", "k": 2, "candidates": ITEMS, "max_items": 2},
    "counts": {"column": "item", "max_items": 2, "delta": 1e-9},
    "quantile": {"column": "x", "q": [0.1, 0.9]},
    "median": {"column": "x", "by": "region", "groups": REGIONS, "max_groups": 2},
    "auction_price": {"column": "x", "prices": [10, 20, 40]},
    "best_option": {"options": ["x", "region"], "bounds": (0, 100)},
    "count": {"where": {"item": ITEMS[:5]}},
    "sum": {"column": "x"},
    "mean": {"column": "x", "by": "region", "groups": REGIONS, "max_groups": 2},
}


@pytest.fixture(scope="module")
def visits(tmp_path_factory):
    """A Parquet file in which no two numbers are equal."""
    rng, path = np.random.default_rng(0), tmp_path_factory.mktemp("visits") / "t.parquet"
    columns = {
        "id": rng.integers(PEOPLE, size=ROWS),
        "region": rng.integers(len(REGIONS), size=ROWS, dtype=np.int8),
        "item": pa.array(ITEMS).take(rng.integers(len(ITEMS), size=ROWS)),
        "x": rng.lognormal(3, 1, ROWS),
    }
    pq.write_table(pa.table(columns), path, use_dictionary=["region", "item"])
    return path


@pytest.mark.parametrize("person", ["id", None])
def test_every_job_on_ten_million_rows_with_a_small_driver(spark, visits, person):
    assert spark.conf.get("spark.driver.maxResultSize") == "16m"

    def released(data):
        """The same bytes draw the same answers from the same summaries."""
        unit = {"person": person, "one_row_each": person is None}
        curator = Curator(
            data, **unit, epsilon=100, delta=1e-6, random_bytes=np.random.default_rng(0).bytes
        )
        requests = [kind(**JOBS[name]) for name, kind in REQUESTS.items()]
        orders = [curator.order(request, 1, None, None) for request in requests]
        return [release.value for release in curator.release_all(orders)]

    frame = spark.read.parquet(str(visits))
    answers = released(frame.withColumn("id", frame.id.cast("string")))
    assert None not in answers
    assert answers == released(TableFile(visits))


def test_the_driver_is_too_small_for_the_rows(spark, visits):
    with pytest.raises(Exception, match="maxResultSize"):
        spark.read.parquet(str(visits)).select("x").toArrow()


def refusal(spark, table):
    private = expmech.PrivateTable(frame_of(spark, table), person="id", epsilon=1)
    with pytest.raises(expmech.ClusterError) as raised:
        private.mode("item", candidates=["a"], epsilon=1)
    assert private.spent == 0
    return raised.value


def quoting(column, pieces):
    for piece in pieces:
        raise ValueError(piece.to_pylist())
    yield from ()


def test_an_executors_error_quotes_no_cell(spark, monkeypatch):
    monkeypatch.setattr(cluster, "_with_words", quoting)
    error = refusal(spark, [("secret",) * 4])
    assert "failed with ValueError" in str(error)
    assert "secret" not in f"{error} {error.__context__}"  # the second is what Spark logs


def test_executors_with_another_version_are_refused_even_without_rows(spark, monkeypatch):
    monkeypatch.setattr(cluster, "__version__", "0.0")
    assert "executors need expmech 0.0" in str(refusal(spark, []))


def test_an_executor_that_lacks_expmech_says_so():
    from pyspark import cloudpickle

    program = "import pickle, sys; sys.modules['expmech'] = None\n"
    program += "next(pickle.load(sys.stdin.buffer)([]))"
    task = cloudpickle.dumps(cluster._shipped(cluster._summed))
    done = subprocess.run([sys.executable, "-c", program], input=task, capture_output=True)
    assert f"executors need expmech {expmech.__version__}" in os.fsdecode(done.stderr)
