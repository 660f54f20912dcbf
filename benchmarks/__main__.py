"""Print the benchmarks' tables: `python -m benchmarks [PART ...] [--plots FOLDER] [--into PAGE]`.

The part `timings` stands for those in `TIMINGS`, which fill most of `docs/performance.md`.
`--hepth HEPTH.n4096.npy` adds the rows for that histogram, which `hepth.py` describes.
"""

import argparse
import compileall
import platform
from importlib.metadata import version
from pathlib import Path

import expmech

from . import (
    assurance,
    gaussian,
    groups,
    jobs,
    many_people,
    plots,
    quantiles,
    reading,
    samplers,
    selection,
    sums,
    sweep,
    timing,
    top_auto,
    top_k,
)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", help="default: all of them")
parser.add_argument("--plots", type=Path, help="a folder for the plots")
parser.add_argument("--hepth", type=Path, help="the path of DPBench's HEPTH histogram")
parser.add_argument("--into", type=Path, help="a page, whose tables of the same header to replace")
arguments = parser.parse_args()
TIMINGS = {
    "quantile-speed": quantiles.speed,
    "top-speed": top_k.speed,
    "group-speed": reading.groups,
    "since-0.2.0": reading.since_0_2,
    "interfaces": jobs.interfaces,
    "commands": jobs.commands,
    "files": reading.files,
    "engines": reading.engines,
    "exponential": lambda: selection.exponential(arguments.plots),
    "forms": selection.forms,
    "other-draws": selection.other_draws,
    "overheads": selection.overheads,
}
PARTS = TIMINGS | {
    "quantile-errors": lambda: quantiles.errors(arguments.hepth),
    **{f"sweep-{name.replace('_', '-')}": part for name, part in sweep.PARTS.items()},
    "loose-bounds": quantiles.loose_bounds,
    "coverage": quantiles.coverage,
    "top-errors": lambda: top_k.errors(arguments.hepth),
    "gaussian": gaussian.main,
    "top-auto": lambda: top_auto.main(arguments.hepth),
    "sum-errors": sums.main,
    "unlisted": top_k.unlisted,
    "groups-found": groups.found,
    "gate-shares": groups.shares,
    "curves": lambda: plots.against_epsilon(
        {"Deciles": quantiles.curves(), "Top 50": top_k.curves(arguments.hepth)},
        (arguments.plots or Path("build")) / "peers.png",
    ),
    "samplers": samplers.ratios,
    "sampler-examples": samplers.examples,
    "audits": assurance.audits,
    "faults": assurance.faults,
    "false-alarms": assurance.false_alarms,
    "people-speed": many_people.speed,
    "people-memory": many_people.memory,
}
if set(arguments.parts) - {"timings", *PARTS}:
    parser.error(f"the parts are timings, {', '.join(PARTS)}")
compileall.compile_dir(Path(expmech.__file__).parent, quiet=1)  # as an installer does
libraries = "numpy", "opendp", "diffprivlib", "pandas", "polars", "pyarrow", "duckdb"
print(f"Python {platform.python_version()}", *(f"{n} {version(n)}" for n in libraries), sep=", ")
for asked in arguments.parts or PARTS:
    for part in TIMINGS if asked == "timings" else [asked]:
        PARTS[part]()
        while arguments.into and timing.printed:
            page = timing.with_table(arguments.into.read_text("utf-8"), timing.printed.pop())
            arguments.into.write_text(page, "utf-8")
if arguments.plots:
    plots.errors(arguments.plots / "errors.png")
