"""How much longer each job takes with the Lean sampler: `python -m benchmarks.samplers [WORD]`.

Each time is the CPU time of a whole release through `PrivateTable`, from an Arrow table, with that
of the oracle from its start. With a word, only the jobs whose names have it are timed.
"""

import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

import expmech
from expmech._jobs.quantile.quantile_request import equal_parts
from expmech._oracle.build import build

from .timing import duration, measured, table


class Size(NamedTuple):
    """An input. Its columns are those of `survey`."""

    rows: int
    labels: int
    groups: int

    @property
    def by(self) -> dict[str, Any]:
        """The arguments for an answer in each group."""
        return {"by": "group", "groups": range(self.groups)}


SMALL, LARGE = Size(1000, 20, 5), Size(10**6, 100_000, 1000)
#: In each group there are at most so many labels, prices or options.
FEW = 100
_OPTIONS = [f"rating {i}" for i in range(10)]


@cache
def survey(size: Size) -> pa.Table:
    """A `label` that follows Zipf's law, a `group`, an `income`, a `bid`, and ten ratings."""
    rng, chances = np.random.default_rng(size.rows), 1 / np.arange(1, size.labels + 1)
    columns = {
        "label": rng.choice(size.labels, size.rows, p=chances / chances.sum()),
        "group": rng.integers(0, size.groups, size.rows),
        "income": rng.lognormal(10.5, 0.8, size.rows).round(),
        "bid": rng.uniform(0, 100, size.rows).round(2),
    }
    return pa.table(columns | {name: rng.integers(1, 6, size.rows, np.int8) for name in _OPTIONS})


type Release = Callable[[expmech.PrivateTable, Size], object]


def _mode(mechanism: str) -> Release:
    return lambda t, size: t.mode(
        "label", candidates=range(size.labels), mechanism=mechanism, epsilon=1
    )


