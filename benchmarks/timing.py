"""Timing rivals side by side, and printing Markdown tables."""

import math
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

type Work = Callable[[], object]


def race(rivals: Mapping[str, Work], rounds: int = 5) -> dict[str, float]:
    """Each rival's best wall-clock seconds for one call, over interleaved rounds.

    Quick calls are timed in batches of 10 ms. One that takes over a second is timed once.
    """

    def seconds(work: Work, calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            work()
        return (time.perf_counter() - start) / calls

    best = {name: seconds(work, 1) for name, work in rivals.items()}
    for _ in range(rounds):
        for name, work in rivals.items():
            if best[name] < 1:
                best[name] = min(best[name], seconds(work, math.ceil(0.01 / best[name])))
    return best


def race_of_means(rivals: Mapping[str, Work], rounds: int) -> dict[str, float]:
    """Mean seconds, for work whose time is itself random: there the best time is only luck."""
    runs = [race(rivals, 0) for _ in range(rounds + 1)][1:]
    return {name: sum(run[name] for run in runs) / rounds for name in rivals}


class Cost(NamedTuple):
    """What a command took."""

    seconds: float
    processor_seconds: float
    megabytes: float


def measured(command: list[str]) -> Cost:
    """Run a command. A small process starts it, since a child inherits its peak of memory."""
    starter = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(*resource.getrusage(resource.RUSAGE_CHILDREN)[:3])"
    )
    start = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-c", starter, *command])
    user, system, peak = map(float, output.split()[-3:])
    megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Cost(time.perf_counter() - start, user + system, megabytes)


def duration(seconds: float) -> str:
    """Three digits, and a unit."""
    scale, unit = (
        (1, "s") if seconds >= 0.9995 else (1e3, "ms") if seconds >= 9.995e-4 else (1e6, "µs")
    )
    return f"{seconds * scale:.3g} {unit}"


def times(ratio: float) -> str:
    """A ratio, rounded down."""
    digits = 0 if ratio >= 10 else 1 if ratio >= 1 else 2
    return f"{math.floor(ratio * 10**digits) / 10**digits:,.{digits}f}×"


def beside(work: str, peer: str, seconds: Mapping[str, float]) -> list[str]:
    """A row with our time and our speed-up, from our seconds and then the peer's."""
    ours, theirs = seconds.values()
    return [work, duration(ours), peer, times(theirs / ours)]


#: The tables that have been printed, each as its lines.
printed: list[list[str]] = []


def table(title: str, header: list[str], rows: Iterable[list[str]]) -> None:
    """Print each row as soon as it is measured."""
    lines = [f"| {' | '.join(header)} |", f"|{'---|' * len(header)}"]
    print(f"\n### {title}\n", *lines, sep="\n")
    for row in rows:
        lines.append(f"| {' | '.join(row)} |")
        print(lines[-1], flush=True)
    printed.append(lines)


def with_table(page: str, lines: list[str]) -> str:
    """The page, with this table in place of the one that has its header, if just one has."""
    found = list(re.finditer(rf"^{re.escape(lines[0])}(\n\|.*)+", page, re.MULTILINE))
    if len(found) != 1:
        print(f"The page has {len(found)} tables with the header {lines[0]}", file=sys.stderr)
        return page
    return page[: found[0].start()] + "\n".join(lines) + page[found[0].end() :]
