"""A fusion's members, grouped by the backbone that they read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from emphasis_core.errors import EmphasisError
from emphasis_core.models.catalog import Entry
from emphasis_core.models.configs import FusionConfig, MemberConfig, OnnxConfig
from emphasis_core.models.settings import Checkpoint, Tuning


@dataclass(frozen=True)
class BackboneGroup:
    """The members that read one checkpoint, tuned in one way: its sets."""

    name: str
    checkpoint: Checkpoint
    tuning: Tuning
    members: dict[str, Entry]

    @property
    def kind(self) -> str:
        """In words, as in "RoBERTa, tuned"."""
        return self.checkpoint.family + ("" if self.tuning == "frozen" else ", tuned")


@dataclass(frozen=True)
class Ensemble:
    entry: Entry
    config: FusionConfig

    @classmethod
    def of(cls, entry: Entry) -> "Ensemble":
        if not (config := entry.config.as_fusion()):
            raise EmphasisError(
                f"{entry.name} is a single model, with no backbones to compare. "
                "Name a fusion, such as distfuse."
            )
        return cls(entry, config)

    @cached_property
    def groups(self) -> list[BackboneGroup]:
        members: dict[tuple[Checkpoint, Tuning], dict[str, Entry]] = {}
        for name, entry in zip(self.config.members, self.entry.members, strict=True):
            if isinstance(config := entry.config, MemberConfig | OnnxConfig):
                members.setdefault((config.backbone, config.tuning), {})[name] = entry
        return [
            BackboneGroup(name, *key, sets)
            for name, (key, sets) in zip(_names(list(members)), members.items(), strict=True)
        ]

    def choose(self, names: str | None) -> list[BackboneGroup]:
        """Groups by their own names or their checkpoints', with commas between. None means all."""
        if names is None:
            return self.groups
        known = ", ".join(group.name for group in self.groups)
        chosen = set()
        for name in filter(None, map(str.strip, names.split(","))):
            found = [group.name for group in self.groups if group.name == name] or [
                group.name
                for group in self.groups
                if name in (group.checkpoint.name, group.checkpoint.short_name)
            ]
            if not found:
                raise EmphasisError(f"{self.entry.name} has no backbone {name!r}. Use {known}.")
            chosen.update(found)
        if not chosen:
            raise EmphasisError(f"No backbone was named. Use some of {known}.")
        return [group for group in self.groups if group.name in chosen]


def _names(keys: Sequence[tuple[Checkpoint, Tuning]]) -> list[str]:
    """A checkpoint's short name, and a number for any that would otherwise repeat."""
    seen: Counter[str] = Counter()
    names = []
    for checkpoint, tuning in keys:
        name = checkpoint.short_name + ("-lora" if tuning == "lora" else "")
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name}#{seen[name]}")
    return names
