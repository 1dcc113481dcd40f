import random
from dataclasses import replace

import pytest

from emphasis_core import EmphasisError, Placement, make_poster
from emphasis_core.poster.hierarchy import find_hierarchy
from tests.support.making import document

FLYER = "Summer Jazz Night\n\n  Saturday 14 June\n• Bring a “picnic rug”\nBook at jazz.example.com"


def with_role(doc, role, words):
    """The role is given to so many closing words."""
    closing = (replace(word, role=role) for word in doc.words[-words:])
    return replace(doc, words=(*doc.words[:-words], *closing))


def placing(text, **words):
    return [Placement(text.index(word), part) for part, word in words.items()]


def blocks(doc, placements):
    found = vars(find_hierarchy(doc, placements))
    texts = {name: [m.text.strip() for m in lines if m.text] for name, lines in found.items()}
    return {name: lines for name, lines in texts.items() if lines}


@pytest.mark.parametrize(
    ("text", "quote", "author"),
    [
        ("Still I rise Maya Angelou", "Still I rise", "Maya Angelou"),
        ("Still I rise — Maya Angelou", "Still I rise", "— Maya Angelou"),
        ("Still I rise\n~ Maya Angelou", "Still I rise", "~ Maya Angelou"),
    ],
)
def test_a_missed_author_can_be_mended(text, quote, author):
    found = blocks(document(text), placing(text, author="Maya"))
    assert found == {"lead": [quote], "attribution": [author]}


def test_the_chosen_headline_leads_and_the_other_lines_keep_their_order():
    doc = with_role(document(FLYER, {"Jazz"}), "detail", 1)
    assert blocks(doc, placing(FLYER, headline="Saturday", small_print="picnic")) == {
        "above": ["Summer Jazz Night"],
        "lead": ["Saturday 14 June"],
        "below": ["• Bring a"],
        "footer": ["“picnic rug”", "Book at jazz.example.com"],
    }


def test_what_the_model_took_for_an_author_can_rejoin_its_line():
    text = "Be bold, Be Brave"
    doc = with_role(document(text), "attribution", 2)
    assert blocks(doc, [])["attribution"] == ["Be Brave"]
    (line,) = find_hierarchy(doc, [Placement(0, "headline"), Placement(9, "headline")]).lead
    assert (line.text, set(line.marks)) == (text, {"plain"})


@pytest.mark.parametrize("seed", range(12))
def test_whatever_is_placed_every_letter_is_set_once(seed):
    rng = random.Random(seed)
    doc = with_role(document(FLYER, {"Jazz"}), "detail", 1)
    starts = rng.sample(range(len(FLYER) + 5), seed * 2)
    placements = [Placement(at, rng.choice(["headline", "small_print", "author"])) for at in starts]
    poster = make_poster(doc, shape=rng.choice(["square", "slide"]), placements=placements)
    drawn = "".join(part.run.text for part in poster.composition.parts)
    assert sorted(filter(str.isalnum, drawn.lower())) == sorted(filter(str.isalnum, FLYER.lower()))


@pytest.mark.parametrize(("part", "block"), [("small_print", "footer"), ("author", "attribution")])
def test_a_poster_may_have_no_headline(part, block):
    poster = make_poster(document("Go far"), placements=[Placement(0, part)])
    assert list(poster.composition.blocks) == [block]


def test_an_unknown_part_is_named():
    with pytest.raises(EmphasisError, match="no part 'title'"):
        Placement(0, "title")
