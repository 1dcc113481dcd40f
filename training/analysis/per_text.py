"""A row for each text or slide: what was marked, what was predicted, and the Match."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from emphasis_core.formats.tables.csv_writing import guarded
from training.data.example import Example
from training.data.typed import TypedText
from training.evaluation.metric import Matches

_TOP = 4


def per_text_csv(
    examples: Sequence[Example],
    scores: Sequence[np.ndarray],
    matches: Matches,
    against: Matches | None = None,
) -> str:
    """The matches have a row for each text, or for each slide. An empty cell does not count."""
    figures = dict(
        zip((f"match_{m}" for m in matches.depths), 100 * matches.by_text.T, strict=True)
    )
    figures["mean"] = matches.text_means
    if against:
        figures["against"] = against.text_means
        figures["difference"] = figures["mean"] - figures["against"]
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(["id", "text", "tokens", "marked_most", "predicted", *figures])
    for row, cells in enumerate(_texts(examples, scores)):
        values = ("" if np.isnan(own[row]) else f"{own[row]:.3f}" for own in figures.values())
        writer.writerow([*map(guarded, cells), *values])
    return "\ufeff" + file.getvalue()  # Without the mark, Excel misreads UTF-8.


def _texts(examples: Sequence[Example], scores: Sequence[np.ndarray]) -> Iterator[list[str]]:
    pairs = zip(examples, scores, strict=True)
    for _, group in groupby(pairs, key=lambda pair: pair[0].slide or object()):
        lines, own = zip(*group, strict=True)
        tokens = [token for line in lines for token in line.tokens]
        gold = np.concatenate([line.shares for line in lines])
        yield [
            lines[0].slide or lines[0].ids[0].rpartition("_")[0] or lines[0].ids[0],
            TypedText.of_lines(lines).text,
            str(len(tokens)),
            " ".join(tokens[index] for index in _top(gold) if gold[index]),
            " ".join(tokens[index] for index in _top(np.concatenate(own))),
        ]


def _top(values: np.ndarray) -> np.ndarray:
    return np.argsort(-values, kind="stable")[:_TOP]
