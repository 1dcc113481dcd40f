import json
import shutil
from collections import Counter

import pytest
from huggingface_hub import constants

from emphasis_core import EmphasisError
from emphasis_core.models.checkpoints import fetch, local_folder
from emphasis_core.models.hub import CancelledError
from tests.support.hub import REVISION, hub_of
from tests.support.servers import CHUNK, http_server

CLIENTS_RETRIES = 5


@pytest.fixture
def use_hub(monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("time.sleep", lambda _: None)  # The client's pauses between retries.

    def use(address):
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)

    return use


@pytest.fixture
def sharded(tiny, tmp_path):
    folder = shutil.copytree(tiny("bert"), tmp_path / "sharded")
    (folder / "model.safetensors").rename(folder / "model-1.safetensors")
    index = {"weight_map": {"any": "model-1.safetensors"}}
    (folder / "model.safetensors.index.json").write_text(json.dumps(index))
    return folder


@pytest.mark.parametrize(
    "lost", ["tokenizer.json", "tokenizer_config.json", "model-1.safetensors", "config.json"]
)
def test_half_a_download_is_not_at_hand_and_is_completed(use_hub, sharded, lost):
    with http_server(hub_of({"team/bert": sharded})) as address:
        use_hub(address)
        folder = fetch("team/bert", REVISION)
        assert local_folder("team/bert", REVISION) == folder
        (folder / lost).unlink()
        assert local_folder("team/bert", REVISION) is None
        assert (fetch("team/bert", REVISION) / lost).is_file()


def test_a_repo_without_tokenizer_settings_is_whole(use_hub, sharded):
    (sharded / "tokenizer_config.json").unlink()
    with http_server(hub_of({"team/bert": sharded})) as address:
        use_hub(address)
        assert fetch("team/bert") == local_folder("team/bert", None)


@pytest.mark.parametrize(
    ("lost", "message"),
    [("tokenizer.json", "no tokenizer files"), ("model-1.safetensors", "no model-1.safetensors")],
)
def test_a_folder_that_is_not_whole_says_what_it_lacks(sharded, lost, message):
    (sharded / lost).unlink()
    with pytest.raises(EmphasisError, match=message):
        fetch(str(sharded))


def test_a_partial_file_that_was_damaged_is_fetched_afresh(use_hub, tiny, tmp_path):
    def stop_early(done):
        if done > 60_000:
            raise CancelledError

    with http_server(hub_of({"team/bert": tiny("bert")})) as address:
        use_hub(address)
        with pytest.raises(CancelledError):
            fetch("team/bert", REVISION, stop_early)
        (partial,) = tmp_path.rglob("*.incomplete")
        partial.write_bytes(bytes(1000))
        with pytest.raises(EmphasisError, match="arrived damaged"):
            fetch("team/bert", REVISION, lambda _: None)
        weights = fetch("team/bert", REVISION, lambda _: None) / "model.safetensors"
    assert weights.read_bytes() == (tiny("bert") / "model.safetensors").read_bytes()


def test_a_dropped_connection_is_retried_for_as_long_as_more_arrives(use_hub, tiny):
    dropped = set()

    def drop_once_at_each_chunk(path, offset):
        if path.endswith(".safetensors") and offset and offset not in dropped:
            dropped.add(offset)
            raise ConnectionError

    with http_server(hub_of({"team/bert": tiny("bert")}), drop_once_at_each_chunk) as address:
        use_hub(address)
        weights = fetch("team/bert", REVISION, lambda _: None) / "model.safetensors"
    assert len(dropped) > CLIENTS_RETRIES
    assert weights.read_bytes() == (tiny("bert") / "model.safetensors").read_bytes()


def test_a_connection_that_never_gets_further_is_given_up(use_hub, tiny, tmp_path):
    drops = []

    def drop(path, offset):
        if path.endswith(".safetensors") and offset:
            drops.append(offset)
            raise ConnectionError

    with http_server(hub_of({"team/bert": tiny("bert")}), drop) as address:
        use_hub(address)
        with pytest.raises(EmphasisError, match="cannot be reached"):
            fetch("team/bert", REVISION, lambda _: None)
    assert len(drops) == 1 + CLIENTS_RETRIES
    assert [path.stat().st_size for path in tmp_path.rglob("*.incomplete")] == [CHUNK]


@pytest.mark.parametrize("progress", [None, lambda _: None], ids=["at once", "resuming"])
def test_too_many_requests_is_waited_out_at_every_step(use_hub, tiny, progress):
    respond, tries = hub_of({"team/bert": tiny("bert")}), Counter()

    def refuse_twice(method, path, body):
        tries[method, path] += 1
        return (429, {}) if tries[method, path] <= 2 else respond(method, path, body)

    with http_server(refuse_twice) as address:
        use_hub(address)
        weights = fetch("team/bert", REVISION, progress) / "model.safetensors"
    assert weights.read_bytes() == (tiny("bert") / "model.safetensors").read_bytes()


def test_without_symlinks_a_download_is_on_the_disk_once(use_hub, tiny, monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_SYMLINKS", True)
    with http_server(hub_of({"team/bert": tiny("bert")})) as address:
        use_hub(address)
        folder = fetch("team/bert", None, lambda _: None)
    assert local_folder("team/bert", None) == folder
    weights = (tiny("bert") / "model.safetensors").read_bytes()
    copies = [
        path for path in tmp_path.rglob("*") if path.is_file() and path.read_bytes() == weights
    ]
    assert copies == [folder / "model.safetensors"]


@pytest.mark.parametrize(
    ("status", "headers", "message"),
    [
        (403, {"X-Error-Code": "GatedRepo"}, "it is gated"),
        (404, {"X-Error-Code": "RevisionNotFound"}, "no such revision"),
        (401, {"X-Error-Code": "RepoNotFound"}, "no such repo"),
        (402, {"X-Error-Message": "Subscribe first."}, r"paid plan \(Subscribe first\)"),
        (429, {}, "too many requests"),
        (503, {}, r"answered 503\. The fault is the Hub's, so try again later\.$"),
    ],
)
def test_a_hub_error_keeps_its_cause(use_hub, status, headers, message):
    with http_server(lambda *_: (status, {}, headers)) as address:
        use_hub(address)
        with pytest.raises(EmphasisError, match=message):
            fetch("team/bert", REVISION)


def test_being_offline_is_named():
    with pytest.raises(EmphasisError, match="offline"):
        fetch("team/bert", REVISION)
