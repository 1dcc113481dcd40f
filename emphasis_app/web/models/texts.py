"""On which texts? The dev texts, with two rows of the ranking beside the annotators."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Annotated, Literal
from urllib.parse import urlencode

import numpy as np
from pydantic import Field

from emphasis_app.web.markup import escape, hint, notice
from emphasis_app.web.models.parts import KINDS, question
from emphasis_app.web.services.measurements import DevTexts, dev_texts
from emphasis_app.web.widgets.heatmap import still_heatmap
from emphasis_core.models.protocol import Scores
from emphasis_core.strict_model import StrictModel
from emphasis_core.text.words import fold
from training.analysis import conclusions
from training.analysis.agreement import agreement_by_text
from training.analysis.leaderboard import Leaderboard
from training.analysis.stored import Predictions
from training.data.typed import TypedText, plain_document
from training.evaluation.published import QUOTES_DEV

PAGE_SIZE = 4

_ORDERS = {
    "gain": "Gain of the first",
    "loss": "Gain of the second",
    "error": "Error of the first",
    "disagreement": "Disagreement",
}
_NO_CORPUS = (
    "The texts belong to the task's organisers, so only the server's owner can read them here. "
    "As the owner, download the corpus in the Train tab, or with `emphasis data`."
)
_OWN_TEXTS = (
    "A model's folder holds none of its texts. Given their file, `emphasis evaluate` can write a "
    "table with a row for each."
)


class TextChoices(StrictModel):
    """A name that the leaderboard does not have stands for the usual one."""

    first: str = ""
    second: str = ""
    order: Literal["gain", "loss", "error", "disagreement"] = "gain"
    slice: str = ""
    search: Annotated[str, Field(max_length=200)] = ""
    page: int = 1


def texts_section(leaderboard: Leaderboard, choices: TextChoices) -> dict[str, str]:
    """Markup for each part of the section. The controls stay as they are while somebody types."""
    if not leaderboard.testable:
        answer = question("On which texts?", "No model here has stored its score for each text.")
        return {"verdict": answer, "controls": "", "list": ""}
    pair, slices = _pair(leaderboard, choices), _slices(leaderboard)
    first, second = (own.matches.text_means for _, own in pair)
    within = np.array(slices.get(choices.slice, range(len(first))), int)
    verdict = conclusions.on_which_texts(pair[0][0], pair[1][0], first[within], second[within])
    dev = dev_texts() if leaderboard.fingerprint == QUOTES_DEV else None
    if dev:
        keys = {"gain": second - first, "loss": first - second, "error": first}.get(choices.order)
        if keys is None:
            keys = agreement_by_text(pair[0][1].scores, pair[1][1].scores).text_means
        wanted = fold(choices.search).split()
        order = within[np.argsort(keys[within], kind="stable")]
        found = [i for i in order if all(word in fold(dev.typed[i].text) for word in wanted)]
        listing = _page(dev, pair, found, choices.page, _in_compare(leaderboard, dict(pair)))
    else:
        listing = notice(_NO_CORPUS if leaderboard.fingerprint == QUOTES_DEV else _OWN_TEXTS)
    chosen = choices.model_copy(update={"first": pair[0][0], "second": pair[1][0]})
    return {
        "verdict": question("On which texts?", verdict),
        "controls": _controls(leaderboard, list(slices), chosen, has_texts=bool(dev)),
        "list": listing,
    }


def _pair(leaderboard: Leaderboard, choices: TextChoices) -> list[tuple[str, Predictions]]:
    """Unless others are chosen: the subject, beside the best backbone or else the best model."""
    rows = {name: row.predictions for name, row in leaderboard.testable.items() if row.predictions}
    first = next(name for name in (choices.first, leaderboard.subject.name, *rows) if name in rows)
    rivals = [leaderboard.fusion.best_backbone] if leaderboard.fusion else []
    usual = next((name for name in (*rivals, *rows) if name != first), first)
    second = choices.second if choices.second in rows else usual
    return [(first, rows[first]), (second, rows[second])]


def _in_compare(leaderboard: Leaderboard, pair: Collection[str]) -> dict[str, str]:
    """The settings with which Compare shows both rows, as a link has them."""
    models = {model.name: model.entry for model in (leaderboard.subject, *leaderboard.others)}
    fusions = [name for name in pair if name in models and models[name].members]
    fusions += [leaderboard.ensemble.name] if leaderboard.ensemble else []
    settings = {"model": fusions[0]} if fusions else {}
    also = [name for name in pair if name in models and name not in fusions[:1]]
    return settings | {"also": json.dumps(also)}


def _slices(leaderboard: Leaderboard) -> dict[str, list[int]]:
    return (
        {each.name: each.texts for each in leaderboard.fusion.slices} if leaderboard.fusion else {}
    )


def _controls(
    leaderboard: Leaderboard, slices: list[str], chosen: TextChoices, has_texts: bool
) -> str:
    rows = {name: f"{name} · {KINDS[row.kind]}" for name, row in leaderboard.testable.items()}
    controls = [
        _select("First", "first", rows, chosen.first),
        _select("Second", "second", rows, chosen.second),
    ]
    if slices:
        controls.append(_select("Slice", "slice", {name: name for name in slices}, chosen.slice))
    if has_texts:
        controls += [
            _select("Order by", "order", _ORDERS, chosen.order),
            '<label>Search the texts<input type="search" name="search" maxlength="200" '
            f'value="{escape(chosen.search)}"></label>',
        ]
    return "".join(controls)


def _select(label: str, name: str, options: Mapping[str, str], chosen: str) -> str:
    items = "".join(
        f'<option value="{escape(value)}"{" selected" if value == chosen else ""}>'
        f"{escape(text)}</option>"
        for value, text in options.items()
    )
    return f'<label>{label}<select name="{name}" aria-label="{label}">{items}</select></label>'


def _page(
    dev: DevTexts,
    pair: Sequence[tuple[str, Predictions]],
    order: Sequence[int],
    page: int,
    settings: Mapping[str, str],
) -> str:
    if not order:
        return hint("No text has those words. Try fewer, or another slice.")
    last = -(-len(order) // PAGE_SIZE)
    page = min(max(page, 1), last)
    start = (page - 1) * PAGE_SIZE
    shown = order[start : start + PAGE_SIZE]
    turns = "".join(
        f'<button class="action" data-page="{to}"{"" if 1 <= to <= last else " disabled"}>'
        f"{label}</button>"
        for label, to in (("Previous", page - 1), ("Next", page + 1))
    )
    place = hint(f"Texts {start + 1} to {start + len(shown)} of {len(order)}.")
    texts = "".join(_text(dev, pair, index, settings) for index in shown)
    return f'{texts}<div class="turns">{place}{turns}</div>'


def _text(
    dev: DevTexts, pair: Sequence[tuple[str, Predictions]], index: int, settings: Mapping[str, str]
) -> str:
    typed = dev.typed[index]
    link = escape(f"?{urlencode({'tab': 'compare', 'text': typed.text, **settings})}")
    gold = dev.examples[index].shares.astype(np.float32)
    cells = [
        _cell(name, _match(own.matches.text_means[index]), typed, own.scores[index])
        for name, own in pair
    ]
    cells.append(_cell("Annotators", f'<a href="{link}">Open in Compare</a>', typed, gold))
    return f'<div class="dev-text">{"".join(cells)}</div>'


def _match(mean: float) -> str:
    return "too short to score" if np.isnan(mean) else f'Match <b class="match">{mean:.0f}</b>'


def _cell(name: str, beside: str, typed: TypedText, scores: Scores) -> str:
    title = f'<p class="whose"><b>{escape(name)}</b><span>{beside}</span></p>'
    return f"<div>{title}{still_heatmap(plain_document(typed, scores))}</div>"
