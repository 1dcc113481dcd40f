"""The model folder: a config.json that describes and checksums the files beside it."""

import hashlib
import json
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, TypeAdapter

from emphasis_core.errors import EmphasisError, brief, unreadable
from emphasis_core.files import write_whole
from emphasis_core.models.settings import (
    Checkpoint,
    HeadSettings,
    LayerRange,
    RankerSettings,
    SelectionRule,
    SpanSettings,
    Tuning,
)
from emphasis_core.strict_model import StrictModel
from emphasis_core.text.splitting import PassageKind

FORMAT_VERSION = 4
CONFIG_FILE = "config.json"
WEIGHTS_FILE = "weights.safetensors"
REPORT_FILE = "report.json"

_LIBRARIES = ("emphasis-studio", "torch", "transformers", "tokenizers", "onnxruntime", "spacy")
_CHECKSUMMED = ("*.safetensors", "*.onnx", "tokenizer.json")
_FileName = Annotated[str, Field(pattern=r"^\w[\w.-]*$")]


class BackbonePass(NamedTuple):
    checkpoint: Checkpoint
    layers: LayerRange
    tuning: Tuning


class BaseConfig(StrictModel):
    """What every kind of model says about itself, so that only the loader need ask its kind."""

    format_version: int = FORMAT_VERSION
    libraries: dict[str, str] = {}
    checksums: dict[_FileName, str] = {}
    files_of: _FileName | None = None
    """A model in the folder beside this one, which has the same files and holds them for both."""
    selection: SelectionRule = SelectionRule()
    dev_score: float | None = None
    languages: tuple[str, ...] = ("en",)
    passages: PassageKind = "paragraph"
    spans: SpanSettings | None = None
    """None for a model that gives only strengths, and borrows its joins and roles."""

    @property
    def member_names(self) -> tuple[str, ...]:
        return ()

    @property
    def own_backbone(self) -> Checkpoint | None:
        """The backbone that the model was built on. A fusion has only its members'."""
        return None

    @property
    def backbone_pass(self) -> BackbonePass | None:
        """What the model runs to read a text, unless its folder holds all that it needs."""
        return None

    @property
    def identity(self) -> object:
        """Changes whenever the model is trained anew."""
        return self.checksums

    def as_fusion(self) -> "FusionConfig | None":
        return None


class _OneBackboneConfig(BaseConfig):
    backbone: Checkpoint

    @property
    def own_backbone(self) -> Checkpoint:
        return self.backbone


class OnnxConfig(_OneBackboneConfig):
    kind: Literal["onnx"] = "onnx"
    tuning: Tuning = "full"


class MemberConfig(_OneBackboneConfig):
    kind: Literal["member"] = "member"
    reading: LayerRange
    head: HeadSettings
    tuning: Tuning
    lora_scale: float = 1.0
    int8_backbone: bool = False
    tagger: str | None = None
    uncased: bool = False
    calibrated: bool = True
    """False for a student whose sigmoid learnt only its teachers' order, not their strengths."""

    @property
    def backbone_pass(self) -> BackbonePass:
        return BackbonePass(self.backbone, self.reading, self.tuning)


class FusionConfig(BaseConfig):
    """`logits` has one entry for each member, then one each for the mean, the max and the min.

    The weighted mean is raised to the power `sharpness`, and renormalised.
    """

    kind: Literal["fusion"] = "fusion"
    members: Annotated[tuple[_FileName, ...], Field(min_length=1)]
    logits: tuple[float, ...]
    sharpness: Annotated[float, Field(gt=0)] = 1.0

    @property
    def member_names(self) -> tuple[str, ...]:
        return self.members

    @property
    def identity(self) -> object:
        return self.logits

    def as_fusion(self) -> "FusionConfig":
        return self


class TwoStageConfig(_OneBackboneConfig):
    kind: Literal["two-stage"] = "two-stage"
    reading: LayerRange
    ranker: RankerSettings

    @property
    def backbone_pass(self) -> BackbonePass:
        return BackbonePass(self.backbone, self.reading, "frozen")


ModelConfig = OnnxConfig | MemberConfig | FusionConfig | TwoStageConfig
_CONFIG: TypeAdapter[ModelConfig] = TypeAdapter(Annotated[ModelConfig, Field(discriminator="kind")])


def member_folder(fusion: Path, name: str) -> Path:
    return fusion / "members" / name


def write_config(folder: Path, config: ModelConfig) -> None:
    """Write last: the checksums cover the files that are in the folder by now."""
    paths = sorted(path for pattern in _CHECKSUMMED for path in folder.glob(pattern))
    installed = {name: version for name in _LIBRARIES if (version := _version(name))}
    stamps = {"libraries": installed, "checksums": {path.name: sha256(path) for path in paths}}
    write_whole(
        folder / CONFIG_FILE, config.model_copy(update=stamps).model_dump_json(indent=2) + "\n"
    )


def read_config(folder: Path) -> ModelConfig:
    try:
        fields = json.loads((folder / CONFIG_FILE).read_bytes())
    except (OSError, ValueError) as error:
        raise damaged(folder, f"{CONFIG_FILE}: {brief(error)}") from error
    version = fields.get("format_version") if isinstance(fields, dict) else None
    if not isinstance(version, int):
        raise EmphasisError(
            f"{folder} is not an Emphasis Studio model: its {CONFIG_FILE} has no format_version. "
            "Name a folder that `emphasis train` wrote."
        )
    if version > FORMAT_VERSION:
        raise EmphasisError(
            f"The model in {folder} has format {version}, newer than this release reads "
            f"({FORMAT_VERSION}). Upgrade emphasis-studio."
        )
    try:
        return _CONFIG.validate_python(fields)
    except ValueError as error:
        raise damaged(folder, f"{CONFIG_FILE}: {unreadable(error)}") from error


def verify(folder: Path, config: ModelConfig) -> None:
    for name, checksum in config.checksums.items():
        if not (folder / name).is_file():
            raise damaged(folder, f"{name} is missing")
        if sha256(folder / name) != checksum:
            raise damaged(folder, f"{name} does not match its checksum")


def damaged(folder: Path, cause: str) -> EmphasisError:
    return EmphasisError(f"The model in {folder} is damaged ({cause}). Copy or download it again.")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _version(library: str) -> str | None:
    from importlib import metadata

    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return None
