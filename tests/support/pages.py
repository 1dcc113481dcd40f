"""Things that a visitor does on the page."""

import re

from tests.support.making import wait_for


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value.path().read_bytes()


def copied_by(page, button):
    """Gradio's Copy buttons write some time after the click, so wait for the clipboard to fill."""
    page.evaluate("navigator.clipboard.writeText('')")
    button.click()
    return wait_for(lambda: page.evaluate("navigator.clipboard.readText()"), seconds=5)


def choose(page, label, option):
    """Lists are read anew when a tab opens, so the option may take a moment to appear."""
    page.get_by_label(label, exact=True).click()
    name = re.escape(option).replace("/", r"\/")  # The pattern becomes a JavaScript literal.
    options = page.get_by_role("option", name=re.compile(rf"(^|\(){name}\)?$"))
    options.locator("visible=true").click()


def write(page, text):
    """Replace the Studio's text, and wait until the heatmap shows exactly that."""
    page.get_by_label("Your text").fill(text)
    wait_for_heatmap(page, text)


def wait_for_heatmap(page, text):
    page.wait_for_function(
        "text => document.querySelector('#heatmap .heatmap')?.textContent === text", arg=text
    )


def heatmap_scores(page):
    return page.locator("#heatmap .word").evaluate_all(
        "words => words.map(w => [w.textContent, w.dataset.score])"
    )


def expected_scores(document):
    return [[word.text, f"{word.score:.1%}"] for word in document.words]


def compare_row(page, name):
    return page.locator("#comparison").get_by_role("group", name=name, exact=True)


def unfold_models(page):
    for title in ("Its data, its weights and its search", "All its scores"):
        page.get_by_role("button", name=title).click()
