"""The `expmech` command. Standard output holds the answer alone, and an error is one line."""

import io
import sys
from typing import Annotated

import typer
from typer.core import TyperGroup
from typer.main import get_group

from .. import __version__
from .._errors import Error
from .._text import printable
from . import _audit, _ledger, _oracle, _plan, _release, _select, _tools
from ._job import job_commands

app = typer.Typer(add_completion=False, help="Publish private statistics, by proved mechanisms.")
for command in (
    _select.select,
    _plan.plan,
    _release.release,
    _ledger.ledger,
    _audit.audit,
    _tools.vectors,
    _tools.explore,
):
    app.command()(command)
app.add_typer(_oracle.oracle, name="oracle")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


@app.callback()
def _before_the_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Options that come before the command."""


def _commands() -> TyperGroup:
    """The jobs, the commands above, and `inspect`."""
    jobs, inspections = job_commands()
    about = "Show how a job reads its data. NOT PRIVATE. Put `inspect` before the job's arguments."
    inspect = TyperGroup(name="inspect", commands=inspections, help=about, rich_markup_mode="rich")
    group = get_group(app)
    group.commands = {str(c.name): c for c in (*jobs, *group.commands.values(), inspect)}
    return group


def main(arguments: list[str] | None = None) -> None:
    """Run the command line. Exit code 2 is bad input; 1 is an audit's fault or a lost answer."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):  # an answer that was paid for must not be lost
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(_commands()(arguments or ["--help"], "expmech", standalone_mode=False) or 0)
    except typer.TyperException as error:
        message = error.format_message()
    except typer.Abort:
        sys.exit(130)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except (Error, ImportError) as error:
        message = str(error)
    print("expmech:", *map(printable, message.split()), file=sys.stderr)
    sys.exit(2)
