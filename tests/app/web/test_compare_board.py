"""Compare's board as the server draws it for a newcomer, who has no backbone."""

import csv
import json
import re

import html5lib
import pytest

from emphasis_app.web.compare.board import Comparer
from emphasis_app.web.compare.dev_text import DevText
from emphasis_app.web.compare.tab import server_functions
from emphasis_app.web.compare.table import board_table
from emphasis_app.web.services.downloads import Downloads
from emphasis_app.web.services.loader import Loader
from emphasis_app.web.services.measurements import DevTexts
from emphasis_app.web.services.model_cache import ModelCache
from emphasis_app.web.widgets.heatmap import top_ranks
from emphasis_core import Emphasizer
from emphasis_core.comparison.rows import Row, compare_scores
from emphasis_core.comparison.scoring import find_ensemble
from emphasis_core.comparison.stored import example_texts
from emphasis_core.document import Structure
from emphasis_core.models.catalog import find_model
from emphasis_core.text.splitting import split_text
from tests.support.making import document
from tests.support.pages import expected_scores
from training.analysis.stored import read_analysis
from training.data.corpus import read_corpus
from training.data.typed import plain_document

OWN = "My own words, which no model has stored"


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


def test_a_newcomers_own_text_is_read_by_every_embedded_model(draw, fast, prose):
    rows, _ = draw(text=OWN, also=["fast", "prose"])
    for model in (fast, prose):
        assert scores(rows[model.name]) == expected_scores(model(OWN))
    assert scores(rows["DistFuse"]) == expected_scores(Emphasizer.load("distfuse-small")(OWN))
    assert list(rows)[:4] == ["DistFuse", "e5-small-v2-lora", "flan-t5-small", "distilgpt2"]


def test_no_row_shows_a_text_other_than_the_visitors(draw):
    rows, table = draw(text=OWN, model="distfuse")
    assert ([scores(row) for row in rows.values() if scores(row)], table) == ([], "")


def test_a_words_sum_has_the_score_of_its_tooltip(draw):
    rows, _ = draw(
        text=next(text for text in example_texts() if "n’t" in text),
        model="distfuse",
        word=0,
        shows_sums=True,
    )
    for name in ("gpt2", "roberta-base", "max pool", "min pool"):
        cell = "".join(rows[name].find(".//*[@class='sum']").itertext())
        assert f"× {scores(rows[name])[0][1]} =" in cell
        assert ("rescaled" in cell) == name.endswith("pool")


def test_the_table_has_the_rows_that_are_shown(draw):
    rows, table = draw(
        text=example_texts()[0], model="distfuse", off=["gpt2"], also=["two-stage"], shows_sums=True
    )
    header, *lines = csv.reader(table.splitlines(), dialect="excel-tab")
    lines[0][0] = "DistFuse"
    unticked = {"gpt2", "fast", "prose", "multilingual", "distfuse-small"}
    assert {name for name, *_ in lines} == rows.keys() - unticked
    for name, _, *cells in lines:
        assert list(map(list, zip(header[2:], cells, strict=True))) == scores(rows[name])
    assert sum(float(line[1][:-1] or 0) for line in lines) == pytest.approx(100, abs=0.3)


def test_the_table_tells_passages_and_an_author_apart(fast):
    table = board_table([Row("fast", None, fast("Be yourself.\n\n— Oscar Wilde"))])
    words, passages, _ = csv.reader(table.splitlines(), dialect="excel-tab")
    by_word = dict(zip(words, passages, strict=True))
    assert (by_word["yourself"], by_word["Wilde"]) == ("1", "2 (attribution)")


def test_a_table_of_some_backbones_does_not_call_them_distfuse(draw):
    names = [
        [line[0] for line in csv.reader(draw(text=OWN, off=off)[1].splitlines(), "excel-tab")][1]
        for off in ([], ["distilgpt2"])
    ]
    assert names == ["DistFuse", "DistFuse, fusing 2 of 3 backbones"]


def test_annotators_who_tie_share_a_place():
    marked = document("a b c d e", scores=[0.4, 0.2, 0.2, 0.2, 0])
    assert top_ranks(marked, marked.ranking()) == {0: 1, 1: 2, 2: 2, 3: 2}


@pytest.mark.parametrize("model", ["distfuse", "distfuse-small"])
def test_both_tabs_the_command_and_the_card_agree_on_every_dev_text(model, corpus, cli):
    dev, folder = DevTexts(read_corpus(corpus / "dev.txt")), find_model(model)
    ensemble, analysis = find_ensemble(model), read_analysis(folder)
    in_models = {"DistFuse": analysis.system, **analysis.fusion.backbones}
    for index, typed in enumerate(dev.typed):
        stored = DevText(index, typed, []).findings(ensemble).values()
        members = {name: own for row in stored for name, own in row.arrays.items()}
        passages = split_text(typed.text)
        rows = compare_scores(ensemble, ensemble.groups, typed.text, passages, members, Structure())
        for row in (rows.fused, *rows.backbones):
            shown = plain_document(typed, in_models[row.name].scores[index])
            assert row.top == shown.ranking()[:3], (index, row.name)
    reported = {
        row["name"]: row["mean"] for row in json.loads(cli("report", model, "--json"))["ranking"]
    }
    card = (folder / "README.md").read_text("utf-8")
    for name, predictions in in_models.items():
        mean = predictions.matches.mean
        assert reported[model if name == "DistFuse" else name] == pytest.approx(mean, abs=0.001)
        assert re.search(rf"\| {name} \| [^|]+ \| {mean:.1f} \(", card)
