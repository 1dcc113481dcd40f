from itertools import combinations

import pytest

from emphasis_core import EmphasisError
from emphasis_core.poster.arrangements import LEGIBLE
from emphasis_core.poster.canvas import SHAPES, Canvas
from emphasis_core.poster.composition import compose
from emphasis_core.poster.design import make_design
from emphasis_core.poster.hierarchy import find_hierarchy
from emphasis_core.poster.kit import Kit
from emphasis_core.poster.looks import LOOKS
from emphasis_core.poster.pictures import read_logo
from tests.support.making import document
from tests.support.posters import POSTS, body_share, photo, saved

JAZZ = "Summer Jazz Night 🎷\nSaturday 14 June, 7:30pm\nTickets $12.50 #JazzInThePark"


@pytest.fixture(scope="module")
def posts(fast):
    return list(fast.pipe(POSTS))


def texts(lines):
    return [line.text for line in lines if line.text]


def overlap(one, other):
    across = min(one.right, other.right) - max(one.left, other.left)
    return across > 0 and min(one.bottom, other.bottom) > max(one.top, other.top)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("look", LOOKS)
def test_everyday_posts_stay_apart_inside_the_safe_area_and_legible(posts, look, shape):
    with_logo = Kit(logo=read_logo(saved(photo()), "logo.jpg")) if look == "swiss" else None
    design = make_design(look, shape, with_logo)
    area = design.canvas.safe_area
    for post in posts:
        composition = compose(find_hierarchy(post), design)
        inks = [block.bounds for block in composition.blocks.values()]
        inks += filter(None, (composition.logo, composition.rule))
        for ink in inks:
            assert area.left - 1 <= ink.left < ink.right <= area.right + 1, post.text
            assert area.top - 1 <= ink.top < ink.bottom <= area.bottom + 1, post.text
        assert not any(overlap(*pair) for pair in combinations(inks, 2)), post.text
        sizes = {name: block.type_sizes for name, block in composition.blocks.items()}
        assert min(map(min, sizes.values())) >= 0.95 * LEGIBLE * design.canvas.unit, post.text
        lesser = [size for name in sizes.keys() - {"lead"} for size in sizes[name]]
        assert max(sizes["lead"]) > 1.4 * max(lesser, default=0), post.text


@pytest.mark.parametrize("shape", SHAPES)
def test_the_body_fills_a_quarter_of_the_safe_area_at_least_and_mostly_two_thirds(posts, shape):
    designs = [make_design(look, shape) for look in LOOKS]
    shares = sorted(body_share(post, design) for post in posts for design in designs)
    assert shares[0] >= 1 / 4
    assert shares[len(shares) // 2] >= 2 / 3


def test_an_announcement_has_a_lead_supporting_lines_and_a_footer(fast):
    hierarchy = find_hierarchy(fast(JAZZ))
    assert texts(hierarchy.lead) == ["Summer Jazz Night 🎷"]
    assert texts(hierarchy.below) == ["Saturday 14 June, 7:30pm", "Tickets $12.50"]
    assert texts(hierarchy.footer) == ["#JazzInThePark"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Repair Café\nSaturday 6 February, 10am–2pm\nFree entry", "Repair Café"),
        ("Saturday 6 February\nRepair Café", "Repair Café"),
        ("This Friday\nOpen Mic", "Open Mic"),
        ("14/06/2027 at 19:30\nStreet Party", "Street Party"),
        ("Black Friday\nFrom 26 November", "Black Friday"),
        ("Sat 3rd, 10am-4pm\nBook Swap", "Book Swap"),
        ("Join us for\nOpen Day\n9 November", "Open Day"),
    ],
)
def test_an_events_name_leads_though_only_its_date_is_selected(text, name):
    dated = document(text, {"February", "Friday", "November", "19:30", "Sat"})
    assert texts(find_hierarchy(dated).lead) == [name]


@pytest.mark.parametrize("text", [JAZZ, "Closed today.\nBack on Monday.\nSorry for the trouble."])
def test_a_pin_makes_its_line_lead(fast, text):
    suggested = fast(text)
    for word in suggested.words:
        if word.text.isalnum() and not word.selected:
            pinned = suggested.with_selection([*suggested.selection, word])
            (line,) = texts(find_hierarchy(pinned).lead)
            assert word.text in line


def test_a_name_after_its_date_leads_before_the_venue():
    text = "Saturday 14 June\nRiverside Craft Market\n10am–4pm\nCorn Exchange"
    marked = document(text, {"Riverside", "Craft", "Market", "Corn", "Exchange"})
    assert texts(find_hierarchy(marked).lead) == ["Riverside Craft Market"]


@pytest.mark.parametrize("pin", ["Crown", "Tickets"])
def test_a_pin_leads_from_a_run_on_line_or_from_the_footer(fast, pin):
    text = "Fri 12 Sept\nThe Night Owls\nlive at The Crown\nTickets $15 at crown.example.com/gigs"
    (line,) = texts(find_hierarchy(fast(text, always=[pin])).lead)
    assert pin in line


@pytest.mark.parametrize("look", ["dusk", "marker", "swiss"])
def test_a_lists_heading_does_not_dwarf_its_items(look):
    text = "Closing up:\n1. Wash up\n2. Lights off\n3. Remember to lock the back door behind you"
    blocks = compose(find_hierarchy(document(text)), make_design(look, "square")).blocks
    assert blocks["below"].size >= 48
    assert blocks["lead"].size < 3 * blocks["below"].size


def test_a_word_that_is_always_selected_counts_as_a_pin(fast):
    hierarchy = find_hierarchy(fast(JAZZ, always=["June"]))
    assert texts(hierarchy.lead) == ["Saturday 14 June, 7:30pm"]
    assert texts(hierarchy.above) == ["Summer Jazz Night 🎷"]


def test_a_long_address_supports_the_words_that_lead_to_it(fast):
    hierarchy = find_hierarchy(fast("Book at www.riverside-pottery.example.com/classes"))
    assert texts(hierarchy.lead) == ["Book at"]
    assert texts(hierarchy.below) == ["www.riverside-pottery.example.com/classes"]


def test_an_author_stands_small_beneath_the_quote(fast):
    hierarchy = find_hierarchy(fast("Well done is better than well said.\n\n— Benjamin Franklin"))
    blocks = compose(hierarchy, make_design("editorial", "square")).blocks
    assert texts(hierarchy.attribution) == ["— Benjamin Franklin"]
    assert blocks["attribution"].bounds.top > blocks["lead"].bounds.bottom
    assert max(blocks["attribution"].type_sizes) < min(blocks["lead"].type_sizes) / 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Say "Mon–Fri!" now', "“Mon–Fri!”"),
        ("The Makers' day", "Makers’"),
        ("Rock 'n' roll", "’n’"),
    ],
)
def test_quotes_stops_and_links_are_set_like_the_words_that_they_touch(text, expected):
    (line,) = find_hierarchy(document(text, {"Mon", "Fri", "Makers", "n"})).lead
    strong = (c for c, mark in zip(line.text, line.marks, strict=True) if mark == "strong")
    assert "".join(strong) == expected


def test_a_story_keeps_clear_of_the_strips_that_apps_cover():
    area = Canvas.of("story").safe_area
    assert area.top >= 250
    assert area.bottom <= 1920 - 340


@pytest.mark.parametrize("shape", ["0x0", "5000x100", "round", "10x", "-5x100"])
def test_a_shape_that_cannot_be_is_refused_with_those_that_can(shape):
    with pytest.raises(EmphasisError, match=r"1200x630|64 to 4096"):
        Canvas.of(shape)
