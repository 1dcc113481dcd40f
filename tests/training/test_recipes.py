import pytest

from emphasis_core import EmphasisError
from emphasis_core.locations import ASSETS
from training.evaluation.report import read_report
from training.recipes.loading import load_recipe, preset_names


@pytest.mark.parametrize("name", preset_names())
def test_a_preset_survives_being_saved(tmp_path, name):
    (tmp_path / "saved.toml").write_text(load_recipe(name).to_toml(), encoding="utf-8-sig")
    assert load_recipe(tmp_path / "saved.toml") == load_recipe(name)


def test_the_paper_preset_is_the_papers():
    recipe = load_recipe("paper")
    assert [member.label for member in recipe.members] == [
        "bert-large-cased-whole-word-masking", "gpt2-medium", "roberta-large", "xlm-roberta-large",
        "xlnet-large-cased", "xlm-mlm-en-2048", "t5-large",
    ]  # fmt: skip
    assert (recipe.folds, recipe.search.trials, recipe.search.keep) == (5, 40, 3)
    for m in recipe.members:
        assert (m.tuning, m.epochs, m.batch_size, m.clip, m.ranking_weight) == ("full", 30, 6, 5, 0)
        assert (m.head.tag_size, m.head.character_size, m.head.hidden_size, m.head.bilstm) == (
            50,
            50,
            200,
            False,
        )


def test_a_run_on_the_quotes_is_not_judged_against_fast_which_trained_on_them():
    verdict = read_report(ASSETS / "models" / "distfuse").verdict
    assert [each.name for each in verdict.contestants] == ["This model", "Chance"]
    assert "cannot be judged against fast" in str(verdict)
    assert verdict.in_short == "Better than chance"


def test_prose_trains_the_network_of_fast():
    prose, fast = load_recipe("prose"), load_recipe("fast")
    assert prose.model_copy(update={"description": fast.description, "spans": fast.spans}) == fast


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("folds = ", "not valid TOML"),
        ("folds = 3", "either"),
        ('extends = "quik"', "extends quik, which is no preset"),
        ('extends = "quick"\ncorpora = { quotes = 2 }', "weights of corpora need"),
        ('extends = "style"\ndefaults.head.word_shapes = false', "cannot be changed"),
        ('[[members]]\nbackbone = "a"\nepoch = 3', "members.0.epoch"),
        ('folds = 1\n[[members]]\nbackbone = "a"', "folds"),
        ('[[members]]\nbackbone = "x/a"\n[[members]]\nbackbone = "y/a"', "same name"),
        ('[[members]]\nbackbone = "a"\nepochs = 0', "unless the member has teachers"),
        ('[[members]]\nbackbone = "a"\nteaching.teachers = ["a"]', "must come before"),
        ('[[members]]\nbackbone = "a"\n[[teachers]]\nbackbone = "b"', "names the teacher b"),
        ('[[members]]\nbackbone = "a"\ntuning = "frozen"\nteaching.teachers = ["b"]', "lora"),
        (
            '[[members]]\nbackbone = "a"\ntrials = 2\n'
            '[[members]]\nbackbone = "b"\nteaching.teachers = ["a"]',
            "trials = 1",
        ),
        ('export = "onnx"\n[[members]]\nbackbone = "a"', "refit"),
        ('[search.ranges]\nhead_lr = [0, 0.1]\n[[members]]\nbackbone = "a"', "above 0"),
    ],
)
def test_a_bad_recipe_names_the_setting(tmp_path, content, message):
    (tmp_path / "bad.toml").write_text(content)
    with pytest.raises(EmphasisError, match=message):
        load_recipe(tmp_path / "bad.toml")
