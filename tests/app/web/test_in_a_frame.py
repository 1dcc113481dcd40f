"""The page as a Space shows it: in a sandboxed frame, inside a page of another site."""

import json
import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.pages import copied_by, open_tab, press, wait_for_heatmap, write
from tests.support.posters import photo, saved
from tests.support.servers import http_server, tracebacks

TEXT = "Fresh bread every morning"
SANDBOX = "allow-downloads allow-forms allow-modals allow-popups allow-same-origin allow-scripts"
BLOCK = 2  # Chromium's setting for a site's cookies, and with them all its storage.


@pytest.fixture(params=["with storage", "with storage and the clipboard blocked"])
def is_blocked(request):
    return "blocked" in request.param


@pytest.fixture
def host(browser, launching, app, is_blocked, tmp_path):
    """To a browser, localhost and 127.0.0.1 are different sites."""
    allow = "" if is_blocked else "clipboard-read; clipboard-write"
    frame = f'<iframe src="{app}" sandbox="{SANDBOX}" allow="{allow}" width=1250 height=950>'
    settings = {"default_content_setting_values": {"cookies": BLOCK}} if is_blocked else {}
    (tmp_path / "Default").mkdir()
    (tmp_path / "Default" / "Preferences").write_text(json.dumps({"profile": settings}))
    context = browser.browser_type.launch_persistent_context(
        tmp_path,
        **launching,
        viewport={"width": 1300, "height": 1000},
        permissions=["clipboard-read", "clipboard-write"],
    )
    context.set_default_timeout(60_000)
    with (
        http_server(lambda *_: (200, frame.encode(), {"Content-Type": "text/html"})) as address,
        closing(context),
    ):
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(address.replace("127.0.0.1", "localhost"))
        yield page
    assert errors == []
    assert tracebacks() == []


def inside(host):
    frame = host.wait_for_selector("iframe").content_frame()
    frame.wait_for_selector("#poster img")
    return frame


def saved_by(host, button):
    with host.expect_download() as download:
        button.click()
    return download.value.path().read_bytes()


def test_drafts_links_copying_and_downloads(host, is_blocked, app, tmp_path):
    frame = inside(host)
    has_storage = "() => { try { return Boolean(localStorage) } catch { return false } }"
    assert frame.evaluate(has_storage) != is_blocked
    write(frame, TEXT)
    frame.locator("#studio [data-example]").first.click()
    frame.locator("#studio [data-back]").click()
    wait_for_heatmap(frame, TEXT)

    frame.locator("#studio [data-link]").click()
    if is_blocked:
        link = frame.get_by_label("Link", exact=True).input_value()
    else:
        frame.get_by_text("The link is copied.").wait_for()
        link = host.evaluate("navigator.clipboard.readText()")
        expect(frame.locator("#export-markdown textarea")).to_have_value(re.compile("bread"))
        button = frame.locator("#export-markdown").get_by_label("Copy")
        assert copied_by(host, button).replace("**", "") == TEXT
    assert link == f"{app}/?tab=studio&text={TEXT.replace(' ', '+')}"

    (tmp_path / "beach.jpg").write_bytes(saved(photo()))
    frame.locator("#kit summary").click()
    frame.locator("#kit").get_by_label("Photo", exact=True).set_input_files(tmp_path / "beach.jpg")
    expect(frame.locator("#kit")).to_contain_text("beach.jpg")
    assert b"image/jpeg" in saved_by(host, frame.locator("#download-svg"))

    (tmp_path / "posts.txt").write_text(f"{TEXT}\n")
    open_tab(frame, "Batch")
    frame.locator("#batch-file input[type=file]").set_input_files(tmp_path / "posts.txt")
    frame.get_by_text("Read 1 text", exact=True).wait_for()
    press(frame, "Emphasise the file")
    result = saved_by(host, frame.locator("#batch-result a[download]"))
    assert result.decode().replace("**", "") == f"{TEXT}\n"

    host.reload()
    box = inside(host).get_by_label("Your text")
    (expect(box).not_to_have_value if is_blocked else expect(box).to_have_value)(TEXT)
