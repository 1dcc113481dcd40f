"""A run's folder, seen as a job. Its state is read from disk, so any process can find it again."""

import os
import shlex
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

from emphasis_core.files import when_released, write_whole
from emphasis_core.locations import runs_folder
from emphasis_core.strict_model import StrictModel
from training.migrations.runs import RUN_FILE, recipe_for
from training.recipes.recipe import Recipe
from training.runs.record import RunRecord

JOB_FILE = "job.json"
RECIPE_FILE = "recipe.toml"
LOG_FILE = "log.txt"

State = Literal["queued", "running", "finished", "stopped", "failed"]

_LOG_TAIL_BYTES = 12_000


class JobRecord(StrictModel):
    """What job.json holds. `program` followed by `arguments` is the command to run."""

    program: list[str]
    arguments: list[str]
    estimate_seconds: float | None = None
    data: str = ""
    """What the run learns from, for the table of runs."""
    work: str = ""
    """A digest of the recipe and the data."""
    queued_at: float = 0.0
    pid: int | None = None
    started: bool = False
    exit_code: int | None = None


@dataclass(frozen=True)
class Job:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def model_folder(self) -> Path:
        return self.folder / "model"

    @property
    def record(self) -> JobRecord | None:
        """None for a run that was started from a terminal."""
        with suppress(OSError, ValueError):
            return JobRecord.model_validate_json(when_released((self.folder / JOB_FILE).read_bytes))
        return None

    def save(self, record: JobRecord, **changes: object) -> None:
        write_whole(
            self.folder / JOB_FILE, record.model_copy(update=changes).model_dump_json(indent=2)
        )

    @property
    def recipe(self) -> Recipe:
        begun = RunRecord.read(self.folder)
        return begun.recipe if begun else recipe_for(self.folder, self.folder / RECIPE_FILE)

    @property
    def command(self) -> str:
        return shlex.join(["emphasis", *record.arguments]) if (record := self.record) else ""

    @property
    def process(self) -> psutil.Process | None:
        """The job's runner, if it lives. Its command line tells it from a reuse of its number."""
        record = self.record
        with suppress(psutil.Error):
            if (
                record
                and record.pid
                and str(self.folder) in (process := psutil.Process(record.pid)).cmdline()
            ):
                return process
        return None

    @property
    def state(self) -> State:
        alive = self.process is not None  # Asked first: a runner writes its record, then exits.
        record = self.record
        if self.model_folder.is_dir():
            return "finished"
        if alive and record:
            return "running" if record.started else "queued"
        return "failed" if record and record.exit_code else "stopped"

    @property
    def log(self) -> str:
        with suppress(OSError), (self.folder / LOG_FILE).open("rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - _LOG_TAIL_BYTES))
            return file.read().decode(errors="replace")
        return ""

    @property
    def failure(self) -> str:
        """The command's last line names the cause, unless it was killed."""
        record = self.record
        if record and record.exit_code == -9:
            return (
                "The system killed the job, which usually means that memory ran out. "
                "Choose a smaller backbone or frozen tuning, or close other programs and resume."
            )
        lines = self.log.strip().splitlines()
        return lines[-1].removeprefix("emphasis: ") if lines else "The job ended without a word."


def list_jobs() -> list[Job]:
    """Every run in the runs folder, the newest first."""
    begun: dict[Path, float] = {}
    for name in (RUN_FILE, JOB_FILE, RECIPE_FILE):  # The last of these never changes.
        for path in runs_folder().glob(f"*/{name}"):
            with suppress(OSError):  # It may be deleted meanwhile.
                begun[path.parent] = path.stat().st_mtime
    return [Job(folder) for folder in sorted(begun, key=lambda f: (begun[f], f), reverse=True)]
