"""The server's side of the Compare tab. The browser keeps the text and its scores, and sends them.

So ticking a backbone or choosing a word runs no model, and the server remembers no visitor.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from emphasis_app.web.compare.dev_text import DevText
from emphasis_app.web.markup import without_paths
from emphasis_app.web.services.downloads import Download, Downloads
from emphasis_app.web.services.loader import Loader, Loading
from emphasis_app.web.services.model_cache import ModelCache
from emphasis_core import EmphasisError
from emphasis_core.comparison.ensemble import BackboneGroup, Ensemble
from emphasis_core.comparison.findings import Findings
from emphasis_core.comparison.scoring import MAX_COMPARED_CHARACTERS
from emphasis_core.comparison.single import SingleFindings
from emphasis_core.comparison.stored import stored_findings, stored_single
from emphasis_core.document import Document, Structure
from emphasis_core.models.catalog import LARGE_ENSEMBLE, SMALL_ENSEMBLE, Entry, missing_backbones
from emphasis_core.models.settings import Checkpoint
from emphasis_core.reading.reader import split_by_role
from emphasis_core.strict_model import StrictModel
from emphasis_core.text.splitting import TypedPassage, split_text


class CompareDraft(StrictModel):
    """`off` holds the backbones that were unticked, and `also` the other models ticked."""

    text: str
    model: str = SMALL_ENSEMBLE
    off: list[str] = []
    also: list[str] = []


class Request(CompareDraft):
    """The draft, with what the visitor has unfolded and the rows that have been scored so far."""

    shows_sums: bool = False
    word: int | None = None
    findings: dict[str, Findings | SingleFindings] = {}
    problems: dict[str, str] = {}


@dataclass(frozen=True)
class BoardRow:
    """A backbone of the ensemble, or another model shown beside it."""

    key: str
    name: str
    source: BackboneGroup | Entry
    ticked: bool
    missing: list[Checkpoint]
    downloads: list[Download]
    findings: Findings | SingleFindings | None
    is_stored: bool
    problem: str

    @property
    def models(self) -> list[Entry]:
        source = self.source
        return list(source.members.values()) if isinstance(source, BackboneGroup) else [source]

    @property
    def cost(self) -> int:
        """A guess at its time, from the size of its download."""
        return sum(backbone.download_bytes for backbone in self.models[0].downloads)

    @property
    def is_pending(self) -> bool:
        """Whether it can score the text, and has yet to."""
        return self.ticked and not (self.findings or self.missing or self.problem)

    @property
    def is_downloading(self) -> bool:
        return any(download.is_active for download in self.downloads)


@dataclass(frozen=True)
class Board:
    """All that the tab shows."""

    ensemble: Ensemble
    text: str
    typed_passages: list[TypedPassage]
    structure: Structure
    backbones: list[BoardRow]
    others: list[BoardRow]
    marks: list[Document]
    """The annotators', if it is a dev text."""
    word: int | None
    shows_sums: bool
    is_shortened: bool
    refusal: str
    """Why this visitor can download nothing."""
    larger: Entry | None
    """The ensemble that the small one leads on to."""
    loading: Loading | None = None

    @property
    def board_rows(self) -> list[BoardRow]:
        return [*self.backbones, *self.others]

    @property
    def pending(self) -> list[BoardRow]:
        """The rows still to be scored, the quickest first."""
        rows = (row for row in self.board_rows if row.is_pending and self.typed_passages)
        return sorted(rows, key=lambda row: row.cost)

    def with_row(self, row: BoardRow) -> "Board":
        backbones, others = (
            [row if old.key == row.key else old for old in rows]
            for rows in (self.backbones, self.others)
        )
        return replace(self, backbones=backbones, others=others)


