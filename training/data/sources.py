"""Read training data in either format, and say where it came from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from emphasis_core.files import read_text
from emphasis_core.formats.catalog import find_format
from emphasis_core.locations import ASSETS
from emphasis_core.models.configs import sha256
from emphasis_core.text.plurals import counted
from emphasis_core.text.splitting import PassageKind, split_text
from training.data.bold import read_bold_texts
from training.data.corpora import find_corpus
from training.data.corpus import read_corpus
from training.data.example import Example
from training.data.near_duplicates import NearDuplicates
from training.data.shared_tasks import QUOTES, SHARED_TASKS

SAMPLE = ASSETS / "sample.txt"
OWN_FILE = "a file supplied by whoever trained this model"

_CORPUS_LINE = re.compile(r'\S+[\t ]+\S+[\t ]+"?[BIO](?:\t|\||"|$)', re.MULTILINE)
_BOLD = re.compile(r"\*\*[^\s*][^\t\n*]*\*\*")
_FEW_TEXTS = 50


@dataclass(frozen=True)
class Data:
    """`dev` is for the report alone, and is not scored until every choice has been made."""

    train: list[Example]
    dev: list[Example] | None
    credit: str
    warnings: tuple[str, ...] = ()


def read_data(train: Path, dev: Path | None = None, kind: PassageKind = "paragraph") -> Data:
    """The corpus's own training file brings the dev file beside it along."""
    examples, warnings = read_labelled(train, kind)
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
    return Data(examples, _read_dev(dev, kind), credit, tuple(warnings))


def read_corpora(names: Iterable[str], dev: Path | None = None) -> Data:
    """The corpora that a recipe names. The quotes bring their dev file along.

    A shared task's training texts are taken as they were released. Of any other corpus, a text
    that comes close to a dev text is left out.
    """
    corpora = {name: find_corpus(name) for name in names}
    if QUOTES.name in corpora and QUOTES.is_at_hand:
        dev = dev or QUOTES.file("dev.txt")
    reported_on = _read_dev(dev)
    barred = NearDuplicates(example.passage.tokens for example in reported_on or ())
    examples = [
        replace(example, corpus=name)
        for name, corpus in corpora.items()
        for example in corpus.read()
        if name in SHARED_TASKS or example.tokens not in barred
    ]
    credits = dict.fromkeys(corpus.credit for corpus in corpora.values())
    return Data(examples, reported_on, "; ".join(credits))


def _read_dev(path: Path | None, kind: PassageKind = "paragraph") -> list[Example] | None:
    if path is None:
        return None
    examples = read_labelled(path, kind)[0]
    is_quotes = sha256(path) == QUOTES.files["dev.txt"].sha256
    return _named(QUOTES.name, examples) if is_quotes else examples


def _named(corpus: str, examples: Sequence[Example]) -> list[Example]:
    return [replace(example, corpus=corpus) for example in examples]


def read_labelled(path: Path, kind: PassageKind = "paragraph") -> tuple[list[Example], list[str]]:
    if not is_corpus_file(path):
        return read_bold_texts(path, partial(split_text, kind=kind))
    notices: list[str] = []
    read_text(path, notices=notices)
    return read_corpus(path), notices


def is_corpus_file(path: Path) -> bool:
    """A corpus file has no bold. With tabs and no bold, a .txt file is taken for a faulty one."""
    if path.suffix.lower() == ".pdf" or ((format := find_format(path)) and format.is_binary):
        return False
    text = read_text(path).lstrip()
    if _BOLD.search(text):
        return False
    has_tabs = "\t" in text and path.suffix.lower() in ("", ".txt")
    return has_tabs or bool(_CORPUS_LINE.match(text))
