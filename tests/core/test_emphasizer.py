import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, groupby, islice

import pytest
from hypothesis import given

from emphasis_core import EmphasisError
from tests.support.strategies import any_text

TEXTS = [
    "Go",
    "",
    "Stay wildly curious",
    "Keep going kindly",
    "Rest.\n\nThen rise, and don't look back.",
]


@given(any_text)
def test_any_string_gives_words_that_slice_back_and_finite_shares(fast, text):
    document = fast(text)
    assert document.text == text
    for word in document.words:
        assert text[word.start : word.end] == word.text
        assert math.isfinite(word.score)
        assert 0 <= word.score <= 1
    assert all(any(map(str.isalnum, phrase.text)) for phrase in document.phrases)
    for _, words in groupby(document.words, lambda word: word.passage):
        assert sum(word.score for word in words) == pytest.approx(1, abs=1e-5)


def test_scores_do_not_depend_on_the_batch(fast):
    for text, piped in zip(TEXTS * 9, fast.pipe(TEXTS * 9), strict=True):
        assert [w.score for w in piped.words] == pytest.approx(
            [w.score for w in fast(text).words], abs=1e-6
        )


def test_threads_can_share_an_emphasizer(fast):
    texts = [f"Day {number}: don't (ever) stop-{number}!" for number in range(60)]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(fast, texts)) == list(map(fast, texts))


def test_pipe_is_lazy(fast):
    documents = fast.pipe((f"Day {number}" for number in count()), batch_size=4)
    assert [document.text for document in islice(documents, 2)] == ["Day 0", "Day 1"]


def test_top_gives_the_best_words_first(fast):
    document = fast("The secret of the garden is patience!")
    scores = [word.score for word in document.top(99)]
    assert scores == sorted(scores, reverse=True)
    assert len(scores) == 7
    assert {word.text for word in document.top(3)} == {"secret", "garden", "patience"}


def test_one_word_in_capitals_gains(fast):
    assert (
        fast("We build THINGS that last").words[2].score
        > fast("We build things that last").words[2].score
    )


def test_the_limit_is_20000_characters(fast):
    assert len(fast("word " * 4000).words) == 4000
    with pytest.raises(EmphasisError, match=r"20,001 characters.*20,000"):
        fast("a" * 20_001)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda e: e(None),
        lambda e: e.pipe("one text"),
        lambda e: e("Go", top=-1),
        lambda e: e.pipe([], batch_size=0),
    ],
)
def test_misuse_is_a_clear_error(fast, misuse):
    with pytest.raises(EmphasisError):
        misuse(fast)


def test_the_fast_model_imports_no_heavy_library():
    code = (
        "import sys; from emphasis_core import Emphasizer; Emphasizer.load()('Go on, go!');"
        "print(*sys.modules)"
    )
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    heavy = {"torch", "spacy", "transformers", "gradio", "pandas", "optuna", "training"}
    assert heavy.isdisjoint(imported)


def test_a_batch_spread_over_threads_comes_back_in_order(fast, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    texts = [" ".join(["Walk", *["very"] * (n % 9), "far", str(n)]) for n in range(60)]
    for together, alone in zip(fast.pipe(texts), map(fast, texts), strict=True):
        assert [w.score for w in together.words] == pytest.approx(
            [w.score for w in alone.words], abs=1e-4
        )
