"""Find what each negation governs, so that bold words do not say the opposite of their text."""

from collections.abc import Iterator, Sequence

import regex

from emphasis_core.document import Document
from emphasis_core.selection.negation_words import negation_kind
from emphasis_core.text.splitting import line_breaks

# A clause of so few words may be a sign in any language, since it is too short to tell by. In a
# longer one, a word such as `sin` negates only in the text's own language.
_SIGN_WORDS = 4
_FARTHEST_BACK = 8
_CLAUSE_MARK = regex.compile(r"[,;:.!?…—–()•|，。！？；：]|\s-|\n\s*\S")
_CONJUNCTION = regex.compile(r"(?i)but|because|if|when|while|unless|until|than|(al)?though")
# As in `Do not eat, drink or smoke` and `Never, ever`.
_COMMA_IN_A_CLAUSE = regex.compile(r"(?i)(\s?,( [\w'-]++){1,3}){1,5}(\s?,)? n?or |\s?, ever\b")
_BEFORE_A_LIST = regex.compile(r"\s*[:：]\s*\n|\s*\n\s*[^\w\s]")
_ALLOWED = regex.compile(r"(?i)allowed|permitted")


def find_negations(document: Document) -> dict[int, int]:
    """For each word that a negation governs, the index of that negation."""
    words, text, governed = document.words, document.text, dict[int, int]()
    list_head, last = None, 0
    for clause in _clauses(document):
        gap = text[words[last].end : words[clause[0]].start]
        if regex.search(r"\n\s*\n\s*$", gap) and not regex.match(r"\s*[:：]", gap):
            list_head = None  # A blank line ends the list, unless a bullet follows.
        negation, last = list_head, clause[-1]
        for place, index in enumerate(clause):
            if negation != index - 1 and _CONJUNCTION.fullmatch(words[index].text):
                negation = list_head
            if negation is not None:
                governed[index] = negation
            is_ambiguous = len(clause) > _SIGN_WORDS and words[index].text.isascii()
            kind = negation_kind(words[index].text, document.language if is_ambiguous else None)
            if negation == index - 1 and _ALLOWED.fullmatch(words[index].text):
                kind = "prohibition"
            elif kind:
                negation = index
            for earlier in _governed_before(document, clause, place, kind) if kind else ():
                if earlier != governed.get(index):  # In `ne pas`, only the first governs the other.
                    governed.setdefault(earlier, index)
        if _BEFORE_A_LIST.match(text, words[last].end):
            list_head = negation
    return governed


def _governed_before(
    document: Document, clause: Sequence[int], place: int, kind: str
) -> Sequence[int]:
    """A subject is not negated, but what a sign forbids is: `Dogs are not allowed`, `Fear not`."""
    is_last = place == len(clause) - 1
    if kind == "prohibition" or (kind == "adverb" and (is_last or len(clause) <= _SIGN_WORDS)):
        return clause[max(place - _FARTHEST_BACK, 0) : place]
    return clause[-2:-1] if is_last and document.words[clause[-1]].text.lower() == "not" else ()


def _clauses(document: Document) -> Iterator[list[int]]:
    """The indices of each clause's words, without punctuation."""
    clause: list[int] = []
    for index, word in enumerate(document.words):
        if word.is_punctuation:
            continue
        if clause and _starts_clause(document, clause[-1], index):
            yield clause
            clause = []
        clause.append(index)
    if clause:
        yield clause


def _starts_clause(document: Document, previous: int, index: int) -> bool:
    """A poster breaks its lines anywhere, as in DO NOT / ENTER, and a list after each item."""
    text, before, word = document.text, document.words[previous], document.words[index]
    if before.role != word.role and "detail" not in (before.role, word.role):
        return True
    if (breaks := line_breaks(text, before, word)) > 1:
        return True
    if _CLAUSE_MARK.search(text, before.end, word.start):
        return not _COMMA_IN_A_CLAUSE.match(text, before.end)
    return breaks == 1 and word.text.istitle() and not negation_kind(before.text, None)
