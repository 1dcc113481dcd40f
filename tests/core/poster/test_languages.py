"""Capitals, quotes, breaks and directions beyond English, as they come out of a finished file."""

import re
from dataclasses import replace
from itertools import pairwise
from xml.etree import ElementTree

import pytest
import regex

from emphasis_core import make_poster
from emphasis_core.poster.capitals import in_capitals
from emphasis_core.poster.poster import EDITABLE_SVG
from emphasis_core.poster.quotes import with_curly_quotes
from tests.support.making import CASES, document
from tests.support.posters import RIGHT_TO_LEFT_TEXTS, needs_noto, poppler

ONE_LINE = {"look": "swiss", "shape": "4000x400"}


@pytest.fixture(autouse=True)
def noto():
    needs_noto()


@pytest.fixture
def case(fast):
    def read(name):
        return fast((CASES / "posters" / f"{name}.txt").read_text("utf-8").strip(), keep_bold=True)

    return read


def lines(marked, **design):
    text = poppler("pdftotext", make_poster(marked, **design).pdf(), "-raw").decode()
    return regex.sub(r"[ \p{Cf}]", "", text).split()


@pytest.mark.parametrize(
    ("name", "design", "shown"),
    [
        ("turkish-capitals", {"look": "headline"}, "BÜYÜKİNDİRİM"),
        ("greek-capitals", {"look": "headline"}, "ΜΕΓΑΛΗΓΙΟΡΤΗ"),
        ("rtl-brackets", ONE_LINE, "(Basic)"),
        ("rtl-phone", ONE_LINE, "+12025550100"),
        ("leading-apostrophe", {}, "Get’em"),
        ("german-quotes", {}, "„Immerfrischgebacken“"),
    ],
)
def test_a_pdf_shows_what_the_language_writes(case, name, design, shown):
    assert shown in "".join(lines(case(name), **design))


@pytest.mark.parametrize(
    ("language", "typed", "capitals"),
    [
        ("tr", "ılık içki", "ILIK İÇKİ"),
        ("en", "istanbul", "ISTANBUL"),
        ("de", "Straße", "STRASSE"),
        ("el", "τσάι ή καφές, Μαΐου, αύριο", "ΤΣΑΪ Ή ΚΑΦΕΣ, ΜΑΪΟΥ, ΑΥΡΙΟ"),
        ("en", "café ἀγάπη", "CAFÉ ΑΓΑΠΗ"),
        ("lt", "i\u0307\u0300", "I\u0300"),
    ],
)
def test_capitals_go_by_the_language(language, typed, capitals):
    assert in_capitals(typed, language) == capitals


@pytest.mark.parametrize(
    ("language", "typed", "curled"),
    [
        ("de", "\"Geht's 'gut' so\"", "„Geht’s ‚gut‘ so“"),
        ("de", '»Frisch" und »gut«, 12"', "»Frisch« und »gut«, 12″"),
        ("en", 'The sign says „Halt"', "The sign says „Halt“"),
        ("pl", '„Tak" i "nie"', "„Tak” i „nie”"),
        ("ru", 'Кафе "Весна"', "Кафе «Весна»"),
        ("sv", '"Hej" och "då"', "”Hej” och ”då”"),
        (
            "en",
            "'Tis the kids' day, 'til we're goin' on",
            "’Tis the kids’ day, ’til we’re goin’ on",
        ),
        ("en", "'Tell 'em no' he said", "‘Tell ’em no’ he said"),
        ("nl", "'s Avonds is 't 'leuk'", "’s Avonds is ’t ‘leuk’"),
    ],
)
def test_quotes_go_by_the_language_and_by_the_mark_that_opened(language, typed, curled):
    assert with_curly_quotes(typed, language) == curled


def test_a_word_has_one_font(case):
    runs = [p.run for p in make_poster(case("greek-one-font"), look="headline").composition.parts]
    assert {run.font.family for run in runs if re.search("[Α-Ωα-ω]", run.text)} == {"Inter"}


def test_a_word_keeps_its_font_however_its_accents_are_typed():
    one, other = (make_poster(document(text), look="dusk") for text in ("Việt", "Vie\u0323\u0302t"))
    assert one.png() == other.png()


@pytest.mark.parametrize("shape", ["square", "story"])
@pytest.mark.parametrize("look", ["editorial", "headline", "swiss"])
def test_a_korean_word_keeps_its_particle(case, look, shape):
    rows = make_poster(case("korean-break"), look=look, shape=shape).composition.rows
    words = [word for row in rows for word in "".join(p.run.text for p in row).upper().split()]
    assert words == ["신제품", "IPHONE을", "3월부터", "판매합니다"]


@pytest.mark.parametrize("shape", ["square", "4000x400"])
@pytest.mark.parametrize("text", RIGHT_TO_LEFT_TEXTS)
def test_an_editable_svg_has_each_line_whole_and_in_reading_order(text, shape):
    poster = make_poster(replace(document(text, {1}), language="he"), shape=shape)
    texts = ElementTree.fromstring(poster.file(EDITABLE_SVG)).findall(".//{*}text")
    assert len(texts) == len(poster.composition.rows)
    assert " ".join("".join(line.itertext()) for line in texts) == text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Büyük indirim", "BÜYÜKİNDİRİM"),
        ("Yeni indirim geldi", "YENİİNDİRİMGELDİ"),
        ("Visit Istanbul in spring", "VISITISTANBULINSPRING"),
    ],
)
def test_a_few_words_get_the_capitals_of_their_likeliest_language(fast, text, shown):
    assert "".join(lines(fast(text, always=text), look="headline")) == shown


def test_a_korean_particle_stays_with_a_closing_quote():
    marked = document('"여름 축제"를 놓치지 마세요', {"여름", "축제"})
    assert any("축제”를" in line for line in lines(marked, look="marker", shape="300x300"))


def test_a_slanted_letter_does_not_overprint_the_next_typeface():
    marked = document('BTS와 "여름 축제"를', {"여름", "축제"})
    (row,) = make_poster(marked, look="marker", shape="4000x400").composition.rows
    inks = [[part.ink(glyph) for glyph in part.run.glyphs] for part in row if part.run.glyphs]
    assert len(inks) > 3
    assert all(one[-1].right < other[0].left for one, other in pairwise(inks))
