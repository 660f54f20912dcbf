"""A running oracle, which draws each job from the operating system's bytes."""

import json
import subprocess
from contextlib import suppress
from dataclasses import is_dataclass
from fractions import Fraction
from typing import Any, Self

from .._errors import OracleError
from .._privacy.budget import Cost
from .build import program_path


def _exactly(value: Any) -> Any:
    """A fraction, a dataclass or NumPy's integers, for `json`. The oracle takes no floats."""
    if isinstance(value, Fraction):
        return str(value)
    return vars(value) if is_dataclass(value) else value.tolist()


class Oracle:
    """The program, from before the first charge until after the last draw."""

    def __init__(self) -> None:
        """Start it, and see that it answers."""
        if not (program := program_path()).exists():
            raise OracleError(
                "the Lean sampler is not built for this version: run `expmech oracle build`. "
                "Nothing was spent"
            )
        try:
            pipe = subprocess.PIPE
            self._process = subprocess.Popen([program], stdin=pipe, stdout=pipe, encoding="utf-8")
            self._reply({})
        except OSError:
            raise OracleError(
                f"the Lean sampler does not run: delete {program}, and run `expmech oracle build`. "
                "Nothing was spent"
            ) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def _stop(self) -> None:
        self._process.kill()
        with suppress(BrokenPipeError), self._process:
            pass  # leaving it closes its pipes, and waits for it

    def _reply(self, request: dict[str, Any]) -> dict[str, Any]:
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        line = json.dumps(request, default=_exactly, separators=(",", ":"))
        print(line, file=self._process.stdin, flush=True)
        if not (text := self._process.stdout.readline()).endswith("\n"):
            self._stop()
            raise BrokenPipeError
        reply: dict[str, Any] = json.loads(text)
        return reply

    def draw(self, job: str, cost: Cost, **fields: Any) -> Any:
        """The answer of one of the oracle's jobs, which keeps to `cost` or refuses."""
        try:
            reply = self._reply({"op": "draw", "job": job, "charge": vars(cost)} | fields)
        except OSError:
            raise OracleError(
                "the Lean sampler stopped during a draw. There is no answer, and the charge stays"
            ) from None
        if "error" in reply:
            raise OracleError(
                f"the Lean sampler refused a draw, whose charge stays: {reply['error']}"
            )
        return reply["answer"]
