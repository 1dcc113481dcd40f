import json
from itertools import groupby

import numpy as np
import pytest

from emphasis_core import EmphasisError
from emphasis_core.models.catalog import find_model
from training.data.corpus import read_corpus
from training.data.folds import make_folds
from training.data.sources import read_corpora
from training.evaluation.corpora import slide_matches
from training.evaluation.report import read_report

SLIDES = (
    "S-0-0-0\tBig\tB|B\nS-0-0-1\tnews\tO|B\nS-0-1-2\t•\tO|O\nS-0-1-3\tsmall\tO|O\n\n"
    "S-1-0-0\tGo\tO|O\nS-1-0-1\tfar\tB|B\n"
)


@pytest.fixture
def gold(tmp_path):
    (tmp_path / "slides.txt").write_text(SLIDES, "utf-8")
    return tmp_path / "slides.txt"


def test_a_slide_is_read_by_line_and_scored_whole(gold):
    lines = read_corpus(gold)
    assert [(line.slide, line.place) for line in lines] == [
        ("S-0", (0, 2)),
        ("S-0", (1, 2)),
        ("S-1", (0, 1)),
    ]
    right, wrong = ([np.array(s) for s in ([0.5, 0.1], [0.0, x], [0.1, 0.2])] for x in (0.4, 0.6))
    assert [slide_matches(lines, scores).mean for scores in (right, wrong)] == [100, 50]


def test_a_prediction_file_keeps_slides_together(cli, gold, tmp_path):
    cli("predict", gold, "--model", "prose", "--output", tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text("utf-8").strip().count("\n\n") == 1
    scores = json.loads(cli("evaluate", gold, "--predictions", tmp_path / "out.txt", "--json"))
    assert scores == json.loads(cli("evaluate", gold, "--model", "prose", "--json"))
    assert {"match_10", "lines"} <= scores.keys()


def test_folds_keep_a_slide_together(cli, slides, monkeypatch):
    monkeypatch.setenv("EMPHASIS_SLIDES", str(slides))
    assert cli("data", "slides").strip() == str(slides)
    lines = read_corpora(["slides"]).train
    assert sum(len(line.tokens) for line in lines) == 96_934
    folds = [{lines[index].slide for index in split.held_out} for split in make_folds(lines, 5, 0)]
    assert sum(map(len, folds)) == len(set().union(*folds))
    assert len(list(groupby(line.slide for line in lines))) == 1241


def test_a_corpus_that_is_missing_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("EMPHASIS_SLIDES", str(tmp_path))
    with pytest.raises(EmphasisError, match="emphasis data slides"):
        read_corpora(["slides"])


def test_prose_beats_the_longest_word_on_every_corpus():
    report = read_report(find_model("prose"))
    results = {result.corpus: result for result in report.corpora}
    assert all(result.model.value > result.longest_word.value for result in results.values())
    assert results["slides, by line"].model.value >= 70
    assert results["slides, whole"].model.value >= 47
