import json
import shutil

import pytest

from emphasis_core import EmphasisError, Emphasizer
from emphasis_core.locations import ASSETS
from emphasis_core.models.catalog import SHIPPED_MODELS, list_models
from emphasis_core.models.configs import verify
from tests.support.hub import hub_environment, hub_of
from tests.support.making import EMPHASIS
from tests.support.processes import launch
from tests.support.servers import http_server


@pytest.fixture
def folder(two_stage_run, tmp_path):
    return shutil.copytree(two_stage_run.model_folder, tmp_path / "copy")


def edit_config(folder, **changes):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | changes))


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda f: edit_config(f, format_version=99, surprise=1), "newer than this release"),
        (lambda f: edit_config(f, kind="other"), "damaged"),
        (lambda f: edit_config(f, ranker={"hidden_sizes": [3]}), "damaged"),
        (lambda f: edit_config(f, checksums={"../secret": "0"}), "damaged"),
        (lambda f: (f / "config.json").write_text("{"), "damaged"),
        (lambda f: (f / "config.json").write_text("[]"), "not an Emphasis Studio model"),
        (lambda f: (f / "config.json").unlink(), "config.json"),
        (lambda f: (f / "weights.safetensors").unlink(), "weights.safetensors is missing"),
        (
            lambda f: (f / "weights.safetensors").write_text("version git-lfs"),
            "does not match its checksum",
        ),
    ],
)
def test_a_damaged_or_newer_folder_says_so(folder, harm, message):
    harm(folder)
    with pytest.raises(EmphasisError, match=message):
        Emphasizer.load(folder)


@pytest.mark.parametrize("name", ["fastest", "", "distfuse/none", "/no/such/folder"])
def test_an_unknown_name_lists_the_models(name):
    with pytest.raises(EmphasisError, match="Use one of fast"):
        Emphasizer.load(name)


def test_a_model_and_its_backbone_load_from_the_hub(folder, tiny, tmp_path):
    expected = [word.score for word in Emphasizer.load(folder)("Stay wildly curious").words]
    edit_config(
        folder, backbone={"name": "team/backbone", "revision": "a" * 40, "family": "RoBERTa"}
    )
    with http_server(hub_of({"team/ranker": folder, "team/backbone": tiny("roberta")})) as hub:
        command = [*EMPHASIS, "suggest", "Stay wildly curious", "--model", "team/ranker"]
        command += ["--output", str(tmp_path / "out.json")]
        assert launch(command, hub_environment(hub, tmp_path / "hub")).wait() == 0
    record = json.loads((tmp_path / "out.json").read_text())
    assert [word["score"] for word in record["words"]] == pytest.approx(expected, abs=1e-5)


def test_shipped_models_are_whole_and_pin_their_backbones():
    shipped = {entry.name: entry for entry in list_models() if "/" not in entry.name}
    assert list(shipped) == list(SHIPPED_MODELS)
    for model in shipped.values():
        for entry in (model, *model.members):
            verify(entry.folder.with_name(entry.config.files_of or entry.folder.name), entry.config)
            assert all(len(backbone.revision) == 40 for backbone in entry.backbones)


def test_assets_are_within_their_budget():
    def megabytes(folder):
        return [path.stat().st_size / 1e6 for path in folder.rglob("*") if path.is_file()]

    assert sum(megabytes(ASSETS)) < 150
    assert max(megabytes(ASSETS)) < 50
    assert sum(megabytes(ASSETS / "models" / "distfuse")) < 35
    assert sum(megabytes(ASSETS / "models" / "two-stage")) < 10
