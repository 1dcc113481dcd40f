"""What a shared server keeps from its visitors, and how its owner gets at it."""

import os
import shutil

import httpx
import pytest
from playwright.sync_api import expect

from emphasis_app.web.markup import without_paths
from emphasis_app.web.services.access import Access
from emphasis_core.locations import ASSETS
from tests.support.making import CORPUS, EMPHASIS, free_port, recipe, wait_for
from tests.support.pages import open_tab, press
from tests.support.servers import call, call_studio, serving
from training.data.corpus import read_corpus
from training.data.sources import SAMPLE
from training.data.typed import TypedText
from training.jobs import queue

PASSWORD = "sésame"
PROXIED = {"X-Forwarded-For": "192.0.2.1"}


@pytest.fixture(scope="module")
def runs_home(tmp_path_factory):
    """It holds one finished run, whose log names a file of the server."""
    folder = tmp_path_factory.mktemp("shared")
    script = f"echo '{folder}/runs/a/texts.txt is odd, see https://a.example/b/c'"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EMPHASIS_HOME", str(folder))
        job = queue.submit("house-style", recipe("any"), SAMPLE, ["sh", "-c", script])
    wait_for(lambda: job.state == "stopped")
    shutil.copytree(ASSETS / "models" / "fast", job.model_folder)
    return folder


def serve(home, **variables):
    port = free_port()
    places = {"EMPHASIS_HOME": home, "EMPHASIS_CORPUS": CORPUS, "HF_HUB_CACHE": home / "hub"}
    environment = os.environ | {name: str(place) for name, place in places.items()} | variables
    return serving([*EMPHASIS, "serve", "--port", str(port)], port, environment)


@pytest.fixture(scope="module")
def public(runs_home):
    with serve(runs_home, EMPHASIS_PASSWORD=PASSWORD) as address:
        yield address


@pytest.fixture(scope="module", params=["with a password", "behind a proxy"])
def server(request, runs_home):
    """Its address, a visitor's headers and the owner's."""
    if request.param == "behind a proxy":
        with serve(runs_home) as address:
            yield address, PROXIED, {}
    else:
        address = request.getfixturevalue("public")
        cookie = httpx.post(f"{address}/sign-in", json=PASSWORD).headers["set-cookie"]
        yield address, {"Cookie": "emphasis-owner=guess"}, {"Cookie": cookie.split(";")[0]}


def suggest_with_the_run(address, headers=None):
    body = {"data": ["Go far", "runs/house-style"]}
    return httpx.post(f"{address}/gradio_api/run/suggest", json=body, headers=headers, timeout=60)


@pytest.mark.parametrize(
    "header",
    [
        "host: other.example",
        "host: [",
        "origin: https://other.example",
        "forwarded: for=192.0.2.1",
        "x-forwarded-for: 127.0.0.1",
        "x-forwarded-host: localhost",
        "x-forwarded-proto: https",
        "x-real-ip: 192.0.2.1",
        "cf-connecting-ip: 192.0.2.1",
        "via: 1.1 proxy",
    ],
)
def test_only_a_direct_request_to_loopback_is_the_owners(header):
    access, direct = Access(public=False), {"host": "localhost:7860"}
    assert access.is_owner(direct)
    assert not access.is_owner(direct | dict([header.split(": ")]))


def test_only_the_owner_finds_a_run(server):
    address, visitor, owner = server
    assert suggest_with_the_run(address, owner).is_success
    assert suggest_with_the_run(address, visitor).status_code == 400
    unlisted = call_studio(address, "heatmap", {"text": "Go", "model": "none"}, visitor)
    assert "house-style" not in unlisted["problem"] + httpx.get(f"{address}/config").text
    for name in ("publish_run", "delete_run"):
        answer = call(address, name, "", "house-style", headers=visitor)
        assert "Only the owner" in answer["output"]["error"]
    assert "no such run" in call(address, "delete_run", "", "no", headers=owner)["output"]["error"]


def test_only_the_owner_reads_the_corpus(server, corpus):
    address, visitor, owner = server
    text = TypedText.of(read_corpus(corpus / "dev.txt")[0]).text
    for headers, is_shown in ((owner, True), (visitor, False)):
        listing = call_studio(address, "texts", {"model": "fast"}, headers, "answers")["parts"]
        board = call_studio(address, "draw", {"text": text}, headers, "comparison")["html"]
        assert ("dev-text" in listing["list"], "Annotators" in board) == (is_shown, is_shown)


@pytest.mark.parametrize(
    ("view", "draw", "start"), [("heatmap", "heatmap", "fetch"), ("comparison", "draw", "download")]
)
def test_only_the_owner_starts_and_cancels_downloads(server, view, draw, start):
    (address, visitor, owner), draft = server, {"text": "Go far", "model": "distfuse"}
    for function in (start, "cancel"):
        assert "Only the owner" in call_studio(address, function, draft, visitor, view)["problem"]
    assert call_studio(address, "cancel", draft, owner, view) == {}
    assert "Only the owner" in str(call_studio(address, draw, draft, visitor, view))
    assert "Only the owner" not in str(call_studio(address, draw, draft, owner, view))


def test_the_owner_signs_in_reads_the_log_and_publishes(public, visit, runs_home):
    page = visit(public, may_be_refused=True)
    open_tab(page, "Train")
    expect(page.locator("#runs")).to_contain_text("No runs yet")
    password = page.get_by_label("Owner's password")
    password.fill("guess")
    password.press("Enter")
    expect(page.locator("#sign-in")).to_contain_text("Not signed in")
    password.fill(PASSWORD)
    password.press("Enter")
    expect(page.locator("#sign-in")).to_contain_text("You are signed in")
    page.get_by_role("button", name="Log ▼").click()
    expect(page.locator("#log")).to_contain_text("…/texts.txt is odd, see https://a.example/b/c")
    assert str(runs_home) not in page.content()
    press(page, "Publish")
    expect(page.get_by_role("button", name="Unpublish")).to_be_visible()
    assert suggest_with_the_run(public).is_success
    press(page, "Sign out")
    expect(page.locator("#log")).to_have_text("Only the owner sees logs.")
    expect(page.locator("#runs")).to_contain_text("house-style")
    assert call(public, "publish_run", PASSWORD, "house-style")["success"]
    expect(page.locator("#runs")).to_contain_text("No runs yet")
    assert suggest_with_the_run(public).status_code == 400


def test_a_windows_path_is_hidden_too():
    assert without_paths(r"and/or C:\Users\me\a.txt") == "and/or …/a.txt"
