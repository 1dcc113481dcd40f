import json

import pytest

from emphasis_core.models.catalog import list_models
from tests.support.making import missing
from training.analysis.measured import MeasuredModel
from training.data.corpus import read_corpus
from training.data.example import fingerprint
from training.data.typed import FORMS
from training.evaluation.metric import Matches
from training.evaluation.published import QUOTES_DEV
from training.evaluation.report import read_report


@pytest.fixture(scope="module")
def answers():
    return {}


@pytest.fixture
def evaluate(cli, corpus, answers):
    """The same command is run only once."""

    def scores(*arguments):
        if arguments not in answers:
            answers[arguments] = cli("evaluate", corpus / "dev.txt", "--json", *arguments)
        return json.loads(answers[arguments])

    return scores


def test_data_checks_a_folder_that_has_the_corpus(cli, corpus, monkeypatch):
    monkeypatch.setenv("EMPHASIS_CORPUS", str(corpus))
    assert cli("data").strip() == str(corpus)


def test_the_metric_agrees_with_the_organisers_scorer(evaluate, corpus):
    if not (predictions := corpus / "iitk-xlnet-dev-predictions.txt").exists():
        missing("the IITK team's released predictions beside the corpus")
    expected = {
        "match_1": 73.469,
        "match_2": 79.576,
        "match_3": 84.754,
        "match_4": 86.667,
        "mean": 81.116,
    }
    scores = evaluate("--predictions", predictions)
    assert {name: scores[name] for name in expected} == pytest.approx(expected, abs=5e-4)
    assert all(scores[f"{name}_low"] < scores[name] < scores[f"{name}_high"] for name in expected)


def test_against_gives_a_paired_difference_from_a_model_or_a_file(cli, evaluate, corpus):
    theirs = corpus / "iitk-xlnet-dev-predictions.txt"
    scores = evaluate("--model", "fast", "--against", theirs)
    assert scores["difference"] == pytest.approx(scores["mean"] - 81.116, abs=1e-3)
    paired = scores["difference_high"] - scores["difference_low"]
    assert 0 < paired < scores["mean_high"] - scores["mean_low"]
    printed = cli("evaluate", corpus / "dev.txt", "--model", "fast", "--against", "fast")
    assert printed.splitlines()[-1] == "difference  0.000 (0.00 to 0.00)"
    assert all(" to " in line for line in printed.splitlines())


def test_published_scores_are_tied_to_the_corpus_dev_set(corpus):
    assert fingerprint(read_corpus(corpus / "dev.txt")) == QUOTES_DEV


def test_fast_scores_what_its_report_says_also_through_a_prediction_file(
    cli, evaluate, corpus, tmp_path
):
    shipped, original = (
        result.dev["mean"].value for result in read_report(list_models()[0].folder).results
    )
    cli("predict", corpus / "dev.txt", "--model", "fast", "--output", tmp_path / "dev.txt")
    assert evaluate("--predictions", tmp_path / "dev.txt") == evaluate("--model", "fast")
    assert evaluate("--model", "fast")["mean"] == pytest.approx(
        shipped, abs=0.2
    )  # Processors round differently.
    assert abs(shipped - original) <= 0.3


def test_typed_text_scores_like_treebank_text_in_any_letter_case(evaluate):
    scores = {form: evaluate("--model", "fast", "--form", form)["mean"] for form in FORMS}
    assert scores["typed"] == pytest.approx(evaluate("--model", "fast")["mean"], abs=1.0)
    assert scores == pytest.approx(dict.fromkeys(FORMS, scores["typed"]), abs=1.5)


def test_the_unlabelled_test_file_can_be_predicted(cli, corpus, tmp_path):
    cli("predict", corpus / "test.txt", "--output", tmp_path / "test.txt")
    assert len(read_corpus(tmp_path / "test.txt", labelled=False)) == 743


def test_shipped_dev_scores_follow_from_their_stored_predictions(corpus):
    dev = read_corpus(corpus / "dev.txt")
    for entry, floor in zip(list_models(), (78.5, 81.0, 78.6, 78.0), strict=False):
        stored = MeasuredModel.read(entry, dev).analysis.system
        mean = Matches.of([example.shares for example in dev], stored.scores).mean
        assert (mean, stored.matches.mean) == pytest.approx([entry.config.dev_score] * 2, abs=0.1)
        assert entry.config.dev_score >= floor
