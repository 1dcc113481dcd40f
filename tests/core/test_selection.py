import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.meaning import faults, read_cases
from emphasis_core import EmphasisError, export
from emphasis_core.models.settings import SelectionRule
from emphasis_core.selection.amount import select
from emphasis_core.selection.choices import Choices
from emphasis_core.selection.phrases import Links
from tests.support.making import CASES, document

RULE = SelectionRule(threshold=0.7, floor=0.1)
PARAGRAPH = (
    "The council has approved a plan to rebuild the old harbour wall after three winters of severe "
    "flooding damaged dozens of homes along the waterfront, and engineers expect the work to "
    "protect the lower town for the next century while keeping the fishing fleet at work."
)


def chosen(marked):
    return [word.text for word in marked.selection]


def by_rule(text, scores, rule=RULE, **choices):
    return chosen(select(document(text, scores=scores), rule, Choices.of(**choices)))


def test_the_strengths_decide_how_many():
    assert by_rule("a b c d e f", [0.6, 0.1, 0.1, 0.1, 0.05, 0.05]) == ["a"]
    assert by_rule("a b c d e f", [0.3, 0.05, 0.3, 0.25, 0.05, 0.05]) == ["a", "c", "d"]


@pytest.mark.parametrize(("words", "most"), [(1, 1), (2, 1), (3, 2), (6, 3), (30, 5), (100, 10)])
def test_an_even_text_gets_a_few_words_and_never_all(words, most):
    assert len(by_rule("go " * words, [0.5] * words)) == most


def test_a_later_phrase_does_not_take_a_line_past_half():
    assert by_rule("rain falls until 14 June too", [0.5, 0.5, 0.1, 0.45, 0.4, 0.1]) == [
        "rain",
        "falls",
    ]


def test_punctuation_neither_wins_nor_raises_the_bar():
    assert by_rule("go !", [0.1, 0.9]) == ["go"]


def test_a_weak_text_gets_its_best_word_unless_the_rule_is_literal():
    assert by_rule("a b c", [0.02, 0.03, 0.01]) == ["b"]
    literal = SelectionRule(floor=0.1, literal=True)
    assert by_rule("a b c", [0.02, 0.03, 0.01], literal) == []
    assert by_rule("not in 30 days", [0.01, 0.01, 0.9, 0.01], literal) == ["30"]


def test_a_dull_paragraph_among_others_gets_nothing(prose):
    assert prose("See you there.").selection
    both = prose(f"{PARAGRAPH}\n\nThank you for your time.")
    assert both.selection
    assert all(word.end <= len(PARAGRAPH) for word in both.selection)


def test_top_ranks_across_paragraphs_by_strength(fast):
    text = f"{PARAGRAPH}\n\nSee you there."
    assert all(word.end <= len(PARAGRAPH) for word in fast(text, top=3).selection)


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
        ("Sales grew 23% last year", 2, ["23%"]),
        ("Up 23% to $4.2M today", 1, ["23%"]),
        ("In 2020 people stayed home", 1, ["2020"]),
        ("Do not wait but act", 4, ["act"]),
        ("Nunca dejes de soñar", 3, ["soñar"]),
    ],
)
def test_a_word_brings_its_phrase_and_no_more(text, best, expected):
    scores = [0.9 if index == best else 0.01 for index in range(len(text.split()))]
    assert by_rule(text, scores, top=1) == by_rule(text, scores) == expected


def test_a_negation_comes_along_in_the_texts_own_language():
    spanish = replace(document("Nunca dejes de soñar", scores=[0.1, 0.1, 0.1, 0.7]), language="es")
    assert chosen(select(spanish, RULE, Choices(top=1))) == ["Nunca", "soñar"]


@pytest.mark.parametrize("model", ["fast", "prose"])
def test_the_meaning_cases_pass(request, model):
    emphasizer = request.getfixturevalue(model)
    cases = read_cases(CASES / "meaning.jsonl") + read_cases()
    assert [case["text"] for case in cases if any(faults(emphasizer, case))] == []


def test_an_attribution_is_not_scored_with_the_body(fast):
    quote = "Small doors open onto large rooms."
    credited = fast(f"{quote}\n— Ada Finch")
    assert [w.score for w in credited.words[:7]] == [w.score for w in fast(quote).words]
    assert [word.role for word in credited.words[6:]] == ["body", *["attribution"] * 3]


