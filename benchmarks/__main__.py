"""Print the benchmarks' tables: `python -m benchmarks [PART ...] [--plots FOLDER]`.

`--hepth HEPTH.n4096.npy` adds the rows for that histogram, which `hepth.py` describes.
"""

import argparse
import compileall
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
    top_auto,
    top_k,
)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", help="default: all of them")
parser.add_argument("--plots", type=Path, help="a folder for the plots")
parser.add_argument("--hepth", type=Path, help="the path of DPBench's HEPTH histogram")
arguments = parser.parse_args()
PARTS = {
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
    "exponential": lambda: selection.exponential(arguments.plots),
    "floats": selection.floats,
    "flip": selection.permute_and_flip,
    "forms": selection.forms,
    "draws": selection.many_draws,
    "overheads": selection.overheads,
    "jobs": jobs.against_peers,
    "interfaces": jobs.interfaces,
    "commands": jobs.commands,
    "quantile-speed": quantiles.speed,
    "top-speed": lambda: top_k.speed(arguments.hepth),
    "oracle": assurance.oracle,
    "samplers": samplers.ratios,
    "audits": assurance.audits,
    "faults": assurance.faults,
    "false-alarms": assurance.false_alarms,
    "files": reading.files,
    "groups": reading.groups,
    "engines": reading.engines,
    "people-speed": many_people.speed,
    "people-memory": many_people.memory,
}
if set(arguments.parts) - set(PARTS):
    parser.error(f"the parts are {', '.join(PARTS)}")
compileall.compile_dir(Path(expmech.__file__).parent, quiet=1)  # as an installer does
print(*(f"{name} {version(name)}" for name in ("numpy", "opendp", "diffprivlib")), sep=", ")
for part in arguments.parts or PARTS:
    PARTS[part]()
if arguments.plots:
    plots.errors(arguments.plots / "errors.png")
