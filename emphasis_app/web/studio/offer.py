"""Beside the text: a model that would suit it better, or what the chosen one is waiting for."""

from collections.abc import Sequence

from emphasis_app.web.markup import escape, hint, notice
from emphasis_app.web.services.downloads import ONLY_THE_OWNER, Downloads, size, sizes
from emphasis_app.web.services.loader import Loading
from emphasis_app.web.services.model_cache import missing_backbones
from emphasis_app.web.widgets.downloads import loading_status, status
from emphasis_core import Document
from emphasis_core.models.catalog import DEFAULT_MODEL, SHIPPED_MODELS, Entry
from emphasis_core.models.settings import Checkpoint


def better_model(document: Document, multilingual: Entry) -> str:
    """The model's own doubts about a text, and a button if `multilingual` would have none."""
    reasons = "".join(map(notice, document.notices))
    if not reasons or document.language not in multilingual.config.languages:
        return reasons
    missing = missing_backbones(multilingual)
    cost = f"a download of {size(missing)}" if missing else "no download"
    label = f"Use the model for {SHIPPED_MODELS[multilingual.name].lower()} ({cost})"
    return reasons + _button(label, "fetch", f' data-model="{multilingual.name}"')


def first_download(model: str, missing: Sequence[Checkpoint], downloads: Downloads) -> str:
    cost = notice(
        f"{model} needs a first download from huggingface.co: {sizes(missing)}. "
        f"Until it is here, this is what {DEFAULT_MODEL} makes of the text."
    )
    is_active = any(map(downloads.is_active, missing))
    action = _button("Cancel the download", "cancel") if is_active else _button("Download", "fetch")
    action = action if downloads.is_allowed() else hint(ONLY_THE_OWNER)
    return cost + "".join(status(downloads.of(backbone)) for backbone in missing) + action


def while_loading(model: str, loading: Loading) -> str:
    standing_in = f"Until {model} has loaded, this is what {DEFAULT_MODEL} makes of the text."
    return notice(standing_in) + loading_status(loading)


def _button(label: str, function: str, more: str = "") -> str:
    return f'<button class="action" data-fetch="{function}"{more}>{escape(label)}</button>'
