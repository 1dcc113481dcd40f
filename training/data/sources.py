"""Read training data in either format, and say where it came from."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from emphasis_core.files import read_text
from emphasis_core.locations import ASSETS
from emphasis_core.models.configs import sha256
from training.data.bold import read_bold_lines
from training.data.corpus import read_corpus
from training.data.download import CREDIT, FILES
from training.data.example import Example
from training.data.format_1 import read_bold_lines_as_format_1

SAMPLE = ASSETS / "sample.txt"
OWN_FILE = "a file supplied by whoever trained this model"

_CORPUS_LINE = re.compile(r"^[^\s*]+[\t ]+\S+[\t ]+[BIO](?:\t|\||$)", re.MULTILINE)
_FEW_TEXTS = 200


@dataclass(frozen=True)
class Data:
    """`dev` is for the report alone, and is not scored until every choice has been made."""

    train: list[Example]
    dev: list[Example] | None
    credit: str
    warnings: tuple[str, ...] = ()
    file: Path | None = None

    def as_format_1(self) -> "Data":
        """The same file, with the tokens that a run of format 1 found in it."""
        if self.file is None or _is_corpus(read_text(self.file)):
            return self
        return replace(self, train=read_bold_lines_as_format_1(self.file))


def read_data(train: Path, dev: Path | None = None) -> Data:
    """The corpus's own training file brings the dev file beside it along."""
    examples, warnings = read_labelled(train)
    checksum = sha256(train)
    if checksum == FILES["train.txt"].sha256:
        credit, beside = CREDIT, train.with_name("dev.txt")
        dev = dev or (beside if beside.is_file() else None)
    elif checksum == sha256(SAMPLE):
        credit = "the sample that ships with Emphasis Studio, model-written and model-labelled"
    else:
        credit = OWN_FILE
    if len(examples) < _FEW_TEXTS:
        warnings.append(
            f"With under {_FEW_TEXTS} texts, the model will be weak and its scores rough."
        )
    if blank := sum(not example.shares.any() for example in examples):
        warnings.append(f"{blank} text(s) have no emphasised word.")
    return Data(examples, read_labelled(dev)[0] if dev else None, credit, tuple(warnings), train)


def read_labelled(path: Path) -> tuple[list[Example], list[str]]:
    notices: list[str] = []
    if _is_corpus(read_text(path, notices=notices)):
        return read_corpus(path), notices
    examples, warnings = read_bold_lines(path)
    return examples, notices + warnings


def _is_corpus(text: str) -> bool:
    return bool(_CORPUS_LINE.search(text)) or ("\t" in text and "**" not in text)
