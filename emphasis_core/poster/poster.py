"""A poster, and the way to make one. The libraries that draw it are loaded only when it is."""

from dataclasses import dataclass

from emphasis_core.document import Document
from emphasis_core.errors import EmphasisError, explaining_missing_packages
from emphasis_core.poster.looks import DEFAULT_LOOK, DEFAULT_SHAPE, LOOKS, SHAPES


@dataclass(frozen=True)
class Poster:
    svg: str
    notices: tuple[str, ...]
    """Warnings for the user, such as characters that the fonts lack."""

    def png(self) -> bytes:
        with explaining_missing_packages("A PNG"):
            import resvg_py

        return bytes(resvg_py.svg_to_bytes(svg_string=self.svg, skip_system_fonts=True))


def make_poster(
    document: Document, *, look: str = DEFAULT_LOOK, shape: str = DEFAULT_SHAPE
) -> Poster:
    """Set a document as a card. The text always fits, however long it is."""
    for kind, name, known in (("look", look, LOOKS), ("shape", shape, SHAPES)):
        if name not in known:
            raise EmphasisError(f"There is no {kind} {name!r}. Use one of {', '.join(known)}.")
    with explaining_missing_packages("A poster"):
        from emphasis_core.poster.drawing import draw

    return Poster(*draw(document, LOOKS[look], *SHAPES[shape]))
