"""What the selection's rules cost on the quotes' dev, and how they agree with annotators."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from benchmarks.meaning import read_cases
from emphasis_core import Emphasizer, export
from emphasis_core.loading import open_model
from emphasis_core.models.catalog import find_model
from emphasis_core.models.configs import read_config
from emphasis_core.selection.amount import select
from emphasis_core.selection.choices import Choices
from emphasis_core.selection.phrases import Links
from training.data.example import Example
from training.data.sources import BUSINESS, read_corpora
from training.data.typed import TypedText
from training.evaluation.selection import SelectionTask
from training.packaging.card import markdown_table


def on_dev(dev: Sequence[Example]) -> None:
    folder = find_model("fast")
    rule = read_config(folder).selection
    task = SelectionTask(dev, open_model(folder).predict([example.passage for example in dev]))
    links, f1 = task.links, task.f1(rule)
    documents = (select(each.document, rule, Choices(), each) for each in links)
    shares = np.array([len(d.selection) / len(d.ranking()) for d in documents if d.ranking()[1:]])
    print(f"fast: F1 {f1:.1f}; {np.mean(shares > 0.5):.1%} of texts get over half their words")
    print(f"Texts of several words that get all of them: {np.sum(shares == 1)}")
    for name in ("negations", "phrases"):
        task.links = [replace(each, **{name: {}}) for each in links]  # type: ignore[arg-type]
        print(f"Without {name}: F1 {task.f1(rule) - f1:+.2f}")


def marked_together(examples: Sequence[Example]) -> list[list[str]]:
    """When an annotator marks either of two neighbours, how often it is one span, as B I or I I."""
    either: Counter[str] = Counter()
    joined: Counter[str] = Counter()
    for example in examples:
        typed = TypedText.of(example)
        document = typed.document(example.shares.astype(np.float32))
        phrases = Links.of(document).phrases
        labels = dict(zip((span.start for span in typed.spans), example.labels, strict=True))
        for index, pair in enumerate(pairwise(document.words)):
            if all(word.start in labels and not word.is_punctuation for word in pair):
                phrase = phrases.get(index)
                kind = phrase.kind if phrase and index + 1 in phrase.words else "no phrase"
                for first, second in zip(*(labels[word.start] for word in pair), strict=True):
                    either[kind] += first != "O" or second != "O"
                    joined[kind] += first != "O" and second == "I"
    return [
        [kind, f"{total:,}", f"{joined[kind] / total:.0%}"]
        for kind, total in either.most_common()
        if total
    ]


def amounts() -> None:
    lines = BUSINESS.read_text("utf-8").replace("**", "").splitlines()
    sentences = [line for line in lines if line.endswith(".")]
    paragraphs = [" ".join(sentences[start : start + 8]) for start in range(0, 40, 8)]
    for name in ("fast", "prose"):
        documents = list(Emphasizer.load(name).pipe(paragraphs))
        share = sum(len(d.selection) for d in documents) / sum(len(d.ranking()) for d in documents)
        print(f"{name} selects {share:.0%} of the words in paragraphs of eight sentences")
    notices = [case["text"] for case in read_cases() if "negation" in case]
    spoken = " ".join(export(document, "ssml") for document in Emphasizer.load().pipe(notices))
    for level in ("strong", "moderate"):
        words = " ".join(re.findall(f'"{level}">(.*?)<', spoken, re.DOTALL)).split()
        print(f"SSML makes {len(words) / len(' '.join(notices).split()):.0%} of notices {level}")


def main() -> None:
    quotes = read_corpora(["quotes"])
    on_dev(quotes.dev or [])
    for name, examples in (("Quotes", quotes.train), ("Slides", read_corpora(["slides"]).train)):
        print(markdown_table([name, "Marks on either", "As one span"], marked_together(examples)))
    amounts()


if __name__ == "__main__":
    main()
