"""The model that steps in for other languages when the user has named none."""

from emphasis_core.models.catalog import Entry, find_model, missing_backbones

MULTILINGUAL = "multilingual"


def languages_at_hand() -> tuple[str, ...]:
    """Those that `multilingual` reads, or none if it would need a download or an install."""
    entry = Entry.read(MULTILINGUAL, find_model(MULTILINGUAL))
    return () if missing_backbones(entry) else entry.config.languages
