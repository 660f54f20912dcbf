"""The audits' results, misses and false alarms."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from expmech.audit import check_draws, check_law, check_sampler
from tests import subjects

from .timing import table

UNIT = {"epsilon": 1, "sensitivity": 1}
DELTA = 1e-9


def audits() -> None:
    gated = partial(check_sampler, delta=DELTA)
    draws = partial(check_draws, kinds=subjects.OPENDP_KINDS, sizes=[12, 150], draws=5_000)
    flip = partial(draws, mechanism="permute-and-flip")
    few = {"sizes": [12, 150], "kinds": ["float"]}
    cases = [
        ("expmech's law, in `Decimal`", "`check_law`", check_law, subjects.our_law),
        (
            "expmech's sampler",
            "`check_sampler`",
            partial(check_sampler, bits=None),
            subjects.our_sampler,
        ),
        ("expmech's draws", "`check_draws`", check_draws, subjects.drawer()),
        ("OpenDP, zCDP", "`check_draws`", draws, subjects.opendp_drawer(False)),
        (
            "OpenDP, pure DP",
            "`check_draws`, as permute-and-flip",
            flip,
            subjects.opendp_drawer(True),
        ),
        (
            "diffprivlib `Exponential`",
            "`check_sampler`",
            partial(check_sampler, **few),
            subjects.diffprivlib_sampler,
        ),
        ("The same", f"with `delta={DELTA}`", partial(gated, **few), subjects.diffprivlib_sampler),
        ("NumPy softmax", "`check_law`", partial(check_law, **few), subjects.softmax),
        ("The same", f"with `delta={DELTA}`", partial(check_law, delta=DELTA), subjects.softmax),
    ]

    def rows() -> Iterator[list[str]]:
        for name, call, check, f in cases:
            report = check(f, **UNIT)
            found = [f"{first.kind}, of size {first.delta:.2g}" for first in report.findings[:1]]
            yield [name, call, ": ".join([report.verdict, *found])]

    table("Audits", ["Subject", "Call", "Result"], rows())


def faults(epsilons: Sequence[float] = (0.01, 0.1, 1)) -> None:
    """How many faulty subjects each check finds, and how many right ones it accuses."""
    right = [subjects.softmax, subjects.scaled_softmax, subjects.rounded_law]

    def by_law(law: Callable, epsilon: float) -> str:
        claim = {"epsilon": epsilon, "sensitivity": 1, "delta": DELTA}
        return check_law(lambda scores: law(scores, epsilon), **claim).verdict

    def by_draws(law: Callable, epsilon: float) -> str:
        f = subjects.drawer_of(lambda scores: law(scores, epsilon))
        return check_draws(f, epsilon=epsilon, sensitivity=1, delta=DELTA).verdict

    def row(epsilon: float, name: str, check: Callable) -> list[str]:
        verdicts = {fault: check(law, epsilon) for fault, law in subjects.FAULTS.items()}
        missed = [fault for fault, verdict in verdicts.items() if verdict == "pass"]

        def breaches(some: dict) -> str:
            return f"{sum(verdicts[fault] == 'not private' for fault in some)} of {len(some)}"

        return [
            f"{epsilon:g}",
            f"`{name}`",
            f"{len(verdicts) - len(missed)} of {len(verdicts)}",
            breaches(subjects.LEAKS),
            breaches(subjects.OTHER_LAWS),
            f"{sum(check(law, epsilon) != 'pass' for law in right)} of {len(right)}",
            "; ".join(missed),
        ]

    checks = {"check_law": by_law, "check_draws": by_draws}
    header = ["ε", "Call", "Faults found", "Leaks called `not private`", "Others called so"]
    table(
        "Faulty subjects",
        [*header, "False alarms", "Missed"],
        (row(epsilon, *check) for epsilon in epsilons for check in checks.items()),
    )


def false_alarms(runs: int = 200) -> None:
    def row(level: float) -> list[str]:
        check = partial(check_draws, **UNIT, kinds=["int"], sizes=[], draws=500, false_alarm=level)
        alarms = sum(not check(subjects.drawer(seed)).ok for seed in range(runs))
        return [f"{level:g}", f"{alarms} of {runs:,}"]

    header = ["Stated rate", "Seeds with an alarm"]
    table("False alarms of `check_draws`", header, map(row, (0.001, 0.05, 0.5)))
