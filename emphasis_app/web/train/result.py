"""What a finished run learnt, and the way to use it."""

from collections.abc import Sequence
from urllib.parse import urlencode

from emphasis_app.web.markup import escape, hint, table
from emphasis_app.web.widgets.verdict import verdict
from emphasis_core.text.words import Span
from training.evaluation.phrases import HeldOutLine, read_held_out_lines
from training.evaluation.report import read_report
from training.jobs.job import Job

_LINES_SHOWN = 4
_ANY_TEXT = "Small habits build tall houses."


def result(job: Job, is_owner: bool) -> str:
    """The held-out lines are training texts, so only the owner sees them."""
    spans, report = job.recipe.spans, read_report(job.model_folder)
    lines = read_held_out_lines(job.folder) if is_owner and spans and spans.literal else []
    judged = verdict(report) if report else ""
    address = "?" + urlencode(
        {"model": f"runs/{job.name}", "text": lines[0].text if lines else _ANY_TEXT}
    )
    link = f'<p><a class="open-run" href="{escape(address)}">Open in Studio</a></p>'
    link += hint(f"Every tab and command now has the model runs/{job.name}.")
    if not lines:
        return judged + link
    right, wrong = ([line for line in lines if line.is_exact == each] for each in (True, False))
    rows = (
        [
            "✓" if line.is_exact else "✗",
            _bold(line.text, line.marked),
            _bold(line.text, line.selected),
        ]
        for line in (*right[:_LINES_SHOWN], *wrong[:_LINES_SHOWN])
    )
    compared = table(["Right", "Your bold", "The model’s"], rows, escaped=True, folds=True)
    return (
        f'<p class="estimate">{_share(right, lines)}</p>'
        + hint("Each line was marked by a model that had not seen it. The final one saw them all.")
        + link
        + f'<div class="held-out">{compared}</div>'
        + f"<details><summary>Against fast and chance</summary>{judged}</details>"
    )


def _share(right: Sequence[HeldOutLine], lines: Sequence[HeldOutLine]) -> str:
    return f"{len(right)} of {len(lines)} lines exactly right ({len(right) / len(lines):.0%})"


def _bold(text: str, spans: Sequence[Span]) -> str:
    parts, done = [], 0
    for start, end in spans:
        parts.append(f"{escape(text[done:start])}<b>{escape(text[start:end])}</b>")
        done = end
    return "".join(parts) + escape(text[done:])
