import io
import json
import re

import pytest
from PIL import Image

from emphasis_app.cli.main import main
from emphasis_core import export
from tests.support.making import ROOT
from training.data.sources import SAMPLE

TEXT = "Don’t quit your daydream"


@pytest.mark.parametrize("format", ["ansi", "json", "markdown", "html", "ssml", "ssml-prosody"])
def test_suggest_gives_what_the_library_gives(cli, fast, format):
    assert (
        cli("suggest", TEXT, "--top", 2, "--format", format)
        == export(fast(TEXT, top=2), format) + "\n"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_suggest_reads_standard_input(cli, monkeypatch, encoding):
    monkeypatch.setattr(
        "sys.stdin", io.TextIOWrapper(io.BytesIO(f"Wake\r\n{TEXT}\r\n".encode(encoding)))
    )
    assert json.loads(cli("suggest", "--format", "json"))["text"] == f"Wake\r\n{TEXT}"


def test_suggest_of_nothing_is_empty(cli):
    assert json.loads(cli("suggest", "", "--format", "json")) == {
        "text": "",
        "model": "fast",
        "language": "en",
        "notices": [],
        "words": [],
        "phrases": [],
    }


def test_the_output_files_extension_chooses_the_format(cli, tmp_path):
    assert cli("suggest", TEXT, "--output", tmp_path / "out.png", "--shape", "story") == ""
    assert Image.open(tmp_path / "out.png").size == (1080, 1920)


def test_batch_gives_one_suggest_object_for_each_text(cli, tmp_path):
    (tmp_path / "in.txt").write_text(f"{TEXT}\n\nChoose joy!\n", encoding="utf-8")
    cli("batch", tmp_path / "in.txt", "--output", tmp_path / "out.jsonl", "--top", 1)
    expected = "".join(
        cli("suggest", text, "--top", 1, "--format", "json") for text in (TEXT, "Choose joy!")
    )
    assert (tmp_path / "out.jsonl").read_text("utf-8") == expected


def test_models_lists_shipped_models_and_their_members(cli):
    records = {record["name"]: record for record in json.loads(cli("models", "--json"))}
    assert {tuple(record) for record in records.values()} == {
        ("name", "kind", "family", "backbone", "dev_score")
    }
    assert records["distfuse/gpt2-1"]["family"] == "GPT-2"
    assert all(name in cli("models") for name in ("fast", "distfuse", "two-stage"))
    assert ("gpt2-1" in cli("models"), "gpt2-1" in cli("models", "--members")) == (False, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "--help"),
        (["suggest", "a" * 20_001], "20,000"),
        (["suggest", "Go", "--top", "0"], "1 or more"),
        (["suggest", "Go", "--format", "gif"], "markdown"),
        (["suggest", "Go", "--model", "slow\x1b[0m\nest"], "no model named"),
        (["suggest", "Go", "--output", "/no/such/folder/out.md"], "Cannot write"),
        (["batch", "missing.csv", "--output", "out.csv"], "Cannot read missing.csv"),
        (["batch", SAMPLE, "--output", "out.srt"], "no timings"),
        (["batch", SAMPLE, "--output", "/no/such/folder/out.xlsx"], "Cannot write"),
        (["predict", SAMPLE, "--output", SAMPLE], "is the input file"),
        (["evaluate", SAMPLE, "--model", "fast"], "line 1"),
        (["evaluate", SAMPLE], "--predictions"),
        (["train", "quickest", "--out", "unused"], "quick"),
        (["train", "quick", "--out", SAMPLE, "--corpus", SAMPLE], "Cannot use"),
        (["serve", "--port", "99999"], "65535"),
        (["deploy", "studio"], "OWNER/NAME"),
    ],
    ids=range(16),
)
def test_bad_input_exits_with_2_and_one_line(refusal, arguments, message):
    assert message in refusal(*arguments)


def test_the_version_is_the_changelogs_latest(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    latest = re.search(r"^## (.+)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)[1]
    assert capsys.readouterr().out.strip() == latest
