"""Tell the body of a text from an attribution, a detail and a label.

Taking a headline for one of these would hide its best words, so a doubtful case stays body.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Literal

import regex

from emphasis_core.text.grammar import MINOR_WORDS, NAME_PARTICLES, fold, word_set
from emphasis_core.text.words import EMAIL, URL, Span, is_punctuation

Role = Literal["body", "attribution", "detail", "label"]

_LINE = regex.compile(r"\S(?:[^\n\r\v\f\x85\u2028\u2029]*\S)?")
_ADDRESS = regex.compile(rf"{URL}|{EMAIL}|@\w[\w.]*|[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|io|co|uk)")
_HASHTAG = regex.compile(r"#\p{L}\w*")

_LONGEST_ATTRIBUTION = 100
_DASH = r"(?:[—–―~]|--?)"
_OPENS_WITH_DASH = regex.compile(rf"{_DASH}\s*")
_ENDS_QUOTATION = regex.compile(r"(?r)[”\"»’'][.!?]?$")
_ENDS_SENTENCE = regex.compile(r"(?r)[.!?…。]$")
_CREDIT_IN_LINE = regex.compile(
    rf"(?<=[.!?…。”\"»])\s*{_DASH}\s*|(?<=[”\"»][.!?]?)\s+(?:by\s+|\((?=.*\)$))"
)
_NAMELESS = word_set("unknown anonymous anon proverb saying")

_SPEAKER = r"(?P<name>\p{Lu}[\p{Lu}\d.'’-]+(?: [\p{Lu}\d.'’#-]+){0,2}) ?(?:\([^()]{1,30}\))?:(?!\d)"
_SPEAKER_OF_A_LINE = regex.compile(rf"(?P<mark>>> ?|- ?)?{_SPEAKER}")
_SPEAKER_IN_CAPTIONS = regex.compile(
    rf"(?<!\S)(?:>> ?|- ?)?{_SPEAKER}|^(?:>> ?|- ?)?(?P<name>\p{{Lu}}\p{{Ll}}+):(?= \p{{Lu}})",
    regex.MULTILINE,
)
_SOUND = regex.compile(r"\[\p{Ll}[\p{Ll} ]{2,40}\](?!\()")
_SOUND_IN_CAPTIONS = regex.compile(r"\[[^\[\]]{1,80}\]:?|\([^()]{1,80}\)")
_VOICES = word_set("narrator interviewer announcer man woman voice")
_SIGNALS = word_set("""
    warning caution danger notice note attention important urgent alert reminder remember update
    breaking news tip hint fact step rule question answer example sale offer new free ps p.s.
""")


def find_roles(text: str, words: Sequence[Span], captions: bool = False) -> list[Role]:
    """Each word's role. In `captions`, a name before a colon is more likely a speaker's."""
    roles: list[Role] = ["body"] * len(words)
    starts = [word.start for word in words]

    def within(span: Span) -> range:
        return range(bisect_left(starts, span.start), bisect_left(starts, span.end))

    lines = [Span(*found.span()) for found in _LINE.finditer(text)]
    bodies = []
    for line in lines:
        details = set(_details(text, words, within(line)))
        for index in details:
            roles[index] = "detail"
        kept = [words[index] for index in within(line) if index not in details]
        bodies += [Span(line.start, kept[-1].end)] if kept else []
    found: list[tuple[Role, Span]] = [
        *(("attribution", span) for span in _attributions(text, bodies) if not captions),
        *(("label", span) for span in _labels(text, lines, captions)),
    ]
    for role, span in found:
        for index in within(span):
            roles[index] = role
    return roles


def _details(text: str, words: Sequence[Span], line: range) -> Iterator[int]:
    """Addresses anywhere, and the hashtags that end a line."""
    trailing = True
    for index in reversed(line):
        word = text[slice(*words[index])]
        if word.isalnum():
            trailing = False
        elif _ADDRESS.fullmatch(word) or (trailing and _HASHTAG.fullmatch(word)):
            yield index
        elif not is_punctuation(word):
            trailing = False


def _attributions(text: str, spans: Sequence[Span]) -> Iterator[Span]:
    lines = [text[start:end] for start, end in spans]
    for number, (line, span) in enumerate(zip(lines, spans, strict=True)):
        before = lines[number - 1] if number else ""
        if before and _is_credit_line(before, line, "".join(lines[number + 1 : number + 2])):
            yield span
            continue
        for mark in _CREDIT_IN_LINE.finditer(line, max(0, len(line) - _LONGEST_ATTRIBUTION)):
            quote = line[: mark.start()]
            is_quoted = bool(_ENDS_QUOTATION.search(quote))
            is_whole = is_quoted or len(quote.split()) > 2 or not quote.isascii()
            if is_whole and _is_name(line[mark.end() :], loosely=is_quoted):
                yield Span(span.start + mark.start(), span.end)
                break


def _is_credit_line(before: str, line: str, after: str) -> bool:
    is_quoted, dash = bool(_ENDS_QUOTATION.search(before)), _OPENS_WITH_DASH.match(line)
    if len(line) > _LONGEST_ATTRIBUTION:
        return False
    if dash is None:
        return is_quoted and before[-1] in '”"»' and _is_name(line.removeprefix("by "))
    is_bullet = before.endswith(":") or any(map(_OPENS_WITH_DASH.match, (before, after)))
    is_closed = is_quoted or bool(_ENDS_SENTENCE.search(before))
    if is_bullet or (dash[0].strip() == "-" and not is_closed):
        return False
    is_long_dash = dash[0].strip() != "-"
    return _is_name(line[dash.end() :], loosely=is_quoted or (is_closed and is_long_dash))


def _is_name(credit: str, loosely: bool = False) -> bool:
    """A name, and perhaps after a comma a title or a work. `loosely`, any few words will do."""
    words = regex.findall(r"[\p{L}\d][\w.'’]*", regex.split(r"[,(]", credit)[0])
    if not 1 <= len(words) <= 7 or credit.endswith(("!", "?", "”", '"')) or words[0][0].isdigit():
        return False
    joining = MINOR_WORDS | NAME_PARTICLES
    if not words[0][0].islower() and all(not w[0].islower() or w in joining for w in words):
        return True
    return len(words) <= 4 and (loosely or any(fold(word) in _NAMELESS for word in words))


def _labels(text: str, lines: Sequence[Span], captions: bool) -> Iterator[Span]:
    sounds = (_SOUND_IN_CAPTIONS if captions else _SOUND).finditer(text)
    yield from (Span(*sound.span()) for sound in sounds)
    if captions:
        speakers = list(_SPEAKER_IN_CAPTIONS.finditer(text))
    else:
        found = (_SPEAKER_OF_A_LINE.match(text, *line) for line in lines)
        speakers = list(filter(None, found))
        # Outside captions, `DATE:` is as likely. It takes a dialogue, or a voice, to be sure.
        spoken = [s for s in speakers if text[s.endpos - 1] in ".!?…"]
        speakers = [
            speaker
            for speaker in speakers
            if len(spoken) == len(speakers) > 1
            or (speaker["mark"] or "").startswith(">>")
            or fold(speaker["name"]).split()[0] in _VOICES
        ]
    for speaker in speakers:
        if _SIGNALS.isdisjoint(fold(speaker["name"]).split()):
            yield Span(*speaker.span())
