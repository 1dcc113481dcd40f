"""SSML, for voices. Stress is louder than bold, so little of a selection gets it in full."""

from collections.abc import Iterator
from dataclasses import replace

from emphasis_core.document import Document, Word
from emphasis_core.exports.markup import escape
from emphasis_core.exports.segments import phrases, segments
from emphasis_core.selection.spans import Links

# The share of readers who would mark a phrase, for it to be stressed in full.
_STRONG = 0.5
# Each format's element, and its attributes for a moderate and for a strong phrase.
_EMPHASIS = ("emphasis", 'level="moderate"', 'level="strong"')
# A rate in percent would be a speed to most voices, but an increase to Azure's.
_PROSODY = ("prosody", 'volume="loud"', 'rate="slow" volume="loud"')


def to_ssml(document: Document, voice: str | None = None) -> str:
    return _ssml(document, voice, *_EMPHASIS)


def to_ssml_prosody(document: Document, voice: str | None = None) -> str:
    """For voices without `<emphasis>`. They often lack pitch too, so this is slower and louder."""
    return _ssml(document, voice, *_PROSODY)


def _ssml(document: Document, voice: str | None, element: str, *attributes: str) -> str:
    document = document.with_selection(_key_words(document))
    strong = _strong_phrases(document)
    text = "".join(
        f"<{element} {attributes[next(strong)]}>{escape(text)}</{element}>"
        if emphasised
        else escape(text)
        for text, emphasised in segments(document)
    )
    if voice:
        name = escape(voice).replace('"', "&quot;")
        text = f'<voice name="{name}">{text}</voice>'
    language = "en-US" if document.language == "en" else document.language
    namespace = "http://www.w3.org/2001/10/synthesis"
    return f'<speak version="1.0" xmlns="{namespace}" xml:lang="{language}">{text}</speak>'


def _key_words(document: Document) -> Iterator[Word]:
    """A speaker stresses the strongest word of a span, and its negation, but not all of it."""
    words, links = document.words, Links.of(replace(document, literal=False))
    stressed = set[int]()
    for span in set(links.spans.values()):
        if selected := [index for index in span if words[index].selected]:
            stressed.add(max(selected, key=lambda index: words[index].strength))
            stressed.update(index for index in selected if index in links.scopes)
    passed_over = {i for i in links.spans if words[i].selected and i not in stressed}
    for index, word in enumerate(words):
        # A sign inside a phrase is stressed only with the words on both sides of it.
        is_sign = word.selected and word.is_punctuation
        if index in stressed or (is_sign and passed_over.isdisjoint((index - 1, index + 1))):
            yield word


def _strong_phrases(document: Document) -> Iterator[bool]:
    """For each phrase: whether it holds its passage's best selected word, and that is strong."""
    best: dict[int, Word] = {}
    for word in sorted(document.selection, key=lambda word: word.score):
        best[word.passage] = word
    starts = {word.start for word in best.values() if word.strength >= _STRONG}
    return (not starts.isdisjoint(range(*phrase)) for phrase in phrases(document))
