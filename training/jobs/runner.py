"""The small process behind a job: wait for its turn, run its command, and record how that ended."""

import os
import subprocess
import sys
import time
from pathlib import Path

from filelock import FileLock

from training.jobs.job import Job, list_jobs


def run(job: Job) -> None:
    with queue_lock(job.folder.parent):  # Held by whoever started us until our record is written.
        record = job.record
    if record is None:
        return
    while any(
        other.process and (t := other.record) and t.queued_at < record.queued_at
        for other in list_jobs()
    ):
        time.sleep(1)
    if hasattr(os, "nice"):
        os.nice(10)
    job.save(record, started=True)
    code = subprocess.run([*record.program, *record.arguments], check=False).returncode
    job.save(record, started=True, exit_code=code)


def queue_lock(runs: Path) -> FileLock:
    return FileLock(runs / "queue.lock")


if __name__ == "__main__":
    run(Job(Path(sys.argv[1])))
