"""Download the SemEval-2020 Task 10 corpus from its organisers, and check it."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "It prints the corpus's folder. Set EMPHASIS_CORPUS to use a folder of your own."
    )


def run(options: Namespace) -> None:
    from training.data.download import download_corpus

    print(download_corpus())
