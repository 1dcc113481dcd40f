"""Small documents, recipes and runs for tests."""

import os
import re
import socket
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from emphasis_core import Document, Word
from emphasis_core.exports.segments import phrases
from emphasis_core.text.words import find_words
from training.data.shared_tasks import QUOTES, SLIDES
from training.data.sources import read_data
from training.recipes.loading import parse_recipe
from training.recipes.recipe import merge
from training.runs.run import Run

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests" / "cases"
# Where the corpora are, before any test has moved EMPHASIS_HOME.
CORPUS, SLIDES_FOLDER = QUOTES.folder, SLIDES.folder
# Scoring a finished run takes far longer than training it, and longer with each text. A test of
# what is learnt needs the whole sample. For any other, its first lines will do.
FEW_TEXTS = CASES / "few-texts.txt"
EMPHASIS = [sys.executable, "-m", "emphasis_app.cli"]


def document(text, selected=(), scores=None):
    """`selected` holds words, or their indices."""
    spans = find_words(text)
    scores = scores or [1 / max(len(spans), 1)] * len(spans)
    words = (
        Word(
            text[start:end],
            start,
            end,
            score,
            0,
            index in selected or text[start:end] in selected,
            score,
            message=score,
        )
        for index, ((start, end), score) in enumerate(zip(spans, scores, strict=False))
    )
    return Document(text, tuple(words), "test")


def scored(line):
    """A document from a line such as `gone:.9 +in +two +weeks`, where + joins the word before."""
    items = [re.fullmatch(r"(\+?)(.+?)(?::([\d.]+))?", item, re.S) for item in line.split(" ")]
    text = " ".join(item[2] for item in items)
    items = [item for item in items if item[2].strip()]
    plain = document(text, scores=[float(item[3] or 0.01) for item in items])
    words = (replace(w, join=float(bool(i[1]))) for w, i in zip(plain.words, items, strict=True))
    return replace(plain, words=tuple(words))


def bold(document):
    """Its selected phrases."""
    return [document.text[start:end] for start, end in phrases(document)]


def recipe(*backbones, **changes):
    head = {
        "tag_size": 4,
        "character_size": 4,
        "hidden_size": 16,
        "word_shapes": True,
        "bilstm": True,
    }
    fields = {
        "folds": 2,
        "precision": "float32",
        "defaults": {
            "tuning": "frozen",
            "epochs": 2,
            "batch_size": 16,
            "head_lr": 0.01,
            "head": head,
        },
        "members": [{"backbone": str(backbone)} for backbone in backbones],
    }
    return parse_recipe(merge(fields, changes), "test")


def open_run(folder, recipe, listener=lambda event: None, texts=FEW_TEXTS):
    return Run.open(folder, recipe, read_data(texts, texts), listener)


def train_command(folder, recipe, *more, texts=FEW_TEXTS):
    path = folder.with_suffix(".toml")
    path.write_text(recipe.to_toml())
    data = ["--corpus", str(texts), "--dev", str(texts)]
    return [*EMPHASIS, "train", str(path), "--out", str(folder), *data, *more]


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.02)
    return result


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def missing(what):
    """A developer's machine may lack a browser, a database or the corpus. CI may not."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
