"""The models that the page has open. It opens listed models only, never a path or a Hub name."""

import threading
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast

from emphasis_app.web.services.downloads import sizes
from emphasis_app.web.services.publishing import is_for_everyone
from emphasis_app.web.services.score_cache import with_cache
from emphasis_core import EmphasisError, Emphasizer
from emphasis_core.errors import has_torch, needs_extra
from emphasis_core.loading import open_model
from emphasis_core.models.catalog import (
    DEFAULT_MODEL,
    LARGE_ENSEMBLE,
    SMALL_ENSEMBLE,
    Entry,
    list_models,
    missing_backbones,
)
from emphasis_core.models.multilingual import MULTILINGUAL
from emphasis_core.models.protocol import Model
from emphasis_core.models.spans import SpanModel


class ModelCache:
    """A run that is not published is listed only when `is_owner` says so of the caller."""

    def __init__(self, is_owner: Callable[[], bool] = lambda: True) -> None:
        self._is_owner = is_owner
        self._entries: dict[str, Entry] = {}
        self._models: dict[Path, Model] = {}
        self._cached: dict[Path, Model] = {}
        # One lock for each folder, so that opening a large model holds up nobody else.
        self._locks: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)

    def refresh(self) -> list[Entry]:
        """Find new runs, and let go of deleted ones."""
        listed = {entry.name: entry for entry in list_models()}
        for name, old in self._entries.items():
            if listed.get(name) != old:
                for entry in (old, *old.members):
                    self._models.pop(entry.folder, None)
                    self._cached.pop(entry.folder, None)
        self._entries = listed
        return self.entries

    @property
    def entries(self) -> list[Entry]:
        return [own for own in self._entries.values() if self._is_owner() or is_for_everyone(own)]

    def entry(self, name: str) -> Entry:
        if name not in self._entries:
            self.refresh()
        listed = {entry.name: entry for entry in self.entries}
        if name not in listed:
            raise EmphasisError(f"That model is not listed. Choose one of {', '.join(listed)}.")
        return listed[name]

    def model(self, entry: Entry) -> Model:
        """Never downloads: the page asks first."""
        with self._locks[entry.folder]:
            if entry.folder not in self._models:
                if entry.downloads and not has_torch():
                    raise EmphasisError(needs_extra(entry.name))
                if missing := missing_backbones(entry):
                    raise EmphasisError(
                        f"{entry.name} needs {sizes(missing)}. "
                        "Download it in the Studio or Compare tab."
                    )
                members = dict(zip(entry.config.member_names, entry.members, strict=True))
                opened = open_model(entry.folder, lambda name: self.model(members[name]))
                self._models[entry.folder] = opened
            return self._models[entry.folder]

    def best_ensemble(self) -> str:
        """The large one, if it needs no download."""
        return SMALL_ENSEMBLE if missing_backbones(self.entry(LARGE_ENSEMBLE)) else LARGE_ENSEMBLE

    def is_open(self, entry: Entry) -> bool:
        return entry.folder in self._models

    def emphasizer(self, name: str, *, is_default: bool = False) -> Emphasizer:
        """For a model that the visitor has not named, `multilingual` may step in."""
        entry = self.entry(name)
        other = partial(self.emphasizer, MULTILINGUAL) if is_default else None
        return Emphasizer(self._with_cache(entry), name, entry.config, self.span_model(), other)

    def span_model(self) -> SpanModel:
        """It gives other models their joins and roles."""
        return cast(SpanModel, self._with_cache(self.entry(DEFAULT_MODEL)))

    def _with_cache(self, entry: Entry) -> Model:
        return self._cached.setdefault(entry.folder, with_cache(self.model(entry)))
