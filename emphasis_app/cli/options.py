"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from emphasis_core.models.catalog import DEFAULT_MODEL
from emphasis_core.poster.canvas import DEFAULT_SHAPE, SHAPES
from emphasis_core.poster.looks import DEFAULT_LOOK, LOOKS
from emphasis_core.selection.choices import Choices

MODEL_HELP = "a name from `emphasis models`, a model folder, or a Hub repo"


def add_model_and_choices(parser: ArgumentParser, usual: str = DEFAULT_MODEL) -> None:
    default = f"{usual}; for other languages, multilingual once it is downloaded"
    parser.add_argument("--model", help=f"{MODEL_HELP} (default: {default})")
    parser.add_argument(
        "--top",
        type=_positive,
        metavar="N",
        help="select N words (default: those that stand out)",
    )
    parser.add_argument(
        "--density", type=float, metavar="D", help="select this share of the words, from 0 to 1"
    )
    parser.add_argument(
        "--keep-bold", action="store_true", help="take the text's own **marks** as the selection"
    )
    for name in ("always", "never"):
        parser.add_argument(
            f"--{name}",
            action="append",
            default=[],
            metavar="WORD",
            help=f"{name} select this word or phrase; repeat it for several",
        )


def add_design(parser: ArgumentParser) -> None:
    design = parser.add_argument_group("design")
    design.add_argument("--look", choices=LOOKS, default=DEFAULT_LOOK)
    design.add_argument(
        "--shape", default=DEFAULT_SHAPE, help=f"{', '.join(SHAPES)}, or pixels such as 1200x630"
    )
    design.add_argument(
        "--kit", type=Path, metavar="FILE", help="a TOML file of your colours, fonts and pictures"
    )


def read_choices(options: Namespace) -> Choices:
    return Choices.of(
        options.top, options.density, options.keep_bold, options.always, options.never
    )


def _positive(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise ArgumentTypeError(f"{value!r} is not a whole number of 1 or more")
    return int(value)
