"""The plain install: what works without the extras, and what the rest says."""

import json
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.support.making import FEW_TEXTS, ROOT

IN_EXTRAS = ["torch", "transformers", "spacy", "optuna", "peft", "onnx", "psycopg"]
# A module that is None cannot be imported, just as if it were not installed.
WITHOUT_EXTRAS = (
    f"import sys; sys.modules.update(dict.fromkeys({IN_EXTRAS}));"
    "from emphasis_app.cli.main import main; sys.exit(main())"
)


def emphasis(*arguments):
    command = [sys.executable, "-c", WITHOUT_EXTRAS, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_embedded_models_work():
    compared = json.loads(emphasis("compare", "Stay wildly curious", "--json").stdout)
    assert [row["name"] for row in compared["rows"] if row["weight"]][:3] == [
        "e5-small-v2-lora",
        "flan-t5-small",
        "distilgpt2",
    ]
    assert "WHICH IS BEST?" in emphasis("report").stdout
    assert "suggest" in emphasis("--help").stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ["suggest", "Go", "--model", "two-stage"],
        ["compare", "Go", "--model", "distfuse"],
        ["train", "style", "--corpus", FEW_TEXTS, "--out", "unused"],
    ],
)
def test_the_rest_says_the_line_to_type(arguments, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.chdir(tmp_path)
    refused = emphasis(*arguments)
    assert refused.returncode == 2
    assert refused.stderr.endswith('pip install "emphasis-studio[torch]"\n')


def test_requirements_has_the_package_with_its_extras():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    declared = {*project["dependencies"], *extras["torch"], *extras["postgres"]}
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    listed = {line for line in lines if line and not line.startswith("#")}
    ((pin,), (versions,)) = listed - declared, declared - listed
    assert pin.removeprefix("torch==") in Requirement(versions).specifier
