from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emphasis_core import EmphasisError, make_poster
from emphasis_core.exports.segments import without_controls
from emphasis_core.locations import ASSETS
from emphasis_core.poster.boxes import make_boxes
from emphasis_core.poster.canvas import SHAPES, Canvas
from emphasis_core.poster.composition import compose
from emphasis_core.poster.design import make_design
from emphasis_core.poster.hierarchy import MarkedLine, find_hierarchy
from emphasis_core.poster.looks import LOOKS
from emphasis_core.poster.placements import Placement
from tests.support.making import document, scored
from tests.support.posters import pixels
from tests.support.strategies import any_text, documents

HALF_SIZED = [f"{width // 2}x{height // 2}" for width, height in SHAPES.values()]


def lead(text, selected=(), look="swiss", shape="square"):
    return compose(find_hierarchy(document(text, selected)), make_design(look, shape)).blocks[
        "lead"
    ]


def lines(*arguments):
    return ["".join(part.run.text for part in row) for row in lead(*arguments).rows]


def boxes(text):
    return make_boxes(
        MarkedLine(text, ["plain"] * len(text)), {"plain": LOOKS["swiss"].plain}
    ).boxes


def assert_fits(marked, look, shape):
    drawn, blank = (
        pixels(make_poster(d, look=look, shape=shape).png()) for d in (marked, document(""))
    )
    rows, columns = np.nonzero(np.abs(drawn - blank).max(axis=2) > 8)
    canvas = Canvas.of(shape)
    area, slack = canvas.safe_area, 45 * canvas.unit if LOOKS[look].highlighter else 2
    assert drawn.shape[:2] == (canvas.height, canvas.width)
    assert area.left - slack <= columns.min() <= columns.max() <= area.right + slack
    assert area.top - slack <= rows.min() <= rows.max() <= area.bottom + slack


@pytest.mark.parametrize("shape", [*HALF_SIZED, "792x198", "64x900"])
@pytest.mark.parametrize("look", LOOKS)
def test_every_look_fits_in_every_shape(look, shape):
    assert_fits(
        document("Quiet journeys, extraordinarily far away", {"journeys", "far"}), look, shape
    )


@pytest.mark.parametrize(
    "text",
    ["I", "W" * 400, "word " * 300, "a\n" * 40, "Z" + "\u0301" * 60, "a" + " " * 300 + "b"],
    ids=len,
)
def test_awkward_texts_fit(text):
    assert_fits(document(text, {0}), "editorial", "540x540")


@settings(max_examples=60)
@given(documents(any_text), st.sampled_from(list(LOOKS)))
def test_any_poster_is_xml_that_holds_its_text_or_is_refused(marked, look):
    try:
        poster = make_poster(marked, look=look)
    except EmphasisError as error:
        assert str(error).startswith(("No font here has", "The text has the control character"))
    else:
        assert "".join(ElementTree.fromstring(poster.svg).itertext()) == without_controls(
            marked.text
        )
        runs = [part.run for part in poster.composition.parts]
        assert all(glyph.number for run in runs for glyph in run.glyphs)


def test_the_longest_text_is_set_whole():
    text = " ".join(f"w{number:03}" for number in range(300))
    assert " ".join(lines(text)) == text == make_poster(document(text)).text


@pytest.mark.parametrize("shape", ["square", "1500x500"])
def test_a_crowded_poster_with_every_part_leaves_none_out(shape):
    text = "\n".join(["Over it " * 40, "Headline", "Under it " * 40, "By someone " * 9, "Terms"])
    parts = {"Headline": "headline", "By": "author", "Terms": "small_print"}
    placements = [Placement(text.index(word), part) for word, part in parts.items()]
    rows = make_poster(document(text), shape=shape, placements=placements).composition.rows
    assert " ".join("".join(p.run.text for p in row) for row in rows).split() == text.split()


def test_the_users_own_lines_are_kept():
    assert lines("Slow\ndown and watch\r\n\r\nthe sea") == ["Slow", "down and watch", "the sea"]
    assert not lead("Slow\ndown and watch\r\n\r\nthe sea").lines[2].boxes


def test_lines_break_after_punctuation_and_keep_phrases_together():
    broken = lines("Spend a summer in New York with us", {"New", "York"})
    assert any("New York" in line for line in broken)
    assert lines("Fresh bread, strong coffee, no hurry.") == [
        "Fresh bread,",
        "strong coffee,",
        "no hurry.",
    ]


@pytest.mark.parametrize("shape", ["square", "story", "slide"])
@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("Visit San +Francisco this summer", "San Francisco"),
        ("I left my heart in San +Francisco", "San Francisco"),
        ("Sail to the Isle +of +Wight today", "Isle of Wight"),
        ("Get 50% +off everything", "50% off"),
        ("Call us on \u2066+1 202 555 0100\u2069", "+1 202 555 0100"),
        ("2 For 1 Pizza Tuesdays", "2 For 1"),
    ],
)
def test_a_name_or_an_offer_stays_on_one_line(text, whole, shape):
    plain = scored(text)
    for marked in (plain, plain.with_selection(w for w in plain.words if w.text in whole.split())):
        for look in LOOKS:
            rows = make_poster(marked, look=look, shape=shape).composition.rows
            assert any(whole.lower() in "".join(p.run.text for p in row).lower() for row in rows)


def test_a_name_that_is_the_whole_line_may_break_to_stay_large():
    assert len(make_poster(scored("Grand +Opening"), shape="story").composition.rows) == 2


def test_a_sentences_first_word_is_not_stranded_at_a_lines_end():
    text = "Don’t wait for the weather. Bring your own sun."
    broken = lines(text, {"own", "sun"}, "headline", "slide")
    assert not any(line.endswith(". Bring") for line in broken)


