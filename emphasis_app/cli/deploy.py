"""Upload the app to a Hugging Face Space."""

import re
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from emphasis_core.errors import EmphasisError
from emphasis_core.models.catalog import HUB_NAME

if TYPE_CHECKING:
    from huggingface_hub import HfApi

# ZeroGPU refuses to build with a version that it does not list.
ZERO_GPU_TORCH = "torch==2.11.0"

_ZERO_GPU = "zero-a10g"
_TORCH = re.compile(r"^torch==\S+", re.MULTILINE)
_REQUIREMENTS = "requirements.txt"
_ROOT = Path(__file__).resolve().parents[2]
# A list of what goes, not of what stays: a corpus, a run or a secret in the checkout is never sent.
_PATTERNS = (
    "app.py",
    "README.md",
    "CHANGELOG.md",
    "LICENSE",
    _REQUIREMENTS,
    "packages.txt",
    "docs/*.md",
    "docs/examples/*",
    "docs/images/*",
    "emphasis_app/**/*.py",
    "emphasis_app/**/*.js",
    "emphasis_app/**/*.css",
    "emphasis_app/**/*.svg",
    "emphasis_core/**/*.py",
    "training/**/*.py",
    "training/migrations/*.txt",
    "assets/**/*",
)
# In a Space, whatever else lies in these is left from an earlier release.
_OUR_FOLDERS = tuple({f"{pattern.split('/')[0]}/" for pattern in _PATTERNS if "/" in pattern})


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("space", metavar="OWNER/NAME")
    parser.add_argument(
        "--dry-run", action="store_true", help="list what would go, and send nothing"
    )
    parser.add_argument("--private", action="store_true", help="make a new Space private")
    parser.add_argument("--hardware", help="a new Space's hardware, such as cpu-basic or zero-a10g")


def run(options: Namespace) -> None:
    if not HUB_NAME.fullmatch(options.space):
        raise EmphasisError(f"{options.space!r} is not a Space's name. Write it as OWNER/NAME.")
    files = space_files()
    if options.dry_run:
        print(*files, sep="\n")
        print(_about_torch(options.hardware), file=sys.stderr)
        return
    from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi

    from emphasis_core.models.hub import explaining_hub_errors

    paying = f"A free account can have a ZeroGPU Space: add --hardware {_ZERO_GPU}"
    with explaining_hub_errors(
        f"Cannot deploy to {options.space}", None if options.hardware == _ZERO_GPU else paying
    ):
        hub = HfApi()
        address = hub.create_repo(
            options.space,
            repo_type="space",
            space_sdk="gradio",
            space_hardware=options.hardware,
            private=options.private or None,
            exist_ok=True,
        )
        hardware = _hardware_of(hub, options.space) or options.hardware
        contents: dict[str, Path | bytes] = {name: _ROOT / name for name in files}
        contents[_REQUIREMENTS] = space_requirements(hardware).encode()
        there = hub.list_repo_files(options.space, repo_type="space")
        stale = [name for name in there if name.startswith(_OUR_FOLDERS) and name not in contents]
        added = [CommitOperationAdd(name, content) for name, content in contents.items()]
        hub.create_commit(
            options.space,
            [*added, *map(CommitOperationDelete, stale)],
            repo_type="space",
            commit_message="Deploy Emphasis Studio",
        )
    if options.hardware not in (None, hardware):
        print(f"The Space stays on {hardware}. Change that in its settings.", file=sys.stderr)
    print(_about_torch(hardware), file=sys.stderr)
    print(address)


def space_requirements(hardware: str | None) -> str:
    ours = (_ROOT / _REQUIREMENTS).read_text("utf-8")
    return _TORCH.sub(ZERO_GPU_TORCH, ours) if _is_zero_gpu(hardware) else ours


def _is_zero_gpu(hardware: str | None) -> bool:
    return (hardware or "").startswith("zero-")


def _hardware_of(hub: "HfApi", space: str) -> str | None:
    """A Space that was there already keeps its hardware. A new one may not state any yet."""
    from huggingface_hub.errors import HfHubHTTPError

    with suppress(HfHubHTTPError, KeyError):
        runtime = hub.get_space_runtime(space)
        return runtime.requested_hardware or runtime.hardware
    return None


def _about_torch(hardware: str | None) -> str:
    (pin,) = _TORCH.findall(space_requirements(hardware))
    if _is_zero_gpu(hardware):
        return f"The Space gets {pin}, the newest that ZeroGPU lists."
    return f"The Space gets {pin}. For ZeroGPU, deploy with --hardware {_ZERO_GPU}."


def space_files() -> list[str]:
    if not (_ROOT / "app.py").is_file() or not (_ROOT / "assets").is_dir():
        raise EmphasisError(
            "Deploying needs the project's own files. In a clone, run `pip install -e .` first."
        )
    found = {
        path.relative_to(_ROOT)
        for pattern in _PATTERNS
        for path in _ROOT.glob(pattern)
        if path.is_file()
    }
    return sorted(
        path.as_posix() for path in found if not any(p.startswith(".") for p in path.parts)
    )
