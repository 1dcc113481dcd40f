"""The server's side of the Studio tab. Each function's result depends on its draft alone."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from emphasis_app.web.markup import escape, hint, notice
from emphasis_app.web.services.downloads import Downloads
from emphasis_app.web.services.kit_files import KitChoice, KitFiles
from emphasis_app.web.services.kit_tasks import write_kit, write_poster
from emphasis_app.web.services.loader import Loader, Loading
from emphasis_app.web.services.model_cache import ModelCache
from emphasis_app.web.services.workers import Workers
from emphasis_app.web.studio.choices import other_choices, pins_in_force
from emphasis_app.web.studio.draft import Draft
from emphasis_app.web.studio.offer import better_model, first_download, stepping_in, while_loading
from emphasis_app.web.studio.parts import part_rows
from emphasis_app.web.studio.votes import votes
from emphasis_app.web.widgets.amount import amount_choices
from emphasis_app.web.widgets.heatmap import heatmap_notes, heatmap_passages
from emphasis_core import Document, EmphasisError, export
from emphasis_core.models.catalog import DEFAULT_MODEL, missing_backbones
from emphasis_core.models.multilingual import MULTILINGUAL, languages_at_hand
from emphasis_core.models.settings import Checkpoint
from emphasis_core.poster.poster import EDITABLE_SVG, POSTER_FORMATS, set_poster
from emphasis_core.selection.pins import with_pins

EXPORTS = {
    "markdown": "Markdown",
    "html": "HTML",
    "ssml": "SSML",
    "ssml-prosody": "SSML prosody",
    "json": "JSON",
}
# A text box takes seconds to lay out the JSON of a long text.
_LONGEST_EXPORT_SHOWN = 60_000
# Past this, alternatives would differ by dozens of spans, and slow every keystroke by a fifth.
_LONGEST_WITH_ALTERNATIVES = 5_000
# So many characters hold all that a text's language is told by.
_OPENING = 1_500


class ModelNotReadyError(EmphasisError):
    """Another model may stand in on the heatmap, but never in what can be taken away."""


class Studio:
    def __init__(
        self,
        model_cache: ModelCache,
        downloads: Downloads,
        loader: Loader,
        kit_files: KitFiles,
        workers: Workers,
    ) -> None:
        self._models, self._downloads, self._kit_files = model_cache, downloads, kit_files
        self._loader, self._workers = loader, workers

    def heatmap(self, draft: Draft, shown: str | None = None) -> dict[str, Any]:
        """Markup for each passage, or None where the digests in `shown` say that it is the same."""
        chosen, draft = draft.model, self._for_its_language(draft)
        missing, loading = self._missing(draft), self._loading(draft)
        suggested = self._suggested(draft, is_ready=not (missing or loading))
        pinned = _pins(draft, suggested)
        document = with_pins(suggested, pinned)
        passages = heatmap_passages(document, pinned)
        digests = [hashlib.sha256(markup.encode()).hexdigest()[:16] for markup in passages]
        known = set(enumerate(str(shown).split()))
        choices = "" if missing or loading else self._other_choices(draft, suggested, document)
        stepped_in = stepping_in(document) if draft.model != chosen else ""
        return {
            "passages": [None if (n, digests[n]) in known else p for n, p in enumerate(passages)],
            "digests": " ".join(digests),
            "notes": choices + heatmap_notes(document, pinned),
            "offer": stepped_in + self._offer(draft.model, missing, loading, document),
            "waiting": bool(loading) or any(map(self._downloads.is_active, missing)),
        }

    def outputs(self, draft: Draft, _: str | None = None) -> dict[str, Any]:
        """The poster's preview and the exports."""
        try:
            document = self._document(draft)
        except ModelNotReadyError as error:
            return {"html": f'<div class="stage"><p class="empty">{escape(str(error))}</p></div>'}
        if not document.words:
            return {}
        if missing := self._kit_files.missing(draft.kit):
            return missing
        exports = {"exports": {format: _shown(export(document, format)) for format in EXPORTS}}
        try:
            return exports | self._preview(document, draft)
        except EmphasisError as error:
            return exports | {"html": notice(str(error), problem=True)}

    def votes(self, draft: Draft, _: str | None = None) -> dict[str, Any]:
        return {"html": votes(draft.text, self._models)}

    def download(self, draft: Draft, format: str | None, file: Path) -> dict[str, Any]:
        """Write the poster, or as `toml` its kit, unless the browser must first send files."""
        if format == "toml":
            return self._download_kit(draft.kit, file)
        if missing := self._kit_files.missing(draft.kit):
            return missing
        order = self._kit_files.order(draft)
        document = self._document(draft)
        if not document.words:
            raise EmphasisError("There is no text to make a poster of. Type one first.")
        if format not in (*POSTER_FORMATS, EDITABLE_SVG):
            raise EmphasisError(f"A poster is one of {', '.join(POSTER_FORMATS)}.")
        self._workers.run_from_thread(
            write_poster, document, draft.poster_placements(), order, format, file
        )
        return {}

    def fetch(self, draft: Draft, _: str | None = None) -> dict[str, Any]:
        self._downloads.start(self._missing(draft))
        return {}

    def cancel(self, draft: Draft, _: str | None = None) -> dict[str, Any]:
        self._downloads.cancel(self._missing(draft))
        return {}

    def _download_kit(self, kit: KitChoice, file: Path) -> dict[str, Any]:
        if missing := self._kit_files.missing_of_whole(kit):
            return missing
        self._workers.run_from_thread(write_kit, self._kit_files.whole(kit), file)
        return {}

    def _for_its_language(self, draft: Draft) -> Draft:
        """`multilingual` steps in for the default model, if it is at hand and knows the text."""
        if draft.model != DEFAULT_MODEL or not (known := languages_at_hand()):
            return draft
        opening = self._models.emphasizer(DEFAULT_MODEL)(draft.text[:_OPENING], top=0)
        is_foreign = not opening.is_understood and opening.language in known
        return draft.model_copy(update={"model": MULTILINGUAL}) if is_foreign else draft

    def _missing(self, draft: Draft) -> list[Checkpoint]:
        return missing_backbones(self._models.entry(draft.model))

    def _loading(self, draft: Draft) -> Loading | None:
        return self._loader.load([self._models.entry(draft.model)])

    def _preview(self, document: Document, draft: Draft) -> dict[str, Any]:
        design = self._kit_files.preview_design(draft)
        placements = draft.poster_placements()
        poster, look = set_poster(document, design, placements), design.look
        source = f"data:image/svg+xml;base64,{base64.b64encode(poster.svg.encode()).decode()}"
        picture = f'<img src="{source}" alt="Poster: {escape(document.text[:200])}">'
        notices = [notice(each) for each in poster.notices]
        if matte := design.matte:
            flat = f"JPEG and PDF cannot be transparent, and get {matte} behind the text."
            notices.append(hint(flat))
        return {
            "poster": f'<div class="stage">{picture}</div>{"".join(notices)}',
            "finished": True,
            "parts": part_rows(document, placements),
            "advice": {EDITABLE_SVG: hint(poster.about_editing)},
            "colours": {
                "background": look.background[0],
                "text": look.plain.colour,
                "accent": look.strong.colour,
            },
        }

    def _suggested(self, draft: Draft, *, is_ready: bool) -> Document:
        """The default model stands in for one whose backbones are still missing, or loading."""
        emphasizer = self._models.emphasizer(draft.model if is_ready else DEFAULT_MODEL)
        choices = amount_choices(draft.mode, draft.count, draft.percent)
        return next(emphasizer.documents([draft.text], choices))

    def _document(self, draft: Draft) -> Document:
        draft = self._for_its_language(draft)
        if self._missing(draft):
            raise ModelNotReadyError(
                f"Download {draft.model} for a poster, or choose another model."
            )
        if self._loading(draft):
            raise ModelNotReadyError(f"There is no poster until {draft.model} has loaded.")
        suggested = self._suggested(draft, is_ready=True)
        return with_pins(suggested, _pins(draft, suggested))

    def _offer(
        self, model: str, missing: Sequence[Checkpoint], loading: Loading | None, document: Document
    ) -> str:
        """A model that is still to be downloaded has not read the text, but names its languages."""
        chosen, multilingual = map(self._models.entry, (model, MULTILINGUAL))
        better = better_model(document, chosen, multilingual, self._downloads.refusal())
        if missing:
            return better + first_download(model, missing, self._downloads)
        return better + (while_loading(model, loading) if loading else "")

    def _other_choices(self, draft: Draft, suggested: Document, shown: Document) -> str:
        if len(draft.text) > _LONGEST_WITH_ALTERNATIVES:
            return ""
        return other_choices(suggested, shown, draft.pinned(suggested, only_clicked=True))


def _pins(draft: Draft, suggested: Document) -> Mapping[int, bool]:
    clicked = draft.pinned(suggested, only_clicked=True)
    return pins_in_force(suggested, draft.pinned(suggested), clicked)


def _shown(exported: str) -> str:
    if len(exported) <= _LONGEST_EXPORT_SHOWN:
        return exported
    return "This is too long to show here. Shorten the text, or convert it in the Batch tab."
