"""A subtitle's words apart from its tags, and the way back."""

import html
import re
from dataclasses import dataclass

from emphasis_core.document import Document
from emphasis_core.exports.segments import phrases
from emphasis_core.text.words import Span

_SRT_TAG = r"</?(?:[ibus]|font)(?:\s[^<>]*)?>|\{\\[^{}]*\}"
_VTT_TAG = r"<[/\w][^<>]*>"
_ITEMS = {
    "srt": re.compile(rf"(?P<tag>{_SRT_TAG})|.", re.DOTALL | re.IGNORECASE),
    "vtt": re.compile(rf"(?P<tag>{_VTT_TAG})|&#?\w+;|.", re.DOTALL),
}
_SHARED_TAG = re.compile(r"</?[ibu]>", re.IGNORECASE)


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
                bold = {"<b>": True, "</b>": False}.get(item[0].lower(), bold)
            else:
                shown = html.unescape(item[0])
                plain += shown
                sources += [None if bold else Span(*item.span())] * len(shown)
        return cls(raw, plain, sources)

    def emphasised(self, document: Document) -> str:
        """Bold stops at every existing tag and starts again after it, so tags always nest."""
        stretches: list[Span] = []
        for start, end in phrases(document):
            for source in filter(None, self.sources[start:end]):
                joins = stretches and source.start <= stretches[-1].end
                stretches.append(Span(stretches.pop().start, source.end) if joins else source)
        marked = self.raw
        for start, end in reversed(stretches):
            marked = f"{marked[:start]}<b>{marked[start:end]}</b>{marked[end:]}"
        return marked


def convert(raw: str, source: str) -> str:
    """SubRip to WebVTT or back, keeping the tags that both have. Only WebVTT has entities."""

    def rewrite(item: re.Match[str]) -> str:
        if item["tag"]:
            return item[0].lower() if _SHARED_TAG.fullmatch(item[0]) else ""
        return html.unescape(item[0]) if source == "vtt" else html.escape(item[0], quote=False)

    return _ITEMS[source].sub(rewrite, raw)
