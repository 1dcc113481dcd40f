"""Around the board's rows: what to know about them, and what can be downloaded next."""

from emphasis_app.web.compare.board import Board, BoardRow
from emphasis_app.web.markup import escape, hint, notice
from emphasis_app.web.services.downloads import size
from emphasis_app.web.widgets.downloads import loading_status, status
from emphasis_core.comparison.ensemble import Ensemble
from emphasis_core.comparison.rows import Comparison
from emphasis_core.models.catalog import SMALL_ENSEMBLE, missing_backbones


def notes(board: Board, comparison: Comparison | None) -> str:
    sentences, button = [], ""
    if not board.typed_passages:
        sentences.append("Type a text, or choose an example.")
    elif board.marks:
        sentences.append("This is a text of the dev set, with the marks of nine annotators.")
    elif any(board_row.is_stored and board_row.missing for board_row in board.backbones):
        sentences.append(
            "These are each backbone's real scores for this example, stored with the model. "
            "Your own text needs the backbones themselves."
        )
    elif all(board_row.missing for board_row in board.backbones):
        sentences.append(f"{board.ensemble.entry.name} has no backbone here to read this text.")
        button = _button(f"Use {SMALL_ENSEMBLE}", model=SMALL_ENSEMBLE)
    if board.is_shortened:
        sentences.append(f"Only the first {len(board.text):,} characters are compared.")
    sentences += comparison.fused.document.notices if comparison else ()
    shown = "".join(map(notice, sentences)) + loading_status(board.loading)
    return f'<div class="notes"><div>{shown}</div>{button}{_get_all(board)}</div>'


def next_step(board: Board) -> str:
    """From the small ensemble to the large one: what it gains, and what it costs."""
    if not (larger := board.larger):
        return ""
    missing, name = missing_backbones(larger), larger.name
    about = (
        f"{name} fuses {len(Ensemble.of(larger).groups)} larger backbones. On the quotes' dev set "
        f"it scores {larger.config.dev_score:.1f} of 100, where this ensemble scores "
        f"{board.ensemble.config.dev_score:.1f}."
    )
    if not missing:
        button = _button(f"Use {name}", model=name)
    elif board.refusal:
        about, button = f"{about} It is a download of {size(missing)}. {board.refusal}", ""
    else:
        button = _button(f"Get {name} ({size(missing)})", model=name, get="")
    return f'<div class="next-step">{hint(about)}{button}</div>'


def row_offer(board_row: BoardRow) -> str:
    if not board_row.missing:
        return ""
    action, label = "get", f"Get ({size(board_row.missing)})"
    if board_row.is_downloading:
        action, label = "cancel", "Cancel"
    elif any(download.done_bytes for download in board_row.downloads):
        label = "Resume"
    return _button(label, **{action: board_row.key}) + "".join(map(status, board_row.downloads))


def _get_all(board: Board) -> str:
    missing = list(dict.fromkeys(b for board_row in board.backbones for b in board_row.missing))
    if missing and board.refusal:
        return hint(board.refusal)
    if any(board_row.is_downloading for board_row in board.backbones):
        return _button("Cancel all", cancel="")
    return _button(f"Get all ({size(missing)})", get="") if missing[1:] else ""


def _button(label: str, **data: str) -> str:
    attributes = "".join(f' data-{name}="{escape(value)}"' for name, value in data.items())
    return f'<button class="action"{attributes}>{escape(label)}</button>'
