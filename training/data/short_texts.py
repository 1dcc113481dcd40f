"""Quotations, flyers, headlines and signs that people wrote, with our own labels for them.

The texts are other people's, so the project stores each label under a digest of its text, and
fetches the texts from the repositories in assets/sources/short-texts.toml.
"""

import csv
import gzip
import hashlib
import json
import random
import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from emphasis_core.errors import EmphasisError
from emphasis_core.files import read_text
from emphasis_core.locations import ASSETS, home
from emphasis_core.text.words import Span, straighten
from training.data.corpus import read_corpus
from training.data.example import Example
from training.data.marked import marked_examples
from training.data.repositories import Repository
from training.data.shared_tasks import QUOTES
from training.data.typed import TypedText

SOURCES_FILE = ASSETS / "sources" / "short-texts.toml"
LABELS = ASSETS / "marked" / "real"

_FORTUNE_CREDIT = re.compile(r"\n\s+--.*", re.DOTALL)
_PLAIN_LINE = re.compile(r"[A-Z][\w,;:'.!?&%$-]*( [\w,;:'.!?&%$-]+){2,29}")


class ShortTextSource(Repository):
    text: str = "text"
    author: str = "author"
    unlabelled: int = 0

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        folder = self.checkout()
        paths = sorted(path for pattern in self.files for path in folder.glob(pattern.lstrip("/")))
        return [row for path in paths for row in self._read(path)]

    @property
    def texts(self) -> list[str]:
        return [" ".join(row[self.text].split()) for row in self.rows if row[self.text]]

    def _read(self, path: Path) -> Iterable[dict[str, Any]]:
        if path.suffix == ".gz":
            texts = gzip.decompress(path.read_bytes()).decode().splitlines()
        elif path.suffix in (".csv", ".tsv"):
            dialect = "excel" if path.suffix == ".csv" else "excel-tab"
            return csv.DictReader(read_text(path).splitlines(keepends=True), dialect=dialect)
        elif path.suffix == ".json":
            if isinstance(content := json.loads(path.read_bytes()), list):
                return content
            texts = content[self.text].values()
        else:
            texts = [_FORTUNE_CREDIT.sub("", each) for each in read_text(path).split("\n%\n")]
        return ({self.text: text} for text in texts)


@cache
def short_text_sources() -> list[ShortTextSource]:
    return list(
        map(ShortTextSource.model_validate, tomllib.loads(read_text(SOURCES_FILE))["sources"])
    )


def digest(text: str) -> str:
    return hashlib.sha256(straighten(text).encode()).hexdigest()[:12]


def read_short_texts(corpus: str) -> Iterator[Example]:
    texts, labels = _texts_by_digest(), _read_labels(LABELS / f"{corpus}.txt")
    if missing := labels.keys() - texts.keys():
        raise EmphasisError(
            f"{len(missing):,} texts of {corpus} are not in their sources. "
            f"Delete {home() / 'sources'}, and run `emphasis data all`."
        )
    for key, spans in labels.items():
        yield from marked_examples(texts[key], {"bold": spans})


def unlabelled_short_texts() -> Iterator[str]:
    """A sample, always the same, of those that have no labels."""
    labelled = {key for path in LABELS.glob("*.txt") for key in _read_labels(path)}
    for source in short_text_sources():
        plain = filter(_PLAIN_LINE.fullmatch, dict.fromkeys(source.texts))
        texts = [text for text in plain if digest(text) not in labelled]
        yield from random.Random(0).sample(texts, min(source.unlabelled, len(texts)))


def quoted_authors() -> list[str]:
    rows = ((row, source.author) for source in short_text_sources() for row in source.rows)
    return sorted({name for row, field in rows if (name := row.get(field))})


@cache
def _texts_by_digest() -> dict[str, str]:
    """The quotes corpus's own texts are among those that we marked, but never its dev texts."""
    corpus = (read_corpus(QUOTES.file(name), labelled=False) for name in ("train.txt", "test.txt"))
    typed = [TypedText.of(example).text for split in corpus for example in split]
    fetched = [text for source in short_text_sources() for text in source.texts]
    return {digest(text): text for text in (*typed, *fetched)}


def _read_labels(path: Path) -> dict[str, list[Span]]:
    """A line holds a digest, then each span as `START-END`."""
    rows = map(str.split, read_text(path).splitlines())
    return {key: [Span(*map(int, span.split("-"))) for span in spans] for key, *spans in rows}
