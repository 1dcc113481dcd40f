"""Parse the command line, run the command, and turn bad input into one line and exit code 2."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from emphasis_app.cli import (
    batch,
    compare,
    data,
    deploy,
    distill,
    evaluate,
    models,
    predict,
    serve,
    suggest,
    train,
)
from emphasis_core.errors import EmphasisError, brief
from emphasis_core.exports.runs import holdable

_COMMANDS = (
    serve,
    suggest,
    batch,
    compare,
    models,
    data,
    predict,
    evaluate,
    train,
    distill,
    deploy,
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise EmphasisError(f"{message}. See `{self.prog} --help`.")


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    parser = _Parser(
        prog="emphasis",
        description="See which words of a text deserve emphasis.",
        allow_abbrev=False,
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in _COMMANDS:
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    try:
        options = parser.parse_args(arguments)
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
        remedy = "Free some space" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Mend that"
        return _fail(
            f"{error.filename or 'The system says'}: {brief(error)}. {remedy} and run this again.",
            1,
        )
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and "memory" not in str(error):  # How torch reports it.
            raise
        return _fail("Memory ran out. Use a smaller backbone or batch, or frozen tuning.", 1)
    return 0


def _fail(message: str, code: int) -> int:
    print("emphasis:", " ".join(holdable(message).split()), file=sys.stderr)
    return code
