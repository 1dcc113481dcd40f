"""The model that steps in for other languages when the user has named none."""

from emphasis_core.errors import has_torch
from emphasis_core.models.catalog import Entry, find_model

MULTILINGUAL = "multilingual"


def languages_at_hand() -> tuple[str, ...]:
    """Those that `multilingual` reads, or none if it would need a download or an install."""
    if not has_torch():
        return ()
    from emphasis_core.models.checkpoints import is_at_hand

    entry = Entry.read(MULTILINGUAL, find_model(MULTILINGUAL))
    return entry.config.languages if all(map(is_at_hand, entry.downloads)) else ()
