"""Nothing that a visitor has typed is lost."""

import os
import re

from playwright.sync_api import expect

from tests.support.making import EMPHASIS, free_port
from tests.support.pages import (
    choose,
    compare_row,
    downloaded,
    open_tab,
    press,
    wait_for_heatmap,
    write,
)
from tests.support.servers import serving

TEXT = "👩‍🚀 Dream big today"


def pinned(page):
    return page.locator("#heatmap [data-pinned]")


def pin(page, word):
    page.locator("#heatmap .word", has_text=word).last.click()
    expect(pinned(page).last).to_have_text(word)


def test_the_draft_survives_a_reload_a_lost_connection_a_theme_and_a_restart(visit, tmp_path):
    port = free_port()
    command = [*EMPHASIS, "serve", "--port", str(port)]
    environment = os.environ | {"EMPHASIS_HOME": str(tmp_path)}

    def assert_same_draft():
        wait_for_heatmap(page, TEXT)
        expect(page.get_by_label("Your text")).to_have_value(TEXT)
        expect(pinned(page)).to_have_text("today")
        expect(page.get_by_label("Model", exact=True)).to_have_value("Slides and prose (prose)")
        expect(page.locator("#amount .count input[type=number]")).to_have_value("1")
        expect(page.locator(".pills .selected:visible")).to_have_text(["Dusk", "Story"])
        expect(page.locator("#heatmap .status")).to_be_empty()
        assert downloaded(page, "Download PNG") == first

    with serving(command, port, environment) as address:
        page = visit(address, may_go_offline=True)
        choose(page, "Model", "prose")
        page.get_by_label("The best few").first.check()
        page.locator("#amount .count input[type=number]").fill("1")
        for setting in ("Dusk", "Story"):
            page.get_by_text(setting, exact=True).click()
        write(page, TEXT)
        pin(page, "today")
        first = downloaded(page, "Download PNG")
        page.context.set_offline(True)
        page.get_by_label("Your text").fill(f"{TEXT} and always")
        expect(page.locator("#heatmap .status")).to_contain_text("cannot be reached")
        page.wait_for_timeout(3000)
        page.context.set_offline(False)
        wait_for_heatmap(page, f"{TEXT} and always")
        write(page, TEXT)
        assert_same_draft()
        page.goto(f"{address}/?__theme=dark")
        assert_same_draft()
    with serving(command, port, environment):
        assert_same_draft()
        page.reload()
        assert_same_draft()
        page.close()


def bring_back(page, text):
    page.get_by_role("button", name="Earlier drafts").click()
    page.get_by_label("Earlier drafts").get_by_role("button", name=text).first.click()


def test_a_pin_follows_the_caret_and_stays_on_a_capitalised_word(page):
    box = page.get_by_label("Your text")
    write(page, "today Dream big today")
    pin(page, "today")
    box.evaluate("box => { box.focus(); box.setSelectionRange(16, 16); }")
    page.keyboard.type("dreams ", delay=40)
    page.keyboard.press("Delete")
    page.keyboard.type("T")
    wait_for_heatmap(page, "today Dream big dreams Today")
    expect(pinned(page)).to_have_text("Today")


def test_work_in_a_second_browser_tab_can_be_brought_back_in_the_first(page, visit, app):
    write(page, "Older words")
    second = visit(app, beside=page)
    wait_for_heatmap(second, "Older words")
    write(second, "Older words, and newer ones")
    second.locator("#kit summary").click()
    second.get_by_label("Accent colour", exact=True).fill("#1122aa")
    poster = downloaded(second, "SVG")
    second.close()
    page.reload()
    wait_for_heatmap(page, "Older words")
    bring_back(page, "and newer ones")
    expect(page.get_by_label("Your text")).to_have_value("Older words, and newer ones")
    assert downloaded(page, "SVG") == poster


def test_neither_examples_nor_compare_take_the_visitors_text(page):
    write(page, TEXT)
    pin(page, "big")
    expect(page.get_by_role("button", name="Back to my text")).to_have_count(0)
    press(page, "Fresh bread…")
    expect(page.locator("#heatmap .heatmap")).to_contain_text("Fresh bread")
    page.get_by_label("Your text").press("x")
    press(page, "The quiet…")
    page.get_by_role("button", name="Back to my text").click()
    wait_for_heatmap(page, TEXT)
    open_tab(page, "Compare")
    expect(page.get_by_label("Text to compare on")).to_have_value(TEXT)
    page.get_by_label("Text to compare on").fill("Only for comparing")
    open_tab(page, "Studio")
    expect(page.get_by_label("Your text")).to_have_value(TEXT)
    expect(pinned(page)).to_have_text("big")
    open_tab(page, "Compare")
    expect(page.get_by_label("Text to compare on")).to_have_value("Only for comparing")


