import sys
import zipfile

import pytest

from emphasis_core import EmphasisError, Emphasizer
from tests.support.making import EMPHASIS, FEW_TEXTS, recipe, wait_for
from training.data.sources import SAMPLE, read_data
from training.jobs import queue
from training.jobs.estimate import estimate_seconds
from training.jobs.job import list_jobs
from training.jobs.progress import Cell, fold_grid, seconds_left
from training.runs.events import Event

SLEEPER = [sys.executable, "-c", "import time; time.sleep(300)"]


@pytest.fixture(autouse=True)
def own_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("EMPHASIS_HOME", str(tmp_path))
    yield
    for job in list_jobs():
        queue.stop(job)


def test_jobs_run_one_at_a_time_in_order_up_to_a_limit():
    jobs = [queue.submit("a/../b", recipe("any"), SAMPLE, SLEEPER) for _ in range(queue.MAX_QUEUED)]
    with pytest.raises(EmphasisError, match="5 jobs at most"):
        queue.submit("one more", recipe("any"), SAMPLE, SLEEPER)
    wait_for(lambda: jobs[0].state == "running")
    assert [job.state for job in jobs[1:]] == ["queued"] * 4
    (command,) = wait_for(jobs[0].process.children)
    queue.stop(jobs[0])
    wait_for(lambda: jobs[1].state == "running")
    assert [job.state for job in jobs] == ["stopped", "running", "queued", "queued", "queued"]
    assert not command.is_running() or command.status() == "zombie"


def test_a_stopped_job_resumes_and_its_zip_is_a_model(tiny, tmp_path):
    job = queue.submit("tiny", recipe(tiny("bert")), FEW_TEXTS, SLEEPER)
    with pytest.raises(EmphasisError, match="no model yet"):
        queue.pack(job, tmp_path)
    queue.stop(job)
    queue.resume(job, EMPHASIS)
    wait_for(lambda: job.state not in ("queued", "running"))
    assert job.state == "finished", job.log
    with zipfile.ZipFile(queue.pack(job, tmp_path)) as archive:
        archive.extractall(tmp_path / "unpacked")
    assert (
        Emphasizer.load(tmp_path / "unpacked")("Go far").words
        == Emphasizer.load(f"runs/{job.name}")("Go far").words
    )
    queue.delete(job)
    assert list_jobs() == []


def failing_with(error):
    """The real command, with the fault raised where training would start."""
    code = (
        "import sys; from emphasis_app.cli import main, train\n"
        f"def fail(options): raise {error}\n"
        "train.run = fail; sys.exit(main.main())"
    )
    return [sys.executable, "-c", code]


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        (EMPHASIS, "Cannot get the backbone nobody/nothing"),
        (
            failing_with("OSError(28, 'No space left on device')"),
            "No space left on device. Free some space",
        ),
        (
            failing_with('RuntimeError("DefaultCPUAllocator: can\'t allocate memory")'),
            "Memory ran out",
        ),
        ([sys.executable, "-c", "import os; os.kill(os.getpid(), 9)"], "memory ran out"),
    ],
    ids=["backbone", "disk", "memory", "killed"],
)
def test_a_failure_shows_its_cause(program, cause):
    job = queue.submit("doomed", recipe("nobody/nothing"), SAMPLE, program)
    wait_for(lambda: job.state == "failed")
    assert cause in job.failure


def test_progress_counts_pruned_trials_as_settled():
    plan = recipe("a", "b", search={"trials": 3})
    events = [
        Event(kind="fold", backbone="a", trial=1, fold=1, match=70, seconds=10),
        Event(kind="trial", backbone="a", trial=1, message="pruned"),
        Event(kind="epoch", backbone="a", trial=2, fold=1, epoch=1),
    ]
    assert fold_grid(plan, events)["a"] == [Cell(1, 3, 70, True), Cell(1, 3, None, False)]
    assert seconds_left(plan, events, 999) == 10 * (4 + 6)
    assert seconds_left(plan, [], 999) == 999


def test_an_estimate_needs_a_real_backbone(tiny):
    examples = read_data(SAMPLE).train
    assert estimate_seconds(recipe(tiny("t5"), defaults={"tuning": "lora"}), examples) > 0
    with pytest.raises(EmphasisError, match="Cannot find the backbone nobody/nothing"):
        estimate_seconds(recipe("nobody/nothing"), examples)
