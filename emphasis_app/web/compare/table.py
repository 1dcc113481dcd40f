"""The board as tab-separated text, which a spreadsheet takes as a table."""

import csv
import io
from collections.abc import Sequence

from emphasis_core.comparison.rows import Row
from emphasis_core.formats.tables.csv_writing import guarded


def board_table(rows: Sequence[Row]) -> str:
    """A column for each word, with its scores as the tooltips have them."""
    if not rows:
        return ""
    file = io.StringIO()
    writer = csv.writer(file, dialect="excel-tab", lineterminator="\n")
    words = rows[0].document.words
    writer.writerow(map(guarded, ["Row", "Weight", *(word.text for word in words)]))
    if words and words[-1].passage:
        passages = (f"{w.passage + 1}{'' if w.role == 'body' else f' ({w.role})'}" for w in words)
        writer.writerow(["Passage, whose scores add up to 100%", "", *passages])
    for row in rows:
        weight = "" if row.weight is None else f"{row.weight:.1%}"
        scores = (f"{word.score:.1%}" for word in row.document.words)
        writer.writerow([guarded(row.name), weight, *scores])
    return file.getvalue()
