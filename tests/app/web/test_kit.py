import io
import zipfile

import pytest
from PIL import Image
from playwright.sync_api import expect

from emphasis_core import make_poster
from tests.support.pages import choose, downloaded, open_tab, press, write
from tests.support.posters import ANTON, photo, pixels, saved, write_kit

TEXT = "Fresh bread every morning"


def open_kit(page):
    write(page, TEXT)
    page.locator("#kit summary").click()


def upload(page, label, path):
    page.locator("#kit").get_by_label(label, exact=True).set_input_files(path)


def problem(page):
    return page.locator("#kit").get_by_role("alert")


@pytest.fixture
def branded(page, tmp_path):
    """Sets a colour, a photo and a font on the page. Gives the same kit as a file."""
    (tmp_path / "beach.jpg").write_bytes(saved(photo()))
    open_kit(page)
    page.get_by_label("Accent colour", exact=True).fill("#ffee88")
    for label, path in (("Photo", tmp_path / "beach.jpg"), ("Font", ANTON)):
        upload(page, label, path)
        expect(page.locator("#kit")).to_contain_text(path.name)
    return write_kit(tmp_path, accent="#ffee88", background="beach.jpg", font=str(ANTON))


def test_the_download_matches_the_preview_and_the_library(page, branded, fast):
    png = downloaded(page, "Download PNG")
    assert png == make_poster(fast(TEXT), kit=branded).png()
    page.reload()  # The kit comes back from the browser's own storage.
    expect(page.locator("#kit")).to_contain_text("beach.jpg")
    shown = Image.open(io.BytesIO(page.locator("#poster img").screenshot())).convert("RGB")
    small = (shown.resize((52, 52)), Image.open(io.BytesIO(png)).convert("RGB").resize((52, 52)))
    preview, file = (pixels(saved(image, "PNG")) for image in small)
    assert abs(preview - file).mean() < 3
    assert downloaded(page, "Download PNG") == png


def test_no_choice_of_background_discards_another_and_clearing_can_be_undone(page, branded):
    with_photo = downloaded(page, "SVG")
    page.get_by_label("Transparent background").check()
    assert b"image/jpeg" not in downloaded(page, "SVG")
    page.get_by_label("Transparent background").uncheck()
    assert downloaded(page, "SVG") == with_photo
    page.get_by_label("Background colour", exact=True).fill("#001133")
    coloured = downloaded(page, "SVG")
    assert b"#001133" in coloured
    page.get_by_label("Show the photo").check()
    assert downloaded(page, "SVG") == with_photo
    press(page, "Clear the kit")
    expect(page.locator("#kit")).not_to_contain_text("beach.jpg")
    press(page, "Undo")
    assert downloaded(page, "SVG") == with_photo
    press(page, "Remove the photo")
    assert downloaded(page, "SVG") == coloured


def test_a_kit_can_be_downloaded_and_loaded_by_someone_else(page, branded, visit, app, tmp_path):
    (tmp_path / "ours.toml").write_bytes(downloaded(page, "Download the kit"))
    colleague = visit(app)
    open_kit(colleague)
    upload(colleague, "Load a kit", tmp_path / "ours.toml")
    expect(colleague.get_by_label("Accent colour", exact=True)).to_have_value("#ffee88")
    ours, theirs = (pixels(downloaded(tab, "Download PNG")) for tab in (page, colleague))
    assert abs(ours - theirs).mean() < 0.5


def test_a_set_of_posters_takes_studios_kit(page, branded, fast, tmp_path):
    (tmp_path / "posts.txt").write_text(f"{TEXT}\nClosed on Sunday\n")
    open_tab(page, "Batch")
    page.locator("#batch-file input[type=file]").set_input_files(tmp_path / "posts.txt")
    expect(page.locator("#batch-preview .heatmap")).to_have_count(2)
    choose(page, "Output", ".zip")
    press(page, "Emphasise the file")
    with page.expect_download() as download:
        page.locator("#batch-result a[download]").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        first, _ = map(archive.read, archive.namelist())
    assert first == make_poster(fast(TEXT), kit=branded).png()


def test_a_visitors_kit_opens_no_file_on_the_server(page, fast, tmp_path):
    (tmp_path / "private.jpg").write_bytes(saved(photo()))
    open_kit(page)
    upload(page, "Load a kit", write_kit(tmp_path, background=str(tmp_path / "private.jpg")))
    expect(problem(page)).to_contain_text("The kit only names")
    assert downloaded(page, "Download PNG") == make_poster(fast(TEXT)).png()


def test_a_bad_file_and_a_faint_colour_are_named(page, tmp_path):
    (tmp_path / "logo.png").write_text("no picture")
    open_kit(page)
    upload(page, "Logo", tmp_path / "logo.png")
    expect(problem(page)).to_contain_text("logo.png is damaged")
    page.get_by_label("Text colour", exact=True).fill("#eeeeee")
    expect(page.locator("#poster .notice")).to_contain_text("needs 4.5:1")
    press(page, "Remove the text colour")
    expect(page.locator("#poster .notice")).to_have_count(0)


def test_an_empty_kit_can_be_downloaded_and_loaded(page, tmp_path):
    open_kit(page)
    (tmp_path / "empty.toml").write_bytes(downloaded(page, "Download the kit"))
    page.get_by_label("Accent colour", exact=True).fill("#005500")
    expect(page.get_by_role("button", name="Clear the kit")).to_be_visible()
    upload(page, "Load a kit", tmp_path / "empty.toml")
    expect(page.get_by_role("button", name="Clear the kit")).to_be_hidden()
    expect(problem(page)).to_be_hidden()


def test_any_size_can_be_typed(page):
    size = page.get_by_label("Width x height in pixels")
    expect(size).to_be_hidden()
    page.get_by_text("Custom", exact=True).click()
    size.fill("9000x100")
    expect(page.locator("#poster .notice")).to_contain_text("64 to 4096")
    size.fill("600x200")
    expect(page.locator("#poster img")).to_be_visible()
    assert pixels(downloaded(page, "JPEG")).shape == (200, 600, 3)
