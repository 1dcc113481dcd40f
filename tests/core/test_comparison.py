import json
import shutil

import numpy as np
import pytest

from emphasis_core import Emphasizer
from emphasis_core.comparison.rows import compare_scores
from emphasis_core.comparison.scoring import compare, find_ensemble
from emphasis_core.comparison.single import SingleFindings, Steps
from emphasis_core.comparison.stored import (
    example_texts,
    store_examples,
    stored_findings,
    stored_single,
)
from emphasis_core.document import Structure
from emphasis_core.models.catalog import Entry, find_model
from emphasis_core.models.protocol import Ranking
from emphasis_core.reading.reader import split_by_role
from emphasis_core.text.splitting import split_text
from tests.support.tiny import FAMILIES

TEXT = "Small habits don't build tall houses.\n\nThey build streets."


def test_the_fused_row_is_what_the_model_itself_gives(cli, fused_run):
    record = json.loads(cli("compare", TEXT, "--model", fused_run.folder, "--json"))
    document, rows = Emphasizer.load(fused_run.folder)(TEXT), record["rows"]
    pooled = ["mean pool", "max pool", "min pool", "plain average", "DistFuse"]
    assert [row["name"] for row in rows] == [*FAMILIES, *pooled]
    assert record["words"] == [word.text for word in document.words]
    assert rows[-1]["scores"] == pytest.approx([word.score for word in document.words])
    assert rows[-1]["top"] == [word.text for word in document.top(3)]
    assert sum(row["weight"] or 0 for row in rows) == pytest.approx(1)


def test_a_words_terms_add_up_to_its_fused_score(fused_run):
    comparison = compare(find_ensemble(fused_run.folder), "Go far\n\nStay near home", "bert, t5")
    sums = [sum(term.weight * term.share for term in comparison.terms(n)) for n in range(5)]
    assert comparison.sharpness == 1
    assert sums == pytest.approx([word.score for word in comparison.fused.document.words])


@pytest.mark.parametrize("command", ["suggest", "compare"])
def test_a_missing_backbone_is_reported_before_any_member_loads(
    refusal, fused_run, tmp_path, command
):
    folder = shutil.copytree(fused_run.model_folder, tmp_path / "model")
    first, *_, last = find_ensemble(folder).entry.members
    (first.folder / "weights.safetensors").write_bytes(b"This would fail to load")
    config = json.loads((last.folder / "config.json").read_text())
    config["backbone"]["name"] = "nobody/absent"
    (last.folder / "config.json").write_text(json.dumps(config))
    assert "Cannot get the backbone nobody/absent" in refusal(command, "Go", "--model", folder)


def test_the_commands_table_tells_a_repeated_word_apart(cli):
    fused = cli("compare", "Fear, fear itself", "--model", "distfuse-small").splitlines()[-2]
    assert "Fear (1 of 2)" in fused
    assert "fear (2 of 2)" in fused


def test_an_empty_text_has_rows_without_words(cli, fused_run):
    record = json.loads(cli("compare", " ", "--model", fused_run.folder, "--json"))
    assert record["words"] == record["rows"][-1]["scores"] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--model", "fast"], "single model"),
        (["--backbones", "gpt2,gpt3"], "no backbone 'gpt3'. Use roberta-base"),
        (["--backbones", ","], "No backbone was named"),
    ],
)
def test_a_wrong_name_is_refused_before_any_download(refusal, arguments, message):
    assert message in refusal("compare", "Go", *arguments)


def test_stored_scores_are_the_real_ones_and_lapse_with_the_weights(fused_run, tmp_path):
    folder, text = shutil.copytree(fused_run.model_folder, tmp_path / "model"), example_texts()[3]
    store_examples(Entry.read("copy", folder))
    (stored,) = stored_findings(Entry.read("copy", folder), text)["bert"].arrays["bert-2"]
    member = Emphasizer.load(folder / "members" / "bert-2")._model
    np.testing.assert_allclose(stored, member.predict([split_text(text)[0].passage])[0], rtol=1e-4)
    shutil.copytree(folder / "members/bert-1", folder / "members/bert-2", dirs_exist_ok=True)
    assert stored_findings(Entry.read("copy", folder), text) == {}


@pytest.mark.parametrize("text", example_texts(), ids=range(12))
def test_each_example_is_stored_and_divides_the_shipped_backbones(text):
    ensemble = find_ensemble("distfuse")
    assert split_by_role(text, "paragraph")[0] == split_text(text), "store the examples again"
    rows = stored_findings(ensemble.entry, text).values()
    scores = {name: own for row in rows for name, own in row.arrays.items()}
    comparison = compare_scores(
        ensemble, ensemble.groups, text, split_text(text), scores, Structure()
    )
    assert any(set(row.top) != set(comparison.fused.top) for row in comparison.backbones)
    assert stored_single(Entry.read("two-stage", find_model("two-stage")), text).steps
    for word in range(len(comparison.fused.document.words)):
        terms = {term.name: term for term in comparison.terms(word)}
        shown = {row.name: row.document.words[word] for row in comparison.rows}
        assert all(term.share == shown[name].score for name, term in terms.items())
        lowest, mean, highest = (f"{pool} pool" for pool in ("min", "mean", "max"))
        assert (
            terms[lowest].before_rescaling <= terms[mean].share <= terms[highest].before_rescaling
        )
        assert shown[lowest].strength <= shown[mean].strength <= shown[highest].strength


@pytest.mark.parametrize("name", ["prose", "fast"])
def test_a_single_models_row_is_what_it_gives_anywhere_else(name):
    model, text = Emphasizer.load(name), "We can’t stay. Sales rose 20%.\nCall us today\n— Ann Lee"
    row = SingleFindings.of(text, model._model, model._config.passages).document(name)
    assert [(w.text, w.score, w.strength, w.role) for w in row.words] == [
        (w.text, w.score, w.strength, w.role) for w in model(text).words
    ]


def test_two_stage_steps_name_words_as_they_were_typed():
    text = "Go on, I can’t, I don’t go"
    (passage,) = split_text(text)  # Go on , I ca n't , I do n't go
    first = np.array([5, 0, 0, 0, 4, 3, 0, 0, 0, 2, 1], np.float32)
    steps = Steps.of(text, passage, Ranking(first, [0, 4, 5, 9, 10], np.ones((5, 5)), -first))
    names = ["Go (1 of 2)", "can’t (part 1)", "can’t (part 2)", "don’t", "go (2 of 2)"]
    assert (steps.candidates, steps.final) == (names, names[::-1])
