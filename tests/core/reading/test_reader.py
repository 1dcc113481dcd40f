"""Roles, joins and context, from a stand-in whose outputs are known."""

import numpy as np
import pytest

from emphasis_core.models.protocol import Model
from emphasis_core.models.settings import SpanSettings
from emphasis_core.models.spans import SpanModel
from emphasis_core.reading.reader import score_texts

LONG = "This paragraph has rather more than ten words, so it is read for itself."


class Spelling(SpanModel):
    """Takes `Ada` and `Finch` for an author, is unsure of `de`, and joins `York`."""

    settings = SpanSettings()

    def __init__(self):
        self.read = []

    def outputs(self, passages):
        self.read += [passage.with_line_marks().text for passage in passages]
        return [np.array(list(map(self.row, p.tokens)), np.float32) for p in passages]

    def row(self, token):
        author = {"Ada": 0.99, "Finch": 0.99, "de": 0.3, "Rose": 0.7}.get(token, 0.01)
        return [0.5, 0.5, 0.5, token == "York", 1 - author, author, 0]


class Lengths(Model):
    def predict(self, passages):
        return [np.array([len(t) / 10 for t in p.tokens], np.float32) for p in passages]


def read(text, genre="typed"):
    model = Spelling()
    (document,) = score_texts([text], model, "whole", "test", genre)
    return document, model.read


def with_role(document, role):
    return [word.text for word in document.words if word.role == role]


def test_a_role_holds_through_a_doubtful_word_and_does_not_start_on_one():
    assert with_role(read("Go far\nAda de Finch")[0], "attribution") == ["Ada", "de", "Finch"]
    assert with_role(read("Plant a Rose today")[0], "attribution") == []


def test_the_body_is_read_again_without_its_author_and_otherwise_once():
    assert read("Go far\nAda Finch")[1] == ["Go far • Ada Finch", "Go far", "Ada finch"]
    assert read("Go far\nand rest")[1] == ["Go far • and rest"]


def test_captions_have_no_authors():
    assert with_role(read("Go far\nAda Finch", "captions")[0], "attribution") == []


def test_a_short_paragraph_is_read_with_its_neighbour_and_stays_a_passage_of_its_own():
    document, passages = read(f"A heading\n\n{LONG}\n\n{LONG} Again.\n\nThanks")
    assert passages == [f"A heading • {LONG}", f"{LONG} Again. • Thanks"]
    totals = np.bincount([w.passage for w in document.words], [w.score for w in document.words])
    assert totals == pytest.approx([1] * 4)


def test_a_model_without_joins_and_roles_borrows_them_and_keeps_its_scores():
    texts = ["Try New York now\nAda Finch"]
    (document,) = score_texts(texts, Lengths(), "paragraph", "test", span_model=Spelling())
    assert [word.join for word in document.words[:3]] == [0, 0, 1]
    assert with_role(document, "attribution") == ["Ada", "Finch"]
    assert [word.score for word in document.words[:4]] == pytest.approx(
        [3 / 13, 3 / 13, 4 / 13, 3 / 13]
    )


@pytest.mark.parametrize(
    ("text", "details"),
    [
        ("Order at bakery.de or acme.dev today", ["bakery.de", "acme.dev"]),
        ("Write to jobs@example.org or @us", ["jobs@example.org", "@us"]),
        ("Our #sale is on! #bread #local\nSee you", ["#bread", "#local"]),
        ("It costs 4.50, e.g. at 9 a.m.", []),
    ],
)
def test_addresses_handles_and_closing_hashtags_are_details(text, details):
    assert with_role(read(text)[0], "detail") == details


def test_a_run_of_symbols_longer_than_a_backbone_reads_is_scored(fast):
    text = "\n".join(["a.b/c-d_e=f&g+h~i"] * 60)
    assert np.isfinite([word.strength for word in fast(text).words]).all()
