"""Many rows to a person: the time beside DuckDB's, and the memory.

`python -m benchmarks.many_people` prints both tables. It needs 5 GB in the temporary folder.
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import csv

import expmech

from .timing import Work, duration, measured, table

REGIONS = [f"region {i}" for i in range(50)]
_BLOCK = 10**6
_PLAIN = """
    SELECT region, avg(own) FROM (SELECT region, avg(spent) AS own FROM '{}' GROUP BY id, region)
    GROUP BY region
"""


def _events(rows: int, people: int, of_one_person: float = 0) -> Iterator[pa.Table]:
    """Rows in no order. Each person is mostly in one region, and never in more than three."""
    rng = np.random.default_rng(0)
    spent, away = rng.lognormal(3, 1, _BLOCK).round(2), rng.choice(3, _BLOCK, p=[0.8, 0.15, 0.05])
    for _ in range(rows // _BLOCK):
        ids = rng.integers(people, size=_BLOCK)
        ids[: round(of_one_person * _BLOCK)] = 0
        regions = pa.DictionaryArray.from_arrays((ids + away) % len(REGIONS), REGIONS)
        yield pa.table({"id": ids, "region": regions, "spent": spent})


def _write(path: Path, blocks: Iterator[pa.Table]) -> None:
    first = next(blocks)
    writer = (
        csv.CSVWriter if path.suffix == ".csv" else partial(pq.ParquetWriter, store_schema=False)
    )
    with writer(path, first.schema) as file:
        file.write_table(first)
        for block in blocks:
            file.write_table(block)


def _mean(path: Path) -> object:
    private = expmech.PrivateTable(expmech.TableFile(path), person="id", epsilon=1)
    return private.mean("spent", by="region", groups=REGIONS, max_groups=3, epsilon=1)


def _plain_mean(path: Path) -> object:
    return duckdb.sql(_PLAIN.format(path)).fetchall()


def _clocks(work: Work) -> tuple[float, float]:
    """Seconds on the clock, and on all the cores together."""
    wall, processor = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - processor


def speed(size: int = 10**7) -> None:
    duckdb.sql("SET enable_progress_bar = false")

    def rows(path: Path) -> Iterator[list[str]]:
        for people in (10**4, 10**5, 10**6):
            _write(path, _events(size, people))
            rivals = partial(_mean, path), partial(_plain_mean, path)
            best = np.min([list(map(_clocks, rivals)) for _ in range(3)], axis=0)
            cells = [(duration(ours), f"{ours / plain:.2f}") for ours, plain in best.T]
            yield [f"{people:,}", *cells[0], *cells[1]]

    with tempfile.TemporaryDirectory() as folder:
        table(
            f"A mean for {len(REGIONS)} groups with `person`, from {size:,} rows of Parquet",
            ["People", "Time", "Over DuckDB's", "Processor time", "Over DuckDB's"],
            rows(Path(folder, "t.parquet")),
        )


def memory(size: int = 10**8) -> None:
    median = ["--column", "spent", "--person", "id", "--epsilon", "1", "--by", "region"]
    median += ["--groups", ",".join(REGIONS), "--max-groups", "3"]

    def rows(folder: str) -> Iterator[list[str]]:
        for name, count, of_one_person in (
            ("t.parquet", size // 10, 0),
            ("t.parquet", size, 0),
            ("t.csv", size, 0.1),
        ):
            _write(path := Path(folder, name), _events(count, count // 10, of_one_person))
            cost = measured([sys.executable, "-m", "expmech", "median", str(path), *median])
            path.unlink()
            kind = "CSV" if name == "t.csv" else "Parquet"
            yield [
                kind + (f", where one person has {of_one_person:.0%}" if of_one_person else ""),
                f"{count:,}",
                *map(duration, (cost.seconds, cost.processor_seconds)),
                f"{cost.megabytes:,.0f} MB",
            ]

    with tempfile.TemporaryDirectory() as folder:
        table(
            f"`expmech median` for {len(REGIONS)} groups, with ten rows to a person",
            ["File", "Rows", "Time", "Processor time", "Most memory"],
            rows(folder),
        )


if __name__ == "__main__":
    speed()
    memory()
