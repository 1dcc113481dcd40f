"""Compare in brief: the embedded fusion's top three words, and each of its backbones'."""

from emphasis_app.web.markup import escape, hint
from emphasis_app.web.services.model_cache import ModelCache
from emphasis_core.comparison.ensemble import Ensemble
from emphasis_core.comparison.rows import Row
from emphasis_core.comparison.scoring import MAX_COMPARED_CHARACTERS, compare
from emphasis_core.models.catalog import SMALL_ENSEMBLE
from emphasis_core.text.plurals import counted


def votes(text: str, models: ModelCache) -> str:
    ensemble, is_shortened = Ensemble.of(models.entry(SMALL_ENSEMBLE)), False
    if len(text) > MAX_COMPARED_CHARACTERS:
        text, is_shortened = text[:MAX_COMPARED_CHARACTERS].rsplit(" ", 1)[0], True
    comparison = compare(ensemble, text, None, models.model, models.span_model())
    fused, count = comparison.fused, counted(len(comparison.backbones), "language model")
    title = f"<h2>A second opinion from {SMALL_ENSEMBLE}, in which {count} vote</h2>"
    if not fused.top or fused.document.notices:
        return title + hint("They read English only." if fused.top else "They wait for a word.")
    rows = "".join(_row(row, fused) for row in (fused, *comparison.backbones))
    pooled = comparison.pooled_weight
    notes = f"The other {pooled:.0%} of the weight goes to their mean, highest and lowest scores."
    if is_shortened:
        notes += f" Only the first {len(text):,} characters are read."
    return title + rows + hint(notes)


def _row(row: Row, fused: Row) -> str:
    words = "".join(
        f'<li class="{"" if index in fused.top else "dissent"}" dir="auto">'
        f"{escape(row.label(index))}</li>"
        for index in row.top
    )
    weight = "" if row.weight is None else f"weight {row.weight:.0%}"
    return (
        f'<div class="vote" role="group" aria-label="{escape(row.name)}">'
        f"<b>{escape(row.name)}</b><ol>{words}</ol><small>{weight}</small></div>"
    )
