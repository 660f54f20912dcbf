"""The jobs: on each form of data, and from the command line."""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa

import expmech

from .timing import duration, measured, race, table

LABELS = [f"illness {i}" for i in range(20)]
_COMMAND = [sys.executable, "-m", "expmech"]
_IMPORTS = "import numpy, typer; from pydantic import TypeAdapter"  # Typer parses with Pydantic
_BY_AGE = """by = "age"
max_groups = 2
delta = 1e-7
"""
_PLAN = f"""
data = {{ path = "t.csv", person = "id" }}
budget = {{ rho = 1, delta = 1e-6, ledger = "t.ledger" }}
[[statistic]]
name = "people"
job = "count"
{_BY_AGE}
[[statistic]]
name = "mean bid"
job = "mean"
column = "bid"
where.illness = {LABELS[:10]}
{_BY_AGE}
[[statistic]]
name = "quartiles"
job = "quantile"
column = "bid"
q = [0.25, 0.5, 0.75]
{_BY_AGE}
"""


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


def interfaces(size: int = 10**6) -> None:
    jobs = {
        "`count`, with `where`": partial(expmech.count, where={"age": ["[18, 65)"]}),
        "`counts`": partial(expmech.counts, column="illness", candidates=LABELS),
        "`mode`": partial(expmech.mode, column="illness", candidates=LABELS),
        "`mean`": partial(expmech.mean, column="bid"),
        "`median`": partial(expmech.median, column="bid"),
        "`auction_price`": partial(expmech.auction_price, column="bid", prices=range(1, 101)),
        "`best_option`": partial(expmech.best_option, options=["age", "bid"], bounds=(0, 100)),
    }
    jobs |= {
        f"{name}, with `person`": partial(jobs[name], person="id")
        for name in ("`mode`", "`mean`", "`median`")
    }

    def rows(forms: dict[str, Any]) -> Iterator[list[str]]:
        for name, job in jobs.items():
            t = race({key: partial(job, data, epsilon=1) for key, data in forms.items()}, 2)
            yield [name, *map(duration, t.values())]

    with tempfile.TemporaryDirectory() as folder:
        arrow, csv, parquet = visits(size), Path(folder, "t.csv"), Path(folder, "t.parquet")
        polars = pl.DataFrame(arrow)
        polars.write_csv(csv)
        polars.write_parquet(parquet)
        forms = {
            "300 rows, as lists": visits(300).to_pydict(),
            "Lists": arrow.to_pydict(),
            "pandas": arrow.to_pandas(),
            "Polars": polars,
            "DuckDB": duckdb.from_arrow(arrow),
            "CSV": expmech.TableFile(csv),
            "Parquet": expmech.TableFile(parquet),
        }
        table(f"Each job on {size:,} rows in each form", ["Job", *forms], rows(forms))


def commands(size: int = 10**7) -> None:
    def rows(folder: Path) -> Iterator[list[str]]:
        file, plan = str(folder / "t.csv"), folder / "plan.toml"
        mode = ["mode", file, "--column", "illness", "--candidates", ",".join(LABELS)]
        arguments = {
            "`mode`": [*mode, "--epsilon", "1"],
            "`median`": ["median", file, "--column", "bid", "--epsilon", "1"],
            "`release`": ["release", str(plan)],
            "`release --rehearse`": ["release", str(plan), "--rehearse", file],
        }

        def row(name: str, rows: str, command: list[str], runs: int) -> list[str]:
            costs = []
            for _ in range(runs):
                (folder / "t.ledger").unlink(missing_ok=True)  # or it would only replay
                costs.append(measured(command))
            return [name, rows, duration(min(costs).seconds), f"{min(costs).megabytes:.0f} MB"]

        plan.write_text(_PLAN)
        yield row("Only importing its libraries", "", [sys.executable, "-c", _IMPORTS], 5)
        for count, runs in (size // 1000, 5), (size, 1):
            pl.DataFrame(visits(count)).write_csv(file)
            for name in list(arguments)[: None if count < size else -1]:
                yield row(name, f"{count:,}", [*_COMMAND, *arguments[name]], runs)

    with tempfile.TemporaryDirectory() as folder:
        table("Commands", ["Command", "Rows", "Time", "Most memory"], rows(Path(folder)))
