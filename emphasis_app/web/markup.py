"""Small pieces of markup."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import starmap
from pathlib import Path

from emphasis_core.exports import markup
from emphasis_core.locations import ASSETS, home

# Gradio evaluates templates as JavaScript, so their syntax is kept out of the markup altogether.
_RISKY = {ord(character): f"&#{ord(character)};" for character in "\"'`${}@\\"}
_FOLDERS = re.compile(r"(?<![\w:/.])(?:/[^\s/\"']+)+/|\b[A-Z]:\\(?:[^\s\\]+\\)+")


def escape(text: str) -> str:
    """Safe as an element's text and as an attribute's value."""
    if text.isalnum() or text in ("", " "):
        return text
    return markup.escape(text).translate(_RISKY)


def without_paths(message: str) -> str:
    """The server's folders are no visitor's business. A file keeps its own name."""
    for folder in (home(), ASSETS, Path.home()):  # These may have spaces in their names.
        message = message.replace(f"{folder}{os.sep}", "/folder/") if folder.name else message
    return _FOLDERS.sub("…/", message)


def notice(text: str, *, problem: bool = False) -> str:
    kind, role = ("problem", "alert") if problem else ("", "status")
    shown = without_paths(text) if problem else text
    return f'<p class="notice {kind}" role="{role}">{escape(shown)}</p>'


def hint(text: str) -> str:
    return f'<p class="hint">{escape(text)}</p>'


def heading(title: str, explanation: str = "") -> str:
    return f'<h2 class="heading">{escape(title)}</h2>' + (hint(explanation) if explanation else "")


def progress_bar(label: str, done: float, total: float) -> str:
    bar = f'<progress value="{done}" max="{total or 1}"></progress>'
    return f'<label class="progress">{escape(label)}{bar}</label>'


def table(
    header: Sequence[str],
    rows: Iterable[Sequence[str]],
    *,
    escaped: bool = False,
    folds: bool = False,
) -> str:
    """Each row's first cell is its heading. With `escaped`, the rows' cells are markup already.

    On a narrow screen, a table that `folds` has a block for each row. Any other scrolls sideways.
    """
    shown = str if escaped else escape
    labels = [f' data-label="{escape(name)}"' if folds else "" for name in header[1:]]

    def row(first: str, *rest: str) -> str:
        cells = (f"<td{label}>{shown(c)}</td>" for label, c in zip(labels, rest, strict=True))
        return f'<tr><th scope="row">{shown(first)}</th>{"".join(cells)}</tr>'

    head = "".join(f'<th scope="col">{escape(name)}</th>' for name in header)
    return (
        f'<div class="scroll" tabindex="0"><table class="{"sheet folding" if folds else "sheet"}">'
        f"<thead><tr>{head}</tr></thead><tbody>{''.join(starmap(row, rows))}</tbody></table></div>"
    )


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(10, round(seconds, -1)):.0f} seconds"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} minutes"
    return f"{seconds / 3600:.1f} hours" if seconds < 48 * 3600 else f"{seconds / 86400:.0f} days"
