"""Bold texts, cut into passages as they were for runs of format 2.

Those runs found a text's author and labels by pattern, and made examples of their own of them. A
run is tied to its examples, so such a run resumes with this splitter. Nothing else may use it.
"""

from collections.abc import Iterator, Sequence

import regex

from emphasis_core.text.splitting import TypedPassage, split_text
from emphasis_core.text.words import EMAIL, URL, Span, find_words, fold

_ADDRESS = rf"{URL}|{EMAIL}|@\w[\w.]*|[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|io|co|uk)"
_LONGEST_CREDIT = 100
_CREDIT = regex.compile(
    r"(?<=[.!?…。”\"»])\s*(?:[—–―~]|--?)\s*|(?<=[”\"»][.!?]?)\s+(?:by\s+|\((?=.*\)$))"
)
_JOINING = (
    "a|an|and|as|at|but|by|for|from|in|of|on|or|the|to|with|de|da|di|del|della|van|von|der|la|le"
    "|du|bin|al"
)
_SPEAKER = regex.compile(
    r"(?P<mark>>> ?|- ?)?(?P<name>\p{Lu}[\p{Lu}\d.'’-]+(?: [\p{Lu}\d.'’#-]+){0,2}) ?"
    r"(?:\([^()]{1,30}\))?:(?!\d)"
)
_VOICE = "narrator|interviewer|announcer|man|woman|voice"
_SIGNAL = (
    "warning|caution|danger|notice|note|attention|important|urgent|alert|reminder|remember|update"
    r"|breaking|news|tip|hint|fact|step|rule|question|answer|example|sale|offer|new|free|ps|p\.s\."
)


def split_as_format_2(line: str) -> list[TypedPassage]:
    """Training texts have no line breaks."""
    words = find_words(line)
    stretches = [*_credit(line[: _end_of_body(line, words)]), *_labels(line)]
    apart = {word: role for role, own in stretches for word in words if word.start in own}
    return split_text(line, apart=apart)


def _end_of_body(line: str, words: Sequence[Span]) -> int:
    """Before any closing addresses and hashtags."""
    detail = regex.compile(rf"{_ADDRESS}|#\p{{L}}\w*")
    return max((end for start, end in words if not detail.fullmatch(line[start:end])), default=0)


def _credit(body: str) -> Iterator[tuple[str, range]]:
    for mark in _CREDIT.finditer(body, max(0, len(body) - _LONGEST_CREDIT)):
        quote = body[: mark.start()]
        is_quoted = bool(regex.search(r"[”\"»’'][.!?]?$", quote))
        is_whole = is_quoted or len(quote.split()) > 2 or not quote.isascii()
        if is_whole and _is_name(body[mark.end() :], loosely=is_quoted):
            yield "attribution", range(mark.start(), len(body))
            return


def _is_name(credit: str, loosely: bool) -> bool:
    words = regex.findall(r"[\p{L}\d][\w.'’]*", regex.split(r"[,(]", credit)[0])
    if not 1 <= len(words) <= 7 or credit.endswith(("!", "?", "”", '"')) or words[0][0].isdigit():
        return False
    small = [word for word in words if word[0].islower()]
    if words[0] not in small and all(regex.fullmatch(_JOINING, word) for word in small):
        return True
    nameless = (regex.fullmatch("unknown|anon(ymous)?|proverb|saying", fold(w)) for w in words)
    return len(words) <= 4 and (loosely or any(nameless))


def _labels(line: str) -> Iterator[tuple[str, range]]:
    for sound in regex.finditer(r"\[\p{Ll}[\p{Ll} ]{2,40}\](?!\()", line):
        yield "label", range(*sound.span())
    if speaker := _SPEAKER.match(line):
        name = fold(speaker["name"]).split()
        is_speaker = (speaker["mark"] or "").startswith(">>") or regex.fullmatch(_VOICE, name[0])
        if is_speaker and not any(regex.fullmatch(_SIGNAL, word) for word in name):
            yield "label", range(*speaker.span())
