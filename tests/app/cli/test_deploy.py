import json
import os
import subprocess
import tomllib

import gradio
from huggingface_hub.repocard import metadata_load

from emphasis_core.models.catalog import list_models
from tests.support.making import EMPHASIS, ROOT
from tests.support.servers import http_server


def test_a_dry_run_lists_the_app_and_nothing_else(cli):
    files = cli("deploy", "team/studio", "--dry-run").splitlines()
    assert {
        "app.py",
        "requirements.txt",
        "assets/models/fast/model.onnx",
        "emphasis_app/web/static/page.css",
    } <= set(files)
    assert not [file for file in files if file.startswith((".", "tests/")) or file.endswith(".pyc")]


def test_deploy_creates_a_gradio_space_and_commits_the_listed_files(cli):
    seen = {}

    def hub(_method, path, body):
        seen.setdefault(path, []).append(body)
        if path == "/api/repos/create":
            return 200, {"url": f"{address}/spaces/team/studio"}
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
        subprocess.run([*EMPHASIS, "deploy", "team/studio"], env=environment, check=True)
    assert json.loads(seen["/api/repos/create"][0])["sdk"] == "gradio"
    commit = map(json.loads, b"".join(seen["/api/spaces/team/studio/commit/main"]).splitlines())
    assert (
        sorted(line["value"]["path"] for line in commit if line["key"] == "file")
        == cli("deploy", "team/studio", "--dry-run").splitlines()
    )


def test_the_front_matter_agrees_with_the_project():
    space = metadata_load(ROOT / "README.md")
    assert (space["sdk"], space["sdk_version"], space["app_file"]) == (
        "gradio",
        gradio.__version__,
        "app.py",
    )
    assert len(space["short_description"]) <= 60
    needed = {(b.name, b.revision) for entry in list_models()[:5] for b in entry.downloads}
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
