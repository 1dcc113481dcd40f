"""Between a paragraph's bold and the `**marks**` that our results write for it."""

from emphasis_core.document import Document, Word
from emphasis_core.errors import EmphasisError
from emphasis_core.exports.markdown import to_markdown
from emphasis_core.formats.paragraph import Paragraph
from emphasis_core.text.bold import read_bold
from emphasis_core.text.splitting import MAX_CHARACTERS
from emphasis_core.text.words import find_words

# Escapes can make a result longer than its text.
_LONGEST_RESULT = 3 * MAX_CHARACTERS


def with_marks(paragraph: Paragraph) -> str:
    text = paragraph.text
    words = (Word(text[start:end], start, end, 0, selected=True) for start, end in paragraph.bold)
    return to_markdown(Document(text, tuple(words), ""))


def as_result(marked: str) -> Paragraph | None:
    """What it stands for, if we could have written it. `2**3 and 4**5` is a typed text."""
    if len(marked) > _LONGEST_RESULT or not any(
        sign in marked for sign in ("**", "\\", "&#", "\n")
    ):
        return None
    try:
        paragraph = Paragraph.of_text(*read_bold(marked))
    except EmphasisError:
        return None
    edges = {edge for word in find_words(paragraph.text) for edge in word}
    is_whole_words = all(start < end and {start, end} <= edges for start, end in paragraph.bold)
    written = with_marks(paragraph) if is_whole_words else ""
    if paragraph.bold:  # Then it is Markdown, even if it escapes more than it must.
        written, marked = written.replace("\\", ""), marked.replace("\\", "")
    return paragraph if written == marked else None


def is_copy_of(cell: str, text: str) -> bool:
    """Whether a cell holds this text, with or without marks."""
    if cell == text or "**" not in cell:
        return cell == text
    try:
        return read_bold(cell)[0] == text
    except EmphasisError:
        return False
