"""The two shared tasks' corpora: whose they are, and where their files come from."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from emphasis_core.errors import EmphasisError
from emphasis_core.locations import home

_ORGANISERS = "https://raw.githubusercontent.com/RiTUAL-UH"


@dataclass(frozen=True)
class PinnedFile:
    path: str
    sha256: str


@dataclass(frozen=True)
class SharedTask:
    """Neither corpus states a licence, so users get them from the organisers."""

    name: str
    credit: str
    source: str
    files: Mapping[str, PinnedFile]
    variable: str
    """Names a folder that has the files already."""
    subfolder: str

    @property
    def folder(self) -> Path:
        named = os.environ.get(self.variable)
        return Path(named).expanduser().resolve() if named else home() / self.subfolder

    @property
    def training_files(self) -> list[str]:
        return [name for name in self.files if name.startswith("train")]

    @property
    def is_at_hand(self) -> bool:
        labelled = (name for name in self.files if not name.startswith("test"))
        return all((self.folder / name).is_file() for name in labelled)

    def file(self, name: str) -> Path:
        if not (self.folder / name).is_file():
            raise EmphasisError(
                f"There is no {name} in {self.folder}. Run `emphasis data {self.name}`, or set "
                f"{self.variable} to a folder that has the corpus."
            )
        return self.folder / name


QUOTES = SharedTask(
    name="quotes",
    credit="the training split of SemEval-2020 Task 10 (Shirani et al., 2019, 2020), in which nine "
    "crowd workers labelled each text",
    source=f"{_ORGANISERS}/SemEval2020_Task10_Emphasis_Selection/"
    "83afe550782bb28a353a4c02a04fab92890d647b",
    files={
        "train.txt": PinnedFile(
            "train_dev_data/train.txt",
            "d2e91bcb9d1ccd3784044110ab3dff78c8734eb49cb6d1602ceca3e802fba5dc",
        ),
        "dev.txt": PinnedFile(
            "train_dev_data/dev.txt",
            "7e0b80fce1c5d6bbd5638e57e577c15ac95f06b1bf58972f907bbe5fea4b8dde",
        ),
        "test.txt": PinnedFile(
            "test_data/test_data.txt",
            "bb6dbb7b56c6eaa7c4968e6a258083cb25b46a631fd612ab9c0008a98a20c7be",
        ),
    },
    variable="EMPHASIS_CORPUS",
    subfolder="corpus",
)
SLIDES = SharedTask(
    name="slides",
    credit="the training slides of CAD21 (Shirani et al., 2021), in which eight crowd workers "
    "labelled each slide",
    source=f"{_ORGANISERS}/Predicting-Emphasis-in-Presentation-Slides-Shared-Task/"
    "54c6c019dbbc761386fd2e2157f81e8f390fe19e/Shared_Task%20CAD21/train_dev_data",
    files={
        "train-p1.txt": PinnedFile(
            "train-p1.txt", "33a906fb7d41c22a92e871dc698e7cc7c6e2f4393e7c4749073b8d91de1d019e"
        ),
        "train-p2.txt": PinnedFile(
            "train-p2.txt", "99d748e881a0326234c0a786968693c93b424cc75db1f718022eabc337bf79e1"
        ),
    },
    variable="EMPHASIS_SLIDES",
    subfolder="slides",
)
SHARED_TASKS = {task.name: task for task in (QUOTES, SLIDES)}
