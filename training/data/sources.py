"""Read training data in either format, and say where it came from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from emphasis_core.files import read_text
from emphasis_core.formats.catalog import find_format
from emphasis_core.locations import ASSETS
from emphasis_core.models.configs import sha256
from emphasis_core.text.plurals import counted
from training.data.bold import read_bold_texts
from training.data.corpora import PUBLIC_CORPORA, QUOTES
from training.data.corpus import read_corpus
from training.data.example import Example
from training.data.format_1 import read_bold_lines_as_format_1
from training.data.format_2 import split_as_format_2

SAMPLE = ASSETS / "sample.txt"
BUSINESS = ASSETS / "business.txt"
OWN_FILE = "a file supplied by whoever trained this model"

_CORPUS_LINE = re.compile(r'[^\s*]+[\t ]+(?!\*\*\S)\S+[\t ]+"?[BIO](?:\t|\||"|$)', re.MULTILINE)
_FEW_TEXTS = 200
_BUSINESS_CREDIT = "this project's business bullets and notices, model-written and model-labelled"
# They have one labeller. On the slides, a line's best words get about half of the annotators.
_BUSINESS_AGREEMENT = 0.6


@dataclass(frozen=True)
class Data:
    """`dev` is for the report alone, and is not scored until every choice has been made."""

    train: list[Example]
    dev: list[Example] | None
    credit: str
    warnings: tuple[str, ...] = ()
    file: Path | None = None

    def as_format(self, version: int) -> "Data":
        """The same file, with the examples that a run of an earlier format found in it."""
        if self.file is None or _is_corpus(self.file):
            return self
        if version == 1:
            return replace(self, train=read_bold_lines_as_format_1(self.file))
        return replace(self, train=read_bold_texts(self.file, split_as_format_2)[0])


def read_data(train: Path, dev: Path | None = None) -> Data:
    """The corpus's own training file brings the dev file beside it along."""
    examples, warnings = read_labelled(train)
    checksum = sha256(train)
    if checksum == QUOTES.files["train.txt"].sha256:
        credit, beside = QUOTES.credit, train.with_name("dev.txt")
        dev = dev or (beside if beside.is_file() else None)
        examples = _named(QUOTES.name, examples)
    elif checksum == sha256(SAMPLE):
        credit = "the sample that ships with Emphasis Studio, model-written and model-labelled"
    else:
        credit = OWN_FILE
    if len(examples) < _FEW_TEXTS:
        warnings.append(
            f"With under {_FEW_TEXTS} texts, the model will be weak and its scores rough."
        )
    if blank := sum(not example.shares.any() for example in examples):
        warnings.append(
            f"{counted(blank, 'text has', 'texts have')} no emphasis, which teaches the model to "
            "leave some plain."
        )
    return Data(examples, _read_dev(dev), credit, tuple(warnings), train)


def read_corpora(names: Sequence[str], dev: Path | None = None) -> Data:
    """The corpora that a recipe names. The quotes bring their dev file along."""
    examples, credits = [], []
    for name in dict.fromkeys(names):
        if corpus := PUBLIC_CORPORA.get(name):
            own = [e for file in corpus.training_files for e in read_corpus(corpus.file(file))]
        else:
            lines = read_bold_texts(BUSINESS)[0]
            own = [replace(line, agreement=_BUSINESS_AGREEMENT) for line in lines]
        examples += _named(name, own)
        credits.append(corpus.credit if corpus else _BUSINESS_CREDIT)
    if QUOTES.name in names and QUOTES.is_at_hand:
        dev = dev or QUOTES.file("dev.txt")
    return Data(examples, _read_dev(dev), ", and ".join(credits))


def _read_dev(path: Path | None) -> list[Example] | None:
    if path is None:
        return None
    examples = read_labelled(path)[0]
    is_quotes = sha256(path) == QUOTES.files["dev.txt"].sha256
    return _named(QUOTES.name, examples) if is_quotes else examples


def _named(corpus: str, examples: Sequence[Example]) -> list[Example]:
    return [replace(example, corpus=corpus) for example in examples]


def read_labelled(path: Path) -> tuple[list[Example], list[str]]:
    if not _is_corpus(path):
        return read_bold_texts(path)
    notices: list[str] = []
    read_text(path, notices=notices)
    return read_corpus(path), notices


def _is_corpus(path: Path) -> bool:
    """By its first line. A .txt file with tabs and no stars is taken for a faulty corpus file."""
    if path.suffix.lower() == ".pdf" or ((format := find_format(path)) and format.is_binary):
        return False
    text = read_text(path).lstrip()
    has_only_tabs = "\t" in text and "**" not in text
    return bool(_CORPUS_LINE.match(text)) or (has_only_tabs and path.suffix.lower() in ("", ".txt"))
