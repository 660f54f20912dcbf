"""Selection from scores: both mechanisms beside their peers, and every form of input."""

import subprocess
import sys
import tracemalloc
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import expmech

from . import peers
from .timing import beside, duration, race, race_of_means, table, times
lazy from .plots import speed

#: The numbers of candidates, and for each the rounds over which OpenDP's random time is averaged.
ROUNDS = {12: 500, 1_000: 100, 130_000: 4, 1_000_000: 1}
select = partial(expmech.select, epsilon=1, sensitivity=1)
flip = partial(select, mechanism="permute-and-flip")


def shapes(size: int) -> dict[str, Any]:
    """The kinds of scores that are timed."""
    rng = np.random.default_rng(size)
    peaked = rng.integers(0, 100, size)
    peaked[size // 3] = 1000
    return {
        "normal floats": rng.normal(size=size),
        "peaked counts": peaked,
    }


def exponential(plot: Path | None) -> None:
    results: dict[tuple[str, int], dict[str, float]] = {}

    def rows() -> Iterator[list[str]]:
        for size in ROUNDS:
            for name, scores in shapes(size).items():
                ways = select, peers.choice, peers.cumsum, peers.gumbel
                names = "expmech", "NumPy choice", "NumPy cumsum", "NumPy Gumbel"
                rivals = {key: partial(way, scores) for key, way in zip(names, ways, strict=True)}
                t = results[name, size] = race(
                    rivals | {"diffprivlib": partial(peers.diffprivlib, scores.tolist())}
                )
                pair = {"expmech": rivals["expmech"], "OpenDP": partial(peers.opendp, scores)}
                means = race_of_means(pair, ROUNDS[size])
                t["OpenDP"] = means["OpenDP"]
                others = t["diffprivlib"], t["NumPy choice"], min(t[n] for n in names[1:])
                yield [
                    f"{size:,}",
                    name,
                    duration(t["expmech"]),
                    times(means["OpenDP"] / means["expmech"]),
                    *(times(other / t["expmech"]) for other in others),
                ]

    header = [
        "Candidates",
        "Scores",
        "expmech",
        "OpenDP",
        "diffprivlib",
        "NumPy `choice`",
        "Fastest NumPy",
    ]
    table("The exponential mechanism", header, rows())
    if plot:
        speed(results, plot / "speed.png")


def forms() -> None:
    def near_one(count: int) -> bytes:  # no float attempt decides a U this close to 1
        return b"\xff" * count

    def rows() -> Iterator[list[str]]:
        for size in (12, 130_000):
            floats, counts = shapes(size).values()
            inputs = {
                "list of floats": floats.tolist(),
                "dict": dict(enumerate(floats.tolist())),
                "pandas Series": pd.Series(floats),
                "ints past 2⁶⁴": [2**70 + count for count in counts.tolist()],
                "Fractions": [Fraction(count, 3) for count in counts.tolist()],
            }
            rivals = {name: partial(select, scores) for name, scores in inputs.items()}
            rivals["array with a base measure"] = partial(select, floats, base_measure=counts)
            rivals["the exact path alone"] = partial(select, floats, random_bytes=near_one)
            yield [[name, duration(seconds)] for name, seconds in race(rivals).items()]

    small, large = rows()
    table(
        "Other inputs",
        ["Scores", "12", "130,000"],
        ([*a, b[1]] for a, b in zip(small, large, strict=True)),
    )


def other_draws() -> None:
    def sample(scores: Any) -> Any:
        return expmech.ExponentialMechanism(scores, epsilon=1, sensitivity=1).sample(10**6)

    def rows() -> Iterator[list[str]]:
        for size in (12, 130_000):
            for name, scores in shapes(size).items():
                rivals = {"ours": partial(flip, scores), "peer": partial(peers.opendp_flip, scores)}
                work = f"Permute-and-flip on {size:,} {name}"
                yield beside(work, "OpenDP", race_of_means(rivals, ROUNDS[size]))
        for size in (1_000, 1_000_000):
            scores = shapes(size)["normal floats"]
            rivals = {"ours": partial(sample, scores), "peer": partial(peers.choice, scores, 10**6)}
            work = f"A million draws among {size:,} normal floats"
            yield beside(work, "NumPy `choice`", race_of_means(rivals, 10))

    table("Other draws", ["Draws", "expmech", "Peer", "Speed-up"], rows())


def overheads() -> None:
    size = 1_000_000
    scores, rng = shapes(size)["normal floats"], np.random.default_rng(0)
    tracemalloc.start()
    select(scores)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    run = partial(subprocess.run, check=True)
    imports = race(
        {
            name: partial(run, [sys.executable, "-c", f"import {name}"])
            for name in ("numpy", "expmech")
        },
        20,
    )
    varied = [
        scores,
        np.zeros(size),
        1e4 * scores,
        np.sort(scores),
        -rng.exponential(700, size),
        np.eye(1, size)[0] * 1e9,
    ]
    rows = [
        ["Extra memory for 10⁶ floats, as a share of the input", f"{peak / scores.nbytes:.1%}"],
        [
            "`import expmech` over `import numpy`, whole process",
            f"{imports['expmech'] / imports['numpy']:.2f}",
        ],
    ]
    for name, way in (("exponential", select), ("permute-and-flip", flip)):
        spread = race(
            {str(i): partial(way, values) for i, values in enumerate(varied)}, 15
        ).values()
        rows.append(
            [
                f"Slowest over fastest of six shapes of 10⁶ floats, {name}",
                f"{max(spread) / min(spread):.2f}",
            ]
        )
    law = race(
        {"law": expmech.PermuteAndFlip(scores[:10_000], epsilon=1, sensitivity=1).probabilities}
    )
    rows.append(["`PermuteAndFlip.probabilities()` for 10,000 candidates", duration(law["law"])])
    table("Overheads", ["Measure", "Value"], rows)
