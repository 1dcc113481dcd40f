"""Open a model folder of any kind. This is the only place that asks which kind it is."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from emphasis_core.errors import EmphasisError, brief, explaining_missing_packages, has_torch
from emphasis_core.models.catalog import Entry, missing_backbones
from emphasis_core.models.configs import (
    FusionConfig,
    MemberConfig,
    ModelConfig,
    OnnxConfig,
    TwoStageConfig,
    damaged,
    member_folder,
    read_config,
    verify,
)
from emphasis_core.models.fusion import fuse, fusion_weights
from emphasis_core.models.onnx_model import OnnxModel, OnnxSpanModel
from emphasis_core.models.protocol import Model, Scores
from emphasis_core.models.settings import SpanSettings
from emphasis_core.text.passage import Passage


def open_model(folder: Path, open_member: Callable[[str], Model] | None = None) -> Model:
    """`open_member` gives a fusion its members by name, for a caller who keeps them open."""
    config = read_config(folder)
    folder = folder.with_name(config.files_of) if config.files_of else folder
    verify(folder, config)
    try:
        with explaining_missing_packages(f"A model of kind {config.kind}"):
            return _build(folder, config, open_member)
    except (EmphasisError, MemoryError):
        raise
    except Exception as error:  # torch, safetensors and onnxruntime share no base class.
        raise damaged(folder, brief(error)) from error


class Fusion(Model):
    def __init__(self, config: FusionConfig, members: Mapping[str, Model]) -> None:
        self.config, self.members = config, members

    def predict(self, passages: Sequence[Passage]) -> list[Scores]:
        return [fuse(self.config, scores) for scores in predict_members(self.members, passages)]


def predict_members(
    members: Mapping[str, Model], passages: Sequence[Passage]
) -> list[dict[str, Scores]]:
    """For each passage, each member's scores. ONNX graphs have no work to share."""
    if not all(isinstance(member, OnnxModel) for member in members.values()):
        from emphasis_core.networks.fused_members import predict_each

        return predict_each(members, passages)
    by_member = [member.predict(passages) for member in members.values()]
    return [dict(zip(members, scores, strict=True)) for scores in zip(*by_member, strict=True)]


def fetch_backbones(*entries: Entry) -> None:
    """Before any is loaded, so that one which cannot be had is reported at once."""
    if has_torch() and (missing := missing_backbones(*entries)):
        from emphasis_core.models.checkpoints import fetch

        for backbone in missing:
            fetch(backbone.name, backbone.revision)


def showing_progress(names: Sequence[str]) -> Iterator[str]:
    """On a terminal, a bar names each while it loads."""
    from tqdm import tqdm

    with tqdm(names, bar_format="{desc} {bar:20} {n} of {total}", disable=None, leave=False) as bar:
        for name in bar:
            bar.set_description_str(f"Loading {name}")
            yield name


def _build(folder: Path, config: ModelConfig, open_member: Callable[[str], Model] | None) -> Model:
    # Networks are imported on demand, so that an ONNX model never loads torch.
    match config:
        case OnnxConfig(spans=SpanSettings() as spans):
            return OnnxSpanModel(folder, spans)
        case OnnxConfig():
            return OnnxModel(folder)
        case MemberConfig(spans=SpanSettings() as spans):
            from emphasis_core.networks.span_member import SpanMember

            return SpanMember(folder, config, spans)
        case MemberConfig():
            from emphasis_core.networks.member import Member

            return Member(folder, config)
        case TwoStageConfig():
            from emphasis_core.networks.two_stage import TwoStage

            return TwoStage(folder, config)
        case FusionConfig():
            fusion_weights(config, config.members)  # Fails now if the logits do not fit.
            if open_member:
                return Fusion(config, {name: open_member(name) for name in config.members})
            fetch_backbones(Entry.read(folder.name, folder))
            names = showing_progress(config.members)
            return Fusion(config, {name: open_model(member_folder(folder, name)) for name in names})
