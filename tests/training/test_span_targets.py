import re

import numpy as np
import pytest

from emphasis_core import EmphasisError
from emphasis_core.models.spans import JOIN, MESSAGE, QUOTES, ROLES
from training.data import augmentation
from training.data.augmentation import Augmenter
from training.data.example import Example
from training.data.folds import make_folds
from training.data.marked import marked_examples, parse_marks, read_marked
from training.data.targets import TargetText

NAN = np.nan


def marked(line):
    (example,) = marked_examples(*parse_marks(line))
    return TargetText.of(example, [MESSAGE])


def draws(line, corpus, others=(), swap_rate=0):
    texts = [marked(each) for each in (line, *others)]
    augmenter = Augmenter({corpus: texts}, 0, swap_rate, ["elm"])
    return [augmenter.augment(texts[0], corpus)[0] for _ in range(600)]


def tokens_with(text, column):
    return [token for token, on in zip(text.tokens, text.targets[:, column], strict=True) if on]


def test_marks_give_the_message_the_joins_that_they_can_tell_and_the_roles():
    text = marked(r"**Quiz night** is on {14 June}\n<by>Ada</by>")
    assert text.tokens == ("Quiz", "night", "is", "on", "14", "June", "Ada")
    assert text.line_starts == (6,)
    assert text.targets[:, MESSAGE].tolist() == [1, 1, 0, 0, 0, 0, 0]
    np.testing.assert_equal(text.targets[:, JOIN], [NAN, 1, 0, NAN, NAN, 1, NAN])
    assert text.targets[:, ROLES].argmax(axis=1).tolist() == [0] * 6 + [1]


def test_a_crowd_teaches_the_ranking_and_nothing_of_phrases():
    quote = Example(("1", "2", "3"), ("Save", "the", "date"), ("BBBO", "IIOO", "IBOO"))
    targets = TargetText.of(quote, [QUOTES]).targets
    assert targets[:, QUOTES].tolist() == [0.75, 0.5, 0.5]
    assert np.isnan(targets[:, [MESSAGE, JOIN]]).all()
    assert TargetText.of(quote, [MESSAGE]).targets[1:, JOIN] == pytest.approx([2 / 3, 1 / 2])


def test_retyping_keeps_each_label_with_its_word():
    texts = draws("You **shouldn't drink** this Water.", "flyers")
    assert {"".join(tokens_with(t, MESSAGE)).replace("'", "") for t in texts} == {"shouldntdrink"}
    seen = {text.passage.with_line_marks().text for text in texts}
    assert {"You shouldnt drink this Water.", "You shouldn't drink this water."} <= seen
    assert any("•" in spelt for spelt in seen)


def test_an_author_is_added_in_many_forms_and_in_the_quotes_script(monkeypatch):
    monkeypatch.setattr(augmentation, "quoted_authors", lambda: ["Ada Finch", "孔子"])

    def credits(texts):
        return {"".join(tokens_with(text, ROLES.start + 1)) for text in texts}

    english = draws("Go **far**.", "quotations")
    assert {"--AdaFinch", "AdaFinch", "adafinch"} <= credits(english)
    assert {tuple(tokens_with(text, MESSAGE)) for text in english} == {("far",)}
    assert "----孔子" in credits(draws("学而**时习**之。", "foreign-lines"))


def test_a_speaker_is_added_in_many_forms_and_leaves_the_marks_alone():
    texts = draws("Go **far**", "invented-posts", ["<label>Ana:</label> Hello"])
    assert {tuple(tokens_with(text, MESSAGE)) for text in texts} == {("far",)}
    assert {"Ana:", "ANA:"} <= {"".join(tokens_with(text, ROLES.start + 2)) for text in texts}


def test_a_bold_span_is_swapped_only_for_one_of_its_shape():
    texts = draws("Buy the **Oak Lamp** for **$5**", "texts", ["**Tea & Co** at **$7**"], 0.5)
    seen = {"".join(tokens_with(text, MESSAGE)).lower() for text in texts}
    assert {"oaklamp$5", "oaklamp$7", "tea&co$5", "oakelm$7"} <= seen
    assert all(re.fullmatch(r"[a-z&]+\$[57]", each) for each in seen)


def test_an_unpaired_mark_is_named_with_its_line(tmp_path):
    (tmp_path / "short.txt").write_text("## tea\nGo **far\n")
    with pytest.raises(EmphasisError, match=r"short.txt, line 2: \*\* is unpaired"):
        list(read_marked([tmp_path / "short.txt"]))


def test_an_author_is_held_out_whole_and_each_corpus_reaches_the_first_fold():
    examples = [
        Example(("0",), (f"word{n}",), corpus=corpus, author=f"{corpus}-{n % authors}")
        for corpus, authors in (("documents", 9), ("textbooks", 2))
        for n in range(40)
    ]
    splits = make_folds(examples, 4, 0)
    for split in splits:
        held_out, train = (
            {examples[i].author for i in own} for own in (split.held_out, split.train)
        )
        assert not held_out & train
    assert {examples[i].corpus for i in splits[0].held_out} == {"documents", "textbooks"}
