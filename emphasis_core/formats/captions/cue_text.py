"""A subtitle's words apart from its tags, and the way back."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from emphasis_core.formats.paragraph import Paragraph, Run, merged, overlaps
from emphasis_core.text.words import Span

_SRT_TAG = r"</?(?:[ibus]|font)(?:\s[^<>]*)?>|\{\\[^{}]*\}"
_TAGS = {"srt": _SRT_TAG, "vtt": r"<[/\w][^<>]*>"}
_ITEMS = {
    format: re.compile(rf"(?P<tag>{tag})|(?P<entity>&#?\w{{1,32}};)|.", re.DOTALL | re.IGNORECASE)
    for format, tag in _TAGS.items()
}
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
                shown = html.unescape(item[0])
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
        tags = re.findall(_TAGS[format], self.raw, re.IGNORECASE)
        return any(_shared(tag) not in ("<b>", "</b>") for tag in tags)

    def without_bold(self, spans: Sequence[Span], format: str) -> "CueText":
        """Its bold tags are written anew, around what is left."""
        if not spans:
            return self
        bold = (Span(i, i + 1) for i, source in enumerate(self.sources) if source is None)
        kept = merged(each for each in bold if not overlaps(spans, *each))
        items = _ITEMS[format].finditer(self.raw)
        bare = "".join(i[0] for i in items if not (i["tag"] and _shared(i[0]) in ("<b>", "</b>")))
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


def convert(raw: str, source: str) -> str:
    """SubRip to WebVTT or back, keeping the tags that both have."""

    def rewrite(item: re.Match[str]) -> str:
        if item["tag"]:
            return _shared(item[0])
        shown = html.unescape(item[0])
        if source == "srt":
            return html.escape(shown, quote=False)
        is_tag = shown == "<" and re.match(_SRT_TAG, html.unescape(raw[item.start() :][:80]), re.I)
        return item[0] if is_tag else shown

    lines = _ITEMS[source].sub(rewrite, raw).split("\n")
    return "\n".join(filter(str.strip, lines))  # To many players, a line of spaces ends a cue.


def has_own_tags(raw: str, source: str) -> bool:
    """Whether converting it would lose a tag or a class."""
    return any(tag.lower() != _shared(tag) for tag in re.findall(_TAGS[source], raw, re.IGNORECASE))


def _shared(tag: str) -> str:
    return f"<{found[1].lower()}>" if (found := _SHARED_TAG.fullmatch(tag)) else ""
