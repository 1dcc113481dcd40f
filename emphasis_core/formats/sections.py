"""Group a document's paragraphs into the texts that are selected as a whole."""

from collections.abc import Iterable, Iterator

from emphasis_core.formats.paragraph import Paragraph
from emphasis_core.formats.text import Text
from emphasis_core.text.splitting import MAX_CHARACTERS

_BLANK_LINE = "\n\n"


def sections(paragraphs: Iterable[tuple[str, Paragraph | str]]) -> Iterator[Text]:
    """Each paragraph comes with its place, and a string is a heading, which ends a section.

    Together, short paragraphs are read in context, and no word is emphasised again and again.
    """
    held: list[Paragraph] = []
    first, title, length = "", "", 0
    for place, paragraph in (*paragraphs, ("", "")):
        if held and (isinstance(paragraph, str) or length + len(paragraph.text) > MAX_CHARACTERS):
            yield Text(first, held, _BLANK_LINE, title)
            held, length = [], 0
        if isinstance(paragraph, str):
            title = paragraph
        else:
            first = first if held else place
            held.append(paragraph)
            length += len(paragraph.text) + len(_BLANK_LINE)
