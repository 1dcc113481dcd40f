import json
import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from emphasis_core import EmphasisError, export
from emphasis_core.exports.segments import without_controls
from emphasis_core.text.bold import read_bold
from emphasis_core.text.templates import TAG_OR_ADDRESS
from tests.support.making import document
from tests.support.parsers import READERS
from tests.support.strategies import any_text, documents, text_without_controls


def has_unescaped_underscores(format, text):
    """Markdown leaves them as typed in a tag or an address, where a parser may pair them up."""
    return format == "markdown" and "_" in "".join(TAG_OR_ADDRESS.findall(text))


@pytest.mark.parametrize("format", READERS)
@settings(max_examples=500)
@given(marked=documents(text_without_controls))
def test_a_real_parser_reads_back_the_text_and_exactly_the_selection(format, marked):
    assume(not has_unescaped_underscores(format, marked.text))
    text, bold = READERS[format](export(marked, format))
    assert text == marked.text
    assert "".join(bold.split()) == "".join("".join(word.text for word in marked.selection).split())


@pytest.mark.parametrize("format", READERS)
@given(marked=documents(any_text))
def test_only_characters_that_markup_cannot_hold_are_replaced(format, marked):
    assume(not has_unescaped_underscores(format, marked.text))
    assert READERS[format](export(marked, format))[0] == without_controls(marked.text)


def test_what_markup_cannot_hold():
    assert without_controls("a\0\x1b\ud800\uffff\x0b\t\r\né") == "a\ufffd\ufffd\ufffd\ufffd \t\r\né"


@given(documents(any_text))
def test_json_is_one_line_of_utf8_and_holds_any_text(marked):
    (line,) = export(marked, "json").encode().decode().splitlines()
    record = json.loads(line)
    assert list(record) == ["text", "model", "language", "notices", "words", "phrases"]
    assert record["text"].encode("utf-16", "surrogatepass") == marked.text.encode(
        "utf-16", "surrogatepass"
    )
    assert [word["selected"] for word in record["words"]] == [
        word.selected for word in marked.words
    ]


@given(documents(any_text))
def test_a_terminal_gets_only_our_own_escape_codes(marked):
    assert re.sub(r"\x1b\[[\d;]*m", "", export(marked, "ansi")) == without_controls(marked.text)


@pytest.mark.parametrize(
    ("text", "selected", "expected"),
    [
        ("Dream big, start small.", {"Dream", "big", "start"}, "**Dream big**, **start** small."),
        ("Tea & toast", {"Tea"}, "**Tea** & toast"),
        ("Wake\nWork\n\nWin", {"Wake", "Work"}, "**Wake**\\\n**Work**\n\nWin"),
        ("Save 50%today", {"50%"}, "Save **50%**&#116;oday"),
        ("मैं कल आऊंगा।", {"आऊंगा"}, "मैं कल **आऊंगा**।"),
        ("“Save 50%”", {"50%"}, "“Save **50%**”"),
    ],
)
def test_markdown_is_as_plain_as_it_can_be(text, selected, expected):
    assert export(document(text, selected), "markdown") == expected


@pytest.mark.parametrize(
    "text",
    [
        "Hi {{ first_name }}, {% if a_b > 1 %} ${last_name} [[a|b]] [NAME] *|FNAME|*",
        "https://example.com/~ann/_next/big_sale?a=1&b=2 first_last@example.com",
        "#sale: 5* hotels*, 2 * 3, ~5 to ~10, x<y, a | b, one ` tick",
        r"-5 °C in C:\notes",
        "1.5 litres",
    ],
)
def test_markdown_escapes_nothing_that_is_not_syntax(text):
    assert export(document(f"{text} now", {"now"}), "markdown") == f"{text} **now**"


@settings(max_examples=300)
@given(
    documents(st.lists(st.sampled_from([*"*_~ a.[]():\n<>=-|", "**"]), max_size=12).map("".join))
)
def test_signs_that_would_pair_up_in_markdown_stay_text(marked):
    written = export(marked, "markdown")
    assert READERS["markdown"](written)[0] == read_bold(written)[0] == marked.text


def test_an_unknown_format_lists_the_known():
    with pytest.raises(EmphasisError, match="markdown"):
        export(document("Go"), "pdf")


def test_a_typed_text_gets_no_bold_inside_a_templates_tag(fast):
    assert " {{ first name }} " in str(fast("Hello {{ first name }} and welcome", density=1))
