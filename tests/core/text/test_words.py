import pytest
from hypothesis import given

from emphasis_core.text.words import find_words
from tests.support.strategies import any_text


def words(text):
    return [text[start:end] for start, end in find_words(text)]


@pytest.mark.parametrize(
    "word",
    ["Don’t", "CAN'T", "y'all", "cannot", "self-doubt", "#Monday", "@studio", "9:30", "$35",
     "50%", "3.99", "U.S.", "hi@example.com", "www.example.com/a_b?c=1",
     "naïve", "nai\u0308ve", "👩‍🚀", "🇳🇿", "👍🏽", "9am",
     "$49.99", "220°C", "20–30%", "1/2", "AT&T", "C++", "Dr.", "a.m.", "example.com/a-b", "..."],
)  # fmt: skip
def test_what_a_reader_sees_as_one_word_is_one(word):
    assert words(f"a {word} b") == ["a", word, "b"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("“Go,” she said.", ["“", "Go", ",", "”", "she", "said", "."]),
        ("wait—now…or never", ["wait", "—", "now", "…", "or", "never"]),
        ("yes!no🚀go", ["yes", "!", "no", "🚀", "go"]),
        ("a\u200bb\0c", ["a", "b", "c"]),
        ("Stay❤️strong 👍🏽great", ["Stay", "❤️", "strong", "👍🏽", "great"]),
        ("ready?let's go", ["ready", "?", "let's", "go"]),
        ("(see www.example.com/a).", ["(", "see", "www.example.com/a", ")", "."]),
        ("👩‍🚀今日は良い天気", ["👩‍🚀", "今日", "は", "良い", "天気"]),
        ("สวัสดีตอนเช้า", ["สวัสดี", "ตอน", "เช้า"]),
        ("Dream.Plan.Do", ["Dream", ".", "Plan", ".", "Do"]),
    ],
)
def test_marks_are_cut_from_words(text, expected):
    assert words(text) == expected


@given(any_text)
def test_words_are_in_order_and_miss_no_letter(text):
    spans = find_words(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert all(start < end and not text[start].isspace() for start, end in spans)
    assert list(filter(str.isalnum, "".join(words(text)))) == list(filter(str.isalnum, text))
