import pytest

from emphasis_core.text.passage import MAX_PASSAGE_BYTES
from emphasis_core.text.splitting import split_text
from emphasis_core.text.words import find_words
from training.data.example import Example


def passages(text):
    return [typed_passage.passage.text for typed_passage in split_text(text)]


@pytest.mark.parametrize(
    ("typed", "treebank", "read"),
    [
        ("Don’t stop (ever)!", "Do n't stop -LRB- ever -RRB- !", "Don't stop (ever)!"),
        ('She said "it\'s fine"', "She said `` it 's fine ''", 'She said "it\'s fine"'),
        (
            "You cannot lose—save $5, or 10%…",
            "You can not lose -- save $ 5 , or 10 % ...",
            "You cannot lose -- save $5, or 10%...",
        ),
        ("A plain ‘no’ works", "A plain ` no ' works", "A plain 'no' works"),
    ],
)
def test_typed_and_corpus_text_reach_a_model_in_one_form(typed, treebank, read):
    tokens = tuple(treebank.split())
    assert split_text(typed)[0].passage == Example(tokens, tokens).passage
    assert passages(typed) == [read]


@pytest.mark.parametrize("gap", ["\n\n", "\r\n\r\n", "\n \t\n", "\r\r", "\u2029"])
def test_a_blank_line_ends_a_passage(gap):
    assert passages(f"One two{gap}Three four") == ["One two", "Three four"]


def test_a_long_text_splits_at_sentence_ends():
    sentence = "“Nine short words make up this whole sentence here.”"
    assert [p.count("Nine") for p in passages(" ".join([sentence] * 9))] == [4, 4, 1]
    assert all(p.endswith('."') for p in passages(" ".join([sentence] * 9)))


@pytest.mark.parametrize("word", ["on", "extraordinarily", "千里之行始于足下" * 4])
def test_a_text_with_no_sentence_ends_is_never_truncated(word):
    typed_passages = split_text(f"{word} " * 333)
    assert sum(len(typed_passage.words) for typed_passage in typed_passages) == 333 * len(
        find_words(word)
    )
    assert (
        max(len(typed_passage.passage.text.encode()) for typed_passage in typed_passages)
        <= MAX_PASSAGE_BYTES
    )


@pytest.mark.parametrize(
    "text", ["I CAN'T WAIT. YOU CANNOT", "I Can't Wait. You Cannot", "i can't wait. you cannot"]
)
def test_uniform_letter_case_becomes_sentence_case(text):
    assert passages(text) == ["I can't wait. You cannot"]


@pytest.mark.parametrize("text", ["Work HARD and rest", "Work HARD And Rest"])
def test_one_word_in_capitals_keeps_them(text):
    assert passages(text) == ["Work HARD and rest"]


def test_an_abbreviation_or_a_line_break_does_not_end_a_sentence():
    sentence = "We will all meet Dr. Lee at\nThe Mill by 9 a.m. Monday, come rain or shine."
    assert [p.count("Lee") for p in passages(" ".join([sentence] * 3))] == [2, 1]
    assert all(p.endswith("shine.") for p in passages(" ".join([sentence] * 3)))


def test_a_script_without_spaces_is_read_without_them():
    assert passages("千里之行，始于足下。") == ["千里之行,始于足下。"]
