"""Short unlabelled texts: from our pinned sources, Debian's packages, the corpus, or a file."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from emphasis_core.errors import EmphasisError
from emphasis_core.files import read_text
from emphasis_core.text.splitting import check_length, split_text
from training.data.corpus import read_corpus
from training.data.shared_tasks import QUOTES
from training.data.short_texts import SOURCES_FILE, unlabelled_short_texts
from training.data.sources import OWN_FILE

Tokens = list[str]

MAX_TEXTS = 1_000_000
FORTUNES = Path("/usr/share/games/fortunes")
WORDNET = Path("/usr/share/wordnet")

_CREDITS = {
    "short-texts": "further texts from the sources in `assets/sources/short-texts.toml`",
    "fortunes": "sentences of Debian's `fortunes` package",
    "wordnet": "example sentences of WordNet 3.0 (Princeton University)",
    "corpus-test": "the unlabelled test split of SemEval-2020 Task 10",
}
_PACKAGED = ("fortunes", "wordnet")
_NOT_PLAIN = (".csv", ".json", ".jsonl", ".srt", ".vtt", ".xlsx")
_TASK_LINE = re.compile(r"\s*\"?[A-Z]_[\d._]+\"?\s")
_ATTRIBUTION = re.compile(r"\n\s+--.*", re.DOTALL)
_SENTENCE_BREAK = re.compile(r"(?<=[a-z]{3}[.!?])\s+(?=[A-Z])")
_PLAIN_SENTENCE = re.compile(r"[A-Za-z][A-Za-z0-9 ,;:'.!?-]*")
_WORDS = range(3, 31)
_WORDS_IN_A_CLAUSE = 6


def read_source(source: str) -> list[Tokens]:
    if source == "short-texts":
        return _tokenize(unlabelled_short_texts())
    if source in _PACKAGED:
        return _tokenize(_packaged_sentences(source))
    return _read_file(*find_source(source))


def count_texts(source: str) -> int:
    """As many as `read_source` gives, but the packages' sentences need no tokenising."""
    return len(_packaged_sentences(source) if source in _PACKAGED else read_source(source))


def find_source(source: str) -> list[Path]:
    """The files that a source's name stands for."""
    match source:
        case "short-texts":
            return [SOURCES_FILE]
        case "fortunes":
            return [index.with_suffix("") for index in _installed(FORTUNES, "*.dat", "fortunes")]
        case "wordnet":
            return _installed(WORDNET, "data.*", "wordnet-base")
        case "corpus-test":
            return [QUOTES.file("test.txt")]
    if not Path(source).is_file():
        raise EmphasisError(
            f"{source} is neither a file nor one of {', '.join(_CREDITS)}. "
            "Name a file with one text a line."
        )
    return [Path(source)]


def credit(source: str) -> str:
    return _CREDITS.get(source, OWN_FILE)


def check_count(count: int) -> None:
    if count > MAX_TEXTS:
        raise EmphasisError(
            f"There are {count:,} unlabelled texts and the limit is {MAX_TEXTS:,}. Use fewer."
        )


def _read_file(path: Path) -> list[Tokens]:
    if path.suffix.lower() in _NOT_PLAIN:
        raise EmphasisError(f"{path.name} is not plain text. Save it as .txt, one text a line.")
    text = read_text(path)
    if _TASK_LINE.match(text):
        return [example.passage.tokens for example in read_corpus(path, labelled=False)]
    lines = text.split("\n")
    check_count(sum(map(bool, lines)))
    for number, line in enumerate(lines, start=1):
        try:
            check_length(line)
        except EmphasisError as error:
            raise EmphasisError(f"{path.name}, line {number}: {error}") from error
    if texts := _tokenize(lines):
        return texts
    raise EmphasisError(f"{path.name} holds no texts. Give a file with one text a line.")


def _tokenize(texts: Iterable[str]) -> list[Tokens]:
    return [
        [token for word in typed_passage.tokens for token in word]
        for text in texts
        for typed_passage in split_text(text)
    ]


def _packaged_sentences(source: str) -> list[str]:
    read = _fortunes if source == "fortunes" else _wordnet_examples
    return list(filter(_is_usable, read(find_source(source))))


def _is_usable(sentence: str) -> bool:
    return len(sentence.split()) in _WORDS and bool(_PLAIN_SENTENCE.fullmatch(sentence))


def _fortunes(files: list[Path]) -> Iterator[str]:
    for path in files:
        for fortune in read_text(path).split("\n%\n"):
            yield from _SENTENCE_BREAK.split(" ".join(_ATTRIBUTION.sub("", fortune).split()))


def _wordnet_examples(files: list[Path]) -> Iterator[str]:
    """They have no final stops. The longer ones are mostly sentences, and are given one."""
    for path in files:
        for example in re.findall(r'[;:] "([^"\n]+)"', read_text(path)):
            is_sentence = len(example.split()) >= _WORDS_IN_A_CLAUSE and example[-1].isalnum()
            yield example[0].upper() + example[1:] + ("." if is_sentence else "")


def _installed(folder: Path, pattern: str, package: str) -> list[Path]:
    if found := sorted(folder.glob(pattern)):
        return found
    raise EmphasisError(
        f"There are no texts in {folder}. Install Debian's {package} package, "
        "or name a file of your own texts instead."
    )
