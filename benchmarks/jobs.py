"""The jobs: beside their peers, on each form of data, and from the command line."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa

import expmech

from . import peers
from .timing import duration, measured, race, table, times

LABELS = [f"illness {i}" for i in range(20)]
_COMMAND = [sys.executable, "-m", "expmech"]
_IMPORTS = "import numpy, typer; from pydantic import TypeAdapter"  # Typer parses with Pydantic
_MODE = ["--column", "illness", "--candidates", ",".join(LABELS), "--epsilon", "1"]


def visits(rows: int) -> pa.Table:
    """A table of visits, three to a person on average."""
    rng = np.random.default_rng(rows)
    return pa.table(
        {
            "illness": pa.array(LABELS).take(rng.integers(0, len(LABELS), rows)),
            "age": rng.integers(0, 100, rows),
            "bid": rng.uniform(0, 100, rows).round(2),
            "id": rng.integers(0, rows // 3, rows),
        }
    )


def against_peers() -> None:
    rng = np.random.default_rng(0)
    values, scores = rng.uniform(0, 1000, 10**6), rng.normal(size=10**5)
    grid = [float(point) for point in range(1001)]
    median = race(
        {
            "ours": partial(expmech.quantile, values, 0.5, epsilon=1, candidates=grid),
            "OpenDP": partial(peers.opendp_median, values, grid),
            "diffprivlib": partial(peers.diffprivlib_median, values, (0, 1000)),
        }
    )
    top = race(
        {
            "ours": partial(expmech.top_k, scores, 10, epsilon=1, sensitivity=1),
            "OpenDP": partial(peers.opendp_top, scores, 10),
        }
    )
    rows = [
        [
            name,
            duration(t["ours"]),
            *(
                times(t[peer] / t["ours"]) if peer in t else ""
                for peer in ("OpenDP", "diffprivlib")
            ),
        ]
        for name, t in (
            ("Median of 10⁶ values on 1,001 candidates", median),
            ("Top 10 of 100,000 floats", top),
        )
    ]
    table("Jobs", ["Work", "expmech", "OpenDP", "diffprivlib"], rows)


def interfaces() -> None:
    jobs = {
        "`mode`": partial(expmech.mode, column="illness", candidates=LABELS),
        "`quantile`": partial(expmech.quantile, q=0.5, column="age", bounds=(0, 120)),
        "`median`, no bounds": partial(expmech.median, column="bid"),
        "`auction_price`": partial(expmech.auction_price, column="bid", prices=range(1, 101)),
        "`best_option`": partial(expmech.best_option, options=["age", "bid"], bounds=(0, 100)),
    }
    jobs |= {
        f"{name}, `person`": partial(jobs[name], person="id")
        for name in ("`mode`", "`quantile`", "`best_option`")
    }
    names = ["Lists", "NumPy", "pandas", "Polars", "Arrow", "DuckDB", "CSV", "Parquet"]

    def rows(folder: str) -> Iterator[list[str]]:
        for size in (100, 10**6):
            arrow = visits(size)
            polars, files = (
                pl.from_arrow(arrow),
                [Path(folder, name) for name in ("t.csv", "t.parquet")],
            )
            polars.write_csv(files[0])
            polars.write_parquet(files[1])
            arrays = {name: arrow[name].to_numpy() for name in arrow.column_names}
            forms = [
                arrow.to_pydict(),
                arrays,
                arrow.to_pandas(),
                polars,
                arrow,
                duckdb.from_arrow(arrow),
                *map(expmech.TableFile, files),
            ]
            for name, job in jobs.items():
                t = race(
                    {
                        key: partial(job, data, epsilon=1)
                        for key, data in zip(names, forms, strict=True)
                    },
                    2,
                )
                yield [f"{size:,}", name, *map(duration, t.values())]

    with tempfile.TemporaryDirectory() as folder:
        table("Each job on each form of data", ["Rows", "Job", *names], rows(folder))


def commands() -> None:
    def rows(path: Path) -> Iterator[list[str]]:
        lines = "".join(f"{i},{LABELS[i % 20]}\n" for i in range(1000))
        command, run = [*_COMMAND, "mode", str(path), *_MODE], partial(subprocess.check_output)
        path.write_text("id,illness\n" + lines)
        t = race(
            {
                "ours": partial(run, command),
                "imports": partial(run, [sys.executable, "-c", _IMPORTS]),
            },
            20,
        )
        yield [
            "1,000",
            duration(t["ours"]),
            f"{t['ours'] / t['imports']:.2f} times importing its libraries",
        ]
        for size in (10**7, 10**8):
            with path.open("w") as file:
                file.writelines(["id,illness\n"] + [lines] * (size // 1000))
            seconds, _, peak = measured(command)
            yield [f"{size:,}", duration(seconds), f"{peak:.0f} MB at most"]

    with tempfile.TemporaryDirectory() as folder:
        table("`expmech mode` on a CSV file", ["Rows", "Time", "Note"], rows(Path(folder, "t.csv")))
