"""A subtitle's words apart from its tags, and the way back."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from emphasis_core.formats.paragraph import Paragraph, Run, merged, overlaps
from emphasis_core.text.words import Span

_TAGS = {
    "srt": re.compile(r"(</?(?:[ibus]|font)(?:\s[^<>]*)?>|\{\\[^{}]*\})", re.IGNORECASE),
    "vtt": re.compile(r"(<[/\w][^<>]*>)"),
}
# SubRip has no escapes. ffmpeg reads no tag or entity where a word joiner follows its first sign,
# and passes the text on to libass, which needs a backslash before a brace.
_SRT_SIGN = re.compile(r"[<{]|\\(?![^Nnh{}])|&(?=#?\w+;)")
_ESCAPE = re.compile(r"&#?\w{1,32};|\\(\{)\u2060|([<\\&])\u2060")
_ITEMS = {
    format: re.compile(rf"(?P<tag>{tag.pattern})|{_ESCAPE.pattern}|.", re.DOTALL | re.IGNORECASE)
    for format, tag in _TAGS.items()
}
# These signs in a user's cue would swallow a tag that is put after them.
_BEFORE_BOLD = re.compile(r"\\(?=</?b>)|\{(?!\u2060)(?=[^{}]*+\Z)(?=[^{]*<b>)")
# Both formats have these. WebVTT may add classes, as in `<i.soft>`.
_SHARED_TAG = re.compile(r"<(/?[ibu])(?:[.\s][^<>]*)?>", re.IGNORECASE)


@dataclass(frozen=True)
class CueText:
    raw: str
    plain: str
    sources: list[Span | None]
    """Where each plain character lies in `raw`, or None if it is bold already."""

    @classmethod
    def parse(cls, raw: str, format: str) -> "CueText":
        plain, bold = "", False
        sources: list[Span | None] = []
        for item in _ITEMS[format].finditer(raw):
            if item["tag"]:
                bold = {"<b>": True, "</b>": False}.get(_shared(item[0]), bold)
            else:
                shown = _unescaped(item[0])
                plain += shown
                sources += [None if bold else Span(*item.span())] * len(shown)
        return cls(raw, plain, sources)

    def lines(self) -> Iterator[tuple[int, Paragraph]]:
        """Each line that has any text, with where it starts in `plain`."""
        for line in re.finditer(r"\S(?:[^\n]*\S)?", self.plain):
            bold = (source is None for source in self.sources[line.start() : line.end()])
            yield line.start(), Paragraph.of_runs(map(Run, line[0], bold))

    def has_styling(self, format: str) -> bool:
        """Whether it has any tag but bold."""
        return any(_shared(tag) not in ("<b>", "</b>") for tag in _TAGS[format].findall(self.raw))

    def without_bold(self, spans: Sequence[Span], format: str) -> "CueText":
        """Its bold tags are written anew, around what is left."""
        if not spans:
            return self
        bold = (Span(i, i + 1) for i, source in enumerate(self.sources) if source is None)
        kept = merged(each for each in bold if not overlaps(spans, *each))
        bare = _TAGS[format].sub(
            lambda t: "" if _shared(t[0]) in ("<b>", "</b>") else t[0], self.raw
        )
        return CueText.parse(CueText.parse(bare, format).emphasised(kept), format)

    def emphasised(self, spans: Iterable[Span], colour: str | None = None) -> str:
        """Bold stops at every existing tag and starts again after it, so tags always nest."""
        stretches: list[Span] = []
        for start, end in spans:
            for source in filter(None, self.sources[start:end]):
                joins = stretches and source.start <= stretches[-1].end
                stretches.append(Span(stretches.pop().start, source.end) if joins else source)
        marked = self.raw
        for start, end in reversed(stretches):
            if marked[start:end].strip():
                marked = marked[:start] + in_bold(marked[start:end], colour) + marked[end:]
        return marked


def in_bold(raw: str, colour: str | None) -> str:
    return f'<b><font color="#{colour}">{raw}</font></b>' if colour else f"<b>{raw}</b>"


def escaped(text: str, format: str) -> str:
    return (
        html.escape(text, quote=False)
        if format == "vtt"
        else _SRT_SIGN.sub(_escaped_for_ffmpeg, text)
    )


def with_bold_shown(raw: str) -> str:
    """For a cue of SubRip that has been given bold."""
    return _BEFORE_BOLD.sub(_escaped_for_ffmpeg, raw)


def convert(raw: str, source: str, target: str) -> str:
    """SubRip to WebVTT or back, keeping the tags that both have."""
    parts = _TAGS[source].split(raw)
    parts[::2] = [escaped(_unescaped(text), target) for text in parts[::2]]
    parts[1::2] = map(_shared, parts[1::2])
    lines = "".join(parts).split("\n")
    return "\n".join(filter(str.strip, lines))  # To many players, a line of spaces ends a cue.


def has_own_tags(raw: str, source: str) -> bool:
    """Whether converting it would lose a tag or a class."""
    return any(tag.lower() != _shared(tag) for tag in _TAGS[source].findall(raw))


def _escaped_for_ffmpeg(sign: re.Match[str]) -> str:
    return sign[0].replace("{", "\\{") + "\u2060"


def _unescaped(raw: str) -> str:
    return _ESCAPE.sub(lambda found: found[1] or found[2] or html.unescape(found[0]), raw)


def _shared(tag: str) -> str:
    return f"<{found[1].lower()}>" if (found := _SHARED_TAG.fullmatch(tag)) else ""
