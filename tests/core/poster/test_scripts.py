import io

import pytest
import regex
from fontTools.colorLib.builder import buildCOLR, buildCPAL
from fontTools.ttLib import TTFont
from PIL import Image

from emphasis_core import EmphasisError, make_poster
from emphasis_core.poster import fallback, installed
from emphasis_core.poster.emoji import emoji_picture
from emphasis_core.poster.fonts import Font
from tests.support.making import ROOT, document
from tests.support.posters import ANTON, font_file, needs_noto, pixels, poppler, unlike

SCRIPTS = {
    "Noto Sans CJK SC": "新鲜面包，每天早上出炉",
    "Noto Sans CJK TC": "歡迎光臨我們的麵包店",
    "Noto Sans CJK JP": "焼きたてのパンを毎朝お届けします",
    "Noto Sans CJK KR": "매일 아침 갓 구운 빵",
    "Noto Sans Arabic": "لا تنتظر خبز الصباح",
    "Noto Sans Devanagari": "हर सुबह ताज़ी रोटी और किताबें",
    "Noto Sans Thai": "ขนมปังสดใหม่ทุกเช้า",
}


@pytest.fixture(autouse=True)
def noto():
    needs_noto()


def runs(poster):
    return [part.run for part in poster.composition.parts]


@pytest.mark.parametrize(("family", "text"), SCRIPTS.items(), ids=SCRIPTS)
def test_a_script_is_drawn_with_no_kit_and_no_box_and_reads_back(family, text):
    poster = make_poster(document(text, {0}), look="swiss", shape="360x360")
    assert poster.notices == (f"Characters that the poster's fonts lack are set in {family}.",)
    assert all(glyph.number for run in runs(poster) for glyph in run.glyphs)
    weights = {run.style.weight: run.font.weight_class for run in runs(poster) if run.glyphs}
    assert weights[800] >= 700 > weights[400]
    assert regex.sub(r"[\s\p{Cf}]", "", poppler("pdftotext", poster.pdf()).decode()) == "".join(
        text.split()
    )
    assert unlike(poppler("pdftoppm", poster.pdf(), "-png", "-r", "96"), poster.png()) < 0.001


def test_a_look_with_serifs_gets_them_in_any_script():
    poster = make_poster(document("面包 रोटी خبز"), look="editorial")
    assert "Noto Serif CJK SC, Noto Serif Devanagari, Noto Naskh Arabic" in poster.notices[0]


@pytest.mark.parametrize("shape", ["square", "story", "300x900"])
@pytest.mark.parametrize(
    "words",
    ["我们|的|咖啡|非常|好喝，|欢迎|朋友|品尝", "今日は|天気が|いいので、|公園で|写真を|撮ります"],
)
def test_chinese_and_japanese_lines_break_between_words(words, shape):
    rows = make_poster(document(words.replace("|", "")), shape=shape).composition.rows
    lines = ["".join(part.run.text for part in row) for row in rows]
    assert len(lines) > 1
    assert regex.fullmatch(words.replace("|", r"\|?"), "|".join(lines))


def test_emoji_are_whole_and_in_colour():
    poster = make_poster(document("👩‍🚀 ❤️ 🇳🇿 1️⃣ 🥦"), look="headline", shape="300x300")
    assert [len(run.glyphs) for run in runs(poster) if run.is_pictured] == [1] * 5
    for png in (poster.png(), poppler("pdftoppm", poster.pdf(), "-png")):
        red, green, blue = pixels(png).transpose(2, 0, 1)
        assert (red > green + 100).any()
        assert (green > blue + 60).any()
    assert poster.notices == ()


def test_an_emoji_of_layers_is_painted_upright():
    font = TTFont(ANTON)
    font["COLR"], font["CPAL"] = buildCOLR({"T": [("T", 0)]}), buildCPAL([[(1, 0, 0, 1)]])
    picture = emoji_picture(Font.of(font_file(font)), font.getGlyphID("T"))
    image = Image.open(io.BytesIO(picture.data))
    assert image.getpixel((5, 5)) == (255, 0, 0, 255)
    assert image.getpixel((5, image.height - 5))[3] == 0


@pytest.mark.parametrize(
    ("text", "package"), [("Go 千里", "fonts-noto-cjk"), ("Go ขน", "fonts-noto-core")]
)
def test_with_no_font_the_package_is_named_and_there_is_no_poster(monkeypatch, text, package):
    monkeypatch.setattr(installed, "installed_fonts", lambda weight: [])
    monkeypatch.setattr(fallback, "_covering", fallback._covering.__wrapped__)
    assert package in (ROOT / "packages.txt").read_text().split()
    with pytest.raises(EmphasisError, match=f"has {' '.join(text[3:])}, .* Install {package} "):
        make_poster(document(text))
