"""How models and the language notice do on twenty lines in each of ten languages.

The lines in data/translated.tsv are model-written, model-translated and model-labelled.
"""

import sys
from collections import defaultdict
from pathlib import Path

from emphasis_core import Document, Emphasizer
from emphasis_core.text.bold import read_bold
from emphasis_core.text.language import ENGLISH, LANGUAGE_NAMES, detect_language
from emphasis_core.text.words import Span
from training.data.corpus import read_corpus
from training.data.shared_tasks import QUOTES
from training.data.typed import TypedText
from training.packaging.card import markdown_table

LINES = Path(__file__).parent / "data" / "translated.tsv"

Marked = tuple[str, list[Span]]


def marked_lines() -> dict[str, list[Marked]]:
    lines = defaultdict(list)
    for line in LINES.read_text("utf-8").splitlines():
        language, marked = line.split("\t")
        lines[language].append(read_bold(marked))
    return lines


def best_is_marked(document: Document, marks: list[Span]) -> bool:
    (best,) = document.top(1)
    return any(start < best.end and best.start < end for start, end in marks)


def main() -> None:
    models = [Emphasizer.load(name) for name in sys.argv[1:] or ("fast", "multilingual")]
    rows = []
    for language, lines in marked_lines().items():
        hits = [
            sum(best_is_marked(model(text), marks) for text, marks in lines) for model in models
        ]
        found = [detect_language(text) for text, _ in lines]
        counts = [*hits, sum(code != ENGLISH for code in found), found.count(language)]
        rows.append([LANGUAGE_NAMES[language], *map(str, counts)])
    header = ["Of 20 lines", *(model.name for model in models), "Called foreign", "Named rightly"]
    print(markdown_table(header, rows))
    texts = [TypedText.of(example).text for example in read_corpus(QUOTES.file("train.txt"))]
    foreign = sum(each.language != ENGLISH for each in models[0].pipe(texts))
    print(f"Called foreign: {foreign} of the quotes' {len(texts)} training texts")


if __name__ == "__main__":
    main()
