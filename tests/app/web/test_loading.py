"""What the tabs show while backbones load, and the order in which Compare's rows arrive."""

import json
import shutil
import threading

import pytest

from emphasis_app.web import page
from emphasis_app.web.compare.board import Comparer, Request
from emphasis_app.web.compare.view import comparison_view
from emphasis_app.web.services import model_cache
from emphasis_app.web.services.access import Access
from emphasis_app.web.services.downloads import Downloads
from emphasis_app.web.services.kit_files import KitFiles
from emphasis_app.web.services.loader import Loader
from emphasis_app.web.studio.draft import Draft
from emphasis_app.web.studio.handlers import Studio
from emphasis_core import EmphasisError
from tests.support.making import wait_for

RUN = "runs/sized"
BY_SIZE = ["t5", "gpt2", "xlm", "bert", "modernbert", "roberta", "xlnet", "xlm-roberta"]


class SlowDisk:
    """Opens only the members that it has been told to."""

    def __init__(self, open_model):
        self._open, self._allowed, self._change = open_model, set(), threading.Condition()

    def allow(self, *families):
        with self._change:
            self._allowed.update(families)
            self._change.notify_all()

    def __call__(self, folder, open_member):
        if folder.parent.name == "members" and folder.name[:-2] in BY_SIZE:
            with self._change:
                self._change.wait_for(lambda: folder.name[:-2] in self._allowed, 120)
        return self._open(folder, open_member)


@pytest.fixture
def folder(fused_run, tmp_path, monkeypatch):
    monkeypatch.setenv("EMPHASIS_HOME", str(tmp_path))
    model = shutil.copytree(fused_run.model_folder, tmp_path / RUN / "model")
    for path in model.glob("members/*/config.json"):
        config = json.loads(path.read_text())
        config["backbone"]["download_bytes"] = BY_SIZE.index(path.parent.name[:-2])
        path.write_text(json.dumps(config))
    return model


@pytest.fixture
def disk(folder, monkeypatch):
    monkeypatch.setattr(model_cache, "open_model", slow := SlowDisk(model_cache.open_model))
    yield slow
    slow.allow(*BY_SIZE)


@pytest.fixture
def services(disk):
    models = model_cache.ModelCache()
    return models, Downloads(), Loader(models)


def follow(comparer, request):
    """As the browser does. Gives the rows that were scored, and the last answer."""
    rows, steps = [], {"more": True}
    while steps["more"]:
        board, steps = comparer.advance(Request.model_validate(request))
        for kept in ("findings", "problems"):
            request.setdefault(kept, {}).update(steps.get(kept, {}))
        rows += [key.removeprefix("backbone:") for key in steps.get("findings", {})]
    return rows, comparison_view(board) | steps


def test_rows_arrive_quickest_first_and_fuse_while_the_rest_load(disk, services):
    comparer, request = Comparer(*services), {"model": RUN, "text": "Go far"}
    disk.allow("t5", "gpt2")
    wait_for(
        lambda: "Loading xlm… Backbones ready: 2 of 8." in follow(comparer, request)[1]["html"]
    )
    rows, answer = follow(comparer, request := {"model": RUN, "text": "Go further"})
    assert rows == ["t5", "gpt2"]
    assert answer["waiting"]
    assert "fusing 2 of 8" in answer["html"]
    disk.allow(*BY_SIZE)
    wait_for(lambda: not follow(comparer, request)[1]["waiting"])
    rows, answer = follow(comparer, {"model": RUN, "text": "Go home"})
    assert rows == BY_SIZE
    assert "Loading" not in answer["html"]


def test_a_member_that_cannot_open_says_why_in_its_own_row(folder, disk, services):
    (folder / "members" / "gpt2-1" / "weights.safetensors").write_bytes(b"")
    comparer, request = Comparer(*services), {"model": RUN, "text": "Go far"}
    disk.allow(*BY_SIZE)
    wait_for(lambda: not follow(comparer, request)[1]["waiting"])
    assert "does not match its checksum" in request["problems"]["backbone:gpt2"]
    assert "fusing 7 of 8" in follow(comparer, request)[1]["html"]


def test_studio_says_who_stands_in_until_the_model_has_loaded(disk, services):
    studio, draft = Studio(*services, None, None), Draft(text="Go far", model=RUN)
    disk.allow("t5")
    wait_for(lambda: "Loading gpt2… Backbones ready: 1 of 8." in studio.heatmap(draft)["offer"])
    standing_in = studio.heatmap(draft)
    assert "this is what fast makes of the text" in standing_in["offer"]
    disk.allow(*BY_SIZE)
    wait_for(lambda: not studio.heatmap(draft)["waiting"])
    assert studio.heatmap(draft)["offer"] == ""
    assert studio.heatmap(draft)["digests"] != standing_in["digests"]


def test_no_other_models_poster_or_export_is_offered_while_one_loads(disk, services, tmp_path):
    studio, draft = Studio(*services, KitFiles(None), None), Draft(text="Go far", model=RUN)
    waiting = studio.outputs(draft)
    assert list(waiting) == ["html"]
    assert f"until {RUN} has loaded" in waiting["html"]
    assert 'class="choice"' not in studio.heatmap(draft)["notes"]
    with pytest.raises(EmphasisError, match="has loaded"):
        studio.download(draft, "png", tmp_path / "poster")
    disk.allow(*BY_SIZE)
    assert "<img" in wait_for(lambda: studio.outputs(draft).get("poster"))


def test_a_space_loads_the_ensemble_unasked_and_starts_meanwhile(disk, services, monkeypatch):
    models = services[0]
    monkeypatch.setattr(page, "LARGE_ENSEMBLE", RUN)
    monkeypatch.setattr(page, "ModelCache", lambda _: models)
    page.build_page(Access.for_host("0.0.0.0"), preload=True)
    members = models.entry(RUN).members
    assert not any(map(models.is_open, members))
    disk.allow(*BY_SIZE)
    wait_for(lambda: all(map(models.is_open, members)))
