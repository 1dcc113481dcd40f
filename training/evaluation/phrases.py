"""How well a span model's selections match the phrases that were marked in held-out texts."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from emphasis_core import Document
from emphasis_core.exports.segments import phrases
from emphasis_core.files import write_whole
from emphasis_core.models.settings import SelectionRule
from emphasis_core.selection.choices import Choices
from emphasis_core.strict_model import StrictModel
from emphasis_core.text.words import Span, fold
from training.evaluation.report import PhraseResult
from training.evaluation.selection import SelectionTask

HELD_OUT_FILE = "held-out.json"


class HeldOutLine(StrictModel):
    """It quotes a training text, so it is kept in the run and never in the model's folder."""

    text: str
    marked: list[Span]
    selected: list[Span]

    @property
    def is_exact(self) -> bool:
        return self.marked == self.selected


_LINES = TypeAdapter(list[HeldOutLine])


def held_out_lines(task: SelectionTask, rule: SelectionRule) -> list[HeldOutLine]:
    def line(document: Document, marked: np.ndarray) -> HeldOutLine:
        gold = document.with_selection(
            w for w, on in zip(document.words, marked, strict=True) if on
        )
        return HeldOutLine(text=document.text, marked=phrases(gold), selected=phrases(document))

    return list(map(line, task.documents(rule, Choices()), task.marked))


def write_held_out_lines(run: Path, lines: list[HeldOutLine]) -> None:
    write_whole(run / HELD_OUT_FILE, _LINES.dump_json(lines))


def read_held_out_lines(run: Path) -> list[HeldOutLine]:
    path = run / HELD_OUT_FILE
    return _LINES.validate_json(path.read_bytes()) if path.exists() else []


def phrase_result(corpus: str, task: SelectionTask, rule: SelectionRule) -> PhraseResult:
    pairs = list(zip(task.documents(rule, Choices()), task.marked, strict=True))
    with_bold = [(document, gold) for document, gold in pairs if gold.any() and document.ranking()]
    in_a_document = zip(task.documents(rule, Choices(may_be_empty=True)), task.marked, strict=True)
    outcomes = {
        "Best word": [gold[document.ranking()[0]] for document, gold in with_bold],
        "F1": [_f1(with_bold)],
        "Exact": [line.is_exact for line in held_out_lines(task, rule)],
        "Strongest word selected": [document.top(1)[0].selected for document, _ in with_bold],
        "Left plain": [
            not document.selection for document, gold in in_a_document if not gold.any()
        ],
    }
    figures = {name: round(100 * float(np.mean(own)), 1) for name, own in outcomes.items() if own}
    return PhraseResult(corpus=corpus, texts=len(pairs), figures=figures)


def _f1(pairs: Sequence[tuple[Document, np.ndarray]]) -> float:
    from spacy.lang.en.stop_words import STOP_WORDS

    counted = [
        (word.selected, bool(is_marked))
        for document, gold in pairs
        for word, is_marked in zip(document.words, gold, strict=True)
        if not word.is_punctuation and fold(word.text) not in STOP_WORDS
    ]
    return 2 * counted.count((True, True)) / max(sum(map(sum, counted)), 1)
