"""What only a browser shows of the poster: its parts, its place on a phone, and the way to it."""

from playwright.sync_api import expect

from emphasis_core import Placement, make_poster
from tests.support.pages import downloaded, press, write


def test_clicks_choose_the_parts_which_survive_a_reload_and_go_with_their_text(page, fast):
    text = "🎉 Come along\nFresh bread every morning says the baker"
    write(page, text)
    expect(page.locator("#parts [role=toolbar]")).to_have_count(2)
    page.locator("#poster img").click()
    rows = page.locator("#parts").get_by_role("toolbar")
    rows.last.get_by_role("button", name="says").click()
    rows.last.get_by_role("button", name="Author").click()
    expect(rows.last.locator("p")).to_have_text("says the baker")
    rows.first.get_by_role("button", name="Small print").click()
    pressed = page.locator('#parts [data-part][aria-pressed="true"]')
    expect(pressed).to_have_text(["Small print", "Headline", "Author"])
    page.reload()
    expect(pressed).to_have_text(["Small print", "Headline", "Author"])
    placements = [Placement(0, "small_print"), Placement(text.index("says"), "author")]
    expected = make_poster(fast(text), placements=placements).svg
    assert downloaded(page, "SVG").decode().strip() == expected != make_poster(fast(text)).svg
    write(page, other := "Do not drink the tap water")
    assert downloaded(page, "SVG").decode().strip() == make_poster(fast(other)).svg


def test_a_failed_download_says_so_beside_its_button(visit, app):
    page = visit(app, may_go_offline=True)
    page.route("**/download", lambda route: route.abort(), times=1)
    press(page, "Download PNG")
    failure = page.locator("#download-status").get_by_role("alert")
    expect(failure).to_contain_text("The download failed")
    button = page.get_by_role("button", name="Download PNG")
    assert 0 < failure.bounding_box()["y"] - button.bounding_box()["y"] < 150
    assert downloaded(page, "Download PNG").startswith(b"\x89PNG")
    expect(failure).to_be_hidden()


def test_download_png_is_a_few_tabs_from_the_text_and_arrows_reach_the_rest(page):
    write(page, "Older words")
    write(page, "Fresh bread and strong coffee, every morning from seven")
    expect(page.get_by_role("button", name="Earlier drafts")).to_be_visible()
    page.get_by_label("Your text").press("Tab")
    for name in ("Copy link", "Earlier drafts"):
        page.keyboard.press("ArrowLeft")
        expect(page.get_by_role("button", name=name)).to_be_focused()
    page.get_by_label("Your text").focus()
    stops = []
    for _ in range(5):
        page.keyboard.press("Tab")
        stops.append(page.evaluate("document.activeElement.id"))
    assert "download-png" in stops


def test_on_a_phone_the_poster_is_in_sight_while_any_word_is_tapped(page):
    page.set_viewport_size({"width": 360, "height": 740})
    write(page, "\n".join(["Fresh bread and strong coffee, every morning from seven"] * 4))
    words = page.locator("#heatmap .word")
    for count, word in enumerate((words.first, words.last), start=1):
        word.click()
        expect(page.locator("#heatmap [data-pinned]")).to_have_count(count)
        expect(word).to_be_in_viewport()
        expect(page.locator("#poster img")).to_be_in_viewport(ratio=1)
