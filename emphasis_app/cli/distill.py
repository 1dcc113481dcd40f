"""Label unlabelled texts with teachers, and train a student on those and the gold labels."""

from argparse import ArgumentParser, Namespace

from emphasis_app.cli.options import MODEL_HELP
from emphasis_app.cli.train import add_run_arguments, train_recipe


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "student",
        nargs="?",
        default="student",
        metavar="PRESET_OR_TOML",
        help="the student's recipe (default: %(default)s)",
    )
    parser.add_argument(
        "--teacher",
        action="append",
        metavar="MODEL",
        help=f"{MODEL_HELP}; repeat it for the mean of several (default: train the recipe's own)",
    )
    parser.add_argument(
        "--texts",
        action="append",
        metavar="SOURCE",
        help="a file with one text a line, short-texts, fortunes, wordnet or corpus-test; "
        "repeat it for several (default: the recipe's)",
    )
    add_run_arguments(parser)


def run(options: Namespace) -> None:
    from training.distillation.student import student_recipe
    from training.migrations.runs import recipe_for

    student = recipe_for(options.out, options.student)
    train_recipe(student_recipe(student, options.teacher or [], options.texts or []), options)
