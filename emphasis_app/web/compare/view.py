"""The Compare tab's one view: the fusion, then a row for each backbone."""

from dataclasses import dataclass, replace
from itertools import chain, repeat

from emphasis_app.web.compare.board import Board, BoardRow
from emphasis_app.web.compare.offers import next_step, notes, row_offer
from emphasis_app.web.compare.stages import second_stage
from emphasis_app.web.compare.sums import sum_cell, sum_note
from emphasis_app.web.compare.table import board_table
from emphasis_app.web.markup import escape, heading, hint, notice
from emphasis_app.web.widgets.heatmap import marked_words, top_ranks
from emphasis_core import Word
from emphasis_core.comparison.ensemble import BackboneGroup
from emphasis_core.comparison.findings import Findings
from emphasis_core.comparison.rows import (
    FUSED,
    Comparison,
    Row,
    compare_scores,
    group_scores,
    input_weights,
)
from emphasis_core.comparison.single import SingleFindings
from emphasis_core.document import build_document

_ABOUT = {
    "mean pool": "a word's mean score",
    "max pool": "a word's highest score, rescaled",
    "min pool": "a word's lowest score, rescaled",
    "plain average": "all heads weighted alike",
}
_POOLS = (
    "A backbone answers through one or more heads, small networks trained on top of it. A pool is "
    "one more input, made from all the heads' scores and rescaled to add up to 100%, so a word's "
    "lowest score can end above its highest. The power flattens the sum, and reorders no words."
)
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
    parts = [notes(board, view.comparison), view.header(), view.fused()]
    parts += [*map(view.annotators, view.marks), *map(view.backbone, board.backbones)]
    others = list(filter(None, map(_single_row, board.others)))
    rows = [*view.marks, *view.rows_to_copy, *others]
    parts += [view.arithmetic(), _LEGEND, _COPY if rows else "", next_step(board)]
    parts += [heading("Other models", "Tick one to see it beside the fusion.")]
    classes = "board with-sums" if board.shows_sums else "board"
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

    @property
    def rows_to_copy(self) -> list[Row]:
        """A fusion of only some backbones says so in its name."""
        if not self.comparison:
            return []
        *parts, fused = self.comparison.rows
        is_whole = len(self.comparison.backbones) == len(self.board.backbones)
        return [fused if is_whole else replace(fused, name=f"{FUSED}, {self._fusing}"), *parts]

    def header(self) -> str:
        titles = ["Row and its weight", "Its scores", "Its top three"]
        if self.board.shows_sums:
            word = self._chosen_word
            titles.append(f"Weight × score for “{word.text}”" if word else "")
        return f'<div class="titles">{"".join(f"<span>{escape(t)}</span>" for t in titles)}</div>'

    def fused(self) -> str:
        if self.comparison:
            return self.derived(self.comparison.fused, "fused")
        ticked = [board_row for board_row in self.board.backbones if board_row.ticked]
        cells = f"<div>{hint('' if ticked else 'Tick at least one backbone.')}</div>"
        if self.board.typed_passages and any(board_row.is_pending for board_row in ticked):
            cells = self._awaited
        return _line(FUSED, "fused", _title(f'<b class="name">{FUSED}</b>', self._fusing), cells)

    def arithmetic(self) -> str:
        """The pools, and each row's part in a word's score, once the visitor asks for them."""
        if not (comparison := self.comparison):
            return ""
        pooled = comparison.pooled_weight
        button = (
            f'<button class="unfold" data-sums aria-expanded="{str(self.board.shows_sums).lower()}"'
            f">How it adds up<small>Three pools have the other {pooled:.0%} of the weight</small>"
            "</button>"
        )
        if not self.board.shows_sums:
            return button
        rows = [self.derived(row, "pool") for row in comparison.pools]
        rows.append(self.derived(comparison.average, "average"))
        note = "" if self.chosen is None else sum_note(comparison, self.chosen)
        return button + hint(_POOLS) + "".join(rows) + note

    def annotators(self, row: Row) -> str:
        who = _title(f'<b class="name">{row.name}</b>', "what people marked")
        return _line(row.name, "annotators", who, self._cells(row, "annotators"))

    def backbone(self, board_row: BoardRow) -> str:
        board, group, row = self.board, board_row.source, None
        assert isinstance(group, BackboneGroup)
        if isinstance(board_row.findings, Findings):
            scores = group_scores(board.ensemble, group, board_row.findings.arrays)
            passages, name = board.typed_passages, board_row.name
            row = Row(
                name, None, build_document(board.text, passages, scores, name, board.structure)
            )
        return self._board_row(board_row, row, "backbone", group.kind)

    def other(self, board_row: BoardRow) -> str:
        row, findings = _single_row(board_row), board_row.findings
        steps = findings.steps if row and isinstance(findings, SingleFindings) else []
        return self._board_row(board_row, row, "other", "") + "".join(map(second_stage, steps))

    def derived(self, row: Row, kind: str) -> str:
        about = _ABOUT.get(row.name, self._fusing)
        who = _title(f'<b class="name">{escape(row.name)}</b>', about) + self._weight(row.name)
        return _line(row.name, kind, who, self._cells(row, kind))

    def _board_row(self, board_row: BoardRow, row: Row | None, kind: str, about: str) -> str:
        tick = (
            f'<button class="tick name" role="checkbox" data-tick="{kind}" '
            f'aria-checked="{str(board_row.ticked).lower()}" data-name="{escape(board_row.name)}">'
            f"{escape(board_row.name)}</button>"
        )
        wanted = board_row.ticked or kind == "backbone"
        if row:
            cells = self._cells(row, kind)
        elif board_row.problem:
            cells = f"<div>{notice(board_row.problem, problem=True)}</div>"
        elif board_row.is_pending and self.board.typed_passages:
            cells = self._awaited
        else:
            is_absent = board_row.missing and wanted and not board_row.is_downloading
            cells = f"<div>{hint('Not downloaded yet.' if is_absent else '')}</div>"
        weight = self._weight(board_row.name) if kind == "backbone" else ""
        offer = row_offer(board_row) if wanted and not self.board.refusal else ""
        who = _title(tick, about) + weight + offer
        return _line(board_row.name, kind if board_row.ticked else f"{kind} off", who, cells)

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
        ranks = top_ranks(row.document, row.document.ranking())
        dissent = ranks.keys() - set(agreed)

        def controls(index: int, word: Word) -> str:
            if word.is_punctuation:
                return ""
            stop = f' role="button" tabindex="{0 if index == self.chosen else -1}"'
            flags = {
                " data-dissent": index in dissent,
                " data-chosen": index == self.chosen and self.board.shows_sums,
                stop: kind == "fused",
            }
            return f' data-word="{index}"' + "".join(flag for flag, on in flags.items() if on)

        top = "".join(
            f'<li class="{"dissent" if index in dissent else ""}"><small>{rank}</small>'
            f"{escape(row.label(index))}</li>"
            for index, rank in ranks.items()
        )
        differs = bool(agreed) and ranks.get(agreed[0]) != 1
        verdict = '<span class="verdict">Another first choice</span>' if differs else ""
        return (
            f'<p class="heatmap small" dir="auto">{marked_words(row.document, controls)}</p>'
            f'<div class="best"><ol>{top}</ol>{verdict}</div>'
            f"{self._sum(row, kind)}"
        )

    def _sum(self, row: Row, kind: str) -> str:
        if not (self.comparison and self.board.shows_sums) or self.chosen is None:
            return ""
        cell = "" if kind == "other" else sum_cell(self.comparison, self.chosen, row)
        return f'<div class="sum">{cell}</div>'

    @property
    def _fusing(self) -> str:
        used = len(self.comparison.backbones) if self.comparison else 0
        return f"fusing {used} of {len(self.board.backbones)} backbones"

    @property
    def _awaited(self) -> str:
        """The text holds a row's height, so that nothing jumps when its scores arrive."""
        awaited = f'data-text="{escape(self.board.text)}" role="img" aria-label="Still to come"'
        return f'<p class="heatmap small awaited" dir="auto" {awaited}></p>'

    @property
    def _chosen_word(self) -> Word | None:
        if self.comparison is None or self.chosen is None:
            return None
        return self.comparison.fused.document.words[self.chosen]


def _single_row(board_row: BoardRow) -> Row | None:
    if not (board_row.ticked and isinstance(board_row.findings, SingleFindings)):
        return None
    return Row(board_row.name, None, board_row.findings.document(board_row.name))


def _title(name: str, about: str) -> str:
    return f'<div class="title">{name}<small>{escape(about)}</small></div>'


def _line(name: str, classes: str, who: str, cells: str) -> str:
    return (
        f'<div class="line {classes}" role="group" aria-label="{escape(name)}">'
        f'<div class="who">{who}</div>{cells}</div>'
    )
