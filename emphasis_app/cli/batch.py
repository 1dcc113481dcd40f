"""Score a file of texts."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from emphasis_app.cli.options import add_model_and_choices, read_choices
from emphasis_core import Emphasizer

_FORMATS = ".txt, .csv, .tsv, .xlsx, .jsonl, .srt or .vtt"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=_FORMATS)
    parser.add_argument(
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help="its extension chooses the format",
    )
    parser.add_argument("--column", help="the heading or key of the texts")
    parser.add_argument("--sheet", help="a workbook's sheet (default: the one with the most texts)")
    parser.add_argument("--encoding", help="such as cp1250 (default: detected)")
    parser.add_argument(
        "--separator", help="of a table's cells: a character, tab or none (default: detected)"
    )
    add_model_and_choices(parser)


def run(options: Namespace) -> None:
    from tqdm import tqdm

    from emphasis_core.batch.job import Batch

    choices = read_choices(options)
    batch = Batch.read(
        options.file, options.column, options.sheet, options.encoding, options.separator
    )
    batch = batch.with_marks(options.column) if choices.keep_bold else batch
    batch.check_output(options.output)
    documents = batch.score(Emphasizer.load(options.model), choices)
    count = len(batch.table.rows)
    notices = batch.write(
        tqdm(documents, total=count, unit=" texts", leave=False, disable=None), options.output
    )
    print(*notices, f"Wrote {count:,} text(s).", sep="\n", file=sys.stderr)
