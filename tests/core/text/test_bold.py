import pytest
from hypothesis import given

from emphasis_core import EmphasisError, export
from emphasis_core.exports.segments import phrases
from emphasis_core.text.bold import read_bold
from tests.support.strategies import documents, text_without_controls


@pytest.mark.parametrize(
    ("marked", "text", "bold"),
    [
        ("**Go** on, **go far**", "Go on, go far", ["Go", "go far"]),
        ("Save **50%**today", "Save 50%today", ["50%"]),
        ("**Start **now", "Start now", ["Start "]),
        (r"2 * 3 \*\* *four* __init__", "2 * 3 ** *four* __init__", []),
        ("# 1. <b>**Tea** &amp; `toast`", "# 1. <b>Tea & `toast`", ["Tea"]),
    ],
)
def test_stars_mark_bold_and_all_else_is_text(marked, text, bold):
    read, spans = read_bold(marked)
    assert (read, [read[start:end] for start, end in spans]) == (text, bold)


def test_stars_that_are_never_closed_are_refused():
    with pytest.raises(EmphasisError, match="never closed"):
        read_bold("Stay **here")


@given(documents(text_without_controls))
def test_our_own_markdown_reads_back(document):
    assert read_bold(export(document, "markdown")) == (document.text, phrases(document))
