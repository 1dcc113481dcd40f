"""A run is its owner's alone until it is published. The mark is an empty file in its folder."""

from pathlib import Path

from emphasis_core.models.catalog import SHIPPED_MODELS, Entry

_MARK = "published"


def is_published(run_folder: Path) -> bool:
    return (run_folder / _MARK).is_file()


def set_published(run_folder: Path, published: bool) -> None:
    if published:
        (run_folder / _MARK).touch()
    else:
        (run_folder / _MARK).unlink(missing_ok=True)


def is_for_everyone(entry: Entry) -> bool:
    return entry.name in SHIPPED_MODELS or is_published(entry.folder.parent)
