"""A deck as a file of texts. A slide is selected as a whole, without its title and notes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path

from emphasis_core.document import Document
from emphasis_core.files import read_bytes
from emphasis_core.formats.office.colouring import Colouring
from emphasis_core.formats.office.deck.backdrop import backdrop
from emphasis_core.formats.office.deck.paragraphs import SlideParagraph, paragraphs_of, title_of
from emphasis_core.formats.office.deck.slide import Slide
from emphasis_core.formats.office.package import Package
from emphasis_core.formats.office.page import LeftAlone, left_alone_notices, running_text
from emphasis_core.formats.office.xml import Element, find_all
from emphasis_core.formats.protocol import ReadOptions, SaveOptions, SourceFile
from emphasis_core.formats.text import Text

_BODY_POINTS = 12


class Deck(SourceFile):
    def __init__(self, path: Path, _: ReadOptions) -> None:
        self._package = Package(read_bytes(path), path.name, "presentation")
        self._found: list[tuple[int, SlideParagraph]] = []
        """Each paragraph that is shown, with its slide's number."""
        counts, diagrams, titles = Counter[LeftAlone](), 0, {}
        with self._package.explaining_damage():
            for number, slide in enumerate(self._slides(), start=1):
                titles[number] = title_of(slide)
                diagrams += len(self._package.related(slide.part, "diagramData"))
                for each in paragraphs_of(slide):
                    if slide.shows(each.shape):
                        self._found.append((number, each))
                    else:
                        counts[LeftAlone.HIDDEN] += 1
            printed = [each.printed(number) for number, each in self._found]
        paragraphs = zip(printed, running_text(printed, counts, _BODY_POINTS), strict=True)
        self.texts = [
            Text(f"slide {number}", [paragraph for _, paragraph in pairs], title=titles[number])
            for number, pairs in groupby(paragraphs, key=lambda pair: pair[0].page)
        ]
        self.notices = list(left_alone_notices(counts, diagrams))

    def save(self, documents: Iterable[Document], options: SaveOptions) -> bytes:
        colouring = Colouring(options)

        def colour_of(number: int, found: SlideParagraph, run: Element) -> str | None:
            return colouring.on(
                backdrop(found.slide, found.shape, found.cell, run), f"slide {number}"
            )

        pairs = self._paragraph_documents(documents)
        for (number, found), (paragraph, own) in zip(self._found, pairs, strict=True):
            if changes := paragraph.changes(own):
                with self._package.explaining_damage():
                    found.apply(changes, partial(colour_of, number, found))
                self._package.mark_edited(found.slide.part)
        colouring.report()
        return self._package.save(options.notices)

    def _slides(self) -> Iterator[Slide]:
        package = self._package
        parts = package.targets(package.main, "slide")
        for entry in find_all(package.xml(package.main), "sldIdLst/sldId"):
            # Its plain `id` is a number. The relationship's is the one with a namespace.
            reference = next(value for name, value in entry.items() if name.endswith("}id"))
            yield Slide(package, parts[reference])
