"""Lists, navigation and placeholders, in each kind of document."""

from dataclasses import replace

import docx
import pptx
import pytest
from docx.enum.style import WD_STYLE_TYPE

from emphasis_core.formats.batch import Batch
from emphasis_core.formats.paragraph import Paragraph
from emphasis_core.formats.structure import fit_to_structure
from emphasis_core.formats.text import Text
from emphasis_core.models.settings import SelectionRule
from emphasis_core.selection.amount import select
from emphasis_core.selection.choices import Choices
from tests.support.making import bold, scored

ITEMS = ["Sales rose sharply", "Costs fell slowly"]


def fitted(*items, **choices):
    read = scored(" \n ".join(items))
    lines = read.text.split(" \n ")
    text = Text("slide 1", [Paragraph(line, in_list="one") for line in lines], " \n ")
    asked = replace(Choices.of(**choices), may_be_empty=True)
    return bold(fit_to_structure(text, select(read, SelectionRule(), asked), evens_lists=True))


def test_every_item_of_an_even_list_gets_its_best_span():
    items = ["sales rose:.9", "costs fell:.5 +fast", "we did not hire:.5", "debt held:.2"]
    assert fitted(*items) == ["rose", "fell fast", "not hire", "held"]
    assert fitted(*items, never="held") == ["rose", "fell fast", "not hire", "debt"]


def test_no_item_gets_bold_if_most_are_dull_or_all_would_be_bold_throughout():
    items = ["sales rose:.9", "see page:.1 two", "see page:.1 six"]
    assert fitted(*items) == []
    assert fitted(*items, always="two") == ["two"]
    assert fitted("milk:.9", "eggs:.8", "flour:.5") == []


def paragraphs(path):
    return [each for text in Batch.read(path).file.texts for each in text.paragraphs]


def lists_of(path):
    keys = [each.in_list for each in paragraphs(path)]
    return [keys.index(key) if key else None for key in keys]


def test_markdowns_lists_are_found(tmp_path):
    (path := tmp_path / "in.md").write_text("Intro\n\n- a\n  1. b\n  2. c\n- d\n\nThen\n\n- e\n")
    assert lists_of(path) == [None, 1, 2, 2, 1, None, 6]


def test_a_word_files_lists_are_found_and_its_prompts_get_nothing(tmp_path, prose):
    file = docx.Document()
    file.styles.add_style("Placeholder Text", WD_STYLE_TYPE.CHARACTER)
    for item in ITEMS:
        file.add_paragraph(item, style="List Bullet")
    file.add_paragraph().add_run("Click here to enter text", style="Placeholder Text")
    file.add_paragraph("Write to [Your name here]", style="List Bullet")
    file.save(path := tmp_path / "in.docx")
    assert lists_of(path) == [0, 0, None, 3]
    (document,) = Batch.read(path).score(prose, Choices(density=1))
    assert bold(document) == [*ITEMS, "Write to"]


def test_a_decks_lists_are_found_and_its_prompts_get_nothing(tmp_path, prose):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.placeholders[1].text = "\n".join([*ITEMS, "Click to edit Master text styles"])
    slide.shapes.add_textbox(0, 0, 99, 99).text = "Thank you"
    deck.save(path := tmp_path / "in.pptx")
    assert lists_of(path) == [0, 0, 0, None]
    (document,) = Batch.read(path).score(prose, Choices(density=1))
    assert bold(document) == [*ITEMS, "Thank you"]


@pytest.mark.parametrize(
    "menu", ["[Home page](/) | [About us](/a)", "1. [Getting started](#a)\n2. [About us](#b)"]
)
def test_navigation_gets_nothing_unless_it_is_asked_for(tmp_path, prose, menu):
    (path := tmp_path / "in.md").write_text(f"{menu}\n\nRead [the guide](/g) first\n")
    (document,) = Batch.read(path).score(prose, Choices(density=1))
    assert bold(document) == ["Read the guide first"]
    (document,) = Batch.read(path).score(prose, Choices.of(top=0, always="about"))
    assert bold(document) == ["About us"]


def test_a_pin_in_a_file_brings_its_negation(tmp_path, fast):
    (path := tmp_path / "in.txt").write_text("Failure is not fatal")
    for pins, expected in (({3: True}, ["not fatal"]), ({3: True, 2: False}, ["fatal"])):
        (document,) = Batch.read(path).score(fast, Choices(top=0), pins={0: pins})
        assert bold(document) == expected
