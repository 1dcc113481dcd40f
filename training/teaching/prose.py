"""Short unlabelled texts: from Debian's fortunes and WordNet, the corpus's test set, or a file."""

import re
from collections.abc import Iterator
from pathlib import Path

from emphasis_core.errors import EmphasisError
from emphasis_core.files import read_text
from emphasis_core.text.splitting import split_text
from emphasis_core.text.tokens import typed_tokens
from training.data.corpus import read_corpus
from training.data.download import corpus_file

Tokens = list[str]

FORTUNES = Path("/usr/share/games/fortunes")
WORDNET = Path("/usr/share/wordnet")

_CREDITS = {
    "fortunes": "sentences of Debian's `fortunes` package",
    "wordnet": "example sentences of WordNet 3.0 (Princeton University)",
    "corpus-test": "the unlabelled test split of SemEval-2020 Task 10",
}
_TASK_LINE = re.compile(r"\s*\"?[A-Z]_[\d._]+\"?\s")
_ATTRIBUTION = re.compile(r"\n\s+--.*", re.DOTALL)
_SENTENCE_BREAK = re.compile(r"(?<=[a-z]{3}[.!?])\s+(?=[A-Z])")
_PLAIN_SENTENCE = re.compile(r"[A-Za-z][A-Za-z0-9 ,;:'.!?-]*")
_WORDS = range(3, 31)
_WORDS_IN_A_CLAUSE = 6


def read_source(source: str) -> list[Tokens]:
    match source:
        case "fortunes":
            return _tokenize(filter(_is_usable, _fortunes()))
        case "wordnet":
            return _tokenize(filter(_is_usable, _wordnet_examples()))
        case "corpus-test":
            return _read_file(corpus_file("test.txt"))
    if not Path(source).is_file():
        raise EmphasisError(
            f"{source} is neither a file nor one of {', '.join(_CREDITS)}. "
            "Name a file with one text a line."
        )
    return _read_file(Path(source))


def credit(source: str) -> str:
    return _CREDITS.get(source, "a file supplied by whoever trained this model")


def _read_file(path: Path) -> list[Tokens]:
    text = read_text(path)
    if _TASK_LINE.match(text):
        return [example.passage.tokens for example in read_corpus(path, labelled=False)]
    try:
        texts = _tokenize(iter(text.split("\n")))
    except EmphasisError as error:
        raise EmphasisError(f"{path.name} has a line that is too long. {error}") from error
    if not texts:
        raise EmphasisError(f"{path.name} holds no texts. Give a file with one text a line.")
    return texts


def _tokenize(texts: Iterator[str]) -> list[Tokens]:
    return [
        [token for word in stretch.words for token in typed_tokens(text, word)]
        for text in texts
        for stretch in split_text(text)
    ]


def _is_usable(sentence: str) -> bool:
    return len(sentence.split()) in _WORDS and bool(_PLAIN_SENTENCE.fullmatch(sentence))


def _fortunes() -> Iterator[str]:
    for index in _installed(FORTUNES, "*.dat", "fortunes"):
        for fortune in read_text(index.with_suffix("")).split("\n%\n"):
            yield from _SENTENCE_BREAK.split(" ".join(_ATTRIBUTION.sub("", fortune).split()))


def _wordnet_examples() -> Iterator[str]:
    """They have no final stops. The longer ones are mostly sentences, and are given one."""
    for path in _installed(WORDNET, "data.*", "wordnet-base"):
        for example in re.findall(r'[;:] "([^"\n]+)"', read_text(path)):
            is_sentence = len(example.split()) >= _WORDS_IN_A_CLAUSE and example[-1].isalnum()
            yield example[0].upper() + example[1:] + "." * is_sentence


def _installed(folder: Path, pattern: str, package: str) -> list[Path]:
    if found := sorted(folder.glob(pattern)):
        return found
    raise EmphasisError(
        f"There are no texts in {folder}. Install Debian's {package} package, "
        "or name a file of your own texts instead."
    )
