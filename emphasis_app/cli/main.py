"""Parse the command line, run the command, and turn bad input into one line and exit code 2."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from emphasis_core import __version__
from emphasis_core.errors import EmphasisError, brief, explaining_missing_packages
from emphasis_core.exports.segments import without_controls
from emphasis_core.files import NO_ROOM

_COMMANDS = (
    *("serve", "suggest", "batch", "compare", "report", "models"),
    *("data", "predict", "evaluate", "train", "distill", "deploy"),
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise EmphasisError(f"{message}. See `{self.prog} --help`.")


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    # As an exception, SIGTERM lets scratch files be cleared away.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    try:
        with explaining_missing_packages("This command"):
            options = _parse(sys.argv[1:] if arguments is None else arguments)
            options.run(options)
        sys.stdout.flush()
    except EmphasisError as error:
        return _fail(str(error), 2)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        sys.unraisablehook = lambda _: None  # A half-written file fails again as it is let go.
        remedy = "Free some space" if error.errno in NO_ROOM else "Mend that"
        return _fail(
            f"{error.filename or 'The system says'}: {brief(error)}. {remedy} and run this again.",
            1,
        )
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and "memory" not in str(error):  # How torch reports it.
            raise
        return _fail("Memory ran out. Use a smaller backbone or batch, or frozen tuning.", 1)
    return 0


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    """A command that is named is the only one imported, which keeps its start quick."""
    parser = _Parser(
        prog="emphasis",
        description="See which words of a text deserve emphasis.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in [name for name in _COMMANDS if name in arguments[:1]] or _COMMANDS:
        module = import_module(f"emphasis_app.cli.{name}")
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser.parse_args(arguments)


def _fail(message: str, code: int) -> int:
    print("emphasis:", " ".join(without_controls(message).split()), file=sys.stderr)
    return code
