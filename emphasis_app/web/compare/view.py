"""The Compare tab's one view: a row for each backbone, then the pools and the fusion."""

from dataclasses import dataclass
from itertools import chain, repeat

from emphasis_app.web.compare.board import Board, Contender
from emphasis_app.web.compare.stages import second_stage
from emphasis_app.web.compare.sums import sum_cell, sum_note
from emphasis_app.web.compare.table import board_table
from emphasis_app.web.markup import escape, heading, hint, notice
from emphasis_app.web.services.downloads import ONLY_THE_OWNER, size
from emphasis_app.web.widgets.downloads import loading_status, status
from emphasis_app.web.widgets.heatmap import marked_words
from emphasis_core import Word
from emphasis_core.comparison.ensemble import BackboneGroup
from emphasis_core.comparison.findings import Findings
from emphasis_core.comparison.rows import (
    Comparison,
    Row,
    compare_scores,
    group_scores,
    input_weights,
)
from emphasis_core.comparison.scoring import MAX_COMPARED_CHARACTERS
from emphasis_core.comparison.single import SingleFindings
from emphasis_core.document import build_document
from emphasis_core.text.language import detect_language, language_doubts

_ABOUT = {
    "mean pool": "a word's mean score",
    "max pool": "a word's highest score, rescaled",
    "min pool": "a word's lowest score, rescaled",
    "plain average": "all heads weighted alike",
}
_SHORT_TEXT = 120
_POOLS = "Three more inputs, pooled over all the heads above, and rescaled to add up to 100%"
_COPY = (
    '<div class="copying"><button class="action" data-copy>Copy as a table</button>'
    '<span role="status"></span></div>'
)
_LEGEND = (
    '<div class="legend"><span><i class="badge">1</i>Top three</span>'
    "<span><b class=\"dissent\">word</b>In this row's top three, but not in DistFuse's</span>"
    '<span><b class="sample-chosen">word</b>Choose any word to see its score add up</span></div>'
)


def comparison_view(board: Board) -> dict[str, str]:
    """The board as `html`, and as the `table` that a visitor can copy."""
    view = _View.of(board)
    parts = [view.notes(), view.header(), *map(view.annotators, view.marks)]
    parts += map(view.backbone, board.backbones)
    if comparison := view.comparison:
        parts += [
            f'<h3 class="part">{_POOLS}</h3>',
            *(view.derived(row, "pool") for row in comparison.pools),
            '<h3 class="part">The result</h3>',
            view.derived(comparison.average, "average"),
            view.derived(comparison.fused, "fused"),
            "" if view.chosen is None else sum_note(comparison, view.chosen),
        ]
    elif not any(contender.ticked for contender in board.backbones):
        parts.append(notice("Tick at least one backbone to see the fusion."))
    others = filter(None, map(_single_row, board.others))
    rows = [*view.marks, *(comparison.rows if comparison else []), *others]
    parts += [_LEGEND, _COPY if rows else ""]
    parts += [heading("Other models", "Tick one to see it beside the fusion.")]
    classes = "board short" if len(board.text) <= _SHORT_TEXT else "board"
    html = f'<div class="{classes}">{"".join([*parts, *map(view.other, board.others)])}</div>'
    return {"html": html, "table": board_table(rows)}


