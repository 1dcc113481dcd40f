"""What the shipped models make of texts that people write. None of these is in their corpus."""

import pytest

from emphasis_app.web.services.model_cache import ModelCache
from emphasis_core import export
from emphasis_core.selection.choices import Choices
from tests.support.making import CASES, bold
from tests.support.meaning import HARD_CASES, faults, read_cases

HARBOUR = (
    "The council has approved a plan to rebuild the old harbour wall after three winters of severe "
    "flooding damaged dozens of homes along the waterfront. Engineers expect the work to protect "
    "the lower town for the next century while keeping the fishing fleet at work."
)
FOOTER = (
    "This message and its attachments are confidential and intended solely for the addressee. "
    "Any views are those of the author. Registered in England and Wales."
)


@pytest.fixture(params=["fast", "prose"])
def model(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize(
    ("text", "point", "aside"),
    [
        ("I was sceptical, but my back pain was gone in two weeks.", "gone", "sceptical"),
        ("Was £89. Now £49. Only 12 left.", "£49", "£89"),
        (
            "Product recall: if you bought our almond granola after 3 May, do not eat it.",
            "not eat",
            "granola",
        ),
        ("Take two tablets before meals, not after meals.", "before", "tablets"),
        ("Dogs are not allowed", "not allowed", "are"),
        ("You shouldnt drink this water", "shouldnt drink", "You"),
    ],
)
def test_the_point_stands_out_and_not_the_striking_word(fast, text, point, aside):
    marked = " … ".join(bold(fast(text)))
    assert point in marked
    assert aside not in marked


@pytest.mark.parametrize("credit", ["\nAda Finch", "\n\nAda Finch", " — Ada Finch", "\n~ A. Finch"])
def test_an_author_is_set_apart_and_changes_no_score_of_the_quote(model, credit):
    quote = "Small doors open onto large rooms."
    words = model(quote + credit).words
    assert [word.score for word in words[:7]] == [word.score for word in model(quote).words]
    assert {(word.role, word.selected) for word in words[7:]} == {("attribution", False)}


@pytest.mark.parametrize("days", ["fourteen days", "fifteen days", "thirty-one days", "9 days"])
def test_a_quantity_is_whole_whatever_its_number(model, days):
    case = {"text": f"Return it within {days} for a full refund", "whole": [days]}
    assert list(faults(model, case)) == []


@pytest.mark.parametrize(("path", "share"), [(CASES / "meaning.jsonl", 0.9), (HARD_CASES, 0.76)])
def test_most_cases_keep_their_meaning_at_any_amount(model, path, share):
    cases = read_cases(path)
    cached = ModelCache().emphasizer(model.name)  # Each case is selected five times, and read once.
    failed = [case["text"] for case in cases if any(faults(cached, case))]
    assert len(failed) <= (1 - share) * len(cases), failed


def test_a_paragraph_gets_a_few_phrases_and_a_sign_off_none(model):
    document = model(f"{HARBOUR}\n\n{FOOTER}\n\nKind regards,\nTom Alder")
    assert 1 <= sum(phrase.end <= len(HARBOUR) for phrase in document.phrases) <= 3
    assert all(word.end < document.text.index("Kind") for word in document.selection)


def test_filler_and_speakers_get_nothing_in_speech(model):
    said = ["Ben Sample: Yeah.", ">> Ana: Um, okay, so, you know.", "Ana: Orders grew 18% in May."]
    *filler, news = model.documents(said, Choices(), genre="captions")
    assert [bold(each) for each in filler] == [[], []]
    assert "18%" in "".join(bold(news)) and "Ana" not in "".join(bold(news))


def test_a_voice_stresses_one_word_of_a_span(fast):
    document = fast("Join us on Black Friday", always=["Black Friday"], top=0)
    assert export(document, "ssml").count("<emphasis") == 1
    assert ">Black Friday<" not in export(document, "ssml")


def test_the_brightest_word_is_selected_in_three_hard_cases_of_four(model):
    selected = [model(case["text"]).top(1)[0].selected for case in read_cases(HARD_CASES)]
    assert sum(selected) >= 0.75 * len(selected)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Courage is not the absence of fear, but the triumph over it", "triumph"),
        ("It always seems impossible until it's done", "until it's done"),
        ("Dairy Free Dessert Ideas", "Dairy Free"),
        ("Baby Shower", "Baby Shower"),
        ("40% OFF", "40% OFF"),
    ],
)
def test_a_saying_gets_its_turn_and_a_flyer_its_whole_phrase(fast, text, phrase):
    assert any(phrase in each for each in bold(fast(text)))
    assert not {"not", "impossible"} & set(bold(fast(text)))