def test_a_link_carries_a_draft_and_keeps_the_visitors_own(page, visit, app):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])

    def copied_link():
        press(page, "Copy link")
        expect(page.get_by_text("The link is copied.").locator("visible=true")).to_be_visible()
        return page.evaluate("navigator.clipboard.readText()")

    write(page, "Tea & toast, 50% off")
    choose(page, "Model", "prose")
    to_studio = copied_link()
    open_tab(page, "Compare")
    press(page, "Fresh bread…")
    page.get_by_role("checkbox", name="distilgpt2").click()
    to_compare = copied_link()
    other = visit(app, to_compare.removeprefix(app))
    for reloads in (False, True):  # The address has the tab, so a reload stays there.
        if reloads:
            other.reload()
        expect(compare_row(other, "DistFuse")).to_contain_text("fusing 2 of 3")
        expect(compare_row(other, "DistFuse").locator(".heatmap")).to_contain_text("Fresh bread")
        assert other.url == f"{app}/?tab=compare"
    open_tab(other, "Studio")
    write(other, "My own draft")
    other.goto(to_studio)
    wait_for_heatmap(other, "Tea & toast, 50% off")
    expect(other.get_by_label("Model", exact=True)).to_have_value("Slides and prose (prose)")
    assert other.url == f"{app}/?tab=studio"
    bring_back(other, "My own draft")
    wait_for_heatmap(other, "My own draft")


def test_a_model_that_is_loading_says_so_and_the_old_poster_goes(page):
    held = []
    page.route("**/component_server/", lambda route: held.append(route))
    choose(page, "Model", "prose")
    expect(page.locator("#heatmap .status")).to_have_text("Loading the model prose…")
    expect(page.locator("#poster")).to_have_css("opacity", "0.3")
    expect(page.locator("#poster img")).to_have_count(0)
    expect(page.get_by_role("button", name="Download PNG")).to_be_disabled()
    for route in held:
        route.continue_()
    page.unroute("**/component_server/")
    expect(page.locator("#poster")).to_have_css("opacity", "1")
    expect(page.locator("#poster img")).to_be_visible()


def test_the_keyboard_passes_through_cleanly(page):
    expect(page.locator('#heatmap .word[tabindex="0"]')).to_have_count(1)
    page.get_by_label("The best few").first.check()
    slider = page.locator("#amount .count input[type=range]")
    slider.focus()
    page.keyboard.press("ArrowRight")
    expect(slider).to_have_css("outline-style", "solid")
    for first, following in (("Editorial", "Headline"), ("Square", "Portrait")):
        page.get_by_label(first, exact=True).press("ArrowRight")
        expect(page.get_by_label(following, exact=True)).to_be_checked()
    page.get_by_label("Model", exact=True).focus()
    expect(page.get_by_role("option").first).to_be_visible()
    page.keyboard.press("Tab")
    expect(page.get_by_role("option")).to_have_count(0)


def test_a_phone_shows_results_before_settings_and_no_lingering_tooltip(visit, app):
    page = visit(app, viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    expect(page.get_by_role("tab", name="Train")).to_be_visible()
    word = page.locator("#heatmap .word", has_text="weather")
    word.tap()
    expect(pinned(page)).to_have_text("weather")
    tooltip = word.evaluate(
        "w => ['display', 'content'].map(n => getComputedStyle(w, '::after')[n])"
    )
    assert "none" in tooltip

    def top(part):
        return part.bounding_box()["y"]

    assert top(page.locator("#poster img")) < top(page.locator("#amount"))
    open_tab(page, "Compare")
    result = compare_row(page, "DistFuse")
    expect(result).to_be_in_viewport()
    assert top(result) < top(compare_row(page, "distilgpt2")) < top(page.get_by_label("Ensemble"))


def test_a_better_model_is_offered_beside_the_text_and_the_page_stays_as_it_was(page):
    write(page, "Nunca dejes de creer en tus sueños")
    expect(page.locator("#heatmap .notice")).to_contain_text("Spanish")
    choose(page, "Model", "distfuse")
    expect(page.locator("#heatmap .notice")).to_contain_text(["Spanish", "distfuse needs"])
    offer = page.get_by_role("button", name=re.compile(r"languages \(a download of \d+ MB"))
    page.get_by_label("Your text").click()
    expect(offer).to_be_in_viewport()
    offer.click()
    expect(page.get_by_label("Model", exact=True)).to_have_value("Other languages (multilingual)")
    expect(page.locator("#heatmap").get_by_role("alert")).to_contain_text("offline")
    expect(page.get_by_role("button", name="Download", exact=True)).to_be_in_viewport()
    expect(page.locator("#heatmap .word")).to_have_count(7)
    expect(page.locator("#poster")).to_contain_text("Download multilingual for a poster")
