"""What subtitles and transcripts share: who is speaking, and where a spoken sentence ends."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import regex

from emphasis_core.formats.paragraph import Paragraph, merged
from emphasis_core.text.sentences import ends_sentence
from emphasis_core.text.words import Span

LONGEST_PAUSE_MS = 2000

_WORD = r"[\w.'’-]++"
# One word, or a few of which the first and the last are not in lower case. A remark may follow.
_SPEAKER = regex.compile(
    rf"""[-–—>\s]*+ (?=\p{{L}})
      (?P<name> {_WORD} | (?!\p{{Ll}}){_WORD} (?:\ {_WORD}){{0,2}} \ (?!\p{{Ll}}){_WORD} )
      (?:\ \([^()]*+\))? \s? (?: :(?!\S) | ： )""",
    regex.VERBOSE,
)


def with_speakers_locked(lines: Sequence[Paragraph]) -> list[Paragraph]:
    """Once a name repeats before a colon, the file is known to name its speakers that way."""
    labels = [_SPEAKER.match(line.text) for line in lines]
    names = Counter(label["name"] for label in labels if label)
    is_labelled = max(names.values(), default=0) > 1
    return [
        replace(line, locked=merged([Span(*label.span()), *line.locked]))
        if label and is_labelled
        else line
        for line, label in zip(lines, labels, strict=True)
    ]


def ends_utterance(said: str, following: str, pause: int) -> bool:
    """A sentence ends, or a description of a sound, or else the speaker stops for long."""
    return (
        pause > LONGEST_PAUSE_MS or said.endswith(("♪", "]", ")")) or ends_sentence(said, following)
    )
