"""Beside the text: a model that would suit it better, or what the chosen one is waiting for."""

from collections.abc import Sequence

from emphasis_app.web.markup import escape, hint, notice
from emphasis_app.web.services.downloads import Downloads, size, sizes
from emphasis_app.web.services.loader import Loading
from emphasis_app.web.widgets.downloads import loading_status, status
from emphasis_core import Document
from emphasis_core.models.catalog import DEFAULT_MODEL, SHIPPED_MODELS, Entry, missing_backbones
from emphasis_core.models.settings import Checkpoint
from emphasis_core.text.language import LANGUAGE_NAMES, language_mismatch


def better_model(document: Document, chosen: Entry, multilingual: Entry, refusal: str) -> str:
    """For a language that the chosen model cannot read: why nothing is bold, and what to click."""
    known = chosen.config.languages
    if document.is_understood or document.language in known:
        return ""
    mismatch = language_mismatch(document.language, known)
    reasons = notice(f"{mismatch}, so it suggests nothing. Click words to make them bold.")
    if document.language not in multilingual.config.languages:
        return reasons
    missing = missing_backbones(multilingual)
    if missing and refusal:
        return reasons + hint(f"The model multilingual can read it. {refusal}")
    cost = f"a download of {size(missing)}" if missing else "no download"
    label = f"Use the model for {SHIPPED_MODELS[multilingual.name].lower()} ({cost})"
    return reasons + _button(label, "fetch", f' data-model="{multilingual.name}"')


def stepping_in(document: Document) -> str:
    language = LANGUAGE_NAMES.get(document.language, "another language")
    return hint(f"This text seems to be in {language}, so the model multilingual reads it.")


def first_download(model: str, missing: Sequence[Checkpoint], downloads: Downloads) -> str:
    cost = notice(
        f"{model} needs a first download from huggingface.co: {sizes(missing)}. "
        f"Until it is here, this is what {DEFAULT_MODEL} makes of the text."
    )
    is_active = any(map(downloads.is_active, missing))
    action = _button("Cancel the download", "cancel") if is_active else _button("Download", "fetch")
    action = hint(refusal) if (refusal := downloads.refusal()) else action
    return cost + "".join(status(downloads.of(backbone)) for backbone in missing) + action


def while_loading(model: str, loading: Loading) -> str:
    standing_in = f"Until {model} has loaded, this is what {DEFAULT_MODEL} makes of the text."
    return notice(standing_in) + loading_status(loading)


def _button(label: str, function: str, more: str = "") -> str:
    return f'<button class="action" data-fetch="{function}"{more}>{escape(label)}</button>'
