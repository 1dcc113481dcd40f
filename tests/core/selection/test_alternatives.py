from dataclasses import replace

from emphasis_core.models.settings import SelectionRule
from emphasis_core.selection.amount import select
from emphasis_core.selection.choices import Choices
from tests.support.making import bold, scored


def offered(line, **choices):
    read = scored(line) if isinstance(line, str) else line
    return list(map(bold, select(read, SelectionRule(), Choices.of(**choices)).alternatives()))


def test_the_next_span_is_offered_in_its_place_and_beside_it():
    assert offered("Was £89:.3 , now £49:.9 , only +12:.5 +left") == [
        ["only 12 left"],
        ["£49", "only 12 left"],
        ["£89"],
    ]


def test_less_is_offered_where_there_are_several_spans():
    assert ["recall"] in offered("recall:.9 of our granola:.3 so return:.8 +it to the shop")


def test_an_alternative_keeps_its_negation():
    assert offered("Danger:.9 , do not swim:.5")[0] == ["not swim"]


def test_a_word_that_hardly_anyone_would_mark_is_never_offered():
    assert offered("Slow:.9 down and:.05 breathe:.8") == [["Slow"], ["breathe"]]
    assert offered("Slow:.9 down and:.05 breathe") == []
    assert offered("Slow:.9 down and:.05 breathe", top=2) == []
    assert offered("Slow:.9 down with:.3 you:.6 if you're:.6 ready") == []


def test_a_repeat_is_never_offered():
    assert offered("work:.9 and more Work:.5 , then rest:.45 and rest:.4") == [
        ["rest"],
        ["work", "rest"],
    ]


def test_an_author_is_never_offered_even_when_there_is_nothing_else():
    read = scored("— Agatha:.9 Finch:.5 Jones:.4")
    words = tuple(replace(word, role="attribution") for word in read.words)
    assert offered(replace(read, words=words)) == []


def test_always_and_never_hold_in_every_alternative():
    line = "bread:.9 and cocoa:.5 or coffee:.4 at Mill"
    assert offered(line, always="mill", never="cocoa") == [
        ["coffee", "Mill"],
        ["bread", "coffee", "Mill"],
    ]


def test_an_alternative_has_its_signs():
    assert offered("Jobs:.9 at Johnson:.5 +& +Johnson")[0] == ["Johnson & Johnson"]


def test_the_whole_text_is_never_offered():
    assert offered("Choose:.3 joy:.9") == [["Choose"]]
    assert offered("Joy:.9") == offered("! ?") == []
