import re

import pysubs2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emphasis_core import EmphasisError, emphasize_file
from emphasis_core.exports.segments import phrases
from emphasis_core.formats.batch import Batch
from emphasis_core.formats.captions.cue_text import CueText
from tests.support.files import bold_of, letters, texts_of, write_selection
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
SUBTITLES = CASES / "subtitles"


@pytest.fixture
def rewrite(tmp_path):
    def run(source, format=None, **options):
        output = tmp_path / f"{source.stem}-out.{format or source.suffix[1:]}"
        run.notices, run.output = emphasize_file(source, output, **options), output
        return output.read_text("utf-8-sig")

    return run


def unbold(text):
    return re.sub("\u2060?</?b>", "", text)


def bold(text):
    return re.findall(r"[\w']+", " ".join(re.findall("<b>(.*?)</b>", text)))


def test_a_sentence_that_spans_cues_is_scored_whole(fast):
    batch = Batch.read(CASES / "bom-crlf.srt")
    (_, first), (_, second) = batch.file.rows(batch.score(fast))
    whole = fast("We never planned to cross the ocean in a wooden boat.")
    assert [w.score for w in first.words + second.words] == [w.score for w in whole.words]
    assert second.text == "cross the ocean\nin a wooden boat."


@pytest.mark.parametrize("format", ["srt", "vtt"])
def test_timings_line_breaks_and_italics_are_kept(rewrite, format):
    written = rewrite(CASES / "bom-crlf.srt", format, top=0, always=["never", "ocean"])
    cues = pysubs2.SSAFile.from_string(written, keep_html_tags=True)
    assert [(cue.start, cue.end, unbold(cue.text)) for cue in cues] == [
        (1000, 3200, "We never planned to"),
        (3200, 6000, r"<i>cross the ocean</i>\Nin a wooden boat."),
    ]
    assert bold(written) == ["never", "planned", "ocean"]


def test_webvtt_keeps_its_settings_names_notes_and_entities(rewrite, tmp_path):
    (tmp_path / "in.vtt").write_text(VTT)
    written = rewrite(tmp_path / "in.vtt", top=1)
    assert unbold(written) == VTT
    assert sum("<b>" in cue for cue in written.split("\n\n")) == 2
    assert "Salt & <i>silver</i> light." in unbold(rewrite(tmp_path / "in.vtt", "srt"))
    assert "1 cue lost settings or tags" in rewrite.notices[-1]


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
    assert cue.emphasised(phrases(document(cue.plain, {"far", "now"}))) == expected


def test_an_empty_cue_and_a_cue_that_is_a_number_are_read(tmp_path):
    cues = "1\n0:00:01,0 --> 0:00:02,0\n\n2\n00:00:02,000 --> 00:00:03,000\n42\n\n"
    cues += "3\n00:00:04.000-->00:00:05.000\n7\n"
    (tmp_path / "in.srt").write_text(cues)
    assert [cue.text.plain for cue in Batch.read(tmp_path / "in.srt").file.cues] == ["", "42", "7"]


@pytest.mark.parametrize(
    ("content", "message"),
    [("Just words", "no cues"), ("1\n00:00:01,000 -> 00:00:02,000\nGo", "line 2")],
)
def test_bad_subtitles_are_refused(tmp_path, content, message):
    (tmp_path / "in.srt").write_text(content)
    with pytest.raises(EmphasisError, match=message):
        Batch.read(tmp_path / "in.srt")


@pytest.mark.parametrize("path", sorted(SUBTITLES.iterdir()), ids=lambda path: path.name)
def test_a_case_keeps_its_cues_in_each_format_and_a_second_run_changes_nothing(rewrite, path):
    def words(file):
        return [cue.text.plain.split() for cue in Batch.read(file).file.cues]

    once = rewrite(path, top=1)
    assert unbold(once).strip() == unbold(path.read_text("utf-8")).strip()
    assert "<b>" in once or "<b.loud>" in once
    assert rewrite(rewrite.output, top=1) == once
    for format in ("srt", "vtt"):
        rewrite(path, format)
        assert words(rewrite.output) == words(path)
    assert len(rewrite(path, "jsonl").splitlines()) == len(words(path))


def test_a_line_of_spaces_does_not_end_a_webvtt_cue(rewrite):
    cues = pysubs2.SSAFile.from_string(rewrite(SUBTITLES / "space-line.vtt", "srt"))
    assert cues[0].plaintext == "today we are baking a simple loaf"


def test_an_arrow_and_a_backslash_are_text(rewrite):
    assert texts_of(SUBTITLES / "arrow-in-text.srt") == ["Count with me 3 10 -> 20 fast"]
    assert r"C:\notes\holiday" in unbold(rewrite(SUBTITLES / "backslash.srt", "vtt"))
    rewrite(rewrite.output, "srt")
    assert texts_of(rewrite.output) == [r"Save it in C:\notes\holiday first."]


def test_entities_stay_whole_and_are_escaped_once(rewrite):
    assert not re.search(r"&[#\w]*<", rewrite(SUBTITLES / "entities.srt", density=1))
    assert "Salt &amp; pepper" in unbold(rewrite(SUBTITLES / "entities.srt", "vtt"))


def test_classes_become_plain_tags_that_balance(rewrite):
    written = rewrite(SUBTITLES / "tag-class.vtt", "srt")
    assert "<b>Run for the hills</b> now!" in written
    assert [written.count(tag) for tag in ("<i>", "</i>")] == [1, 1]


