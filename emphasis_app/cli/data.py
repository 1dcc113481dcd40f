"""Download a corpus from its organisers, and check it."""

from argparse import ArgumentParser, Namespace

from training.data.corpora import PUBLIC_CORPORA, QUOTES
from training.data.download import download_corpus


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "corpus",
        nargs="?",
        choices=PUBLIC_CORPORA,
        default=QUOTES.name,
        help="quotes is SemEval-2020 Task 10, and slides is CAD21 (default: %(default)s)",
    )
    parser.epilog = (
        "It prints the corpus's folder. "
        "Set EMPHASIS_CORPUS or EMPHASIS_SLIDES to use a folder of your own."
    )


def run(options: Namespace) -> None:
    print(download_corpus(PUBLIC_CORPORA[options.corpus]))
