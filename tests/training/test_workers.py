"""Real `emphasis train` processes: killed, resumed, and run side by side."""

import getpass
import os
import random
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import optuna
import pytest

from emphasis_core.models.catalog import Entry
from tests.support.making import free_port, missing, open_run, recipe, train_command, wait_for
from tests.support.processes import launch
from training.data.sources import SAMPLE
from training.evaluation.report import read_report
from training.pipeline import train
from training.runs.events import read_events

SEARCH = {"trials": 5, "keep": 2, "ranges": {"head_lr": [0.001, 0.03], "input_dropout": [0, 0.4]}}
# So that a dead worker is missed after 6 seconds, and not 15.
QUICK_HEARTBEAT = {
    "training.search.storage.HEARTBEAT_SECONDS": 1,
    "training.search.storage._GRACE_SECONDS": 6,
    "training.pipeline.HEARTBEAT_SECONDS": 0.5,
}


@pytest.fixture
def start():
    started = []

    def fork(command):
        started.append(launch(command, constants=QUICK_HEARTBEAT))
        return started[-1]

    yield fork
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def postgres():
    found = [
        *map(Path, filter(None, [shutil.which("initdb")])),
        *Path("/usr/lib/postgresql").glob("*/bin/initdb"),
    ]
    if not found:
        missing("PostgreSQL's server programs")
    user = "postgres" if os.geteuid() == 0 else None  # The server refuses to run as root.
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        shutil.chown(folder, user or getpass.getuser())

        def run(program, *arguments):
            command = [found[0].resolve().with_name(program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        run(
            "initdb",
            "--auth=trust",
            "--username=search",
            "--no-sync",
            "--encoding=UTF8",
            "--no-locale",
        )
        run(
            "pg_ctl",
            "start",
            "--wait",
            "-l",
            f"{folder}/log",
            "-o",
            f"-h 127.0.0.1 -p {port} -k {folder} -F",
        )
        yield f"postgresql://search@127.0.0.1:{port}/postgres"
        run("pg_ctl", "stop", "--mode=immediate")


def folds_trained(folder):
    return Counter((e.backbone, e.trial, e.fold) for e in read_events(folder) if e.kind == "fold")


def test_a_run_killed_at_seeded_moments_resumes_to_the_same_model(tiny, tmp_path, start):
    plan, broken = recipe(tiny("bert"), tiny("gpt2"), search=SEARCH), tmp_path / "broken"
    unbroken = train(open_run(tmp_path / "unbroken", plan))
    moments, total = random.Random(7), len(read_events(unbroken.parent))
    finished = {}
    # The last moment is while the model folder is being written.
    for events in [*sorted(moments.sample(range(2, total - 10), 3)), None]:
        worker = start(train_command(broken, plan))
        if events:
            wait_for(lambda events=events: len(read_events(broken)) >= events)
            time.sleep(moments.uniform(0, 0.03))
        else:
            wait_for(lambda: list(broken.glob(".*.partial")))
        worker.kill()
        worker.wait()
        assert not (broken / "model").exists()
        finished = {
            p: p.stat().st_mtime_ns for p in broken.glob("trials/*/*/*.scores.*")
        } | finished
    assert start(train_command(broken, plan)).wait() == 0
    assert read_report(broken / "model") == read_report(unbroken)
    assert [m.config for m in Entry.read("", broken / "model").members] == [
        m.config for m in Entry.read("", unbroken).members
    ]
    assert {path: path.stat().st_mtime_ns for path in finished} == finished
    assert set(folds_trained(broken).values()) == {1}
    assert not list(broken.glob(".*"))


def test_two_commands_on_one_folder_share_the_work(tiny, tmp_path, start):
    plan = recipe(tiny("bert"), search=SEARCH, defaults={"epochs": 8})
    command = train_command(tmp_path / "run", plan, texts=SAMPLE)
    assert [worker.wait() for worker in (start(command), start(command))] == [0, 0]
    assert [trial.number for trial in read_report(tmp_path / "run" / "model").trials] == [
        1,
        2,
        3,
        4,
        5,
    ]
    assert set(folds_trained(tmp_path / "run").values()) == {1}
    assert [event.message for event in read_events(tmp_path / "run")].count("finished") == 1


def test_on_postgresql_a_killed_workers_trial_is_retried(tiny, tmp_path, start, postgres, refusal):
    folder = tmp_path / "run"
    plan = recipe(tiny("bert"), search=SEARCH, defaults={"epochs": 10})
    command = train_command(folder, plan, "--storage", postgres, texts=SAMPLE)
    workers = [start(command), start(command)]

    def both_at_work():
        events = read_events(folder)
        return (
            len(
                {e.trial for e in events if e.epoch}
                - {e.trial for e in events if e.kind == "trial"}
            )
            == 2
        )

    wait_for(both_at_work)
    workers[0].kill()
    assert "started with --storage" in refusal(*command[3:-2])
    assert workers[1].wait(timeout=240) == 0
    assert [trial.number for trial in read_report(folder / "model").trials] == [1, 2, 3, 4, 5]
    url = postgres.replace("postgresql", "postgresql+psycopg")
    trials = optuna.load_study(study_name=None, storage=url).trials
    (dead,) = (trial for trial in trials if trial.state.name == "FAIL")
    (retry,) = (t for t in trials if t is not dead and t.user_attrs == dead.user_attrs)
    assert retry.params == dead.params
    assert retry.state.name in ("COMPLETE", "PRUNED")
