"""How many posts get a usable selection: `python -m benchmarks.posts [MODEL…]`.

The posts in data/ are model-written, no model trains on them, and two language models each marked
them. A selection is usable if it holds a span of either marking, cuts no phrase that both keep
whole, and has no word that neither marked. Small words do not count.
"""

import sys
from pathlib import Path

from spacy.lang.en.stop_words import STOP_WORDS

from emphasis_core import Document, Emphasizer
from emphasis_core.text.words import fold
from training.data.marked import Marks, read_marked

DATA = Path(__file__).parent / "data"


def is_usable(document: Document, *markings: Marks) -> bool:
    words = {word for word in document.words if not word.is_punctuation}
    content = {word for word in words if fold(word.text) not in STOP_WORDS}
    chosen = {word for word in words if word.selected}
    first, second = (
        [{w for w in words if start < w.end and w.start < end} for start, end in marks["bold"]]
        for marks in markings
    )
    shared = (one & other & content for one in first for other in second)
    return (
        any((span & content or span) <= chosen for span in first + second)
        and all(phrase <= chosen for phrase in shared if phrase & chosen)
        and chosen & content <= set().union(*first, *second)
    )


def main() -> None:
    pairs = zip(*(read_marked([DATA / f"posts-marked-{n}.txt"]) for n in (1, 2)), strict=True)
    posts = [(text, first, second) for (text, first), (_, second) in pairs if first["bold"]]
    for model in map(Emphasizer.load, sys.argv[1:] or ["fast"]):
        usable = sum(is_usable(model(text), *markings) for text, *markings in posts)
        print(f"{model.name}: {usable} of {len(posts)} usable")


if __name__ == "__main__":
    main()
