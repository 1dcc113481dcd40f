import base64
import re

import numpy as np
import pytest
from fontTools import subset
from fontTools.colorLib.builder import buildCOLR, buildCPAL
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._g_l_y_f import Glyph
from PIL import ExifTags, Image

from emphasis_core import EmphasisError, make_poster
from emphasis_core.poster.colours import contrast, parse_colour
from emphasis_core.poster.kit import Kit, load_kit
from emphasis_core.poster.looks import LOOKS
from emphasis_core.poster.pictures import read_photo
from emphasis_core.poster.poster import EDITABLE_SVG
from tests.support.making import document
from tests.support.posters import (
    ANTON,
    font_file,
    licensed,
    photo,
    pixels,
    poppler,
    saved,
    unlike,
    write_kit,
)

SALE = document("Big sale today", {"sale"})


def colours(image):
    return {"#" + bytes(map(int, c)).hex() for c in np.unique(image.reshape(-1, 3)[::7], axis=0)}


def test_contrast_is_wcags():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.01)


def test_a_kit_gives_its_colours_and_its_logo(tmp_path):
    logo = saved(Image.new("RGB", (80, 40), "#00ff00"), "PNG")
    kit = write_kit(tmp_path, background="#003", text="FFFFFF", accent="#FFCC00", logo=logo)
    poster = make_poster(SALE, kit=kit, shape="300x300")
    assert colours(pixels(poster.png())) >= {"#000033", "#ffffff", "#ffcc00", "#00ff00"}
    assert poster.notices == ()


def test_a_kit_takes_colours_as_css_writes_them(tmp_path):
    kit = write_kit(tmp_path, text="Navy", accent="#abc", background="hsl(0, 100.0%, 50%)")
    assert load_kit(kit) == Kit("#000080", "#aabbcc", "#ff0000")


@pytest.mark.parametrize(
    ("rights", "allowed"), [(0, True), (4, True), (8, True), (2, False), (0x208, False)]
)
def test_a_font_is_embedded_only_if_its_licence_allows(tmp_path, rights, allowed):
    poster = make_poster(SALE, shape="360x360", kit=write_kit(tmp_path, font=licensed(rights)))
    pdf = poster.pdf()
    assert (b"@font-face" in poster.file(EDITABLE_SVG)) == allowed
    assert ("licence forbids" not in poster.notices_for(EDITABLE_SVG)[-1]) == allowed
    assert (b"Anton" in poppler("pdffonts", pdf)) == allowed
    assert poppler("pdftotext", pdf).split() == [b"Big", b"sale", b"today"]
    assert unlike(poppler("pdftoppm", pdf, "-png", "-r", "96"), poster.png()) < 0.001


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("background", ["#000000", "#ffffff", "#777777", "#e4002b"])
def test_colours_left_to_the_look_stay_readable_on_the_kits_background(tmp_path, look, background):
    kit = write_kit(tmp_path, background=background)
    assert make_poster(SALE, look=look, kit=kit).notices == ()


def test_colours_with_too_little_contrast_get_a_warning(tmp_path):
    kit = write_kit(tmp_path, background="#ffffff", text="#777777", accent="#ffee00")
    text, accent = make_poster(SALE, kit=kit).notices
    assert "#777777 has a contrast of 4.4:1" in text
    assert "#ffee00" in accent


