"""The Compare tab: each backbone's ranking of one text, beside the fused ones."""

from collections.abc import Iterator
from typing import Any

import gradio as gr

from emphasis_app.web.comparison import Row, compare, members_by_backbone
from emphasis_app.web.downloads import ask_to_download, download
from emphasis_app.web.handlers import LIVE, QUIET, errors_as_toasts, markup, model_picker
from emphasis_app.web.shelf import Shelf, missing_backbones
from emphasis_app.web.views import rankings
from emphasis_app.web.views.markup import heading, hint, notice
from emphasis_core.models.catalog import Entry
from emphasis_core.models.settings import Checkpoint
from emphasis_core.text.language import language_notices
from emphasis_core.text.splitting import split_text


def build(shelf: Shelf, page: gr.Blocks, tab: gr.Tab, typed: gr.Textbox) -> None:
    text = gr.Textbox(label="Text to compare on", max_lines=4, elem_id="compare-text")
    with gr.Row():
        ensemble = model_picker(
            shelf,
            page,
            tab,
            label="Ensemble",
            preferred="distfuse",
            offers=lambda e: bool(e.members),
        )
        backbones = gr.CheckboxGroup(label="Backbones that take part", scale=3, elem_id="backbones")
        others = gr.CheckboxGroup(label="Also show", scale=2, elem_id="others")
    asking = markup(elem_id="compare-download", elem_classes="collapsing")
    start = gr.Button("Compare", variant="primary", elem_id="compare")
    result = markup(elem_id="rankings")
    figure = gr.Plot(visible=False, show_label=False, elem_id="compare-heatmap")
    stages = markup(elem_id="stages")
    choices = [ensemble, backbones, others]

    def list_choices(name: str | None, chosen: list[str], also: list[str]) -> list[dict[str, Any]]:
        singles = [entry.name for entry in shelf.refresh() if not entry.members]
        with errors_as_toasts():
            groups = list(members_by_backbone(shelf.entry(name))) if name else []
        kept = chosen if chosen and set(chosen) <= set(groups) else groups
        return [
            gr.update(choices=groups, value=kept),
            gr.update(choices=singles, value=[n for n in also if n in singles]),
        ]

    def to_download(name: str, chosen: list[str], also: list[str]) -> list[Checkpoint]:
        with errors_as_toasts():
            groups = members_by_backbone(shelf.entry(name))
            members: list[Entry] = [
                member for backbone in chosen for member in groups.get(backbone, [])
            ]
            return missing_backbones(*members, *map(shelf.entry, also))

    def ask(name: str, chosen: list[str], also: list[str]) -> tuple[str, str]:
        missing = to_download(name, chosen, also)
        return ask_to_download(missing), "Download and compare" if missing else "Compare"

    def fetch(
        agreed: str, name: str, chosen: list[str], also: list[str]
    ) -> Iterator[tuple[str, str]]:
        if agreed == "Compare":  # The user has not been asked, so nothing may be downloaded.
            yield ask(name, chosen, also)
            return
        shown = ""
        for shown in download(to_download(name, chosen, also)):
            yield shown, agreed
        yield shown, ask(name, chosen, also)[1]

    def run(
        typed: str | None, name: str, chosen: list[str], also: list[str]
    ) -> Iterator[tuple[str, Any, str]]:
        with errors_as_toasts():
            stretches = split_text(typed or "")
            entry, singles = shelf.entry(name), [shelf.entry(other) for other in also]
        hidden = gr.update(visible=False)
        if not typed or not stretches or not (chosen or also):
            yield hint("Type a text and choose at least one backbone."), hidden, ""
            return
        intro = heading("Top three by model") + "".join(map(notice, language_notices(typed)))
        if stretches[1:]:
            intro += notice("The text has several passages. This compares the first.")
        rows: list[Row] = []
        working = hint("Working… A backbone takes a few seconds to load the first time.")
        yield intro + working, hidden, ""
        for row in compare(shelf, typed, stretches[0], entry, chosen, singles):
            rows.append(row)
            yield intro + rankings.top_three(rows) + working, hidden, ""
        tokens = stretches[0].passage.tokens
        yield (
            intro
            + rankings.top_three(rows)
            + rankings.subset_note(rows, len(members_by_backbone(entry))),
            gr.update(value=rankings.score_heatmap(rows), visible=True)
            if any(r.document for r in rows)
            else hidden,
            "".join(rankings.second_stage(r.name, tokens, r.ranking) for r in rows if r.ranking),
        )

    tab.select(None, typed, text, js="(text) => text", **QUIET)
    gr.on(
        [tab.select, ensemble.change],
        list_choices,
        choices,
        [backbones, others],
        preprocess=False,
        **LIVE,
    )
    gr.on([backbones.change, others.change], ask, choices, [asking, start], **LIVE)
    fetched = start.click(
        fetch, [start, *choices], [asking, start], concurrency_id="download", **QUIET
    )
    fetched.success(run, [text, *choices], [result, figure, stages], **QUIET)
