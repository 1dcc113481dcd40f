import pytest

from emphasis_core import EmphasisError
from emphasis_core.text.passage import Passage
from tests.support.files import write_corpus
from tests.support.making import recipe
from training.data.near_duplicates import NearDuplicates
from training.data.sources import SAMPLE, Data, read_data
from training.distillation import sources, unlabelled
from training.distillation.variations import vary
from training.runs.run import Run

FORTUNES = """\
Kettles boil sooner when ignored.  Toast does not.
\t\t-- A Kitchen
\t\t   Proverb
%
for (;;) { wait(); }
%
Too short.
%
A borrowed umbrella keeps
\ttwo people wet.
%
"""
WORDNET = """\
  1 This licence line has "three quoted words" in it.
00000001 29 v 01 rinse 0 000 | wash lightly; "rinse the cups"; "she rinsed the sand from her feet"
"""


def sentences(source):
    return [Passage.from_tokens(tokens).text for tokens in sources.read_source(str(source))]


def test_fortunes_become_plain_sentences_without_their_authors(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "FORTUNES", tmp_path)
    (tmp_path / "kitchen").write_text(FORTUNES)
    (tmp_path / "kitchen.dat").write_bytes(bytes(8))
    assert sentences("fortunes") == [
        "Kettles boil sooner when ignored.",
        "Toast does not.",
        "A borrowed umbrella keeps two people wet.",
    ]


def test_wordnet_gives_its_examples_and_not_its_definitions(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "WORDNET", tmp_path)
    (tmp_path / "data.verb").write_text(WORDNET)
    assert sentences("wordnet") == ["Rinse the cups", "She rinsed the sand from her feet."]
    assert sources.count_texts("wordnet") == 2


def test_a_missing_package_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "WORDNET", tmp_path)
    with pytest.raises(EmphasisError, match="Install Debian's wordnet-base"):
        sources.read_source("wordnet")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    lines = ["Don’t skip the café.", "", "  Walk there  ", ""]
    (tmp_path / "texts.txt").write_bytes(newline.join(lines).encode(encoding))
    assert sentences(tmp_path / "texts.txt") == ["Don't skip the café.", "Walk there"]


def test_a_file_in_the_corpus_format_gives_its_texts(tmp_path):
    examples = read_data(SAMPLE).train[:5]
    write_corpus(tmp_path / "texts.txt", examples)
    assert sentences(tmp_path / "texts.txt") == [example.passage.text for example in examples]


@pytest.mark.parametrize(
    ("content", "message"),
    [(" \n", "holds no texts"), ("Fine.\n" + "word " * 5000, "line 2: The text has 25,000")],
    ids=["empty", "long"],
)
def test_a_bad_file_is_refused(tmp_path, content, message):
    (tmp_path / "texts.txt").write_text(content)
    with pytest.raises(EmphasisError, match=message):
        sources.read_source(str(tmp_path / "texts.txt"))


@pytest.mark.parametrize(
    ("text", "close"),
    [
        ("BRING YOUR OWN SUN !", True),
        ("Bring your own bright sun", True),
        ("As they say , small steps still cross wide rivers in the end", True),
        ("Bring your own lunch and a chair", False),
        ("Small steps still count", False),
        ("? !", False),
    ],
)
def test_near_duplicates_see_through_case_punctuation_and_small_edits(text, close):
    known = ["Bring your own sun .", "Small steps still cross wide rivers and tall hills"]
    assert (text.split() in NearDuplicates(map(str.split, known))) == close


def test_variations_are_seeded_and_mostly_new():
    passages = [example.passage for example in read_data(SAMPLE).train]
    made = list(vary(passages, 3, seed=1))
    assert made == list(vary(passages, 3, seed=1)) != list(vary(passages, 3, seed=2))
    assert [origin for origin, _ in made] == [n for n in range(len(passages)) for _ in range(3)]
    assert sum(tokens != passages[origin].tokens for origin, tokens in made) > 0.7 * len(made)


def gather(tmp_path, lines, variations=0):
    examples = read_data(SAMPLE).train
    (tmp_path / "texts.txt").write_text("\n".join(lines))
    settings = {"sources": [str(tmp_path / "texts.txt")], "variations": variations}
    data = Data(examples[:40], examples[30:], "test")
    run = Run.open(tmp_path / "run", recipe("a", unlabelled=settings), data, print)
    return run, unlabelled.unlabelled_texts(run)


def test_nothing_close_to_a_dev_text_is_kept(tmp_path):
    texts = [example.passage.text.upper() for example in read_data(SAMPLE).train]
    run, kept = gather(tmp_path, [*texts, "Otters juggle pebbles.", "Otters juggle pebbles."], 4)
    dev = NearDuplicates(example.passage.tokens for example in run.data.dev)
    assert (kept.sources[0].texts, kept.sources[0].dropped) == (1, len(texts))
    assert kept.sources[1].texts
    assert kept.sources[1].dropped  # Ten training texts are in dev too.
    assert not any(tokens in dev for tokens in kept.texts)


def test_a_resumed_run_keeps_its_texts_when_their_source_is_gone(tmp_path):
    run, first = gather(tmp_path, ["Otters juggle pebbles."])
    (tmp_path / "texts.txt").unlink()
    assert unlabelled.unlabelled_texts(run).texts == first.texts


def test_too_many_texts_are_refused_before_any_is_read(tmp_path):
    with pytest.raises(EmphasisError, match="limit is 1,000,000"):
        gather(tmp_path, ["a"] * 1_000_001)
