"""Compare's board as the server draws it for a newcomer, who has no backbone."""

import csv
from dataclasses import replace

import html5lib
import pytest

from emphasis_app.web.compare.board import Comparer, Request
from emphasis_app.web.compare.tab import server_functions
from emphasis_app.web.compare.table import board_table
from emphasis_app.web.compare.view import comparison_view
from emphasis_app.web.services.downloads import Downloads
from emphasis_app.web.services.loader import Loader
from emphasis_app.web.services.model_cache import ModelCache
from emphasis_core.comparison.rows import Row
from emphasis_core.comparison.stored import example_texts
from tests.support.pages import expected_scores


def new_comparer():
    models = ModelCache()
    return Comparer(models, Downloads(), Loader(models))


@pytest.fixture
def draw(tmp_path, monkeypatch):
    """Does what the browser does: it keeps each row that is scored, and asks again."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    draw, *_ = server_functions(new_comparer())

    def drawn(**request):
        request["findings"] = {}
        while (answer := draw([request, None]))["more"]:
            request["findings"] |= answer["findings"]
        page = html5lib.parse(answer["html"], namespaceHTMLElements=False)
        rows = {row.get("aria-label"): row for row in page.iterfind(".//*[@role='group']")}
        return rows, answer["table"]

    return drawn


def scores(row):
    return [[word.text, word.get("data-score")] for word in row.iterfind(".//*[@data-score]")]


def test_a_single_model_reads_the_example_that_stands_in(draw, fast, prose):
    rows, _ = draw(text="My own words", also=["fast", "prose"])
    for model in (fast, prose):
        assert scores(rows[model.name]) == expected_scores(model(example_texts()[0]))


def test_a_words_sum_has_the_score_of_its_tooltip(draw):
    rows, _ = draw(text=next(text for text in example_texts() if "n’t" in text), word=0)
    for name in ("gpt2", "roberta-base", "max pool", "min pool"):
        cell = "".join(rows[name].find(".//*[@class='sum']").itertext())
        assert f"× {scores(rows[name])[0][1]} =" in cell
        assert ("rescaled" in cell) == name.endswith("pool")


def test_the_table_has_the_rows_that_are_shown(draw):
    rows, table = draw(text=example_texts()[0], off=["gpt2"], also=["two-stage"])
    header, *lines = csv.reader(table.splitlines(), dialect="excel-tab")
    assert {name for name, *_ in lines} == rows.keys() - {"gpt2", "fast", "prose", "multilingual"}
    for name, _, *cells in lines:
        assert list(map(list, zip(header[2:], cells, strict=True))) == scores(rows[name])
    assert sum(float(line[1][:-1] or 0) for line in lines) == pytest.approx(100, abs=0.3)


def test_the_table_tells_passages_and_an_author_apart(fast):
    table = board_table([Row("fast", None, fast("Be yourself.\n\n— Oscar Wilde"))])
    words, passages, _ = csv.reader(table.splitlines(), dialect="excel-tab")
    by_word = dict(zip(words, passages, strict=True))
    assert (by_word["yourself"], by_word["Wilde"]) == ("1", "2 (attribution)")


@pytest.mark.usefixtures("draw")
def test_the_notice_asks_only_for_what_is_lacking():
    comparer = new_comparer()
    html = comparison_view(comparer.board(Request(text="My own words")))["html"]
    assert "Your own text needs a backbone to read it" in html
    empty = comparer.board(Request(text=""))
    downloaded = [replace(contender, missing=[]) for contender in empty.backbones]
    html = comparison_view(replace(empty, backbones=downloaded))["html"]
    assert "Type a text to see your own" in html
    assert "needs a backbone" not in html
