"""Train a model. The same command again resumes the run, or joins it as another worker."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from training.recipes.recipe import Recipe


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "recipe", metavar="PRESET_OR_TOML", help="a preset such as style or quick, or a recipe file"
    )
    add_run_arguments(parser)


def add_run_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="DIR/model is the result"
    )
    parser.add_argument(
        "--corpus",
        type=Path,
        metavar="FILE",
        help="a corpus file, or lines with **bold** words (default: the recipe's corpora)",
    )
    parser.add_argument(
        "--dev", type=Path, metavar="FILE", help="labelled texts to report scores on"
    )
    parser.add_argument(
        "--storage",
        default=os.environ.get("EMPHASIS_STORAGE"),
        metavar="URL",
        help="a PostgreSQL address, to share the search between machines (or set EMPHASIS_STORAGE)",
    )


def run(options: Namespace) -> None:
    from training.migrations.runs import recipe_for

    train_recipe(recipe_for(options.out, options.recipe), options)


def train_recipe(recipe: "Recipe", options: Namespace) -> None:
    from training.migrations.runs import data_for
    from training.runs.run import Run

    data = data_for(options.out, recipe, options.corpus, options.dev)
    opened = Run.open(options.out, recipe, data, _say)

    from training.pipeline import train  # After the checks: importing torch takes seconds.

    print(train(opened, options.storage))


def _say(message: object) -> None:
    print(message, file=sys.stderr, flush=True)
