import random
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from emphasis_core.poster.colours import contrast, hex_colour
from emphasis_core.poster.design import make_design
from emphasis_core.poster.kit import Kit
from emphasis_core.poster.looks import LOOKS
from emphasis_core.poster.pictures import read_logo, read_photo
from emphasis_core.poster.poster import set_poster
from emphasis_core.poster.svg import outlined_svg
from tests.support.making import document
from tests.support.posters import photo, pixels, saved

SALE = document("Big sale today\nEverything must go\n#sale", {"sale"})
PHOTO = read_photo(saved(photo()), "photo.jpg")
NAVY, RED, WHITE, BLUE = "#001f5b", "#e4002b", "#ffffff", "#0000ee"
_chance = random.Random(27)
PAIRS = [(None, None), (NAVY, RED), (WHITE, BLUE), (WHITE, "#000000"), ("#222222", NAVY)]
PAIRS += [(WHITE, "#ffd166")]
PAIRS += [tuple(f"#{_chance.getrandbits(24):06x}" for _ in "ab") for _ in range(40)]


def behind(poster, **removed):
    """Its pixels, without some of its parts."""
    bare = replace(poster.composition, **removed)
    return pixels(replace(poster, svg=outlined_svg(bare, poster.design, "")).png())


def colours_in(image, area):
    left, top, right, bottom = map(round, area)
    return set(map(hex_colour, np.unique(image[top:bottom, left:right].reshape(-1, 3), axis=0)))


@pytest.mark.parametrize(("number", "pair"), list(enumerate(PAIRS)), ids=str)
def test_the_photo_shows_and_the_text_meets_its_contrast(number, pair):
    look, shape = list(LOOKS)[number % 5], ("200x200", "320x180", "180x320")[number % 3]
    poster = set_poster(SALE, make_design(look, shape, Kit(*pair, background=PHOTO)))
    drawn, used = behind(poster, blocks={}, rule=None), poster.design.look
    for block in poster.composition.blocks.values():
        for ground in colours_in(drawn, block.bounds):
            assert contrast(used.plain.colour, ground) >= 4.5
            assert contrast(used.strong.colour, ground) >= 3
    # The photo runs from black to white. Half of it at least keeps a third of that range.
    own = pixels(poster.design.photo.data)
    inverse = Image.eval(poster.design.photo.image(), lambda level: 255 - level)
    other = replace(poster.design, photo=poster.design.photo.of(inverse))
    change = abs(behind(replace(poster, design=other), blocks={}, rule=None) - drawn)
    assert (change >= abs(255 - 2 * own) / 3 - 3).mean() > 0.5
    said = " ".join(poster.notices)
    assert ("panel" in said) == poster.design.has_panel
    for stated, ink in zip(pair, (used.plain.colour, used.strong.colour), strict=True):
        assert stated in (None, ink) or (stated in said and ink in said)


def test_a_colour_is_changed_only_when_no_panel_suits_both():
    kept, changed = (make_design("swiss", "square", Kit(*p, PHOTO)).look for p in PAIRS[1:3])
    assert (kept.plain.colour, kept.strong.colour) == (NAVY, RED)
    assert changed.plain.colour == WHITE
    assert 4.5 <= contrast(changed.strong.colour, "#000000") < 4.7


def test_large_words_need_only_three_to_one():
    design = make_design("swiss", "square", Kit(WHITE, "#ffb066", PHOTO))
    assert not design.has_panel


def logo(ink, ground=(0, 0, 0, 0)):
    image = Image.new("RGBA", (300, 100), ground)
    ImageDraw.Draw(image).ellipse((5, 5, 295, 95), outline=ink, width=14)
    return read_logo(saved(image, "PNG"), "logo.png")


@pytest.mark.parametrize("ink", ["#101030", WHITE, "#777777"])
@pytest.mark.parametrize(
    "kit", [Kit(), Kit(background=WHITE), Kit(background=PHOTO), Kit(NAVY, RED, PHOTO)]
)
def test_a_logo_can_be_read_on_what_lies_behind_it(ink, kit):
    poster = set_poster(SALE, make_design("dusk", "300x300", replace(kit, logo=logo(ink))))
    place = poster.composition.logo
    middle = place.grown(-0.3 * place.height)._replace(left=place.left + 0.2 * place.width)
    middle = middle._replace(right=place.right - 0.2 * place.width)
    assert min(contrast(ink, each) for each in colours_in(pixels(poster.png()), middle)) >= 3
    assert any("logo" in notice for notice in poster.notices) == bool(poster.design.plate)


def test_a_logo_that_can_be_read_already_gets_no_plate():
    for readable in (logo(NAVY), logo(NAVY, WHITE)):
        assert make_design("editorial", "square", Kit(logo=readable)).plate is None
