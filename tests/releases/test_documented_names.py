"""What the docs promise, used as a program that follows docs/reference.md would."""

import inspect
import io
import json
import os
import shutil
import zipfile
from pathlib import Path

import httpx
import pytest
import spacy
from gradio_client import Client

from emphasis_core import (
    Document,
    EmphasisError,
    Emphasizer,
    Poster,
    Word,
    __version__,
    emphasize_file,
    export,
    make_poster,
)
from emphasis_core.comparison.stored import example_texts
from tests.support.making import EMPHASIS, ROOT, free_port
from tests.support.servers import serving

STORED, FORMAT_2 = (Path(__file__).parent / name for name in ("format-1", "format-2"))
TEXT = "Don't wait for the weather"
FORMATS = ["markdown", "html", "ssml", "ssml-prosody", "json", "ansi"]
GOLD = "\nT_0\tGo\tB|O\nT_1\tvery\tO|O\nT_2\tfar\tB|B\n\nT_3\tRest\tB|B\nT_4\tnow\tO|O\n"
SLIDE = "".join(f"S-0-{n // 6}-{n}\tword{n}\t{'B|B' if n < 2 else 'O|O'}\n" for n in range(12))


def spelt(document):
    return [word.text for word in document.selection]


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
    assert cli("suggest", "--top", 1) in (
        "Choose \x1b[1;4mjoy\x1b[0m\n",
        "\x1b[1;4mChoose joy\x1b[0m\n",
    )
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
    for preset in (
        "quick",
        "minilm",
        "fast",
        "prose",
        "multilingual",
        "distfuse",
        "two-stage",
        "paper",
    ):
        assert "Cannot use" in refusal("train", preset, "--out", student, *data)
    options = ["--dry-run", "--private", "--hardware", "cpu-basic"]
    assert "app.py" in cli("deploy", "team/studio", *options)


def test_the_librarys_options_and_kits(fast, tmp_path):
    doc = Emphasizer.load("prose")(TEXT, top=None, density=None, always=(), never=())
    assert (doc.language, {word.role for word in doc.words}) == ("en", {"body"})
    assert doc.top(1)[0].strength == max(word.strength for word in doc.words) <= 1
    assert len(fast(TEXT, density=1).selection) == 5
    assert spelt(fast("Go **far**", keep_bold=True)) == ["far"]
    (piped,) = fast.pipe(["Rest, then rise"], density=1, always=["rest"], never=["rise"])
    assert ("Rest" in spelt(piped), "rise" in spelt(piped)) == (True, False)
    assert '<voice name="Ava">' in export(doc, "ssml", voice="Ava")
    (tmp_path / "kit.toml").write_text('accent = "#aa1122"')
    for shape in ("portrait", "300x200"):
        poster = make_poster(doc, look="headline", shape=shape, kit=tmp_path / "kit.toml")
    assert "#aa1122" in poster.svg
    assert (poster.jpeg()[:2], poster.pdf()[:4]) == (b"\xff\xd8", b"%PDF")


def test_files_by_the_library_and_the_command(cli, tmp_path):
    table, lines = tmp_path / "in.csv", tmp_path / "out.txt"
    table.write_text("Go **far**;7\n")
    reading = {"header": False, "separator": ";", "column": "column 1", "encoding": "utf-8"}
    assert emphasize_file(table, lines, model="fast", keep_bold=True, sheet=None, **reading)
    assert lines.read_text() == "Go **far**\n"
    flags = ["--no-header", "--separator", ";", "--density", 0, "--always", "Go", "--never", "far"]
    cli("batch", table, "--output", lines, *flags, "--colour", "#aa1122")
    assert lines.read_text().startswith("**Go**")
    table.write_text("text\nGo far\n")
    (tmp_path / "kit.toml").write_text('accent = "#aa1122"')
    design = ["--look", "swiss", "--shape", "300x200", "--kit", tmp_path / "kit.toml"]
    cli("batch", table, "--header", "--output", tmp_path / "set.zip", *design)
    assert len(zipfile.ZipFile(tmp_path / "set.zip").namelist()) == 1
    for format in ("jpg", "pdf"):
        cli("suggest", TEXT, "--format", format, "--output", tmp_path / "poster", *design)
    assert "Ava" in cli("suggest", "**Go**", "--keep-bold", "--format", "ssml", "--voice", "Ava")