class Comparer:
    def __init__(self, model_cache: ModelCache, downloads: Downloads, loader: Loader) -> None:
        self._models, self._downloads, self._loader = model_cache, downloads, loader

    def advance(self, request: Request) -> tuple[Board, dict[str, Any]]:
        """Score the embedded rows or one other, and say what the browser should keep and do next.

        A request does no more than that, so a newer text waits for one large backbone at most.
        """
        board = self.board(request)
        readers = (row for row in board.board_rows if row.ticked and not row.is_stored)
        wanted = [model for row in readers if not row.missing for model in row.models]
        board = replace(board, loading=self._loader.load(wanted) if board.pending else None)
        ready = [row for row in board.pending if self._loader.is_ready(row.models)]
        scored = [row for row in ready if not row.cost] or ready[:1]
        is_downloading = any(row.is_downloading for row in board.board_rows)
        steps: dict[str, Any] = {
            "more": len(scored) < len(ready),
            "waiting": is_downloading or len(ready) < len(board.pending),
            "findings": {},
            "problems": {},
        }
        for row in scored:
            try:
                findings = self._score(row.source, board)
            except EmphasisError as error:
                steps["problems"][row.key] = without_paths(str(error))
                board = board.with_row(replace(row, problem=steps["problems"][row.key]))
            else:
                steps["findings"][row.key] = findings.model_dump()
                board = board.with_row(replace(row, findings=findings))
        return board, steps

    def download(self, request: Request, key: str | None) -> None:
        self._downloads.start(self._missing(request, key))

    def cancel(self, request: Request, key: str | None) -> None:
        self._downloads.cancel(self._missing(request, key))

    def _score(self, source: BackboneGroup | Entry, board: Board) -> Findings | SingleFindings:
        if isinstance(source, BackboneGroup):
            passages = [typed_passage.passage for typed_passage in board.typed_passages]
            return Findings.of_group(source, passages, self._models.model)
        model, span_model = self._models.model(source), self._models.span_model()
        return SingleFindings.of(board.text, model, source.config.passages, span_model)

    def _missing(self, request: Request, key: str | None) -> list[Checkpoint]:
        """What one row lacks or, with no key, what the ensemble does."""
        board = self.board(request.model_copy(update={"text": ""}))
        rows = [_find(board.board_rows, key)] if key else board.backbones
        return list(dict.fromkeys(backbone for row in rows for backbone in row.missing))

    def board(self, request: Request) -> Board:
        typed = request.text
        ensemble, dev = Ensemble.of(self._models.entry(request.model)), DevText.find(typed)
        # The annotators saw a dev text whole, so no author's name is set apart.
        whole, structure = (
            (split_text(typed), Structure())
            if dev
            else split_by_role(typed, ensemble.config.passages, self._models.span_model())
        )
        shown = [own for own in whole if own.words[-1].end <= MAX_COMPARED_CHARACTERS] or whole[:1]
        text = typed[: shown[-1].words[-1].end] if shown else ""
        passages = [typed_passage.passage for typed_passage in shown]
        stored = dev.findings(ensemble) if dev else stored_findings(ensemble.entry, text)

        def backbone(group: BackboneGroup) -> BoardRow:
            def fits(findings: object) -> bool:
                members = list(group.members)
                return isinstance(findings, Findings) and findings.fits(members, passages)

            ticked = group.name not in request.off
            return self._board_row(request, group, ticked, stored.get(group.name), fits)

        def single(entry: Entry) -> BoardRow:
            def fits(findings: object) -> bool:
                return isinstance(findings, SingleFindings) and findings.text == text

            ticked = entry.name in request.also
            stored = None
            if ticked:
                stored = dev.single(entry) if dev else stored_single(entry, text)
            return self._board_row(request, entry, ticked, stored, fits)

        return Board(
            ensemble,
            text,
            shown,
            structure,
            list(map(backbone, ensemble.groups)),
            [single(entry) for entry in self._models.entries if entry != ensemble.entry],
            dev.marks if dev else [],
            request.word,
            request.shows_sums,
            is_shortened=len(shown) < len(whole),
            refusal=self._downloads.refusal(),
            larger=self._models.entry(LARGE_ENSEMBLE) if request.model == SMALL_ENSEMBLE else None,
        )

    def _board_row(
        self,
        request: Request,
        source: BackboneGroup | Entry,
        ticked: bool,
        stored: Findings | SingleFindings | None,
        fits: Callable[[object], bool],
    ) -> BoardRow:
        if isinstance(source, BackboneGroup):
            key, missing = f"backbone:{source.name}", missing_backbones(*source.members.values())
        else:
            key, missing = f"model:{source.name}", missing_backbones(source)
        findings = next(filter(fits, (stored, request.findings.get(key))), None)
        downloads = [found for backbone in missing if (found := self._downloads.of(backbone))]
        is_stored = findings is not None and findings is stored
        problem = request.problems.get(key, "")
        return BoardRow(
            key, source.name, source, ticked, missing, downloads, findings, is_stored, problem
        )


def _find(board_rows: Sequence[BoardRow], key: str) -> BoardRow:
    for board_row in board_rows:
        if board_row.key == key:
            return board_row
    raise EmphasisError("That row is no longer listed. Reload the page.")
