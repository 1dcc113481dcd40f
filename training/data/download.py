"""The SemEval-2020 Task 10 corpus. It states no licence, so users get it from the organisers."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from emphasis_core.errors import EmphasisError, brief
from emphasis_core.locations import home
from emphasis_core.models.configs import sha256

SOURCE = (
    "https://raw.githubusercontent.com/RiTUAL-UH/SemEval2020_Task10_Emphasis_Selection/"
    "83afe550782bb28a353a4c02a04fab92890d647b"
)
CREDIT = (
    "the training split of SemEval-2020 Task 10 (Shirani et al., 2019, 2020), in which nine crowd "
    "workers labelled each text"
)


@dataclass(frozen=True)
class Release:
    path: str
    sha256: str


FILES = {
    "train.txt": Release(
        "train_dev_data/train.txt",
        "d2e91bcb9d1ccd3784044110ab3dff78c8734eb49cb6d1602ceca3e802fba5dc",
    ),
    "dev.txt": Release(
        "train_dev_data/dev.txt",
        "7e0b80fce1c5d6bbd5638e57e577c15ac95f06b1bf58972f907bbe5fea4b8dde",
    ),
    "test.txt": Release(
        "test_data/test_data.txt",
        "bb6dbb7b56c6eaa7c4968e6a258083cb25b46a631fd612ab9c0008a98a20c7be",
    ),
}


def corpus_folder() -> Path:
    named = os.environ.get("EMPHASIS_CORPUS")
    return Path(named).expanduser().resolve() if named else home() / "corpus"


def has_corpus() -> bool:
    return all((corpus_folder() / name).is_file() for name in ("train.txt", "dev.txt"))


def corpus_file(name: str) -> Path:
    path = corpus_folder() / name
    if not path.is_file():
        raise EmphasisError(
            f"There is no {name} in {path.parent}. Run `emphasis data`, or set EMPHASIS_CORPUS "
            "to a folder that has the corpus."
        )
    return path


def download_corpus(source: str = SOURCE, files: Mapping[str, Release] = FILES) -> Path:
    """Fetch what is missing and check every hash. A file that is there is never replaced."""
    folder = corpus_folder()
    folder.mkdir(parents=True, exist_ok=True)
    for name, release in files.items():
        path = folder / name
        if not path.exists():
            _fetch(f"{source}/{release.path}", release, path)
        elif sha256(path) != release.sha256:
            raise EmphasisError(
                f"{path} differs from the organisers' file. "
                "Move it away and run `emphasis data` again."
            )
    return folder


def _fetch(url: str, release: Release, path: Path) -> None:
    import pooch

    pooch.get_logger().disabled = True
    try:
        pooch.retrieve(url, release.sha256, path.name, path.parent)
    except OSError as error:
        raise EmphasisError(
            f"Cannot download {url}: {brief(error)}. Check your connection, or set "
            "EMPHASIS_CORPUS to a folder that has the corpus."
        ) from error
    except ValueError as error:
        raise EmphasisError(
            f"{url} does not match its known hash, and was not saved. Try again later."
        ) from error
