"""The one rule about language: bold words must not lose a negation, and so say the opposite.

A model marks most negations itself. This guard is for the rest, because a miss there does harm.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from emphasis_core.document import Document
from emphasis_core.text.splitting import line_breaks
from emphasis_core.text.words import fold

# By language: the words that negate a verb, and so their whole clause, its subject included; then
# those that negate only what follows them.
_NEGATIONS = {
    "en": (
        r"not|never|cannot|\w+n't|(ai|are|ca|could|did|do|does|ha[ds]|have|is|must|need|should|was"
        r"|were|wo|would)nt",
        "no|none|nothing|nobody|nowhere|neither|nor|without|hardly",
    ),
    "de": ("nicht|nichts|nie|niemals|kein(e[mnrs]?)?", "niemand|ohne"),
    "es": ("no|nunca|jamás", "ni|nada|nadie|ningún|ninguna|sin"),
    "fr": ("ne|pas|jamais", "rien|aucune?|ni|sans"),
    "it": ("non|mai", "né|niente|nulla|nessun[oa]?|senza"),
    "nl": ("niet|nooit|geen", "niets|niemand|zonder"),
    "pt": ("não|nunca|jamais", "nem|nada|ninguém|nenhuma?|sem"),
    "ru": ("не|нет|никогда|нельзя", "ни|без"),
    "zh": ("不[要能是会可得]?|没有?|禁止", "别|请?勿"),
}
_ENDS_CLAUSE = regex.compile(
    r"[,;:.!?…—–()•|，。！？；：-]+|but|because|if|when|while|unless|(al)?though"
)
_ENDS_SCOPE = regex.compile(r"i|s?he|we|they|it's|you're|which|what|how|where|why|than")
# A negation reaches on past `who`, as in `Not all who try succeed`.
_STARTS_CLAUSE = regex.compile(rf"{_ENDS_SCOPE.pattern}|who")
_LONGEST_SUBJECT = 8
_LONGEST_LIST = 12


def find_negations(document: Document) -> dict[int, int]:
    """For each word that a negation governs, the index of that negation."""
    folded = [fold(word.text) for word in document.words]
    own = (_NEGATIONS["en"], _NEGATIONS.get(document.language, _NEGATIONS["en"]))
    of_clause, of_what_follows = (regex.compile("|".join(each)) for each in zip(*own, strict=True))
    breaks = [0, *(line_breaks(document.text, *pair) for pair in pairwise(document.words))]
    negating = {w for w in set(folded) if of_clause.fullmatch(w) or of_what_follows.fullmatch(w)}
    found = [index for index, word in enumerate(folded) if word in negating]
    governed: dict[int, int] = {}
    for index, following in pairwise([*found, len(folded)]):
        if of_clause.fullmatch(folded[index]) or folded[index : index + 2] == ["no", "longer"]:
            for earlier in _before(document, folded, breaks, index):
                governed.setdefault(earlier, index)
        scope = _after(document, folded, breaks, range(index + 1, min(following + 1, len(folded))))
        governed.update(dict.fromkeys(scope, index))
    return {i: negation for i, negation in governed.items() if not document.words[i].is_punctuation}


def _before(
    document: Document, folded: Sequence[str], breaks: Sequence[int], negation: int
) -> Iterator[int]:
    """Back to the start of the clause: `Dogs are not allowed`, `Füttern Sie die Tiere nicht`."""
    for index in range(negation - 1, max(negation - _LONGEST_SUBJECT, 0) - 1, -1):
        if _starts_anew(document, breaks, index + 1) or _ENDS_CLAUSE.fullmatch(folded[index]):
            return
        yield index
        if _STARTS_CLAUSE.fullmatch(folded[index]):
            return


def _after(
    document: Document, folded: Sequence[str], breaks: Sequence[int], reach: range
) -> Iterator[int]:
    """On to the end of the clause or, after `Do not:`, to the end of the list that it heads."""
    words, start = document.words, reach.start
    colon = next((i for i in reach[:3] if folded[i] in (":", "：")), None)
    is_bulleted = bool(reach) and breaks[start] and words[start].is_punctuation
    heads_list = is_bulleted or (colon is not None and any(breaks[colon + 1 : colon + 2]))
    first_item = start if colon is None else colon + 1
    for index in reach:
        if heads_list:
            if breaks[index] > 1 and index > first_item and not words[index].is_punctuation:
                return
        elif (
            (index > start and _starts_anew(document, breaks, index))
            or (index > start + 1 and _ENDS_SCOPE.fullmatch(folded[index]))
            or (_ENDS_CLAUSE.fullmatch(folded[index]) and not _continues_list(folded, index))
        ):
            return
        yield index


def _starts_anew(document: Document, breaks: Sequence[int], index: int) -> bool:
    """A poster breaks its lines anywhere, as in DO NOT / ENTER, and a list after each item."""
    before, word = document.words[index - 1 : index + 1]
    is_set_apart = before.role != word.role and "detail" not in (before.role, word.role)
    return is_set_apart or breaks[index] > 1 or (breaks[index] == 1 and word.text.istitle())


def _continues_list(folded: Sequence[str], index: int) -> bool:
    """Whether this is a comma like the one in `Do not eat, drink or smoke`."""
    ahead = " ".join(folded[index : index + _LONGEST_LIST])
    return bool(regex.match(r"(, (\w\S* ){0,3})+n?or ", ahead))