def test_a_photo_is_turned_upright_and_its_metadata_stays_behind(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "A secret"
    kit = write_kit(tmp_path, background=saved(photo(), exif=exif, comment="A secret"))
    poster = make_poster(document(""), look="dusk", shape="200x300", kit=kit)
    image = pixels(poster.png())
    assert image[-5, 100].sum() > image[5, 100].sum() + 150
    inside = base64.b64decode(re.search(r'base64,([^"]+)', poster.svg)[1])
    assert b"secret" not in inside + poster.png() + poster.jpeg() + poster.pdf()


def test_a_transparent_poster_is_so_where_the_format_allows(tmp_path):
    poster = make_poster(SALE, shape="300x300", kit=write_kit(tmp_path, background="transparent"))
    alpha = pixels(poster.png(), "RGBA")[..., 3]
    assert (alpha[0, 0], alpha.max()) == (0, 255)
    assert pixels(poster.jpeg())[0, 0].min() > 200
    assert "cannot be transparent" in poster.notices_for("jpg")[0]


def anton(text="Big sale today"):
    font, subsetter = TTFont(ANTON), subset.Subsetter()
    subsetter.populate(text=text)
    subsetter.subset(font)
    return font


def layered(font):
    letters = set(font.getBestCmap().values()) - {"B"}
    font["COLR"] = buildCOLR({name: [("B", 0)] for name in letters})
    font["CPAL"] = buildCPAL([[(1, 0, 0, 1)]])
    return blank(font, letters)


def blank(font, names=None):
    for name in names or font.getGlyphOrder():
        font["glyf"][name] = Glyph()
    return font


def without_widths(font, names=None):
    font["hmtx"].metrics |= dict.fromkeys(names or font.getGlyphOrder(), (0, 0))
    return font


def overwritten(data, start, length):
    return data[:start] + b"\xff" * length + data[start + length :]


def with_a_damaged(table):
    return overwritten(ANTON.read_bytes(), TTFont(ANTON).reader.tables[table].offset, 100)


def test_a_kits_font_goes_before_an_installed_one(tmp_path):
    font = anton("A")
    for table in font["cmap"].tables:
        table.cmap = {ord("千"): table.cmap[ord("A")]}
    for key in ("font", "strong_font"):
        kit = write_kit(tmp_path, **{key: font_file(font)})
        assert make_poster(document("Go 千"), kit=kit).notices == ()


@pytest.mark.parametrize("spoil", [blank, without_widths])
def test_a_word_that_a_kits_font_cannot_draw_comes_from_the_look(tmp_path, spoil):
    poster = make_poster(SALE, kit=write_kit(tmp_path, font=font_file(spoil(anton(), ["g"]))))
    others = [p.run.text for p in poster.composition.parts if p.run.font.family != "Anton"]
    assert others == ["Big"]


@pytest.mark.parametrize(
    ("font", "cause"),
    [
        (lambda: font_file(layered(anton())), "colour font"),
        (lambda: font_file(blank(anton())), "blank"),
        (lambda: font_file(without_widths(anton())), "no width"),
        (lambda: with_a_damaged("glyf"), "damaged"),
        (lambda: with_a_damaged("hmtx"), "damaged"),
        (lambda: with_a_damaged("GPOS"), "damaged"),
    ],
)
def test_a_font_that_cannot_be_drawn_is_refused(tmp_path, font, cause):
    with pytest.raises(EmphasisError, match=cause):
        make_poster(SALE, kit=write_kit(tmp_path, font=font()))


@pytest.mark.parametrize("format", ["AVIF", "WEBP", "PNG", "JPEG"])
def test_a_picture_that_is_damaged_anywhere_is_read_or_refused(format):
    whole, refused = saved(photo().resize((48, 32)), format), 0
    for start in range(0, len(whole), 12):
        try:
            assert read_photo(overwritten(whole, start, 12), "shop").width
        except EmphasisError:
            refused += 1
    assert refused


def test_an_empty_kit_is_a_file_that_can_be_loaded(tmp_path):
    assert (tmp_path / "kit.toml").write_text(Kit().to_toml())
    assert load_kit(tmp_path / "kit.toml") == Kit()


def test_a_kit_written_with_its_files_inside_gives_the_same_poster(tmp_path):
    kit = write_kit(tmp_path, accent="#005500", font=ANTON.read_bytes(), logo=saved(photo(), "PNG"))
    (alone := tmp_path / "alone.toml").write_text(load_kit(kit).to_toml())
    plain, first, second = (make_poster(SALE, kit=path).png() for path in (None, kit, alone))
    assert plain != first == second


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ({"colour": "#fff"}, "no key 'colour'"),
        ({"text": "reddish"}, "no solid colour"),
        ({"text": '#fff"/><script>'}, "no solid colour"),
        ({"text": "#ffffff80"}, "no solid colour"),
        ({"text": "rgb(300, 0, 0)"}, "no solid colour"),
        ({"text": "oklch(50% 0.1 20)"}, "in sRGB"),
        ({"text": 3}, "in quotes"),
        ({"logo": "nowhere.png"}, "nowhere.png"),
        ({"logo": "~nobody-at-all/x.png"}, "Cannot read"),
        ({"logo": saved(Image.new("RGBA", (9, 9)), "PNG")}, "wholly transparent"),
        ({"logo": b"<svg xmlns='http://www.w3.org/2000/svg'/>"}, "not a JPEG, PNG"),
        ({"logo": "data:image/png;base64,@@"}, "damaged"),
        ({"background": saved(photo())[:2000]}, "damaged"),
        ({"background": saved(Image.new("1", (9000, 9000)), "PNG")}, "64 megapixels"),
        ({"background": bytes(20_000_001)}, "20 MB"),
        ({"font": saved(photo())}, "not a font"),
        ({"font": ANTON.read_bytes()[:30_000]}, "damaged"),
        ({"font": b"wOF2" + bytes(100)}, "WOFF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_kit_is_refused_with_its_cause(tmp_path, entries, cause):
    with pytest.raises(EmphasisError, match=cause):
        make_poster(SALE, kit=write_kit(tmp_path, **entries))


@pytest.mark.parametrize(
    "typed", ["green", "008000", "rgb(0 128 0)", "rgb(0, 128, 0)", "hsl(120deg 100% 25%)"]
)
def test_a_colour_is_read_as_css_reads_it(typed):
    assert parse_colour(typed) == "#008000"
