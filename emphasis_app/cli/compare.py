"""Show what each backbone of an ensemble makes of a text, and how they are fused."""

import sys
from argparse import ArgumentParser, Namespace

from emphasis_app.cli.options import MODEL_HELP
from emphasis_core.comparison.rows import Comparison
from emphasis_core.comparison.scoring import compare, find_ensemble
from emphasis_core.errors import has_torch
from emphasis_core.exports.record import json_line
from emphasis_core.exports.segments import without_controls
from emphasis_core.models.catalog import LARGE_ENSEMBLE, SMALL_ENSEMBLE


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT")
    parser.add_argument(
        "--model",
        default=LARGE_ENSEMBLE if has_torch() else SMALL_ENSEMBLE,
        help=f"a fusion: {MODEL_HELP} (default: %(default)s)",
    )
    parser.add_argument(
        "--backbones", metavar="A,B", help="fuse only these, and download no others (default: all)"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(options: Namespace) -> None:
    comparison = compare(find_ensemble(options.model), options.text, options.backbones)
    for notice in comparison.fused.document.notices:
        print(notice, file=sys.stderr)
    print(json_line(comparison.to_record()) if options.json else _table(comparison))


def _table(comparison: Comparison) -> str:
    """A star marks a word that is not in the fusion's own top three."""
    agreed, width = comparison.fused.top, max(len(row.name) for row in comparison.rows)
    lines = [f"{'':{width}}  WEIGHT  TOP THREE (* not among the fusion's)"]
    for row in comparison.rows:
        words = row.document.words
        top = (f"{row.label(i)}{'' if i in agreed else '*'} {words[i].score:.0%}" for i in row.top)
        weight = "" if row.weight is None else f"{row.weight:.1%}"
        lines.append(without_controls(f"{row.name:{width}}  {weight:>6}  {', '.join(top)}"))
    return "\n".join([*lines, "Each pool is rescaled, so that its scores add up to 100%."])