def test_speakers_and_sounds_are_never_bold(rewrite):
    spoken = "Is anyone there It was only the cat We should go Stay back I will"
    assert bold(rewrite(SUBTITLES / "labels.srt", density=1)) == spoken.split()


@pytest.mark.parametrize("name", ["karaoke.srt", "rolling.srt", "space-line.vtt"])
def test_a_repeated_line_keeps_its_bold(rewrite, name):
    rewrite(SUBTITLES / name)
    seen = {}
    for cue in Batch.read(rewrite.output).file.cues:
        for _, line in cue.text.lines():
            marked = [w for span in line.bold for w in line.text[slice(*span)].split()]
            assert seen.setdefault(line.text, marked) == marked
    assert any(seen.values())
    assert " ".join(texts_of(SUBTITLES / name)) == " ".join(seen)


def test_an_abbreviation_ends_no_sentence(rewrite):
    assert len(texts_of(SUBTITLES / "abbreviation.srt")) == 1
    assert rewrite(SUBTITLES / "abbreviation.srt", top=1, never=["Okafor"]).count("<b>") == 1


def test_subrip_takes_a_colour_and_webvtt_says_that_it_cannot(rewrite):
    assert '<font color="#FF0000">' in rewrite(SUBTITLES / "rolling.srt", colour="#ff0000")
    rewrite(SUBTITLES / "rolling.srt", "vtt", colour="#ff0000")
    assert "cannot hold a colour" in rewrite.notices[-1]


LINES = st.lists(
    st.sampled_from(["go", "far.", "<i>it's</i>", "a<u>b</u>", "&amp;"]), min_size=1, max_size=5
)


@pytest.mark.parametrize("format", ["srt", "vtt"])
@given(st.lists(LINES, min_size=1, max_size=4), st.sets(st.integers(0, 20)))
def test_exactly_the_selection_turns_bold(fast, tmp_path_factory, format, cues, picks):
    source, output = (tmp_path_factory.mktemp(format) / f"a.{format}" for _ in range(2))
    content = "WEBVTT\n\n" * (format == "vtt") + "\n".join(
        f"{n}\n00:00:0{n}.000 --> 00:00:0{n}.900\nx{n} {' '.join(words)}\n"
        for n, words in enumerate(cues, start=1)
    )
    source.write_text(content)
    documents = write_selection(fast, source, output, picks)
    assert unbold(output.read_text()) == content
    assert "".join(bold_of(output)) == letters(documents)


def test_a_meetings_speakers_and_filler_stay_plain(rewrite):
    written = rewrite(SUBTITLES / "meeting.vtt")
    assert not re.search(r"^<b>[^:\n]*:|<b>(?:Yeah|Um|okay)", written, re.MULTILINE)
    assert not any("language" in notice or "English" in notice for notice in rewrite.notices)


def test_bold_that_is_clicked_off_goes(fast, tmp_path):
    (tmp_path / "in.srt").write_text("1\n0:00:01,0 --> 0:00:02,0\n<b>Go <i>very far</i></b> now\n")
    write_selection(fast, tmp_path / "in.srt", tmp_path / "out.srt", {0, 2})
    assert (tmp_path / "out.srt").read_text().endswith("<b>Go</b> <i>very <b>far</b></i> now\n")


def write_cues(folder, *lines):
    cues = (f"0:00:{n:02},0 --> 0:00:{n:02},9\n{line}\n" for n, line in enumerate(lines))
    (folder / "in.srt").write_text("\n".join(cues), "utf-8")
    return folder / "in.srt"


def test_a_speaker_is_never_bold_though_the_name_is_a_word(rewrite):
    written = rewrite(SUBTITLES / "speakers.srt", density=1, always=["Faith", "Grace"])
    assert re.findall(r"^(\w+): ", written, re.MULTILINE) == ["Faith", "Tom", "Grace", "Faith"]
    assert "<b>We need more time" in written


@pytest.mark.parametrize("label", ["- Hope:", ">> Dr. May Best (aside):", "hope :", "希望："])
def test_a_label_is_known_by_its_repeating(rewrite, tmp_path, label):
    source = write_cues(tmp_path, f"{label} we go far", f"{label} we stay")
    assert rewrite(source, density=1).count(f"\n{label} <b>we") == 2
    assert len(texts_of(source)) == 2


def test_a_word_that_stands_before_a_colon_once_can_be_bold(rewrite, tmp_path):
    source = write_cues(tmp_path, "Danger: go far.", "At 10:30 we go.", "At 10:30 we stay.")
    assert bold(rewrite(source, top=0, always="danger")) == ["Danger"]


@pytest.mark.parametrize(
    "lines",
    [
        ["آج موسم اچھا ہے۔", "ہم باہر جائیں گے۔"],
        ["Τι κάνεις;", "Καλά είμαι."],
        ["Ես եկա։", "Նա գնաց։"],
        ["ሰላም ነው።", "እንዴት ነህ፧"],
        ["« Tu viens ? »", "– Oui."],
        ["„Komm her!“", "Sie kam."],
    ],
)
def test_a_sentence_ends_at_the_stop_of_its_script(tmp_path, lines):
    assert texts_of(write_cues(tmp_path, *lines)) == lines


def test_a_semicolon_or_a_stop_before_lower_case_ends_no_sentence(tmp_path):
    assert len(texts_of(write_cues(tmp_path, "We came;", "We ate figs etc.", "and left."))) == 1