def test_json_keeps_its_keys(cli):
    record = json.loads(cli("suggest", TEXT, "--format", "json"))
    assert record.keys() >= {"text", "model", "language", "notices", "words"}
    assert record["words"][0].keys() >= {"strength", "role"}
    listed = {model["name"] for model in json.loads(cli("models", "--json"))}
    assert listed >= {"prose", "multilingual"}
    command = ["compare", TEXT, "--model", FORMAT_2 / "finished", "--backbones", "tiny", "--json"]
    compared = json.loads(cli(*command))
    assert compared.keys() >= {"text", "words", "rows"}
    assert all(row.keys() >= {"name", "weight", "scores", "top"} for row in compared["rows"])
    unweighted = [row["name"] for row in compared["rows"] if row["weight"] is None]
    assert unweighted == ["plain average", "DistFuse"]


def test_evaluate(cli, tmp_path):
    (tmp_path / "gold.txt").write_text(GOLD)
    (tmp_path / "slide.txt").write_text(SLIDE)
    options = ["--model", "prose", "--json"]
    scores = json.loads(cli("evaluate", tmp_path / "gold.txt", *options, "--against", "fast"))
    assert scores.keys() >= {"against", "difference", "mean_low", "mean_high", "difference_low"}
    scores = json.loads(cli("evaluate", tmp_path / "slide.txt", *options))
    assert scores.keys() >= {"match_1", "match_5", "match_10", "mean", "lines"}


def test_spacy(fast):
    nlp = spacy.blank("en")
    nlp.add_pipe("emphasis", config={"model": "fast", "top": None})
    doc = nlp("Choose joy today")
    assert [t.text for t in doc if t._.emphasised] == spelt(fast(doc.text))
    assert sum(token._.emphasis_score for token in doc) == pytest.approx(1)
    assert doc.spans["emphasis"]


def test_phrases_alternatives_and_the_version(fast, cli):
    doc = fast("Fresh bread every morning, and free coffee on Sundays")
    assert [doc.text[p.start : p.end] for p in doc.phrases] == [p.text for p in doc.phrases] != []
    assert all(f"**{phrase.text}**" in str(doc) for phrase in doc.phrases)
    assert all(other.selection != doc.selection for other in doc.alternatives())
    record = json.loads(cli("suggest", doc.text, "--format", "json"))
    assert [p["text"] for p in record["phrases"]] == [p.text for p in doc.phrases]
    assert f"## {__version__}\n" in (ROOT / "CHANGELOG.md").read_text("utf-8")


def test_data(cli, corpus, slides, monkeypatch):
    monkeypatch.setenv("EMPHASIS_CORPUS", str(corpus))
    monkeypatch.setenv("EMPHASIS_SLIDES", str(slides))
    assert (cli("data"), cli("data", "slides")) == (f"{corpus}\n", f"{slides}\n")


def test_serve_and_its_endpoints(cli, tmp_path):
    port = free_port()
    command = [*EMPHASIS, "serve", "--host", "127.0.0.1", "--port", str(port), "--open"]
    settings = {"BROWSER": "true", "EMPHASIS_PASSWORD": "secret", "EMPHASIS_HOME": str(tmp_path)}
    with serving(command, port, os.environ | settings) as address:
        client = Client(address, verbose=False)
        answer = client.predict("Choose joy!", model="fast", top=0, api_name="/suggest")
        data = {"data": ["Choose joy!", "fast", 0]}
        posted = httpx.post(f"{address}/gradio_api/run/suggest", json=data).json()["data"]
        compared = client.predict(
            text=example_texts()[0], model="distfuse", backbones="", api_name="/compare"
        )
    assert [answer] == posted == [json.loads(cli("suggest", "Choose joy!", "--format", "json"))]
    assert compared["rows"][-1]["name"] == "DistFuse"
