"""Everything in the first release's docs/reference.md, used as a program of that time would."""

import inspect
import io
import json
import os
import shutil
from pathlib import Path

import pytest
from gradio_client import Client

from emphasis_core import Document, EmphasisError, Emphasizer, Poster, Word, export, make_poster
from tests.support.making import EMPHASIS, free_port
from tests.support.servers import serving

STORED = Path(__file__).parent / "format-1"
TEXT = "Don't wait for the weather"
FORMATS = ["markdown", "html", "ssml", "ssml-prosody", "json", "ansi"]
GOLD = "\nT_0\tGo\tB|O\nT_1\tvery\tO|O\nT_2\tfar\tB|B\n\nT_3\tRest\tB|B\nT_4\tnow\tO|O\n"


def test_the_library():
    emphasizer = Emphasizer.load(model="fast")
    doc = emphasizer(TEXT, top=2)
    assert (emphasizer.name, doc.text, doc.model, doc.notices) == ("fast", TEXT, "fast", ())
    assert isinstance(doc, Document)
    assert all(isinstance(w, Word) and TEXT[w.start : w.end] == w.text for w in doc.words)
    assert sum(word.score for word in doc.words) == pytest.approx(1)
    assert {(word.passage, word.is_punctuation) for word in doc.words} == {(0, False)}
    assert doc.top(2) == sorted(doc.words, key=lambda word: -word.score)[:2]
    assert doc.selection == [word for word in doc.words if word.selected]
    assert all(word.selected for word in doc.top(2))
    assert [word.text for word in doc.with_selection(doc.words[2:3]).selection] == ["for"]
    assert list(emphasizer.pipe([TEXT, ""], top=2, batch_size=1)) == [doc, emphasizer("", top=None)]
    assert all("weather" in export(doc, format=format) for format in FORMATS)
    for look in ("editorial", "headline", "swiss", "dusk", "marker"):
        for shape in ("square", "story", "slide"):
            poster = make_poster(doc, look=look, shape=shape)
            assert (type(poster), poster.svg[:4], poster.notices) == (Poster, "<svg", ())
    assert make_poster(doc).png().startswith(b"\x89PNG")
    assert inspect.signature(emphasizer.pipe).parameters["batch_size"].default == 512
    assert issubclass(EmphasisError, ValueError)


def test_models_load_by_folder_run_and_listed_name(monkeypatch, tmp_path):
    monkeypatch.setenv("EMPHASIS_HOME", str(tmp_path))
    shutil.copytree(STORED / "finished", tmp_path / "runs" / "old")
    names = ["runs/old", STORED / "finished", str(STORED / "finished" / "model"), "runs/old/tiny-1"]
    scores = [[word.score for word in Emphasizer.load(name)(TEXT).words] for name in names]
    assert scores[0] == scores[1] == scores[2] != scores[3]


def test_suggest_batch_and_models(cli, refusal, monkeypatch, tmp_path):
    record = json.loads(cli("suggest", TEXT, "--model", "fast", "--top", 1, "--format", "json"))
    assert record.keys() >= {"text", "model", "words"}
    assert record["words"][0].keys() >= {"text", "start", "end", "score", "selected"}
    for name, start in (("a.svg", b"<svg"), ("a.png", b"\x89PNG"), ("a.html", b"<p")):
        cli("suggest", TEXT, "--output", tmp_path / name, "--look", "dusk", "--shape", "slide")
        assert (tmp_path / name).read_bytes().startswith(start)
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"Choose joy\n")))
    assert cli("suggest", "--top", 1) == "Choose \x1b[1;4mjoy\x1b[0m\n"
    table, book, lines = (tmp_path / name for name in ("in.csv", "out.xlsx", "out.txt"))
    table.write_bytes("id,words\n1,Choose joy café\n".encode("cp850"))
    cli("batch", table, "--output", book, "--column", "words", "--encoding", "cp850")
    options = ["--sheet", "Emphasis", "--column", "words", "--model", "fast", "--top", 1]
    cli("batch", book, "--output", lines, *options)
    assert lines.read_text("utf-8") in ("Choose **joy** café\n", "Choose **joy café**\n")
    listed = {model["name"]: model for model in json.loads(cli("models", "--json"))}
    assert listed.keys() >= {"fast", "distfuse", "two-stage", "distfuse/gpt2-1"}
    assert listed["fast"].keys() >= {"name", "kind", "family", "backbone", "dev_score"}
    assert "no model" in refusal("suggest", TEXT, "--model", "slow")


def test_predict_and_evaluate(cli, tmp_path):
    gold, predictions = tmp_path / "gold.txt", tmp_path / "predictions.txt"
    gold.write_text(GOLD)
    cli("predict", gold, "--model", "fast", "--output", predictions)
    scores = json.loads(cli("evaluate", gold, "--predictions", predictions, "--json"))
    assert scores.keys() >= {"match_1", "match_2", "match_3", "match_4", "mean"}
    for form in ("typed", "upper", "title", "lower", "no-stop"):
        assert "mean" in cli("evaluate", gold, "--model", "fast", "--form", form)


def test_data(cli, corpus, monkeypatch):
    monkeypatch.setenv("EMPHASIS_CORPUS", str(corpus))
    assert cli("data") == f"{corpus}\n"


def test_train_distill_and_deploy(cli, refusal, monkeypatch, tmp_path):
    monkeypatch.setenv("EMPHASIS_DEVICE", "cpu")
    student, unlabelled = tmp_path / "student.toml", tmp_path / "unlabelled.txt"
    student.write_text(
        'system = "member"\nfolds = 2\nstop_after_fold = 1\n[[members]]\nepochs = 1\n'
        f'backbone = "team/tiny"\nrevision = "{"a" * 40}"\nhead.tag_size = 0\n'
    )
    unlabelled.write_text("Otters juggle pebbles\nLanterns float upstream\n")
    data = ["--corpus", STORED / "texts.txt", "--dev", STORED / "texts.txt"]
    teaching = ["--teacher", "fast", "--texts", unlabelled]
    printed = cli("distill", student, "--out", tmp_path / "run", *teaching, *data)
    assert printed == f"{tmp_path / 'run' / 'model'}\n"
    command = ["train", student, "--out", tmp_path / "other", *data]
    assert "PostgreSQL" in refusal(*command, "--storage", "sqlite://")
    monkeypatch.setenv("EMPHASIS_STORAGE", "sqlite://")
    assert "PostgreSQL" in refusal(*command)
    for preset in ("quick", "minilm", "fast", "distfuse", "two-stage", "paper"):
        assert "Cannot use" in refusal("train", preset, "--out", student, *data)
    options = ["--dry-run", "--private", "--hardware", "cpu-basic"]
    assert "app.py" in cli("deploy", "team/studio", *options)


def test_serve_and_its_endpoint(cli):
    port = free_port()
    command = [*EMPHASIS, "serve", "--host", "127.0.0.1", "--port", str(port), "--open"]
    environment = os.environ | {"BROWSER": "true", "EMPHASIS_PASSWORD": "secret"}
    with serving(command, port, environment) as address:
        client = Client(address, verbose=False)
        answer = client.predict("Choose joy!", model="fast", top=0, api_name="/suggest")
    assert answer == json.loads(cli("suggest", "Choose joy!", "--format", "json"))
