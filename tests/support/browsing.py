"""Open the page in a browser tab, and note what goes wrong there."""

import re

from playwright.sync_api import expect

from tests.support.pages import wait_for_heatmap

WIDE = {"width": 1300, "height": 1000}

_FORGET = """async () => {
  const { studioDrafts } = await import("./scripts/services/drafts.js");
  studioDrafts.replace(studioDrafts.fields.defaults);
  localStorage.clear();
  sessionStorage.clear();
  for (const panel of document.querySelectorAll("#studio .panel")) panel.open = false;
  document.querySelector("#kit [role=alert]").hidden = true;
  document.querySelector("#exports [role=tab]").click();
  return studioDrafts.current.text;
}"""


def watch(page, address, faults, may_go_offline=False, may_be_refused=False):
    """A fault is a request beyond the app, a 5xx answer or a console error."""
    own = (address, f"blob:{address}", "data:")

    def note(line):
        is_expected = may_go_offline and re.search("net::ERR_|Failed to fetch|network", line.text)
        is_expected = is_expected or (may_be_refused and "responded with a status" in line.text)
        if line.type == "error" and not is_expected:
            faults.append(line.text)

    page.set_default_timeout(60_000)
    page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
    if not may_be_refused:
        page.on("response", lambda answer: answer.status >= 500 and faults.append(answer.url))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", note)


def load(page, address):
    page.goto(address)
    page.wait_for_selector("#poster img", state="attached")


def leave(page):
    if page.url != "about:blank":
        page.evaluate("localStorage.clear(); sessionStorage.clear()")
        page.goto("about:blank")


def forget_draft(page):
    text = page.evaluate(_FORGET)
    wait_for_heatmap(page, text)
    expect(page.get_by_label("Your text")).to_have_value(text)
    expect(page.locator("#poster img")).to_have_attribute("alt", f"Poster: {text}")
