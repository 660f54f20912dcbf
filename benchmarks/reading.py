"""Reading data: a large text file, each engine, and many groups."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import polars as pl
lazy from pyspark.sql import SparkSession, functions

import expmech
from expmech._data.source import Source
from expmech._data.summaries.queries import BinCounts, LabelCounts

from . import peers
from .jobs import LABELS, visits
from .timing import Work, duration, race, table, times

GRID = [200.0 * i for i in range(1000)]
#: The commit of version 0.2.0.
VERSION_0_2 = "8574b27"
#: A program that prints the seconds for some groups' quartiles, after a small call to warm up.
_QUARTILES = """
import sys, time, numpy as np, expmech
count, people = map(int, sys.argv[1:])
for groups in (2, count):
    rng, size = np.random.default_rng(0), groups * people
    data = {"by": rng.integers(0, groups, size), "x": rng.lognormal(10.5, 0.7, size).round(2)}
    start = time.perf_counter()
    table = expmech.PrivateTable(data, one_row_each=True, epsilon=1)
    table.quantile("x", [0.25, 0.5, 0.75], by="by", groups=range(groups), epsilon=1)
print(time.perf_counter() - start)
"""


def _cpu_seconds(rivals: Mapping[str, Work], rounds: int = 2) -> dict[str, float]:
    """Each rival's least processor time, on all cores together, over interleaved rounds."""
    best = dict.fromkeys(rivals, float("inf"))
    for _ in range(rounds):
        for name, work in rivals.items():
            start = time.process_time()
            work()
            best[name] = min(best[name], time.process_time() - start)
    return best


def _incomes(size: int) -> Any:
    return np.random.default_rng(0).lognormal(10.5, 0.7, size).round(2)


def files(size: int = 10**7) -> None:
    notes = pl.Series(["seen, sent home", "a, b"]).gather(np.arange(size) % 2)
    frame = pl.DataFrame(visits(size)).drop("bid").with_columns(income=_incomes(size), note=notes)
    with tempfile.TemporaryDirectory() as folder:
        frame.write_csv(path := Path(folder, "t.csv"))
        file = expmech.TableFile(path)
        mode = partial(expmech.mode, file, column="illness", candidates=LABELS, epsilon=1)
        median = partial(expmech.median, file, column="income", epsilon=1)
        # What a release file reads for ten statistics, on three columns.
        ten = [
            *(BinCounts("income", np.array(GRID) + i) for i in range(4)),
            *(BinCounts("age", np.arange(100.0) + i) for i in range(3)),
            *(LabelCounts("illness", LABELS[i:]) for i in range(3)),
        ]
        t = _cpu_seconds(
            {
                "median": partial(median, candidates=GRID),
                "peers": lambda: peers.opendp_median(
                    pl.read_csv(path, columns=["income"])["income"].to_numpy(), GRID
                ),
                "no bounds": median,
                "mode": mode,
                "count": lambda: pl.read_csv(path, columns=["illness"]).group_by("illness").len(),
                "person": partial(mode, person="id"),
                "ten": partial(Source(file).summarise, ten),
            }
        )
    rows = [
        ("`median` on 1,000 points", "median", "Polars, then OpenDP", "peers"),
        ("`median` with no bounds", "no bounds", "Polars, then OpenDP on 1,000 points", "peers"),
        ("`mode`", "mode", "Polars' count", "count"),
        ("`mode` with `person`", "person", "`mode` without", "mode"),
        ("Reading for ten statistics", "ten", "The median alone", "median"),
    ]
    table(
        f"A CSV file of {size:,} rows and five columns, one of them quoted",
        ["Work", "Processor time", "Compared with", "Ratio"],
        ([work, duration(t[a]), other, f"{t[a] / t[b]:.2f}"] for work, a, other, b in rows),
    )


