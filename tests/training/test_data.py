import hashlib
import random
import re
from dataclasses import replace

import numpy as np
import pytest

from emphasis_core import EmphasisError
from tests.support.files import write_corpus
from tests.support.servers import http_server
from training.data.bold import read_bold_texts
from training.data.corpus import read_corpus, read_predictions, write_predictions
from training.data.download import download_corpus
from training.data.folds import make_folds
from training.data.shared_tasks import QUOTES, PinnedFile
from training.data.sources import SAMPLE, read_data

CORPUS = (
    "\nT_0_0\tGo\tB|O\t1|0|1\t0.5\tVB\t \nT_0_1\tfar\tI|B\t1|1|0\t1.0\tRB\t \n"
    "\nT_1_0\tRest\tB|B\t2|0|0\t1.0\tVB\t \n\n"
)


def saved(tmp_path, content, encoding="utf-8"):
    (tmp_path / "file.txt").write_bytes(content.encode(encoding))
    return tmp_path / "file.txt"


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (CORPUS, "utf-8"),
        (CORPUS.replace("\n", "\r\n"), "utf-16"),
        (CORPUS.replace("\t \n", "\n").strip(), "utf-8-sig"),
        (CORPUS.replace("\n\n", "\n\t\t\t\n\n"), "utf-8"),
        (CORPUS.replace("\t", " "), "utf-8"),
        (re.sub(r"\S+", r'"\g<0>"', CORPUS), "utf-8"),
    ],
)
def test_a_corpus_file_reads_and_writes_back_however_it_was_saved(tmp_path, content, encoding):
    examples = read_data(saved(tmp_path, content, encoding)).train
    assert [example.shares.tolist() for example in examples] == [[0.5, 1.0], [1.0]]
    write_corpus(tmp_path / "out.txt", examples)
    assert (tmp_path / "out.txt").read_text() == CORPUS


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("I|B", "I|X", "line 3: the third column"),
        ("I|B", "I|B|B", "line 3: 3 labels"),
        ("0.5", "half", "line 2: column 5"),
        ("0.5", "0.9", "line 2: the share is 0.9"),
        ("\tRest\tB|B\t2|0|0\t1.0\tVB", "", "line 5: there is no token"),
        (CORPUS, "T\tword\tB\n" * 200, "line 1: this text is over"),
        (CORPUS, "\n", "no texts"),
    ],
    ids=range(7),
)
def test_a_malformed_corpus_file_names_its_line(tmp_path, old, new, message):
    with pytest.raises(EmphasisError, match=message):
        read_corpus(saved(tmp_path, CORPUS.replace(old, new)))


def test_predictions_use_fixed_notation_and_must_match_the_gold_file(tmp_path):
    examples, path = read_corpus(saved(tmp_path, CORPUS)), tmp_path / "out.txt"
    write_predictions(path, examples, [np.array([1e-5, 0.99999]), np.array([1.0])])
    assert "T_0_0\tGo\t0.000010000000\t \n" in path.read_text()
    assert read_predictions(path, examples)[0].tolist() == [1e-5, 0.99999]
    with pytest.raises(EmphasisError, match="line 2: the id is 'T_0_0'"):
        read_predictions(path, examples[::-1])
    with pytest.raises(EmphasisError, match="2 texts, not 1"):
        read_predictions(path, examples[:1])


def test_repeats_of_a_bold_line_are_its_annotators(tmp_path):
    lines = "**Don't stop** “now”\n\n  Don't  **stop** “now” \nDon't stop “now”\n"
    lines += "No marks here\n2 \\* **two**\n"
    (first, plain, second), warnings = read_bold_texts(saved(tmp_path, lines))
    assert first.passage.text == 'Don\'t stop "now"'
    assert first.labels == ("BOO", "IOO", "IBO", "OOO", "OOO", "OOO")
    assert second.tokens == ("2", "*", "two")
    assert (plain.labels, warnings) == (("O", "O", "O"), [])


@pytest.mark.parametrize(
    ("content", "message"), [("**Go** on\nStay **here", "line 2: A"), ("Go on", "no ..bold")]
)
def test_bad_bold_lines_are_refused(tmp_path, content, message):
    with pytest.raises(EmphasisError, match=message):
        read_data(saved(tmp_path, content))


def test_folds_keep_repeats_together_whatever_the_order(tmp_path):
    examples = (
        read_data(SAMPLE).train + read_data(saved(tmp_path, "LEAVE ROOM FOR **WONDER**!")).train
    )

    def held_out(texts, seed):
        return [
            sorted(texts[index].key for index in split.held_out)
            for split in make_folds(texts, 5, seed)
        ]

    folds = held_out(examples, 0)
    assert sorted(fold.count("leaveroomforwonder") for fold in folds) == [0, 0, 0, 0, 2]
    assert max(map(len, folds)) - min(map(len, folds)) <= 2
    assert (
        folds
        == held_out(random.Random(0).sample(examples, len(examples)), 0)
        != held_out(examples, 1)
    )
    with pytest.raises(EmphasisError, match="5 folds need 5"):
        make_folds(examples[:4], 5, 0)


class TestDownload:
    @pytest.fixture(autouse=True)
    def folder(self, tmp_path, monkeypatch):
        monkeypatch.setenv("EMPHASIS_CORPUS", str(tmp_path))

    def download(self, status, content):
        files = {"train.txt": PinnedFile("data/train.txt", hashlib.sha256(b"texts").hexdigest())}
        with http_server(
            lambda _, path, __: (status, content if path == "/data/train.txt" else b"")
        ) as source:
            return download_corpus(replace(QUOTES, source=source, files=files))

    def test_a_file_is_fetched_once(self):
        assert (self.download(200, b"texts") / "train.txt").read_bytes() == b"texts"
        assert (self.download(500, b"") / "train.txt").read_bytes() == b"texts"

    @pytest.mark.parametrize(("status", "message"), [(200, "known hash"), (404, "Cannot download")])
    def test_a_wrong_answer_leaves_nothing(self, tmp_path, status, message):
        with pytest.raises(EmphasisError, match=message):
            self.download(status, b"other")
        assert list(tmp_path.iterdir()) == []

    def test_a_users_own_file_is_not_replaced(self, tmp_path):
        (tmp_path / "train.txt").write_text("mine")
        with pytest.raises(EmphasisError, match="differs"):
            self.download(200, b"texts")
        assert (tmp_path / "train.txt").read_text() == "mine"
