import re

import pysubs2
import pytest

from emphasis_core import EmphasisError
from emphasis_core.batch.cue_text import CueText
from emphasis_core.batch.job import Batch
from emphasis_core.selection.choices import Choices
from tests.support.making import CASES, document

VTT = """WEBVTT - Harbour

NOTE Kept as it is

opening
00:01.000 --> 00:03.000 line:10% align:start
<v Narrator>Salt &amp; <i>silver</i> light.

00:00:09.500 --> 00:00:11.000
The year was
1999
"""


def rewrite(fast, source, output, top=None):
    batch = Batch.read(source)
    batch.write(batch.score(fast, Choices(top)), output)
    return output.read_text("utf-8")


def unbold(text):
    return re.sub("</?b>", "", text)


def test_a_sentence_that_spans_cues_is_scored_whole(fast):
    first, second = Batch.read(CASES / "bom-crlf.srt").score(fast)
    whole = fast("We never planned to cross the ocean in a wooden boat.")
    assert [word.score for word in first.words + second.words] == [
        word.score for word in whole.words
    ]
    assert second.text == "cross the ocean\nin a wooden boat."


@pytest.mark.parametrize("format", ["srt", "vtt"])
def test_timings_line_breaks_and_italics_are_kept(fast, tmp_path, format):
    written = rewrite(fast, CASES / "bom-crlf.srt", tmp_path / f"out.{format}", top=1)
    cues = pysubs2.SSAFile.from_string(written, keep_html_tags=True)
    assert [(cue.start, cue.end, unbold(cue.text)) for cue in cues] == [
        (1000, 3200, "We never planned to"),
        (3200, 6000, r"<i>cross the ocean</i>\Nin a wooden boat."),
    ]
    assert written.count("<b>") == 1


def test_webvtt_keeps_its_settings_names_notes_and_entities(fast, tmp_path):
    (tmp_path / "in.vtt").write_text(VTT)
    written = rewrite(fast, tmp_path / "in.vtt", tmp_path / "out.vtt", top=1)
    assert unbold(written) == VTT
    assert written.count("<b>") == 2
    assert "Salt & <i>silver</i> light." in unbold(
        rewrite(fast, tmp_path / "in.vtt", tmp_path / "out.srt")
    )


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("<i>go far</i> now", "<i>go <b>far</b></i><b> now</b>"),
        (r"{\an8}go <b>far</b>", r"{\an8}go <b>far</b>"),
        ("1 < 2 <far>", "1 < 2 <<b>far</b>>"),
    ],
)
def test_bold_nests_with_existing_tags(raw, expected):
    cue = CueText.parse(raw, "srt")
    assert cue.emphasised(document(cue.plain, {"far", "now"})) == expected


def test_an_empty_cue_and_a_cue_that_is_a_number_are_read(tmp_path):
    cues = "1\n0:00:01,0 --> 0:00:02,0\n\n2\n00:00:02,000 --> 00:00:03,000\n42\n\n"
    cues += "3\n00:00:04.000-->00:00:05.000\n7\n"
    (tmp_path / "in.srt").write_text(cues)
    assert list(Batch.read(tmp_path / "in.srt").table.texts) == ["", "42", "7"]


@pytest.mark.parametrize(
    ("content", "message"),
    [("Just words", "no cues"), ("1\n00:00:01,000 -> 00:00:02,000\nGo", "line 2")],
)
def test_bad_subtitles_are_refused(tmp_path, content, message):
    (tmp_path / "in.srt").write_text(content)
    with pytest.raises(EmphasisError, match=message):
        Batch.read(tmp_path / "in.srt")
