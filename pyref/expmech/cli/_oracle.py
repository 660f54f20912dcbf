"""The commands about the Lean sampler."""

import typer

from ._output import progress
lazy from .._oracle import build as building

oracle = typer.Typer(help="The proved program that draws with `--sampler lean`.")


@oracle.command()
def build() -> None:
    """Build it into the user's cache, and print its path. It needs Lean, and no Mathlib."""
    with progress("Building the oracle, which takes a minute or two"):
        program = building.build()
    print(program)
