"""Whether a selection keeps a text's meaning. The cases are model-written and model-labelled."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from emphasis_core import Document, Emphasizer
from tests.support.making import CASES

HARD_CASES = CASES / "hard.jsonl"

Case = dict[str, Any]


def read_cases(path: Path) -> list[Case]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def faults(emphasizer: Emphasizer, case: Case) -> Iterator[str]:
    """The kinds of check that a case fails, at the default amount or at top 1, 2 or 3."""
    for top in (None, 1, 2, 3):
        document = emphasizer(case["text"], top=top)
        is_needed = any(_selected(document, case.get("scope", "")))
        if is_needed and not all(_selected(document, case["negation"])):
            yield "negation"
        if any(_selected(document, case.get("never", ""))):
            yield "never"
        yield from ("whole" for p in case.get("whole", ()) if len(set(_selected(document, p))) > 1)
    everything = emphasizer(case["text"], top=20)
    if not all(_selected(everything, case.get("selectable", ""))):
        yield "selectable"


def _selected(document: Document, phrase: str) -> list[bool]:
    """For the words of a phrase, in order, whether they are selected."""
    found, cursor = [], max(document.text.find(phrase), 0)
    for part in phrase.split():
        start = document.text.index(part, cursor)
        cursor = start + len(part)
        within = (word for word in document.words if word.start < cursor and start < word.end)
        found += [word.selected for word in within if not word.is_punctuation]
    return found
