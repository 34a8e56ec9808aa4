"""The command line: options in, exit code out. This is the only place that turns errors into messages."""

import io
import sqlite3
import sys
from importlib import import_module
from typing import Annotated

import typer

from compactaudit.cli.terminal import emit, flush_output, say
from compactaudit.errors import CompactAuditError
from compactaudit.version import __version__

COMMANDS = (
    "audit",
    "install",
    "search",
    "rescue",
    "review",
    "label",
    "trace",
    "list",
    "demo",
    "lint",
    "replay",
    "survey",
    "uninstall",
    "hook",
)
"""Each is a module of this package with a function `command`, whose docstring is its help."""


def _show_version(wanted: bool) -> None:
    if wanted:
        emit(f"compactaudit {__version__}\n")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Find out what a coding agent's compaction dropped, and whether git or your notes still hold it.

    Example: run `compactaudit audit` in your project's folder.
    """


def build_app(first_argument: str = "") -> typer.Typer:
    """The application. When the first argument names a command, only that command is imported."""
    app = typer.Typer(
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name in [first_argument] if first_argument in COMMANDS else COMMANDS:
        app.command(name)(import_module(f"compactaudit.cli.{name}").command)
    return app


def main(arguments: list[str] | None = None) -> None:
    """Run the command line and exit: 0 for success, 1 for a finding, 2 for bad usage or input."""
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        if sys.stdout is None:
            raise CompactAuditError("Cannot write the result: standard output is closed.")
        build_app(arguments[0] if arguments else "")(arguments, prog_name="compactaudit")
    except SystemExit as stop:
        # Typer exits with 1 when the reader of its help has gone, and here 1 means a finding.
        if not isinstance(stop.__context__, BrokenPipeError):
            raise
    except (CompactAuditError, OSError, sqlite3.Error) as error:
        say(f"error: {error}")
        flush_output()
        sys.exit(2)
    except MemoryError:
        say("error: Out of memory. Audit one compaction at a time, with the default --scope.")
        sys.exit(2)
