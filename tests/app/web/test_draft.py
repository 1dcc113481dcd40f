"""Nothing that a visitor has typed is lost."""

import os

import pytest
from playwright.sync_api import expect

from tests.support.making import EMPHASIS, free_port
from tests.support.pages import choose, downloaded, open_tab, press, wait_for_heatmap, write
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
        page.reload()
        assert_same_draft()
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


def test_a_pin_survives_typing_in_front_of_it_a_rewrite_and_an_undo(page):
    box = page.get_by_label("Your text")
    write(page, "today Dream big today")
    pin(page, "today")
    box.evaluate("box => { box.focus(); box.setSelectionRange(16, 16); }")
    page.keyboard.type("dreams ", delay=40)
    wait_for_heatmap(page, "today Dream big dreams today")
    expect(page.locator("#heatmap .word").last).to_have_attribute("data-pinned", "")
    page.keyboard.press("Control+a")
    page.keyboard.press("Delete")
    expect(page.locator("#heatmap")).to_contain_text("its words will light up")
    page.keyboard.press("Control+z")
    expect(pinned(page)).to_have_text("today")
    write(page, "Not today, but today again")
    expect(page.locator("#heatmap .word").nth(4)).to_have_attribute("data-pinned", "")


@pytest.mark.parametrize("tab", ["Studio", "Compare"])
def test_an_example_can_be_undone(page, tab):
    write(page, TEXT)
    pin(page, "big")
    expect(page.get_by_role("button", name="Back to my text")).to_have_count(0)
    open_tab(page, tab)
    press(page, "Fresh bread…")
    page.get_by_role("button", name="Back to my text").click()
    open_tab(page, "Studio")
    wait_for_heatmap(page, TEXT)
    expect(pinned(page)).to_have_text("big")


def test_a_model_that_is_loading_says_so_and_the_old_result_fades(page):
    held = []
    page.route("**/component_server/", lambda route: held.append(route))
    choose(page, "Model", "runs/fused")
    expect(page.locator("#heatmap .status")).to_have_text("Loading the model runs/fused…")
    expect(page.locator("#poster")).to_have_css("opacity", "0.3")
    held[0].continue_()
    page.unroute("**/component_server/")
    expect(page.locator("#poster")).to_have_css("opacity", "1")


def test_an_empty_text_offers_no_download(page):
    page.get_by_label("Your text").fill("")
    expect(page.get_by_role("button", name="Download PNG")).to_be_disabled()


def test_the_keyboard_passes_through_cleanly(page):
    expect(page.locator('#heatmap [tabindex="0"]')).to_have_count(1)
    page.get_by_label("The best few").first.check()
    slider = page.locator("#amount .count input[type=range]")
    slider.focus()
    page.keyboard.press("ArrowRight")
    expect(slider).to_have_css("outline-style", "solid")
    page.get_by_label("Model", exact=True).focus()
    expect(page.get_by_role("option").first).to_be_visible()
    page.keyboard.press("Tab")
    expect(page.get_by_role("option")).to_have_count(0)


def test_a_phone_shows_every_tab_and_no_lingering_tooltip(visit, app):
    page = visit(app, viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    expect(page.get_by_role("tab", name="Train")).to_be_visible()
    word = page.locator("#heatmap .word", has_text="sunrise")
    word.tap()
    expect(pinned(page)).to_have_text("sunrise")
    tooltip = word.evaluate(
        "w => ['display', 'content'].map(n => getComputedStyle(w, '::after')[n])"
    )
    assert "none" in tooltip


def test_a_better_model_is_offered_and_a_companion_is_explained(page):
    write(page, "Nunca dejes de creer en tus sueños")
    expect(page.locator("#heatmap .notice")).to_contain_text("Spanish")
    expect(page.get_by_role("button", name="Use the model for other languages")).to_be_visible()
    write(page, "We do not sell your data. " * 10)
    expect(page.locator("#heatmap .hint")).to_contain_text("would lose its negation")
    press(page, "Use the model for slides and prose")
    expect(page.get_by_label("Model", exact=True)).to_have_value("Slides and prose (prose)")
