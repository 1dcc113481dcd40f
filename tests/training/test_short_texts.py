import gzip
import json

import pytest

from emphasis_core import EmphasisError
from training.data import short_texts
from training.data.short_texts import ShortTextSource, digest
from training.data.sources import read_corpora

FILES = {
    "quotes.json": json.dumps([{"text": "Go  far, go together.", "author": "Ada Finch"}]).encode(),
    "banners.tsv": b"id\ttext\n1\tOnly 3 left\n",
    "headlines.gz": gzip.compress(b"Otters chase paper lanterns\n"),
    "fortunes": b"Kettles boil\nin the end.\n\t\t-- Tom Alder\n%\nViolins outlive harbours.\n%\n",
}


@pytest.fixture
def labels(tmp_path, monkeypatch, corpus):
    """The folder of our labels, for a source that has been fetched already."""
    files = [f"/{name}" for name in FILES]
    source = ShortTextSource(
        repository="a/b", commit="0" * 40, licence="", files=files, unlabelled=9
    )
    source.folder.mkdir(parents=True, exist_ok=True)
    for name, content in FILES.items():
        (source.folder / name).write_bytes(content)
    monkeypatch.setenv("EMPHASIS_CORPUS", str(corpus))
    monkeypatch.setattr(short_texts, "short_text_sources", lambda: [source])
    monkeypatch.setattr(short_texts, "LABELS", tmp_path)
    return tmp_path


def test_labels_find_their_texts_and_the_rest_are_unlabelled(labels):
    rows = f"{digest('Go far, go together.')} 3-6 11-19\n{digest('Only 3 left')}\n"
    (labels / "flyers.txt").write_text(rows)
    examples = read_corpora(["flyers"]).train
    assert ["".join(example.labels) for example in examples] == ["OBOOBO", "OOO"]
    assert short_texts.quoted_authors() == ["Ada Finch"]
    assert sorted(short_texts.unlabelled_short_texts()) == [
        "Kettles boil in the end.",
        "Otters chase paper lanterns",
        "Violins outlive harbours.",
    ]


def test_a_label_whose_text_is_gone_is_an_error(labels):
    (labels / "flyers.txt").write_text(f"{digest('Never written')} 0-5\n")
    with pytest.raises(EmphasisError, match="1 texts of flyers are not in their sources"):
        read_corpora(["flyers"])
