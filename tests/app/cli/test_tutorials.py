"""The tutorials' commands, as docs/tutorials.md has them. Tiny backbones stand in for downloads."""

import re
import shlex
import shutil

import pytest

from tests.support.making import ROOT
from tests.support.presets import miniature


@pytest.fixture
def follow(cli, tmp_path, monkeypatch):
    """Runs one tutorial's commands in a copy of the docs, and gives what each printed."""
    shutil.copytree(ROOT / "docs" / "examples", tmp_path / "docs" / "examples")
    monkeypatch.chdir(tmp_path)
    sections = (ROOT / "docs" / "tutorials.md").read_text("utf-8").split("\n## ")

    def printed_by(title, **stand_ins):
        (section,) = (each for each in sections if each.startswith(title))
        lines = "".join(re.findall(r"```sh\n(.*?)```", section, re.S)).replace("~", str(tmp_path))
        commands = list(map(shlex.split, lines.splitlines()))
        assert {command[0] for command in commands} == {"emphasis"}
        return [cli(*(stand_ins.get(word, word) for word in command[1:])) for command in commands]

    return printed_by


def test_a_poster_from_a_quote(follow, tmp_path):
    choices, *_ = follow("A poster from a quote")
    assert choices.count("\n\n") >= 1
    assert "**" in choices.splitlines()[0]
    assert (tmp_path / "poster.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "story.pdf").read_bytes().startswith(b"%PDF")


def test_comparing_backbones(follow, tiny, corpus, tmp_path, monkeypatch):
    monkeypatch.setenv("EMPHASIS_CORPUS", str(corpus))
    recipe = tmp_path / "docs" / "examples" / "distilbert.toml"
    settings = recipe.read_text().replace("epochs = 6", "epochs = 1")
    settings = settings.replace("distilbert/distilbert-base-uncased", str(tiny("distilbert")))
    recipe.write_text(f"stop_after_fold = 1\n{settings}")
    compared, report, _, _, own_report = follow("Comparing backbones")
    assert all("flan-t5-small" in printed for printed in (compared, report))
    assert re.search(r"emphasis-runs/distilbert +run +\d\d\.\d", own_report)


def test_teaching_a_style(follow, tiny, tmp_path):
    (tmp_path / "tiny-style.toml").write_text(miniature("style", tiny, None).to_toml())
    _, suggested = follow("Teaching a style", style="tiny-style.toml")
    assert suggested.replace("**", "") == "Tickets for Amber Harbour on June 3 are nearly gone.\n"
