"""Work that ends early on a real server: cancelled, left, or killed."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlsplit

import httpx
import psutil
import pytest
from playwright.sync_api import expect

from tests.support.making import wait_for
from tests.support.pages import downloaded, open_tab, press, write
from tests.support.servers import server_process, tracebacks, workers_at_work


def start_a_file(page, path, lines):
    path.write_text("".join(f"On day {n} we rise and walk to the sea.\n" for n in range(lines)))
    page.locator("#batch-file input[type=file]").set_input_files(path)
    page.get_by_text(f"Read {lines:,} texts").wait_for()
    press(page, "Emphasise the file")


def worker_in_mid_file(page, app):
    expect(page.locator("#batch-outcome")).to_contain_text(re.compile(r"[1-9]\d* of 30,000 texts"))
    (worker,) = workers_at_work(app)
    return worker


def start_a_large_file(page, tmp_path):
    open_tab(page, "Batch")
    start_a_file(page, tmp_path / "large.txt", 30_000)


def test_one_click_on_cancel_ends_the_worker_and_so_does_leaving(visit, app, tmp_path):
    page = visit(app)
    start_a_large_file(page, tmp_path)
    worker = worker_in_mid_file(page, app)
    worker.suspend()  # So that it cannot finish first.
    press(page, "Cancel")
    expect(page.locator("#batch-outcome")).to_have_text("Cancelled.")
    expect(page.get_by_role("button", name="Cancel", exact=True)).to_be_hidden()
    wait_for(lambda: not worker.is_running(), 60)
    press(page, "Emphasise the file")
    worker = worker_in_mid_file(page, app)
    worker.suspend()
    page.close()
    wait_for(lambda: not worker.is_running(), 60)


def test_a_worker_killed_in_mid_file_harms_nothing_else(page, app, tmp_path):
    start_a_large_file(page, tmp_path)
    worker_in_mid_file(page, app).kill()
    expect(page.locator("#batch-outcome")).to_contain_text("was ended, perhaps for lack of memory")
    page.locator("#batch-file").get_by_label("Clear", exact=True).click()
    start_a_file(page, tmp_path / "next.txt", 2)
    with page.expect_download() as download:
        page.locator("#batch-result a[download]").click()
    result = download.value.path().read_text()
    assert result.replace("**", "") == (tmp_path / "next.txt").read_text() != result
    open_tab(page, "Studio")
    write(page, "Still here")


def test_a_download_whose_worker_is_killed_says_so_and_the_next_one_works(visit, app):
    page = visit(app, may_be_refused=True)
    page.get_by_text("Custom", exact=True).click()
    page.get_by_label("Width x height in pixels").fill("4096x4096")
    write(page, "Choose joy")
    press(page, "Download PNG")
    (worker,) = wait_for(lambda: workers_at_work(app))
    worker.suspend()
    expect(page.locator("#download-status")).to_have_text("Making the file…")
    worker.kill()
    expect(page.locator("#download-status")).to_contain_text("was ended")
    assert downloaded(page, "SVG").startswith(b"<svg")
    expect(page.locator("#download-status")).to_have_text("")


large_posters = pytest.mark.parametrize(
    ("route", "body"),
    [
        ("/gradio_api/run/poster", {"data": ["Choose joy", "dusk", "4096x4096"]}),
        ("/download", [{"text": "Choose joy", "shape": "custom", "size": "4096x4096"}, "png"]),
    ],
)


@large_posters
def test_a_killed_worker_answers_503(app, route, body):
    with ThreadPoolExecutor() as threads:
        answer = threads.submit(httpx.post, app + route, json=body, timeout=120)
        wait_for(lambda: workers_at_work(app))[0].kill()
    assert (answer.result().status_code, tracebacks()) == (503, [])
    assert "was ended" in answer.result().text


@pytest.fixture
def full_disk(app):
    """No file of the server or its workers can grow past a few kilobytes."""

    def limit_files_to(size):
        for process in (server := server_process(app), *server.children()):
            process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

    limit_files_to(5000)
    yield
    limit_files_to(psutil.RLIM_INFINITY)


@pytest.mark.usefixtures("full_disk")
@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("/gradio_api/run/poster", {"json": {"data": ["Choose joy"]}}),
        ("/download", {"json": [{"text": "Choose joy"}, "png"]}),
        ("/kit-file?key=logo&name=a.png", {"content": bytes(50_000)}),
        ("/gradio_api/upload", {"files": {"files": ("a.txt", bytes(50_000))}}),
    ],
)
def test_a_full_disk_answers_507(app, route, body):
    answer = httpx.post(app + route, timeout=120, **body)
    assert (answer.status_code, tracebacks()) == (507, [])
    assert "disk is full" in answer.text


@large_posters
def test_a_caller_who_hangs_up_ends_the_worker(app, route, body):
    connection = HTTPConnection(urlsplit(app).netloc)
    connection.request("POST", route, json.dumps(body), {"Content-Type": "application/json"})
    (worker,) = wait_for(lambda: workers_at_work(app))
    worker.suspend()  # So that it cannot finish first.
    connection.close()
    wait_for(lambda: not worker.is_running(), 30)


def test_a_download_travels_as_bytes_and_a_refusal_as_json(app):
    def download(**body):
        return httpx.post(f"{app}/download", timeout=60, **body)

    assert download(json=[{"text": "Choose joy"}, "png"]).content.startswith(b"\x89PNG")
    assert "no text" in download(json=[{"text": ""}, "png"]).json()["problem"]
    assert "cannot be read" in download().json()["problem"]
    forgotten = {"text": "Go", "kit": {"files": {"logo": "0"}}}
    assert download(json=[forgotten, "toml"]).json() == {"missing": ["logo"]}
