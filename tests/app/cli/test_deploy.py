import base64
import json
import os
import subprocess
import tomllib
from collections import defaultdict

import gradio
import pytest
from huggingface_hub.repocard import metadata_load

from emphasis_core.models.catalog import SHIPPED_MODELS, list_models
from tests.support.making import EMPHASIS, ROOT
from tests.support.servers import http_server


def test_a_dry_run_lists_the_app_and_nothing_else(cli):
    files = cli("deploy", "team/studio", "--dry-run").splitlines()
    assert {
        "app.py",
        "requirements.txt",
        "packages.txt",
        "assets/models/fast/model.onnx",
        "emphasis_app/web/page.css",
    } <= set(files)
    assert not [file for file in files if file.startswith((".", "tests/")) or file.endswith(".pyc")]


def deploy(*options, runs_on=None, is_free=False, there=()):
    """Against a stand-in for the Hub. Gives the process, what was created, and the files sent.

    A deleted file's content is None.
    """
    seen = defaultdict(bytes)

    def hub(_method, path, body):
        seen[path] += body
        if path == "/api/repos/create" and is_free and b"zero-a10g" not in body:
            return 402, {"error": "Subscribe first"}
        if path == "/api/spaces/team/studio":
            return 404, {}, {"X-Error-Code": "RepoNotFound"}
        if path == "/api/repos/create":
            return 200, {"url": f"{address}/spaces/team/studio"}
        if path.endswith("/runtime"):
            return 200, {"stage": "NO_APP_FILE", "hardware": {"requested": runs_on}}
        if "/tree/" in path:
            return 200, [{"type": "file", "path": name, "size": 1, "oid": "1"} for name in there]
        if "/preupload/" in path:
            return 200, {
                "files": [
                    {"path": f["path"], "uploadMode": "regular", "shouldIgnore": False}
                    for f in json.loads(body)["files"]
                ]
            }
        return 200, {"commitUrl": f"{address}/spaces/team/studio/commit/1", "commitOid": "1"}

    with http_server(hub) as address:
        environment = os.environ | {
            "HF_ENDPOINT": address,
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_DISABLE_XET": "1",
            "HF_TOKEN": "test",
        }
        command = [*EMPHASIS, "deploy", "team/studio", *options]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
    commit = list(map(json.loads, seen["/api/spaces/team/studio/commit/main"].splitlines()))
    sent = (line["value"] for line in commit if line["key"] == "file")
    files = {file["path"]: base64.b64decode(file["content"]) for file in sent}
    files |= {line["value"]["path"]: None for line in commit if line["key"] == "deletedFile"}
    return done, json.loads(seen["/api/repos/create"]), files


def test_deploy_creates_a_gradio_space_and_commits_the_listed_files(cli):
    done, created, files = deploy(runs_on="cpu-basic")
    assert (done.returncode, created["sdk"]) == (0, "gradio")
    assert sorted(files) == cli("deploy", "team/studio", "--dry-run").splitlines()
    assert files["requirements.txt"] == (ROOT / "requirements.txt").read_bytes()


@pytest.mark.parametrize(
    ("options", "runs_on"), [(["--hardware", "zero-a10g"], None), ([], "zero-a10g")]
)
def test_zero_gpu_gets_a_torch_that_it_lists_and_nothing_else_changes(options, runs_on):
    done, _, files = deploy(*options, runs_on=runs_on)
    ours = set((ROOT / "requirements.txt").read_text().splitlines())
    sent = set(files["requirements.txt"].decode().splitlines())
    assert (sent - ours, ours - sent) == ({"torch==2.11.0"}, {"torch==2.13.0"})
    assert "torch==2.11.0" in done.stderr


def test_deploying_again_removes_our_old_files_and_none_of_the_owners():
    ours = ["assets/models/prose/model.onnx", "training/spans/train.py"]
    _, _, files = deploy(there=[*ours, ".gitattributes", "notes/mine.md", "emphasis_core/files.py"])
    assert [name for name, content in files.items() if content is None] == ours


def test_a_free_account_is_told_what_to_type():
    done, _, files = deploy(is_free=True)
    assert (done.returncode, files) == (2, {})
    assert "add --hardware zero-a10g" in done.stderr


def test_the_front_matter_agrees_with_the_project():
    space = metadata_load(ROOT / "README.md")
    assert (space["sdk"], space["sdk_version"], space["app_file"]) == (
        "gradio",
        gradio.__version__,
        "app.py",
    )
    assert len(space["short_description"]) <= 60
    needed = {
        (b.name, b.revision)
        for entry in list_models()[: len(SHIPPED_MODELS)]
        for b in entry.downloads
    }
    assert {(line.split()[0], line.split()[2]) for line in space["preload_from_hub"]} == needed


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = (
        path
        for top in ("emphasis_app", "emphasis_core", "training")
        for path in (ROOT / top).rglob("__init__.py")
    )
    assert set(listed) == {".".join(path.parent.relative_to(ROOT).parts) for path in found} | {
        "emphasis_core._assets"
    }
