"""The models at hand, and the folder that a model's name stands for."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from emphasis_core.errors import EmphasisError, has_torch
from emphasis_core.locations import ASSETS, runs_folder
from emphasis_core.models.configs import (
    CONFIG_FILE,
    ModelConfig,
    member_folder,
    read_config,
)
from emphasis_core.models.settings import Checkpoint

DEFAULT_MODEL, LARGE_ENSEMBLE, SMALL_ENSEMBLE = "fast", "distfuse", "distfuse-small"
# Each with what it is for.
SHIPPED_MODELS = {
    DEFAULT_MODEL: "Any English text",
    LARGE_ENSEMBLE: "The DistFuse paper's ensemble",
    SMALL_ENSEMBLE: "A small ensemble",
    "two-stage": "The two-stage paper's ranker",
    "prose": "Slides and prose",
    "multilingual": "Other languages",
}

HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_HUB_FILES = ["*.json", "*.safetensors", "*.onnx", "*.md"]


@dataclass(frozen=True)
class Entry:
    name: str
    folder: Path
    config: ModelConfig
    members: tuple["Entry", ...] = ()

    @classmethod
    def read(cls, name: str, folder: Path) -> "Entry":
        config = read_config(folder)
        members = (cls.read(f"{name}/{m}", member_folder(folder, m)) for m in config.member_names)
        return cls(name, folder, config, tuple(members))

    @property
    def backbones(self) -> list[Checkpoint]:
        own = (part.config.own_backbone for part in (self, *self.members))
        return list(dict.fromkeys(filter(None, own)))

    @property
    def downloads(self) -> list[Checkpoint]:
        """The backbones that must be at hand for the model to open."""
        passes = (part.config.backbone_pass for part in (self, *self.members))
        return list(dict.fromkeys(each.checkpoint for each in passes if each))


def missing_backbones(*entries: Entry) -> list[Checkpoint]:
    """Those that need a download or an install. Without torch, their files are of no use."""
    needed = list(dict.fromkeys(backbone for entry in entries for backbone in entry.downloads))
    if not (needed and has_torch()):
        return needed
    from emphasis_core.models.checkpoints import is_at_hand

    return [backbone for backbone in needed if not is_at_hand(backbone)]


def list_models() -> list[Entry]:
    """Shipped models, the default first, then finished runs. Unreadable folders are left out."""
    entries = []
    for name, folder in _named_folders():
        with suppress(EmphasisError):
            entries.append(Entry.read(name, folder))
    return entries


def find_model(name: str | Path) -> Path:
    """Try a listed model or one of its members, then a folder or a run, then a Hub repo."""
    if isinstance(name, str):
        for listed, folder in _named_folders():
            member = member_folder(folder, name.removeprefix(f"{listed}/"))
            if name == listed:
                return folder
            if name.startswith(f"{listed}/") and (member / CONFIG_FILE).is_file():
                return member
    path = Path(name).expanduser()
    if str(name) and path.is_dir():
        return path / "model" if (path / "model").is_dir() else path
    is_ours = str(name).split("/")[0] in ("runs", *dict(_named_folders()))
    if isinstance(name, str) and HUB_NAME.fullmatch(name) and not is_ours:
        return _download(name)
    names = ", ".join(listed for listed, _ in _named_folders())
    raise EmphasisError(
        f"There is no model named {str(name)!r}. Use one of {names}, a member that "
        "`emphasis models` lists, a model folder, or a Hub repo as OWNER/NAME."
    )


def _named_folders() -> Iterator[tuple[str, Path]]:
    for name in SHIPPED_MODELS:
        yield name, ASSETS / "models" / name
    for path in sorted(runs_folder().glob(f"*/model/{CONFIG_FILE}")):
        yield f"runs/{path.parent.parent.name}", path.parent


def _download(repo: str) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download

    from emphasis_core.models.hub import explaining_hub_errors

    with explaining_hub_errors(f"{repo} is not a folder, and cannot be fetched from the Hub"):
        # The config comes first, so that naming a backbone by mistake costs no large download.
        read_config(Path(hf_hub_download(repo, CONFIG_FILE)).parent)
        return Path(snapshot_download(repo, allow_patterns=_HUB_FILES))
