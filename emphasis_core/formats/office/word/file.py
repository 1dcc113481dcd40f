"""A Word file as a file of texts. What lies between two headings is selected as a whole."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from emphasis_core.document import Document
from emphasis_core.files import read_bytes
from emphasis_core.formats.office.colouring import Colouring
from emphasis_core.formats.office.package import Package
from emphasis_core.formats.office.page import PagedParagraph, left_alone_notices, running_text
from emphasis_core.formats.office.word.backdrop import Backdrops
from emphasis_core.formats.office.word.body import Body, Item, WordParagraph
from emphasis_core.formats.office.word.editing import Editor
from emphasis_core.formats.office.word.styles import Styles
from emphasis_core.formats.office.xml import switch
from emphasis_core.formats.paragraph import Paragraph
from emphasis_core.formats.protocol import ReadOptions, SaveOptions, SourceFile
from emphasis_core.formats.sections import sections
from emphasis_core.text.plurals import counted

_BODY_POINTS = 10


class WordFile(SourceFile):
    def __init__(self, path: Path, _: ReadOptions) -> None:
        self._package = package = Package(read_bytes(path), path.name, "document")
        printed: dict[int, PagedParagraph] = {}
        outline: dict[int, Paragraph | str] = {}
        with package.explaining_damage():
            styles = Styles(package.related_xml(package.main, "styles"))
            body = Body(package.xml(package.main), styles)
            for each in body.paragraphs:
                if styles.is_heading(each.element):
                    outline[each.number] = "".join(item.run.text for item in each.items)
                elif shown := each.printed():
                    printed[each.number] = shown
            settings = package.related_xml(package.main, "settings")
            diagrams = len(package.related(package.main, "diagramData"))
        paragraphs = running_text(list(printed.values()), body.counts, _BODY_POINTS)
        outline |= zip(printed, paragraphs, strict=True)
        self.texts = list(sections((f"paragraph {n}", outline[n]) for n in sorted(outline)))
        self.notices = list(left_alone_notices(body.counts, diagrams))
        self._found = [each for each in body.paragraphs if each.number in printed]
        self._backdrops = Backdrops(package, body.paragraphs)
        self._is_tracking = bool(
            switch(settings, "trackRevisions") and not switch(settings, "doNotTrackFormatting")
        )

    def save(self, documents: Iterable[Document], options: SaveOptions) -> bytes:
        colouring = Colouring(options)
        editor = Editor(self._package, options.track_changes or self._is_tracking)

        def colour_of(found: WordParagraph, item: Item) -> str | None:
            return colouring.on(self._backdrops.of(found, item.look), f"paragraph {found.number}")

        pairs = self._paragraph_documents(documents)
        for found, (paragraph, own) in zip(self._found, pairs, strict=True):
            if changes := paragraph.changes(own):
                with self._package.explaining_damage():
                    editor.apply(found.items, changes, partial(colour_of, found))
                self._package.mark_edited(self._package.main)
        colouring.report()
        if self._is_tracking and not options.track_changes:
            options.notices.append("The file has Track Changes on, so the emphasis is tracked too.")
        if editor.joined_revisions:
            options.notices.append(
                f"{counted(editor.joined_revisions, 'phrase')} had a tracked change of formatting "
                "already. The new bold is accepted or rejected with that change."
            )
        return self._package.save(options.notices)
