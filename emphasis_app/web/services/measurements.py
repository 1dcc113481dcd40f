"""What has been measured of the listed models, and the dev texts if the corpus is here."""

import threading
from functools import lru_cache
from pathlib import Path

from cachetools import LRUCache, cached

from emphasis_app.web.gradio_visitors import is_owner
from emphasis_core.models.catalog import Entry
from training.analysis.measured import MeasuredModel
from training.data.corpus import read_corpus
from training.data.example import Example, fingerprint
from training.data.shared_tasks import QUOTES
from training.data.typed import TypedText
from training.evaluation.published import QUOTES_DEV

_MOST_MODELS = 64


class DevTexts:
    """The quotes' dev set, as people would type it."""

    def __init__(self, examples: list[Example]) -> None:
        self.examples = examples
        self.typed = list(map(TypedText.of, examples))

    def find(self, text: str) -> list[int]:
        return [index for index, typed in enumerate(self.typed) if typed.text == text]


def dev_texts() -> DevTexts | None:
    """Only the owner reads them, since the corpus is not ours to hand on."""
    return _dev_on_disk() if is_owner() else None


def _dev_on_disk() -> DevTexts | None:
    """The corpus can be downloaded while the app runs."""
    path = QUOTES.folder / "dev.txt"
    return _read_dev(path, path.stat().st_mtime_ns) if path.is_file() else None


@lru_cache(maxsize=1)
def _read_dev(path: Path, _changed: int) -> DevTexts | None:
    try:
        examples = read_corpus(path)
    except ValueError:  # `emphasis data` says what is wrong with it, and mends it.
        return None
    return DevTexts(examples) if fingerprint(examples) == QUOTES_DEV else None


def _state(entry: Entry) -> tuple[object, ...]:
    changed = tuple(path.stat().st_mtime_ns for path in sorted(entry.folder.glob("*.json")))
    return entry.name, changed, _dev_on_disk()


@cached(LRUCache(_MOST_MODELS), key=_state, lock=threading.Lock())
def measured(entry: Entry) -> MeasuredModel:
    dev = _dev_on_disk()
    return MeasuredModel.read(entry, dev.examples if dev else None)
