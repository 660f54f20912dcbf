"""Groups with no public list: how many are found, and what share of the budget the gate needs."""

import math
import os
from fractions import Fraction
from itertools import count
from typing import Any
from unittest.mock import patch

import numpy as np
import opendp.prelude as dp
import pandas as pd

from expmech._data.source import Source
from expmech._jobs import gated
from expmech._jobs.catalogue import REQUESTS
from expmech._release.direct import order_on

from .datasets import census, flights, incomes
from .timing import table

dp.enable_features("contrib")
DELTA = Fraction(1, 10**6)


def _people(name: str) -> pd.DataFrame:
    """The rows, with a person's `id` and a number `x`."""
    if name == "Census":
        return census().assign(id=range(len(census())), x=incomes())
    return flights().rename(columns={"tailnum": "id", "air_time": "x"}).dropna(subset="id")


def _opendp(rho: float, most: int) -> tuple[Any, Any]:
    """Its lowest threshold that keeps to δ: by the noise's own law, and by OpenDP's report.

    It shows a count that equals the threshold, which its report leaves out. `most` is a square.
    """
    space = (
        dp.map_domain(dp.atom_domain(T=str), dp.atom_domain(T="i64")),
        dp.l02inf_distance(dp.absolute_distance(T="i64")),
    )
    moves, scale = (most, math.isqrt(most), 1), math.sqrt(most / 2 / rho)
    noises = np.arange(-1000, 1001)
    weights = np.exp(-((noises / scale) ** 2) / 2)

    def at(threshold: int) -> Any:
        return dp.m.make_gaussian_threshold(*space, scale, threshold)

    def true_delta(threshold: int) -> float:
        return 1 - (1 - weights[1 + noises >= threshold].sum() / weights.sum()) ** most

    true = next(at(t) for t in count(2) if true_delta(t) <= DELTA)
    reported = next(at(t) for t in count(2) if at(t).map(moves)[1] <= DELTA)
    assert true.map(moves)[0] <= rho * (1 + 1e-9)
    return true, reported


def _found(name: str, by: list[str], most: int, rho: float, trials: int) -> list[str]:
    rows = _people(name)
    source = Source(rows, "id")
    request = REQUESTS["count"](by=by, max_groups=most, delta=DELTA)
    order = order_on(source, request, None, rho, "add-remove")
    (summary,) = source.summarise([order.job.filtered_query()])
    ours = np.mean([len(order.outcomes(summary, os.urandom)) for _ in range(trials)])
    pairs = pd.DataFrame({"id": rows["id"], "group": rows.groupby(by).ngroup()}).drop_duplicates()
    rivals, found = _opendp(rho, most), []
    for _ in range(trials):
        sizes = pairs.sample(frac=1).groupby("id").head(most)["group"].value_counts()
        found.append([len(rival(sizes.rename(str).to_dict())) for rival in rivals])
    theirs = (f"{each:,.0f} ({ours / each:.3f})" for each in np.mean(found, axis=0))
    about = [f"{name} by {' and '.join(by)}", str(most), f"{rho:g}", f"{pairs.group.nunique():,}"]
    return [*about, f"{ours:,.0f}", *theirs]


def found(trials: int = 100) -> None:
    """OpenDP is given each person's groups cut at random, as its own pipelines cut them."""
    cases = [
        ("Census", ["state", "educ"], 1),
        ("Census", ["state", "puma"], 1),
        ("Flights", ["origin", "dest"], 4),
        ("Flights", ["carrier", "flight"], 25),
    ]
    table(
        f"Groups found under add-remove, at δ = {float(DELTA):g}, with ours over theirs",
        ["Groups", "`max_groups`", "ρ", "In the data", "expmech", "OpenDP", "At its reported δ"],
        (_found(*case, rho, trials) for case in cases for rho in (1 / 32, 1 / 2)),
    )


def _served(name: str, by: list[str], most: int, job: str, budget: Any, runs: int) -> list[str]:
    """For each share: the groups that get an answer, and those whose answer is within 10%."""
    rows = _people(name).dropna(subset="x")
    request = REQUESTS[job](column="x", by=by, max_groups=most, delta=DELTA)
    source = Source(rows, "id")
    order = order_on(source, request, budget.get("epsilon"), budget.get("rho"), "add-remove")
    (summary,) = source.summarise([order.job.filtered_query()])
    own = rows.groupby([*by, "id"])["x"].agg(job).groupby(by).agg(job)
    exact = {tuple(str(label).lower() for label in key): x for key, x in own.items()}
    cells = []
    for share in (Fraction(1, 5), Fraction(1, 3), Fraction(1, 2), Fraction(2, 3)):
        with patch.object(gated, "SHARES", (share,)):
            drawn = [order.release(order.outcomes(summary, os.urandom)).value for _ in range(runs)]
        errors = [abs(x / exact[g] - 1) for each in drawn for g, x in each.items() if x is not None]
        cells.append(f"{sum(e < 0.1 for e in errors) / runs:.0f} of {len(errors) / runs:.0f}")
    ((measure, amount),) = budget.items()
    return [
        f"{name} by {' and '.join(by)}",
        job,
        f"{'ρ' if measure == 'rho' else 'ε'} = {amount}",
        *cells,
    ]


def shares(runs: int = 10) -> None:
    cases = [("Census", ["state", "educ"], 1), ("Flights", ["origin", "dest"], 2)]
    table(
        "Groups whose answer is within 10%, of those answered, by the gate's share of the budget",
        ["Groups", "Job", "Budget", "1/5", "1/3", "1/2", "2/3"],
        (
            _served(*case, job, budget, runs)
            for case in cases
            for job in ("median", "mean", "sum")
            for budget in ({"epsilon": 1}, {"rho": 0.125})
        ),
    )
