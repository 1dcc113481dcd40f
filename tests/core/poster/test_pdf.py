import io

import pytest
import regex
from PIL import Image, ImageDraw
from pypdf import PdfReader

from emphasis_core import make_poster
from emphasis_core.poster.looks import LOOKS
from emphasis_core.poster.poster import load_design, pdf_of, set_poster
from tests.support.making import CASES, document
from tests.support.posters import POSTS, photo, pixels, poppler, saved, unlike, write_kit

AS_A_PNG = ("-png", "-r", "96", "-singlefile")


def words(text):
    return regex.findall(r"\w+", regex.sub("𝐁𝐢𝐠", "Big", text).lower())


@pytest.mark.parametrize("shape", ["square", "slide"])
@pytest.mark.parametrize("look", LOOKS)
def test_the_words_come_back_in_reading_order(fast, look, shape):
    pdf = pdf_of(make_poster(post, look=look, shape=shape) for post in fast.pipe(POSTS))
    pages = poppler("pdftotext", pdf).decode().split("\f")[:-1]
    assert list(map(words, pages)) == list(map(words, POSTS))


def test_a_pdf_looks_like_the_png(fast):
    for post, look in zip(fast.pipe(POSTS), 5 * list(LOOKS), strict=True):
        poster = make_poster(post, look=look, shape="360x360")
        assert unlike(poppler("pdftoppm", poster.pdf(), *AS_A_PNG), poster.png()) < 0.001, post.text


def test_that_likeness_would_notice_one_wrong_letter():
    one, other = (make_poster(document(t), shape="360x360") for t in ("Big sale", "Big sole"))
    assert unlike(one.png(), other.png()) > 0.001


def test_a_pdf_has_its_fonts_inside_and_no_picture():
    pdf = make_poster(document("Big sale", {"sale"})).pdf()
    fonts = [line.split() for line in poppler("pdffonts", pdf).decode().splitlines()[2:]]
    assert [(font[0][7:], font[4:7]) for font in fonts] == [
        ("PlayfairDisplay-Regular", ["yes"] * 3),
        ("PlayfairDisplay-BlackItalic", ["yes"] * 3),
    ]
    assert not PdfReader(io.BytesIO(pdf), strict=True).pages[0].images


def test_a_set_holds_its_photo_and_its_logo_once(tmp_path):
    kit = write_kit(tmp_path, background=saved(photo()), logo=saved(photo(), "PNG"))
    design = load_design("dusk", "600x600", kit)
    posters = [set_poster(document(f"Day {number}"), design) for number in range(20)]
    assert len(pdf_of(posters)) < 2 * len(posters[0].pdf())
    assert unlike(poppler("pdftoppm", posters[0].pdf(), *AS_A_PNG), posters[0].png()) < 0.002


@pytest.mark.parametrize("text", ["#ffffff", "#777777"], ids=["veil", "panel"])
def test_a_veil_a_panel_a_plate_and_a_logos_holes_are_as_in_the_png(tmp_path, text):
    logo = Image.new("RGBA", (200, 100))
    ImageDraw.Draw(logo).ellipse((0, 0, 199, 99), outline="#102040", width=20)
    kit = write_kit(tmp_path, background=saved(photo()), logo=saved(logo, "PNG"), text=text)
    poster = make_poster(document("Big sale"), shape="600x400", kit=kit)
    drawn = poppler("pdftoppm", poster.pdf(), *AS_A_PNG)
    assert poster.design.plate
    assert unlike(drawn, poster.png()) < 0.001
    assert abs(pixels(drawn) - pixels(poster.png())).mean() < 3


def test_a_gradient_is_as_in_the_png():
    poster = make_poster(document(""), look="dusk", shape="300x100")
    assert (
        abs(pixels(poppler("pdftoppm", poster.pdf(), *AS_A_PNG)) - pixels(poster.png())).max() < 5
    )


@pytest.mark.parametrize(
    "text",
    [(CASES / "posters" / "marks.txt").read_text("utf-8").strip(), "Go " + "क्" * 300],
    ids=len,
)
def test_a_cluster_too_large_for_a_font_is_still_drawn_and_read(text):
    poster = make_poster(document(text), shape="360x360")
    assert unlike(poppler("pdftoppm", poster.pdf(), *AS_A_PNG), poster.png()) < 0.001
    read = PdfReader(io.BytesIO(poster.pdf()), strict=True).pages[0].extract_text()
    assert "".join(read.split()) == "".join(text.split())


def test_a_transparent_poster_has_a_ground_for_its_white_text(tmp_path):
    kit = write_kit(tmp_path, background="transparent", text="#ffffff")
    poster = make_poster(document("Go"), shape="200x200", kit=kit)
    assert pixels(poppler("pdftoppm", poster.pdf(), *AS_A_PNG))[5, 5].max() == 0
    assert "cannot be transparent" in poster.notices_for("pdf")[0]