def engines(size: int = 10**7) -> None:
    arrow = visits(size).select(["illness"])
    pandas, polars, connection = arrow.to_pandas(), pl.from_arrow(arrow), duckdb.connect()
    objects = pandas.astype(object)
    connection.from_arrow(arrow).create("visits")
    relation = connection.table("visits")
    cases: dict[str, tuple[Any, Any]] = {
        "pandas": (pandas, lambda: pandas.groupby("illness").size()),
        "pandas, object dtype": (objects, lambda: objects.groupby("illness").size()),
        "Polars": (polars, lambda: polars.group_by("illness").len()),
        "Arrow": (arrow, lambda: arrow.group_by("illness").aggregate([([], "count_all")])),
        "DuckDB": (relation, lambda: relation.aggregate("illness, count(*)").fetchall()),
    }
    if find_spec("pyspark"):
        local = SparkSession.builder.master("local[2]").config("spark.driver.host", "127.0.0.1")
        session = (
            local.config("spark.ui.enabled", "false")
            .config("spark.ui.showConsoleProgress", "false")
            .getOrCreate()
        )
        spark = (
            session.range(size)
            .select(functions.expr("concat('illness ', id % 20)").alias("illness"))
            .cache()
        )
        spark.count()
        cases["Spark"] = spark, lambda: spark.groupBy("illness").count().collect()

    def rows() -> Iterator[list[str]]:
        for name, (data, own) in cases.items():
            rivals = {"ours": partial(expmech.mode, data, candidates=LABELS, epsilon=1), "own": own}
            race(rivals, 0)  # engines load code on first use
            t = race(rivals)
            yield [name, duration(t["ours"]), f"{t['ours'] / t['own']:.2f}"]

    table(f"`mode` on {size:,} rows", ["Engine", "expmech", "Over its own group-and-count"], rows())


def groups(size: int = 10**7, count: int = 1000) -> None:
    names = [f"district {i}" for i in range(count)]
    places = pl.Series(names).gather(np.random.default_rng(1).integers(0, count, size))
    frame = pl.DataFrame({"place": places, "income": _incomes(size)})

    def ours(job: str, **options: Any) -> Any:
        private = expmech.PrivateTable(frame, one_row_each=True, epsilon=1, delta=1e-9)
        return getattr(private, job)("income", by="place", epsilon=1, **options)

    def opendp() -> Any:
        measurement = peers.opendp_median_on(GRID)
        parts = frame.partition_by("place")
        return [measurement(part["income"].to_numpy(writable=True)) for part in parts]

    listed = partial(ours, groups=names)
    rivals = {
        "Polars' own medians, not private": lambda: frame.group_by("place").median(),
        "OpenDP's medians of Polars' groups, on 1,000 points": opendp,
        "Medians on 1,000 points": partial(listed, "median", candidates=GRID),
        "Medians with no bounds": partial(listed, "median"),
        "Quartiles with no bounds": partial(listed, "quantile", q=[0.25, 0.5, 0.75]),
        "Means with no bounds": partial(listed, "mean"),
        "The same, with no list of groups": partial(ours, "mean", delta=1e-9),
    }
    t = race(rivals, 3)
    own = next(iter(t.values()))
    table(
        f"{count:,} groups, over {size:,} rows of a Polars frame",
        ["For each group", "Time", "Over Polars' own"],
        ([name, duration(seconds), f"{seconds / own:.2f}"] for name, seconds in t.items()),
    )


def since_0_2(count: int = 1000) -> None:
    """Each version runs in a process of its own. The old one comes from this clone's history."""
    root = Path(__file__).parents[1]

    def seconds(folder: Path, people: int) -> float:
        command = [sys.executable, "-c", _QUARTILES, str(count), str(people)]
        return float(subprocess.check_output(command, cwd=folder / "pyref"))

    def rows(old: Path) -> Iterator[list[str]]:
        for people in (100, 1000, 10_000):
            now, then = seconds(root, people), seconds(old, people)
            yield [f"{people:,}", duration(now), duration(then), times(then / now)]

    with tempfile.TemporaryDirectory() as old:
        archive = subprocess.check_output(["git", "archive", VERSION_0_2, "pyref"], cwd=root)
        subprocess.run(["tar", "-x", "-C", old], input=archive, check=True)
        header = ["People in a group", "expmech", "Version 0.2.0", "Speed-up"]
        table(f"Quartiles for {count:,} groups", header, rows(Path(old)))