@pytest.mark.parametrize(
    ("typed", "curled"),
    [
        ("\"It's 'fine',\" she said", "“It’s ‘fine’,” she said"),
        ("Rock 'n' roll 'til the '90s", "Rock ’n’ roll ’til the ’90s"),
        ("'Don't,' said the kids' coach", "‘Don’t,’ said the kids’ coach"),
        ('5\'10" tall, with a 12" pizza', "5′10″ tall, with a 12″ pizza"),
        ('"Take 5" and "wait—"', "“Take 5” and “wait—”"),
        ("\"'Go,' I said\"", "“‘Go,’ I said”"),
        ('他说"你好"吧', "他说“你好”吧"),
        ('צה"ל', 'צה"ל'),
    ],
)
def test_quotes_and_apostrophes_are_curled(typed, curled):
    assert find_hierarchy(document(typed)).lead[0].text == curled


def test_only_the_picture_has_the_curly_quotes():
    straight, curly = (make_poster(document(text)) for text in ("It's on", "It’s on"))
    assert straight.png() == curly.png()
    assert "<title>It's on</title>" in straight.svg


def first_letters(block):
    """Where each line's first letter stands, and its first character."""
    for row in block.in_pixels():
        places = [(c.text, p.x + c.x * p.scale) for p in row for c in p.run.clusters]
        yield next(x for text, x in places if text.isalpha()), places[0][1]


@pytest.mark.parametrize(
    "text",
    [
        '"Nothing will work unless you do, and then some"',
        "9. Keep it out of the sun and away from the radiator\n10. Water it\n11. Leave it alone",
    ],
)
def test_opening_quotes_and_list_numbers_hang(text):
    letters, starts = zip(*first_letters(lead(text)), strict=True)
    assert len(letters) > len(text.splitlines())
    assert max(letters) - min(letters) < 0.05 * lead(text).size  # Kerning moves them a little.
    assert starts[0] < letters[0] - 0.2 * lead(text).size


@pytest.mark.parametrize("shape", ["square", "story", "slide", "400x1200"])
@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("Open 10am–4pm daily", "10am–4pm"),
        ("Open 10 am - 4 pm daily", "10 am - 4 pm"),
        ("Deliveries Monday–Friday only", "Monday–Friday"),
        ("Reopening 3 March", "3 March"),
        ("March 3, 2027", "March 3,"),
        ("Everything 50%", "Everything 50%"),
        ("Fish & chips", "Fish &"),
        ("Wonderful — absolutely wonderful", "Wonderful —"),
        ("1. Concentrate completely", "1. Concentrate"),
    ],
)
def test_a_number_a_sign_or_half_a_range_is_never_left_alone(text, whole, shape):
    for look in ("swiss", "headline"):
        assert whole.lower() in "\n".join(lines(text, range(2, 4), look, shape)).lower()


def test_a_separator_gives_way_to_a_break():
    assert lines("Coffee | Pastries · Records") == ["Coffee", "Pastries", "Records"]
    assert lines("Tea | Cake", (), "swiss", "2000x200") == ["Tea | Cake"]


def test_typed_spaces_keep_their_width():
    one, three = (boxes(text)[1].gap for text in ("Slow down", "Slow   down"))
    assert three == pytest.approx(3 * one)


def test_one_long_word_does_not_shrink_the_others():
    short, long = (
        lead(f"Big sale at {name} today", {"sale"}).size
        for name in ("ours", "Llanfairpwllgwyngyllgogerychwyrndrobwllllantysiliogogogoch")
    )
    assert long > 0.45 * short


def test_styled_letters_are_drawn_as_plain_ones():
    styled, plain = (make_poster(document(text)) for text in ("𝐁𝐢𝐠 𝓼𝓪𝓵𝓮 ⓝⓞⓦ", "Big sale now"))
    assert styled.notices == ()
    assert np.array_equal(pixels(styled.png()), pixels(plain.png()))


def test_right_to_left_words_run_from_the_right_and_numbers_do_not():
    (row,) = lead("אב 12 34 ab cd גד", shape="4000x200").rows
    from_the_left = "".join(cluster.text for part in row for cluster in part.run.clusters)
    assert from_the_left == "דג ab cd 34 12 בא"


@pytest.mark.parametrize("look", LOOKS.values(), ids=LOOKS)
def test_emphasis_differs_in_size_weight_and_colour_and_fonts_carry_licences(look):
    assert look.strong.size > look.plain.size
    assert look.strong.font != look.plain.font
    assert look.strong.colour != look.plain.colour
    for style in (look.plain, look.strong):
        assert "Open Font License" in (
            ASSETS / "fonts" / f"{style.font.split('_')[0]}-OFL.txt"
        ).read_text("utf-8")


def test_an_unknown_look_lists_the_known():
    with pytest.raises(EmphasisError, match="editorial"):
        make_poster(document("Go"), look="neon")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Win 10\u202f000 or 20–30%", ["Win", "10\u202f000", "or", "20–30%"]),
        ("A state-of-the-art oven", ["A", "state-", "of-", "the-", "art", "oven"]),
    ],
)
def test_lines_may_break_only_where_unicode_allows(text, expected):
    assert [box.text for box in boxes(text)] == expected


@pytest.mark.parametrize(
    "text", ["a" + "\n" * 19_998 + "b", "a" + "\u0301" * 19_999, "go " * 6000], ids=len
)
def test_a_text_past_the_limit_is_refused(text):
    with pytest.raises(EmphasisError, match="1,500 characters and 40 lines"):
        make_poster(document(text))
