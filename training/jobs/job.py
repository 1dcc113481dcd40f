"""A run's folder, seen as a job. Its state is read from disk, so any process can find it again."""

import os
import shlex
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

from emphasis_core.files import write_whole
from emphasis_core.locations import runs_folder
from emphasis_core.models.settings import Settings
from training.recipe import Recipe, load_recipe
from training.run import RUN_FILE, read_run_file

JOB_FILE = "job.json"
RECIPE_FILE = "recipe.toml"
LOG_FILE = "log.txt"

State = Literal["queued", "running", "finished", "stopped", "failed"]

_LOG_TAIL_BYTES = 12_000


class Ticket(Settings):
    """What job.json holds. `program` followed by `arguments` is the command to run."""

    program: list[str]
    arguments: list[str]
    estimate_seconds: float | None = None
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
    def ticket(self) -> Ticket | None:
        """None for a run that was started from a terminal."""
        with suppress(OSError, ValueError):
            return Ticket.model_validate_json((self.folder / JOB_FILE).read_bytes())
        return None

    def save(self, ticket: Ticket, **changes: object) -> None:
        write_whole(
            self.folder / JOB_FILE, ticket.model_copy(update=changes).model_dump_json(indent=2)
        )

    @property
    def recipe(self) -> Recipe:
        if (self.folder / RUN_FILE).exists():
            return read_run_file(self.folder)[0]
        return load_recipe(self.folder / RECIPE_FILE)

    @property
    def command(self) -> str:
        return shlex.join(["emphasis", *ticket.arguments]) if (ticket := self.ticket) else ""

    @property
    def process(self) -> psutil.Process | None:
        """The job's runner, if it lives. Its command line tells it from a reuse of its number."""
        ticket = self.ticket
        with suppress(psutil.Error):
            if (
                ticket
                and ticket.pid
                and str(self.folder) in (process := psutil.Process(ticket.pid)).cmdline()
            ):
                return process
        return None

    @property
    def state(self) -> State:
        alive = self.process is not None  # Asked first: a runner writes its ticket, then exits.
        ticket = self.ticket
        if self.model_folder.is_dir():
            return "finished"
        if alive and ticket:
            return "running" if ticket.started else "queued"
        return "failed" if ticket and ticket.exit_code else "stopped"

    @property
    def log(self) -> str:
        with suppress(OSError), (self.folder / LOG_FILE).open("rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - _LOG_TAIL_BYTES))
            return file.read().decode(errors="replace")
        return ""

    @property
    def failure(self) -> str:
        """The command's last line names the cause, unless it was killed."""
        ticket = self.ticket
        if ticket and ticket.exit_code == -9:
            return (
                "The system killed the job, which usually means that memory ran out. "
                "Choose a smaller backbone or frozen tuning, or close other programs and resume."
            )
        lines = self.log.strip().splitlines()
        return lines[-1].removeprefix("emphasis: ") if lines else "The job ended without a word."


def list_jobs() -> list[Job]:
    """Every run in the runs folder. Names start with the date, so the newest come first."""
    folders = {p.parent for name in (JOB_FILE, RUN_FILE) for p in runs_folder().glob(f"*/{name}")}
    return [Job(folder) for folder in sorted(folders, reverse=True)]
