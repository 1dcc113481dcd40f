"""A run is tied to its recipe and its examples, so an earlier run must find both as they were."""

import json
import shutil
from pathlib import Path

import pytest

from emphasis_core import EmphasisError, Emphasizer
from training.data.example import fingerprint
from training.jobs.job import Job
from training.migrations.runs import data_for, recipe_for
from training.recipes.loading import load_recipe
from training.runs.events import read_events

TEXTS = """\
“Small doors open onto **large rooms**.” — Ada Finch
Plant what you **hope** to eat. - Old Farmer’s Saying #garden
NARRATOR: The tide **turns** at noon [gulls cry]
>> TOM: We open **early** on Friday
WARNING: the floor is **wet**
Rest is **not** idleness. — and that is that
"""
# As the second release wrote it into run.json.
FINGERPRINT = "d7992ad08e0bccefd680dda181aae6674ac863b13b6fde8ed045c87ccb616e65"


def test_authors_and_speakers_are_cut_off_as_the_second_release_cut_them(tmp_path):
    (tmp_path / "texts.txt").write_text(TEXTS, "utf-8")
    record = {"format_version": 2, "data": FINGERPRINT, "recipe": {}}
    (tmp_path / "run.json").write_text(json.dumps(record))
    data = data_for(tmp_path, load_recipe("quick"), tmp_path / "texts.txt", None)
    assert fingerprint(data.train) == FINGERPRINT


def test_a_run_with_retired_settings_and_a_retired_corpus_resumes_under_its_presets_name(
    cli, tmp_path
):
    run = shutil.copytree(Path(__file__).parent / "format-3" / "retired-settings", tmp_path / "run")
    before = len(read_events(run))
    assert Job(run).recipe == recipe_for(run, run / "recipe.toml")
    cli("train", "prose", "--out", run)
    assert [event.fold for event in read_events(run)[before:] if event.seconds] == [2]
    assert Emphasizer.load(run)("Go far").selection


def test_a_new_run_refuses_a_retired_setting_unless_it_is_off(tmp_path):
    (tmp_path / "own.toml").write_text('[[members]]\nbackbone = "a"\nlabel_weight = 0.0')
    assert recipe_for(tmp_path / "run", tmp_path / "own.toml").members[0].backbone == "a"
    (tmp_path / "own.toml").write_text('[[members]]\nbackbone = "a"\nlabel_weight = 1')
    with pytest.raises(EmphasisError, match="label_weight"):
        recipe_for(tmp_path / "run", tmp_path / "own.toml")