def _top(mechanism: str, **more: Any) -> Release:
    return lambda t, size: t.most_common(
        "label",
        k=min(100, size.labels // 4),
        candidates=range(size.labels),
        mechanism=mechanism,
        epsilon=1,
        **more,
    )


def _quantile(q: Any, **more: Any) -> Release:
    """None is withheld, so that the small input is drawn from too."""
    return lambda t, size: t.quantile("income", q, epsilon=1, withhold=False, **more)


def _prices(count: int) -> Any:
    return np.arange(1, count + 1) * 100 / count


#: Each job's name, the measure of its table's total, and a release that spends 1 or less of it.
JOBS: list[tuple[str, str, Release]] = [
    ("`mode`, permute-and-flip", "epsilon", _mode("permute-and-flip")),
    ("`mode`, exponential", "epsilon", _mode("exponential")),
    (
        "`mode` by group",
        "epsilon",
        lambda t, size: t.mode(
            "label", candidates=range(min(FEW, size.labels)), epsilon=1, **size.by
        ),
    ),
    ("`most_common`, permute-and-flip", "epsilon", _top("permute-and-flip")),
    ("`most_common`, exponential", "epsilon", _top("exponential")),
    ("`most_common`, noisy counts", "epsilon", _top("noisy-counts")),
    (
        "`counts`, geometric",
        "epsilon",
        lambda t, size: t.counts("label", candidates=range(size.labels), epsilon=1),
    ),
    (
        "`counts`, Gaussian",
        "rho",
        lambda t, size: t.counts("label", candidates=range(size.labels), rho=0.125),
    ),
    (
        "`counts` by group, Gaussian",
        "rho",
        lambda t, size: t.counts(
            "label", candidates=range(min(FEW, size.labels)), rho=0.125, **size.by
        ),
    ),
    (
        "`counts` with no list, Gaussian",
        "rho",
        lambda t, size: t.counts("label", rho=0.125, delta=1e-6),
    ),
    ("`most_common`, canonical", "epsilon", _top("canonical", ordered=False)),
    (
        "`most_common` by group, exponential",
        "rho",
        lambda t, size: t.most_common(
            "label",
            k=5,
            candidates=range(min(FEW, size.labels)),
            mechanism="exponential",
            rho=1,
            **size.by,
        ),
    ),
    ("`count` by group", "epsilon", lambda t, size: t.count(epsilon=1, **size.by)),
    ("`sum`, finding bounds", "epsilon", lambda t, size: t.sum("income", epsilon=1)),
    ("`mean`, finding bounds", "epsilon", lambda t, size: t.mean("income", epsilon=1)),
    ("`mean` by group, finding bounds", "rho", lambda t, size: t.mean("income", rho=1, **size.by)),
    (
        "`mean` by group, with bounds",
        "rho",
        lambda t, size: t.mean("income", bounds=(0, 10**6), rho=1, **size.by),
    ),
    (
        "`auction_price`",
        "epsilon",
        lambda t, size: t.auction_price("bid", prices=_prices(size.labels), epsilon=1),
    ),
    (
        "`count` of unlisted groups",
        "epsilon",
        lambda t, size: t.count(by="label", epsilon=1, delta=1e-6),
    ),
    (
        "`mode` by group, behind a gate",
        "rho",
        lambda t, size: t.mode(
            "label", candidates=range(min(FEW, size.labels)), min_count=100, rho=1, **size.by
        ),
    ),
    (
        "`best_option` by group",
        "epsilon",
        lambda t, size: t.best_option(_OPTIONS, bounds=(1, 5), epsilon=1, **size.by),
    ),
    ("`quantile`, the median", "epsilon", _quantile(0.5)),
    ("`quantile`, with an interval", "epsilon", _quantile(0.5, confidence=0.95)),
    (
        "`quantile`, permute-and-flip",
        "epsilon",
        _quantile(0.5, mechanism="permute-and-flip", bounds=(0, 10**6), step=10),
    ),
    ("`quantile`, q = 0.99", "epsilon", _quantile(0.99)),
    ("`quantile`, deciles, joint", "epsilon", _quantile(equal_parts(10), mechanism="joint")),
    ("`quantile`, deciles, split", "epsilon", _quantile(equal_parts(10), mechanism="split")),
    ("`quantile`, 32, joint", "epsilon", _quantile(equal_parts(33), mechanism="joint")),
    ("`quantile`, percentiles, tree", "epsilon", _quantile(equal_parts(100), mechanism="tree")),
    (
        "`quantile`, medians by group",
        "epsilon",
        lambda t, size: t.median("income", epsilon=1, **size.by),
    ),
    (
        "`quantile`, quartiles by group",
        "epsilon",
        lambda t, size: t.quantile("income", equal_parts(4), epsilon=1, **size.by),
    ),
]


def _clock() -> float:
    """The CPU seconds of this process, and of the oracles that it has run."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def _seconds(measure: str, release: Release, size: Size, sampler: Any) -> float:
    total: dict[str, Any] = {measure: 1, "delta": 1e-6}
    data, start = survey(size), _clock()
    release(expmech.PrivateTable(data, one_row_each=True, sampler=sampler, **total), size)
    return _clock() - start


def ratios(word: str = "") -> None:
    def rows() -> Iterator[list[str]]:
        for name, measure, release in JOBS:
            if word in name:
                cells = []
                for size, rounds in ((SMALL, 7), (LARGE, 2)):
                    timed = partial(_seconds, measure, release, size)
                    runs = [(timed("python"), timed("lean")) for _ in range(rounds)]
                    python, lean = np.min(runs, axis=0)
                    cells += [duration(lean), f"{lean / python:.1f}"]
                yield [name, *cells]

    build()
    header = ["Job", "Small", "Over Python's", "Large", "Over Python's"]
    table("A release with the Lean sampler", header, rows())


def _example_seconds(name: str) -> tuple[float, float]:
    """The best of five whole commands with each sampler. Each run has a new ledger."""
    with tempfile.TemporaryDirectory() as folder:
        for file in ("plan.toml", "write_data.py"):
            shutil.copy(Path(__file__).parent.parent / "examples" / name / file, folder)
        subprocess.run([sys.executable, f"{folder}/write_data.py"], check=True)

        def seconds(sampler: str) -> float:
            Path(folder, f"{name}.ledger").unlink(missing_ok=True)
            command = [sys.executable, "-m", "expmech", "release", f"{folder}/plan.toml"]
            return measured([*command, "--sampler", sampler]).seconds

        python, lean = np.min([(seconds("python"), seconds("lean")) for _ in range(5)], axis=0)
    return python, lean


def examples() -> None:
    build()
    times = {name: _example_seconds(name) for name in ("incomes", "flights")}
    rows = ([f"`{n}`", duration(a), duration(b), f"{b / a:.1f}"] for n, (a, b) in times.items())
    table("The example releases", ["Example", "Python's sampler", "Lean's", "Ratio"], rows)


if __name__ == "__main__":
    ratios(*sys.argv[1:])
