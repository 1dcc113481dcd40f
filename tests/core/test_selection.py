import pytest

from emphasis_core.models.settings import SelectionRule
from emphasis_core.selection.amount import select, select_top
from emphasis_core.selection.pins import Pins
from tests.support.making import document

RULE = SelectionRule(threshold=0.7, beside=0.5)


def chosen(marked):
    return [word.text for word in marked.selection]


def test_the_scores_decide_how_many():
    assert chosen(select(document("a b c d", scores=[0.7, 0.1, 0.1, 0.1]), RULE)) == ["a"]
    assert chosen(select(document("a b c d", scores=[0.3, 0.05, 0.35, 0.3]), RULE)) == [
        "a",
        "c",
        "d",
    ]


def test_a_weaker_word_joins_only_beside_a_strong_one():
    assert chosen(select(document("a b c d", scores=[0.4, 0.25, 0.1, 0.25]), RULE)) == ["a", "b"]


def test_punctuation_neither_wins_nor_raises_the_bar():
    assert chosen(select(document("go !", scores=[0.1, 0.9]), RULE)) == ["go"]


@pytest.mark.parametrize(
    ("text", "best", "expected"),
    [
        ("We love New York tonight", 3, ["New", "York"]),
        ("NEW YORK NEVER SLEEPS", 1, ["NEW", "YORK"]),
        ("summer in san diego", 3, ["san", "diego"]),
        ("A walk along Hudson River Park today", 4, ["Hudson", "River", "Park"]),
        ("Dream Big Every Day", 1, ["Big"]),
        ("Visit Paris this year", 1, ["Paris"]),
        ("In Paris I found rain", 1, ["Paris"]),
    ],
)
def test_a_name_is_not_cut_in_half(text, best, expected):
    scored = document(
        text, scores=[0.9 if index == best else 0.01 for index in range(len(text.split()))]
    )
    assert chosen(select_top(scored, 1)) == chosen(select(scored, RULE)) == expected


def pinned(text, index, selected=()):
    suggested = document(text, selected)
    return Pins().follow(suggested).toggle(index, suggested)


@pytest.mark.parametrize(
    ("edited", "index"),
    [
        ("Now go on and go far", 4),
        ("go on and go", 3),
        ("and go far", 1),
        ("Do go on, and then go very far", 6),
    ],
)
def test_a_pin_survives_edits_elsewhere(edited, index):
    assert pinned("go on and go far", 3).follow(document(edited)).states == {index: True}


def test_a_pin_goes_with_its_word():
    assert pinned("go on and on", 2).follow(document("go on or on")).states == {}


def test_a_pin_opposes_the_suggestion_and_a_second_click_frees_it():
    suggested = document("go far", {"far"})
    pins = pinned("go far", 1, {"far"})
    assert chosen(pins.apply(suggested)) == []
    assert chosen(pins.toggle(1, suggested).apply(suggested)) == ["far"]
