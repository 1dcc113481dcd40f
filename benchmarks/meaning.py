"""How often a selection keeps a text's meaning, by kind of case.

The cases in data/meaning.jsonl are model-written and model-labelled. This uses the public API
alone, so it can also be run against an earlier release.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from emphasis_core import Document, Emphasizer

CASES = Path(__file__).parent / "data" / "meaning.jsonl"
KINDS = ("negation", "never", "whole", "selectable")

Case = dict[str, Any]


def read_cases(path: Path = CASES) -> list[Case]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def faults(emphasizer: Emphasizer, case: Case) -> Iterator[str]:
    """The kinds of check that a case fails, at the default amount or at top 1, 2 or 3."""
    for top in (None, 1, 2, 3):
        document = emphasizer(case["text"], top=top)
        if "negation" in case and any(_selected(document, case["scope"])):
            yield from ["negation"] * (not all(_selected(document, case["negation"])))
        yield from ["never"] * any(_selected(document, case.get("never", "")))
        yield from ("whole" for p in case.get("whole", ()) if len(set(_selected(document, p))) > 1)
    everything = emphasizer(case["text"], top=20)
    yield from ["selectable"] * (not all(_selected(everything, case.get("selectable", ""))))


def _selected(document: Document, phrase: str) -> list[bool]:
    """For the words of a phrase, in order, whether they are selected."""
    found, cursor = [], max(document.text.find(phrase), 0)
    for part in phrase.split():
        start = document.text.index(part, cursor)
        cursor = start + len(part)
        within = (word for word in document.words if word.start < cursor and start < word.end)
        found += [word.selected for word in within if not word.is_punctuation]
    return found


def main() -> None:
    cases = read_cases()
    totals = Counter(kind for case in cases for kind in KINDS if kind in case)
    for name in sys.argv[1:] or ("fast", "prose"):
        emphasizer = Emphasizer.load(name)
        failed = [set(faults(emphasizer, case)) for case in cases]
        kept = [f"{k} {totals[k] - sum(k in f for f in failed)} of {totals[k]}" for k in KINDS]
        print(f"{name}: {failed.count(set())} of {len(cases)} cases; {', '.join(kept)}")


if __name__ == "__main__":
    main()
