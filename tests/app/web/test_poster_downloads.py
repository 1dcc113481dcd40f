import pytest
from playwright.sync_api import expect

from emphasis_core import make_poster
from emphasis_core.poster.looks import LOOKS
from emphasis_core.poster.poster import EDITABLE_SVG
from tests.support.pages import downloaded, write
from tests.support.posters import POSTS, RIGHT_TO_LEFT_TEXTS, unlike


def test_a_browser_draws_an_editable_svg_as_the_png(browser, fast, tmp_path):
    with browser.new_page(viewport={"width": 360, "height": 360}) as viewer:
        texts = [*POSTS, *RIGHT_TO_LEFT_TEXTS, "בוקר 🥖 טוב לכולם", "Büyük fikir, filtre kahve"]
        for post, look in zip(fast.pipe(texts), 6 * list(LOOKS), strict=True):
            poster = make_poster(post, look=look, shape="360x360")
            (tmp_path / "poster.svg").write_bytes(poster.file(EDITABLE_SVG))
            viewer.goto((tmp_path / "poster.svg").as_uri())
            assert unlike(viewer.screenshot(), poster.png()) < 0.001, post.text


def test_the_editable_download_names_its_fonts(page, fast):
    write(page, "Fresh bread")
    expect(page.locator("#poster img")).to_have_attribute("alt", "Poster: Fresh bread")
    assert downloaded(page, "Editable SVG") == make_poster(fast("Fresh bread")).file(EDITABLE_SVG)
    expect(page.locator("#download-status")).to_contain_text("its fonts: Playfair Display")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("Go \U0010fffd", "No font here has"), ("Go on. " * 300, "Shorten")],
    ids=len,
)
def test_boxes_or_part_of_a_text_cannot_be_downloaded(page, text, cause):
    write(page, text)
    expect(page.locator("#poster").get_by_role("alert")).to_contain_text(cause)
    for name in ("Download PNG", "PDF", "Editable SVG"):
        expect(page.get_by_role("button", name=name, exact=True)).to_be_disabled()
    write(page, "Go on")
    expect(page.get_by_role("button", name="Download PNG")).to_be_enabled()
