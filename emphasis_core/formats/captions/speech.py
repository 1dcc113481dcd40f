"""What subtitles and transcripts share: who is speaking, and where a spoken sentence ends."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import regex

from emphasis_core.formats.paragraph import Paragraph, merged
from emphasis_core.text.sentences import ends_sentence
from emphasis_core.text.words import Span

LONGEST_PAUSE_MS = 2000

_SOUND = regex.compile(r"\[[^\[\]]*+\]")
_WORD = r"[\w.'’-]++"
# One word, or a few of which the first and the last are not in lower case. A remark may follow.
_SPEAKER = regex.compile(
    rf"""[-–—>\s]*+ (?=\p{{L}})
      (?P<name> {_WORD} | (?!\p{{Ll}}){_WORD} (?:\ {_WORD}){{0,2}} \ (?!\p{{Ll}}){_WORD} )
      (?:\ \([^()]*+\))? \s? (?: :(?!\S) | ： )""",
    regex.VERBOSE,
)


def with_labels_locked(lines: Sequence[Paragraph]) -> list[Paragraph]:
    """Square brackets hold sounds. Speakers stand before a colon, once a name repeats there."""
    speakers = [_SPEAKER.match(line.text) for line in lines]
    names = Counter(speaker["name"] for speaker in speakers if speaker)
    names_speakers = max(names.values(), default=0) > 1

    def locked(line: Paragraph, speaker: regex.Match[str] | None) -> Paragraph:
        labels = [*_SOUND.finditer(line.text), *([speaker] if speaker and names_speakers else [])]
        spans = [Span(*label.span()) for label in labels]
        return replace(line, locked=merged([*spans, *line.locked])) if spans else line

    return list(map(locked, lines, speakers))


def ends_utterance(said: str, following: str, pause: int) -> bool:
    """A sentence ends, or a description of a sound, or else the speaker stops for long."""
    return (
        pause > LONGEST_PAUSE_MS or said.endswith(("♪", "]", ")")) or ends_sentence(said, following)
    )
