"""The project away from its checkout: as a Space, from a wheel, and from a git URL."""

import json
import os
import shutil
import subprocess
import sys

import httpx
import pytest
from playwright.sync_api import expect

from emphasis_app.cli.deploy import space_files
from tests.support.making import ROOT, free_port
from tests.support.pages import choose, downloaded, expected_scores, heatmap_scores, open_tab, write
from tests.support.servers import call, serving

pytestmark = pytest.mark.installs

INSTALL_TORCH = 'pip install "emphasis-studio[torch]"'


def clean_environment(**more):
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | more


def copy(files, folder):
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ROOT / name, folder / name)
    return folder


def run(*command, **options):
    return subprocess.check_output(command, env=clean_environment(), text=True, **options)


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """A new venv, filled as a Space fills it: requirements.txt alone, with Gradio's extras."""
    folder = copy(["requirements.txt"], tmp_path_factory.mktemp("fresh"))
    run(sys.executable, "-m", "venv", folder / "venv")
    version = run(
        sys.executable, "-c", "from importlib.metadata import version; print(version('gradio'))"
    ).strip()
    extras = [f"gradio[oauth,mcp]=={version}", "spaces"]
    run(
        folder / "venv/bin/pip",
        "install",
        "--quiet",
        "--no-compile",
        "-r",
        "requirements.txt",
        *extras,
        cwd=folder,
    )
    yield folder / "venv/bin"
    shutil.rmtree(folder)


def test_a_space_serves_a_heatmap_and_refuses_jobs(programs, visiting, fast, tmp_path):
    port = free_port()
    environment = clean_environment(
        SPACE_ID="team/studio",
        GRADIO_SERVER_NAME="127.0.0.1",
        GRADIO_SERVER_PORT=str(port),
        EMPHASIS_HOME=str(tmp_path / "home"),
    )
    with visiting(
        [programs / "python", "app.py"],
        port,
        environment,
        cwd=copy(space_files(), tmp_path / "space"),
    ) as page:
        write(page, "Stay wildly curious")
        assert heatmap_scores(page) == expected_scores(fast("Stay wildly curious"))
        app = f"http://127.0.0.1:{port}"
        form = ["quick", ["any"], "frozen", 2, 1, 1, "sample", None, "", "", "", ""]
        answer = call(app, "start_job", "", None, "", *form)
    assert "Training is off" in answer["output"]["error"]
    assert not (tmp_path / "home" / "runs").exists()


def test_the_endpoints_are_mcp_tools(programs, fast):
    port = free_port()
    command = [programs / "python", "-m", "emphasis_app.cli", "serve", "--mcp", "--port", str(port)]
    with serving(command, port, clean_environment(), ROOT) as app:

        def ask(method, **parameters):
            answer = httpx.post(
                f"{app}/gradio_api/mcp/",
                json={"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters},
                headers={"Accept": "application/json, text/event-stream"},
                timeout=60,
            )
            return json.loads(answer.text.partition("data:")[2])["result"]

        tools = [tool["name"] for tool in ask("tools/list")["tools"]]
        assert tools == ["suggest", "compare", "suggest_many", "poster"]
        (content,) = ask("tools/call", name="suggest", arguments={"text": "Choose joy!"})["content"]
    assert "selected" in content["text"]


def project_copy(folder):
    return copy([*space_files(), "pyproject.toml", ".gitignore", ".gitattributes"], folder)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """A new venv with the wheel, and none of its extras."""
    folder = tmp_path_factory.mktemp("plain")
    run(
        sys.executable,
        "-m",
        "build",
        "--wheel",
        "--outdir",
        folder,
        project_copy(folder / "source"),
    )
    shutil.rmtree(folder / "source")
    run(sys.executable, "-m", "venv", folder / "venv")
    run(folder / "venv/bin/pip", "install", "--quiet", "--no-compile", *folder.glob("*.whl"))
    yield folder / "venv/bin"
    shutil.rmtree(folder)


def test_the_plain_wheel_has_studio_compare_and_posters(plain, visiting, fast, tmp_path):
    assert "torch" not in run(plain / "pip", "freeze")
    port, text = free_port(), "Bring your own sun to the picnic"
    environment = clean_environment(EMPHASIS_HOME=str(tmp_path / "home"))
    command = [plain / "emphasis", "serve", "--port", str(port)]
    with visiting(command, port, environment, tmp_path) as page:
        write(page, text)
        assert heatmap_scores(page) == expected_scores(fast(text))
        expect(page.locator("#votes .vote")).to_contain_text(["sun"] * 4)
        assert downloaded(page, "Download PNG").startswith(b"\x89PNG")
        choose(page, "Model", "two-stage")
        expect(page.locator("#studio-download")).to_contain_text(INSTALL_TORCH)
        open_tab(page, "Compare")
        expect(page.locator("#comparison .heatmap")).to_have_text([text] * 4)
        expect(page.locator(".next-step")).to_contain_text(INSTALL_TORCH)
        open_tab(page, "Models")
        expect(page.locator("#answers")).to_contain_text("scores highest here")
        open_tab(page, "Train")
        expect(page.locator("#job-form")).to_contain_text(INSTALL_TORCH)


def test_an_install_from_a_git_url_makes_a_poster(plain, tmp_path):
    project = project_copy(tmp_path / "project")
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Release"]):
        run("git", *author, "-c", "core.compression=0", *arguments, cwd=project)
    run(plain / "pip", "uninstall", "--yes", "emphasis-studio")
    run(plain / "pip", "install", "--quiet", "--no-compile", f"git+{project.as_uri()}")
    shutil.rmtree(project)
    run(plain / "emphasis", "suggest", "Choose joy!", "--output", "joy.png", cwd=tmp_path)
    assert (tmp_path / "joy.png").read_bytes().startswith(b"\x89PNG")
