"""Find the words that a negation governs: its scope."""

from collections.abc import Sequence

from emphasis_core.document import Document, Word
from emphasis_core.text.grammar import FUNCTION_WORDS, NEGATIONS, fold, word_set
from emphasis_core.text.sentences import LINE_BREAK

_ENDS_CLAUSE = word_set("""
    , ; : . ! ? … ... — – - -- ( ) • | ， 。 ！ ？ ； ：
    but because if when while unless although though whereas
""")
# Once a negation has something to negate, these start a clause that it does not reach.
_STARTS_CLAUSE = word_set("i he she we they it's you're who which what how where why than")
_LONGEST_LIST = 12


def find_negations(document: Document) -> dict[int, int]:
    """For each word in the scope of a negation, the index of the nearest negation before it.

    A scope runs to the end of its clause. A negation can lie in the scope of an earlier one.
    """
    words, folded = document.words, [fold(word.text) for word in document.words]
    negations = NEGATIONS.get(document.language, frozenset()) | NEGATIONS["en"]
    governing, latest, has_object = {}, None, False
    for index, word in enumerate(words):
        if latest is not None and (
            word.role not in (words[latest].role, "detail")
            or _starts_anew(document.text, words[index - 1], word, has_object)
            or (has_object and folded[index] in _STARTS_CLAUSE)
            or (folded[index] in _ENDS_CLAUSE and not _continues_list(folded, index))
        ):
            latest = None
        if latest is not None and not word.is_punctuation:
            governing[index] = latest
            has_object = has_object or folded[index] not in FUNCTION_WORDS
        if folded[index] in negations or folded[index].endswith("n't"):
            latest, has_object = index, False
    return governing


def _starts_anew(text: str, before: Word, word: Word, has_object: bool) -> bool:
    """A poster breaks its lines anywhere, as in DO NOT / ENTER, and a list after each item."""
    breaks = len(LINE_BREAK.findall(text, before.end, word.start))
    return has_object and (breaks > 1 or (breaks == 1 and word.text.istitle()))


def _continues_list(folded: Sequence[str], index: int) -> bool:
    """Whether this is a comma like the one in `Do not eat, drink or smoke`."""
    if folded[index] != ",":
        return False
    item = 0
    for word in folded[index + 1 : index + _LONGEST_LIST]:
        item = 0 if word == "," else item + 1
        if word in ("or", "nor"):
            return True
        if item > 3 or (word != "," and word in _ENDS_CLAUSE):
            break
    return False
