"""`fast` with only the packages that the docs name for a light install."""

import re
import shlex
import subprocess
import sys

import pytest

from tests.support.making import ROOT

HEAVY = ["torch", "spacy", "transformers", "gradio", "pandas", "uharfbuzz", "huggingface_hub"]
HEAVY += ["bidi", "fontTools", "PIL", "pydyf", "tinycss2", "lxml", "openpyxl", "pysubs2"]
# A module that is None cannot be imported, just as if it were not installed.
WITHOUT_HEAVY = [
    sys.executable,
    "-c",
    f"import sys; sys.modules.update(dict.fromkeys({HEAVY}));"
    "from emphasis_app.cli.main import main; sys.exit(main())",
]


def run(*command, text=""):
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def assert_is_light(emphasis, fast):
    text = "Don’t wait, Dr. Lee: 今日は良い天気 👍🏽"
    printed = run(*emphasis, "suggest", "--format", "html", text=text)
    bold = re.findall("<strong>(.*?)</strong>", printed.stdout)
    assert "".join(bold).replace(" ", "") == "".join(word.text for word in fast(text).selection)
    assert "distfuse" in run(*emphasis, "models").stdout
    assert "suggest" in run(*emphasis, "--help").stdout
    for arguments, package in (
        (["suggest", "Go", "--model", "two-stage"], "torch"),
        (["suggest", "Go", "--format", "svg"], "uharfbuzz"),
        (["serve"], "gradio"),
    ):
        refused = run(*emphasis, *arguments)
        assert (refused.returncode, f"pip install {package}" in refused.stderr) == (2, True)


def test_fast_works_without_the_heavy_libraries_and_the_rest_says_what_to_install(fast):
    assert_is_light(WITHOUT_HEAVY, fast)


def documented_packages():
    page = (ROOT / "docs" / "install.md").read_text()
    return shlex.split(re.search(r'pip install ("numpy.*)', page)[1])


def test_the_light_install_has_the_upper_bounds_of_the_full_one():
    full = re.sub(r">=[\d.]+,?", "", (ROOT / "requirements.txt").read_text()).split()
    assert set(documented_packages()) <= set(full)


@pytest.mark.installs
def test_the_documented_light_install_works(fast, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path], check=True)
    for arguments in (documented_packages(), ["--no-deps", ROOT]):
        subprocess.run([tmp_path / "bin/pip", "install", "--quiet", *arguments], check=True)
    assert_is_light([tmp_path / "bin/emphasis"], fast)
