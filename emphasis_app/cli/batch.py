"""Give a deck, a document, a table or subtitles back with emphasis, or make posters or captions."""

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from emphasis_app.cli.options import add_design, add_model_and_choices, read_choices
from emphasis_core.exports.segments import without_controls
from emphasis_core.formats.batch import Batch, design_for, next_step
from emphasis_core.formats.catalog import EXTENSIONS
from emphasis_core.formats.protocol import ReadOptions
from emphasis_core.formats.summary import Summary
from emphasis_core.formats.tables.results import EMPHASIS_REPLACED


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=EXTENSIONS)
    parser.add_argument(
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help="its extension chooses the format; .zip and .pdf hold a poster for each text, and "
        ".ass holds styled captions",
    )
    parser.add_argument(
        "--column",
        action="append",
        help="the heading or key of the texts; repeat it for sheets with different headings",
    )
    parser.add_argument("--sheet", help="a workbook's sheet (default: all that have texts)")
    parser.add_argument(
        "--header", action=BooleanOptionalAction, help="whether a table's first row is headings"
    )
    parser.add_argument("--encoding", help="such as cp1250 (default: detected)")
    parser.add_argument(
        "--separator", help="of a table's cells: a character, tab or none (default: detected)"
    )
    parser.add_argument("--colour", help="also colour the emphasis, as in navy or #c2410c")
    parser.add_argument(
        "--track-changes",
        action="store_true",
        help="in a Word file, make each emphasis a revision to accept or reject",
    )
    add_model_and_choices(parser, "prose for decks and documents, or else fast")
    add_design(parser)


def run(options: Namespace) -> None:
    from tqdm import tqdm

    choices = read_choices(options)
    reading = (options.column, options.sheet, options.encoding, options.separator, options.header)
    batch = Batch.read(options.file, ReadOptions.of(*reading))
    batch.check_output(options.output, options.colour, options.track_changes)
    design = design_for(options.file, options.output, options.look, options.shape, options.kit)
    documents = batch.score(batch.emphasizer(options.model), choices)
    count, summary = len(batch.file.texts), Summary(batch)
    progress = tqdm(
        summary.counting(documents), total=count, unit=" texts", leave=False, disable=None
    )
    notices = batch.write(progress, options.output, options.colour, design, options.track_changes)
    if not choices.keep_bold and any(notice.endswith(EMPHASIS_REPLACED) for notice in notices):
        notices.append("To keep the earlier emphasis, run this again with --keep-bold.")
    notices += [str(summary), *next_step(options.output, design)]
    print(*map(without_controls, notices), sep="\n", file=sys.stderr)