@dataclass(frozen=True)
class _View:
    board: Board
    comparison: Comparison | None
    weights: dict[str, float]
    chosen: int | None
    """The word whose sum is shown: the visitor's choice, or else the fusion's best."""

    @classmethod
    def of(cls, board: Board) -> "_View":
        ticked = {c.name: c.findings for c in board.backbones if c.ticked}
        groups = [group for group in board.ensemble.groups if ticked.get(group.name)]
        if not groups:
            wanted = [group for group in board.ensemble.groups if group.name in ticked]
            return cls(board, None, input_weights(board.ensemble, wanted), None)
        found = (findings for findings in ticked.values() if isinstance(findings, Findings))
        scores = {name: own for findings in found for name, own in findings.arrays.items()}
        comparison = compare_scores(
            board.ensemble, groups, board.text, board.typed_passages, scores, board.structure
        )
        is_valid = board.word in range(len(comparison.fused.document.words))
        chosen = board.word if is_valid else next(iter(comparison.fused.top), None)
        return cls(board, comparison, input_weights(board.ensemble, groups), chosen)

    @property
    def marks(self) -> list[Row]:
        names = chain(["Annotators"], repeat("Other annotators"))
        return [Row(name, None, own) for name, own in zip(names, self.board.marks, strict=False)]

    def notes(self) -> str:
        board, notes = self.board, []
        if board.stands_in and all(contender.missing for contender in board.backbones):
            notes.append(
                "This is a stored example. Your own text needs a backbone to read it: "
                "get any of them below."
            )
        elif board.stands_in:
            notes.append("This is a stored example. Type a text to see your own.")
        elif board.marks:
            notes.append("This is a text of the dev set, with the marks of nine annotators.")
        elif any(contender.is_stored for contender in board.backbones):
            notes.append(
                "These are each backbone's real scores for this example, stored with the model. "
                "Your own text needs the backbones themselves."
            )
        elif not board.typed_passages:
            notes.append("Type a text, or choose an example.")
        if board.is_shortened:
            notes.append(f"Only the first {MAX_COMPARED_CHARACTERS:,} characters are compared.")
        notes += language_doubts(detect_language(board.text), board.ensemble.config.languages)
        shown = "".join(map(notice, notes)) + loading_status(board.loading)
        return f'<div class="notes"><div>{shown}</div>{self._get_all()}</div>'

    def header(self) -> str:
        titles = ["Backbone and its weight", "Its scores", "Its top three", ""]
        if self.comparison and any(c.ticked and c.is_pending for c in self.board.backbones):
            titles[0] += " so far"
        if word := self._chosen_word:
            titles[-1] = f"Weight × score for “{word.text}”"
        return f'<div class="titles">{"".join(f"<span>{escape(t)}</span>" for t in titles)}</div>'

    def annotators(self, row: Row) -> str:
        who = _title(f'<b class="name">{row.name}</b>', "what people marked")
        return _line(row.name, "annotators", who, self._cells(row, "annotators"))

    def backbone(self, contender: Contender) -> str:
        board, group, row = self.board, contender.source, None
        assert isinstance(group, BackboneGroup)
        if isinstance(contender.findings, Findings):
            scores = group_scores(board.ensemble, group, contender.findings.arrays)
            passages, name = board.typed_passages, contender.name
            row = Row(
                name, None, build_document(board.text, passages, scores, name, board.structure)
            )
        heads = f"{len(group.members)} heads" if len(group.members) > 1 else "1 head"
        return self._contender(contender, row, "backbone", heads)

    def other(self, contender: Contender) -> str:
        row, findings = _single_row(contender), contender.findings
        steps = findings.steps if row and isinstance(findings, SingleFindings) else []
        return self._contender(contender, row, "other", "") + "".join(map(second_stage, steps))

    def derived(self, row: Row, kind: str) -> str:
        backbones = self.board.backbones
        used = sum(contender.name in self.weights for contender in backbones)
        about = _ABOUT.get(row.name, f"fusing {used} of {len(backbones)} backbones")
        who = _title(f'<b class="name">{escape(row.name)}</b>', about) + self._weight(row.name)
        return _line(row.name, kind, who, self._cells(row, kind))

    def _contender(self, contender: Contender, row: Row | None, kind: str, about: str) -> str:
        tick = (
            f'<button class="tick name" role="checkbox" data-tick="{kind}" '
            f'aria-checked="{str(contender.ticked).lower()}" data-name="{escape(contender.name)}">'
            f"{escape(contender.name)}</button>"
        )
        wanted = contender.ticked or kind == "backbone"
        if row:
            cells = self._cells(row, kind)
        elif contender.problem:
            cells = f"<div>{notice(contender.problem, problem=True)}</div>"
        elif contender.is_pending and self.board.typed_passages:
            # The text holds the row's height, so that nothing jumps when its scores arrive.
            awaited = f'data-text="{escape(self.board.text)}" role="img" aria-label="Still to come"'
            cells = f'<p class="heatmap small awaited" dir="auto" {awaited}></p>'
        else:
            cells = (
                f"<div>{hint('Not downloaded yet.' if contender.missing and wanted else '')}</div>"
            )
        weight = self._weight(contender.name) if kind == "backbone" else ""
        offer = _offer(contender) if wanted and self.board.may_download else ""
        who = _title(tick, about) + weight + offer
        return _line(contender.name, kind if contender.ticked else f"{kind} off", who, cells)

    def _weight(self, name: str) -> str:
        if name not in self.weights:
            return ""
        weight, widest = self.weights[name], max(self.weights.values())
        return (
            f'<span class="weight"><span class="track"><i style="width:{weight / widest:.1%}"></i>'
            f"</span><b>{weight:.0%}</b></span>"
        )

    def _cells(self, row: Row, kind: str) -> str:
        agreed = self.comparison.fused.top if self.comparison else row.top
        dissent = set(row.top) - set(agreed)

        def controls(index: int, word: Word) -> str:
            if word.is_punctuation:
                return ""
            stop = f' role="button" tabindex="{0 if index == self.chosen else -1}"'
            flags = {
                " data-dissent": index in dissent,
                " data-chosen": index == self.chosen,
                stop: kind == "fused",
            }
            return f' data-word="{index}"' + "".join(flag for flag, on in flags.items() if on)

        words = row.document.words
        top = "".join(
            f'<li class="{"dissent" if index in dissent else ""}">{escape(words[index].text)}</li>'
            for index in row.top
            if words[index].strength  # The annotators may have marked fewer than three.
        )
        differs = row.top[:1] != agreed[:1]
        verdict = '<span class="verdict">Another first choice</span>' if differs else ""
        return (
            f'<p class="heatmap small" dir="auto">{marked_words(row.document, controls)}</p>'
            f'<div class="best"><ol>{top}</ol>{verdict}</div>'
            f'<div class="sum">{self._sum(row, kind)}</div>'
        )

    def _sum(self, row: Row, kind: str) -> str:
        if not self.comparison or self.chosen is None or kind == "other":
            return ""
        return sum_cell(self.comparison, self.chosen, row)

    def _get_all(self) -> str:
        backbones = self.board.backbones
        missing = list(dict.fromkeys(b for contender in backbones for b in contender.missing))
        if missing and not self.board.may_download:
            return hint(ONLY_THE_OWNER)
        if any(contender.is_downloading for contender in backbones):
            return '<button class="action" data-cancel="">Cancel all</button>'
        if not missing[1:]:
            return ""
        return f'<button class="action" data-get="">Get all ({size(missing)})</button>'

    @property
    def _chosen_word(self) -> Word | None:
        if self.comparison is None or self.chosen is None:
            return None
        return self.comparison.fused.document.words[self.chosen]


def _single_row(contender: Contender) -> Row | None:
    if not (contender.ticked and isinstance(contender.findings, SingleFindings)):
        return None
    return Row(contender.name, None, contender.findings.document(contender.name))


def _offer(contender: Contender) -> str:
    if not contender.missing:
        return ""
    action, label = "get", f"Get ({size(contender.missing)})"
    if contender.is_downloading:
        action, label = "cancel", "Cancel"
    elif any(download.done_bytes for download in contender.downloads):
        label = "Resume"
    return (
        f'<button class="action" data-{action}="{escape(contender.key)}">{label}</button>'
        + "".join(map(status, contender.downloads))
    )


def _title(name: str, about: str) -> str:
    return f'<div class="title">{name}<small>{escape(about)}</small></div>'


def _line(name: str, classes: str, who: str, cells: str) -> str:
    return (
        f'<div class="line {classes}" role="group" aria-label="{escape(name)}">'
        f'<div class="who">{who}</div>{cells}</div>'
    )
