"""Open a model folder of any kind. This is the only place that asks which kind it is."""

from pathlib import Path

from emphasis_core.errors import EmphasisError, brief
from emphasis_core.models.folder import (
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
from emphasis_core.models.protocol import Model


def open_model(folder: Path) -> Model:
    config = read_config(folder)
    verify(folder, config)
    try:
        return _build(folder, config)
    except (EmphasisError, MemoryError):
        raise
    except Exception as error:  # torch, safetensors and onnxruntime share no base class.
        raise damaged(folder, brief(error)) from error


def _build(folder: Path, config: ModelConfig) -> Model:
    # Imported on demand, so that an ONNX model never loads transformers.
    match config:
        case OnnxConfig():
            from emphasis_core.models.onnx_model import OnnxModel

            return OnnxModel(folder)
        case MemberConfig():
            from emphasis_core.models.member import Member

            return Member(folder, config)
        case TwoStageConfig():
            from emphasis_core.models.two_stage import TwoStage

            return TwoStage(folder, config)
        case FusionConfig():
            from emphasis_core.models.fused_members import Fusion
            from emphasis_core.models.fusion import fusion_weights
            from emphasis_core.models.member import Member

            fusion_weights(config, config.members)  # Fails now if the logits do not fit.
            members = {}
            for name in config.members:
                member = open_model(member_folder(folder, name))
                if not isinstance(member, Member):
                    raise damaged(folder, f"{name} is not a member")
                members[name] = member
            return Fusion(config, members)
