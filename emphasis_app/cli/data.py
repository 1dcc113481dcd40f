"""Download the corpora and the other texts that the presets learn from, and check them."""

from argparse import ArgumentParser, Namespace

from training.data.shared_tasks import QUOTES, SHARED_TASKS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "corpus",
        nargs="?",
        choices=[*SHARED_TASKS, "all"],
        default=QUOTES.name,
        help="quotes is SemEval-2020 Task 10, slides is CAD21, and all is everything that the "
        "shipped models learnt from (default: %(default)s)",
    )
    parser.epilog = (
        "It prints the folders. Set EMPHASIS_CORPUS or EMPHASIS_SLIDES to use a folder of your own."
    )


def run(options: Namespace) -> None:
    from training.data.documents import read_documents
    from training.data.download import download_corpus
    from training.data.short_texts import short_text_sources

    for name, task in SHARED_TASKS.items():
        if options.corpus in (name, "all"):
            print(download_corpus(task))
    if options.corpus == "all":
        for source in (*short_text_sources(), *read_documents()):
            print(source.checkout(), flush=True)
