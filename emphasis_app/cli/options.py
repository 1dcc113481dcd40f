"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError

from emphasis_core.models.catalog import DEFAULT_MODEL

MODEL_HELP = "a name from `emphasis models`, a model folder, or a Hub repo"


def add_model_and_top(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model", default=DEFAULT_MODEL, help=f"{MODEL_HELP} (default: %(default)s)"
    )
    parser.add_argument(
        "--top",
        type=_positive,
        metavar="N",
        help="select N words (default: the scores decide how many)",
    )


def _positive(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise ArgumentTypeError(f"{value!r} is not a whole number of 1 or more")
    return int(value)