WORDS = [*"not never don't go far , . or but New York May 5 days 50% off 7 PM — #tag".split(), "\n"]  # noqa: SIM905
AMOUNTS = st.one_of(
    st.just({}),
    st.fixed_dictionaries({"top": st.integers(0, 9)}),
    st.fixed_dictionaries({"density": st.floats(0, 1)}),
    st.fixed_dictionaries(
        {"top": st.integers(0, 9), "never": st.sampled_from(["not", "York", "5"])}
    ),
)


@given(st.lists(st.sampled_from(WORDS), max_size=30).map(" ".join), AMOUNTS, st.randoms())
def test_no_selection_cuts_a_phrase_or_drops_a_negation(fast, text, amount, draws):
    scored = fast(text)
    strengths = (draws.random() for _ in scored.words)
    words = tuple(
        replace(w, score=s, strength=s) for w, s in zip(scored.words, strengths, strict=True)
    )
    selected = select(replace(scored, words=words), RULE, Choices.of(**amount)).words
    links = Links.of(scored)
    for phrase in links.phrases.values():
        assert len({selected[index].selected for index in phrase.words}) == 1
    for index, negation in links.negations.items():
        assert selected[negation].selected or not selected[index].selected


@pytest.mark.parametrize("unit", ["go far ", "not ", "no a, ", "New York ", "1 000 ", "May 5 "])
@pytest.mark.parametrize("amount", [{}, {"density": 1}, {"top": 9999, "never": "5"}], ids=str)
def test_the_work_of_selecting_grows_in_step_with_the_text(unit, amount):
    """Counted in calls, which unlike time are the same on every machine."""

    def calls(repeats):
        count, scored = [0], document(unit * repeats, scores=[0.5] * (3 * repeats))
        sys.setprofile(lambda *_: count.append(count.pop() + 1))
        try:
            select(scored, RULE, Choices.of(**amount))
        finally:
            sys.setprofile(None)
        return count[0]

    calls(1)
    assert calls(1000) < 12 * calls(100)


def test_density_is_a_share_of_the_words():
    scores = [index / 20 for index in range(20)]
    assert [len(by_rule("go " * 20, scores, density=d)) for d in (0, 0.01, 0.25, 1)] == [
        0,
        1,
        5,
        20,
    ]


def test_always_and_never_take_words_and_phrases_in_any_case(fast):
    text = "Fresh bread and strong coffee at the Old Mill"
    assert "the" in chosen(fast(text, always=["THE"]))
    assert chosen(fast(text, top=0, always="strong coffee")) == ["strong", "coffee"]
    (best,) = fast("Choose joy today").top(1)
    (other,) = chosen(fast("Choose joy today", top=1, never=[best.text]))
    assert other != best.text
    assert not {"Old", "Mill"} & set(chosen(fast(text, density=1, never=["mill"])))


def test_keep_bold_takes_the_marks_as_the_selection(fast):
    kept = fast("Do not **drink** the tap **water**", keep_bold=True)
    assert (kept.text, chosen(kept)) == ("Do not drink the tap water", ["drink", "water"])
    assert fast("No marks here", keep_bold=True).selection == []


@pytest.mark.parametrize(
    "options",
    [
        {"density": 15},
        {"top": 1, "density": 0.5},
        {"top": 1, "keep_bold": True},
        {"always": ["Go"], "never": ["go"]},
        {"never": [" "]},
    ],
)
def test_choices_that_cannot_hold_are_refused(fast, options):
    with pytest.raises(EmphasisError):
        fast("Go far", **options)


def test_ssml_stresses_one_strong_phrase_in_full_and_takes_a_voice():
    marked = document("go far and stay", {"go", "stay"}, [0.9, 0.1, 0.1, 0.8])
    spoken = export(marked, "ssml", voice='a"b')
    assert '<voice name="a&quot;b"><emphasis level="strong">go<' in spoken
    assert '<emphasis level="moderate">stay<' in spoken
    assert "%" not in export(marked, "ssml-prosody")
    assert "strong" not in export(document("go far", {"go"}, [0.4, 0.1]), "ssml")
