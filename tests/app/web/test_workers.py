"""The pool, with real processes."""

import asyncio
import operator
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import wraps

import psutil
import pytest

from emphasis_app.web.batch import run as batch_run
from emphasis_app.web.batch.job import BatchJob, Output
from emphasis_app.web.services import workers as pool
from emphasis_app.web.services.failures import BusyError
from emphasis_app.web.services.model_cache import ModelCache
from emphasis_app.web.services.workers import Limits, Workers
from emphasis_core import EmphasisError
from emphasis_core.formats.protocol import ReadOptions
from emphasis_core.selection.choices import Choices
from tests.support import tasks
from tests.support.making import ROOT, wait_for


def in_own_loop(test):
    """In a thread, because Playwright keeps a loop of its own running in the main one."""

    @wraps(test)
    def run(**fixtures):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, test(**fixtures)).result()

    return run


@pytest.fixture
def left():
    return asyncio.Event()


@pytest.fixture
def workers(left):
    async def has_left():
        return left.is_set()

    return Workers(has_left)


async def busy(workers, limits=None):
    """A task that is under way, and its worker."""
    reports = asyncio.Queue()
    task = asyncio.create_task(
        workers.run(
            tasks.hold_the_gil,
            limits=limits,
            on_progress=lambda pid, _: pid and reports.put_nowait(pid),
        )
    )
    return task, psutil.Process(await asyncio.wait_for(reports.get(), 120))


@in_own_loop
async def test_a_worker_is_a_new_interpreter_of_low_priority_and_is_used_again(workers):
    pid, niceness, has_gradio = await workers.run(tasks.about_itself)
    assert pid != os.getpid()
    assert niceness >= 10
    assert not has_gradio
    with pytest.raises(EmphasisError, match="Neither this nor that"):
        await workers.run(tasks.refuse)
    assert await workers.run(os.getpid) == pid


@in_own_loop
async def test_a_fault_is_logged_and_not_shown(workers, caplog):
    with pytest.raises(EmphasisError, match="its log says why"):
        await workers.run(operator.truediv, 1, 0)
    assert "ZeroDivisionError" in caplog.text


@in_own_loop
async def test_cancelling_ends_that_worker_and_leaving_ends_the_other(workers, left):
    (first, first_worker), (second, second_worker) = [await busy(workers) for _ in range(2)]
    first.cancel()
    await asyncio.wait([first])
    assert (first_worker.is_running(), second_worker.is_running()) == (False, True)
    left.set()
    with pytest.raises(EmphasisError, match="stopped answering"):
        await second
    assert not second_worker.is_running()


@in_own_loop
async def test_a_worker_that_passes_a_limit_is_ended(workers):
    task, worker = await busy(workers, Limits(seconds=1))
    with pytest.raises(EmphasisError, match=r"took over .* seconds, the server's limit"):
        await task
    assert not worker.is_running()
    with pytest.raises(EmphasisError, match=r"took over 0\.05 GB of memory"):
        await workers.run(tasks.take_memory, 100, 100, limits=Limits(memory_bytes=50_000_000))


@in_own_loop
async def test_a_worker_that_died_idle_or_was_left_large_is_replaced_unnoticed(
    workers, monkeypatch
):
    killed = await workers.run(os.getpid)
    psutil.Process(killed).kill()
    monkeypatch.setattr(pool, "_RESTING_BYTES", 250_000_000)
    large = await workers.run(tasks.take_memory, 250, 0)
    assert len({killed, large, await workers.run(os.getpid)}) == 3


@in_own_loop
async def test_waiting_tasks_are_limited(workers, monkeypatch):
    monkeypatch.setattr(pool, "MAX_TASKS", 1)
    task, _ = await busy(workers)
    with pytest.raises(BusyError, match="Try again in a minute"):
        await workers.run(os.getpid)
    task.cancel()
    await asyncio.wait([task])


def test_a_worker_does_not_outlive_a_server_that_is_killed():
    code = """
import asyncio
from emphasis_app.web.services.workers import Workers
from tests.support.tasks import linger
workers = Workers(lambda: asyncio.sleep(0, False))
asyncio.run(workers.run(linger, on_progress=lambda pid, _: pid and print(pid, flush=True)))
"""
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, stdout=subprocess.PIPE) as server:
        worker = psutil.Process(int(server.stdout.readline()))
        server.kill()
    wait_for(lambda: has_ended(worker), 60)


def has_ended(process):
    """Nobody may be left to collect an orphan."""
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@in_own_loop
async def test_large_files_take_turns_and_small_ones_pass(workers, tmp_path, monkeypatch):
    monkeypatch.setattr(batch_run, "LARGE_FILES_AT_ONCE", 1)
    runs, progress = batch_run.BatchRuns(workers, ModelCache()), asyncio.Queue()

    def start(name, lines):
        path = tmp_path / name
        path.write_text("".join(f"We walk far to the sea on day {n}\n" for n in range(lines)))
        job = BatchJob(path, ReadOptions(), "fast", Choices(), {}, public=False)
        output = Output(f"out-{name}", None, None)
        return runs.emphasise(job, output, tmp_path, lambda _, total: progress.put_nowait(total))

    large = asyncio.create_task(start("first.txt", 30_000))
    while not await progress.get():
        pass
    with pytest.raises(BusyError, match="other large files"):
        await start("second.txt", 1000)
    assert (await start("third.txt", 2)).file.read_text().count("\n") == 2
    large.cancel()
    await asyncio.wait([large])
