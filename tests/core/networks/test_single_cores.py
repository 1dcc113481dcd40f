import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from emphasis_core.networks import single_cores
from emphasis_core.networks.single_cores import on_single_cores


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    single_cores._pool.cache_clear()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(1)
    single_cores._pool.cache_clear()


def test_tasks_run_at_once_on_one_core_each_and_other_threads_keep_theirs(two_cores):
    both = threading.Barrier(2, timeout=60)

    def threads(task):
        both.wait()
        return task, torch.get_num_threads()

    assert on_single_cores(threads, "ab") == [("a", 1), ("b", 1)]
    with ThreadPoolExecutor() as later:
        assert torch.get_num_threads() == later.submit(torch.get_num_threads).result() == 2


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_forked_child_does_not_wait_for_its_parents_threads():
    assert on_single_cores(abs, [-1]) == [1]
    with multiprocessing.get_context("fork").Pool(1) as child:
        assert child.apply_async(on_single_cores, (abs, [-2])).get(timeout=60) == [2]
