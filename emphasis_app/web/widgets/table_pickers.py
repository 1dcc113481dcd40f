"""The pickers that say how to read an ambiguous table."""

from collections.abc import Sequence
from typing import Any

import gradio as gr

from emphasis_app.web.gradio_events import LIVE
from emphasis_core.formats.protocol import ReadOptions

_FOUND = ("Find it", "")


class TablePickers:
    """They are hidden until there is a table. `fields` are the arguments of `read_options`."""

    def __init__(self) -> None:
        with gr.Column(visible=False) as panel:
            sheet, column = (
                gr.Dropdown([_FOUND], value="", label=label, allow_custom_value=True)
                for label in ("Sheet", "Column with the texts")
            )
            answers = [_FOUND, ("Headings", "yes"), ("A text", "no")]
            header = gr.Radio(answers, value="", label="The first row holds")
            separators = [
                _FOUND,
                ("Comma", ","),
                ("Semicolon", ";"),
                ("Tab", "tab"),
                ("None", "none"),
            ]
            separator = gr.Radio(separators, value="", label="Separator")
        self.fields: list[Any] = [sheet, header, column, separator]
        self.outputs: list[Any] = [panel, sheet, column, separator]

    def forget_on(self, upload: gr.File) -> None:
        """The answers for one file say nothing of the next."""

        def forget_table() -> list[Any]:
            return [gr.update(visible=False), *("" for _ in self.fields)]

        upload.change(forget_table, None, [self.outputs[0], *self.fields], **LIVE)


def read_options(
    sheet: str | None, header: str | None, column: str | None, separator: str | None
) -> ReadOptions:
    has_header = {"yes": True, "no": False}.get(header or "")
    return ReadOptions(column or None, sheet or None, None, separator or None, has_header)


def offering(
    columns: Sequence[str], sheets: Sequence[str], chosen: ReadOptions
) -> list[dict[str, Any]]:
    """Updates for `TablePickers.outputs`."""
    return [
        gr.update(visible=bool(columns) or chosen != ReadOptions()),
        _options(sheets) | {"visible": len(sheets) > 1 or bool(chosen.sheet)},
        _options(columns),
        gr.update(visible=not sheets),
    ]


def _options(names: Sequence[str]) -> dict[str, Any]:
    return gr.update(choices=[_FOUND, *((name, name) for name in dict.fromkeys(names) if name)])
