"""Reading Whisper's JSON, and cutting it into captions."""

import json
import re
from itertools import pairwise

import pysubs2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emphasis_core import EmphasisError, emphasize_file
from emphasis_core.formats.batch import Batch
from emphasis_core.formats.captions.cutting import SHORTEST_MS
from emphasis_core.formats.captions.timing import time_words
from emphasis_core.formats.captions.whisper import read_pieces
from emphasis_core.poster.design import make_design
from emphasis_core.selection.spans import find_spans
from tests.support.files import bold_of, texts_of
from tests.support.making import CASES
from tests.support.transcripts import TOOLS, spoken, write_transcript

TALK = spoken("We never planned to cross the ocean in a wooden boat. | Dr. Okafor had other ideas!")
RECORDED = CASES / "transcripts" / "whisper-tiny.json"


@pytest.fixture
def read(tmp_path):
    """Gives the words of some JSON, with their times in seconds."""

    def words(content):
        path = tmp_path / "talk.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        words.notices, words.texts = Batch.read(path).file.notices, texts_of(path)
        timed = time_words(read_pieces(path, None, []))
        return [(word.text, word.start / 1000, word.end / 1000) for word in timed]

    return words


def cues_of(source, format="srt", **options):
    output = source.with_suffix(f".{format}")
    emphasize_file(source, output, **options)
    return [(cue.start, cue.end, cue.plaintext.split()) for cue in pysubs2.load(output)]


def lines_of(folder, text, pace=0.3, **options):
    cues = cues_of(write_transcript(folder, spoken(text, pace)), **options)
    return [" ".join(words) for _, _, words in cues]


@pytest.mark.parametrize("tool", TOOLS)
def test_every_tool_gives_the_same_words_times_and_sentences(read, tool):
    assert read(TOOLS[tool](TALK)) == TALK
    assert read.texts == [
        "We never planned to cross the ocean in a wooden boat.",
        "Dr. Okafor had other ideas!",
    ]
    assert not read.notices


@pytest.mark.parametrize("untimed", [{}, {"start": None, "end": None}, {"start": float("nan")}])
def test_words_without_times_share_their_gap_by_length(read, untimed):
    words = [{"word": "In", "start": 1, "end": 2}, {"word": "1999"} | untimed, {"word": "45"}]
    words += [{"word": "left", "start": 5, "end": 6}, {"word": "$8"}]
    segment = {"start": 1, "end": 7, "text": "In 1999 45 left $8", "words": words}
    timed = [("In", 1, 2), ("1999", 2, 4), ("45", 4, 5), ("left", 5, 6), ("$8", 6, 7)]
    assert read({"segments": [segment]}) == timed
    assert read.notices[0].startswith("Times are missing for 3 of 5 words")


@pytest.mark.parametrize(
    "content",
    [
        {"segments": [{"start": 2, "end": 5, "text": " Go away", "words": None}]},
        {"transcription": [{"offsets": {"from": 2000, "to": 5000}, "text": " Go away"}]},
        {"chunks": [{"timestamp": [2, 5], "text": " Go away"}]},
    ],
)
def test_segments_alone_are_shared_out_by_length(read, content):
    assert read(content) == [("Go", 2, 3), ("away", 3, 5)]
    assert "shared out by length. Transcribe with word timestamps." in read.notices[0]


def test_lists_are_found_among_other_keys_or_saved_bare(read):
    words = [{"word": f" {text}", "start": start, "end": end} for text, start, end in TALK]
    hosted = {"transcription": "We never…", "segments": [{"text": "We"}], "word_timestamps": words}
    assert read(hosted) == read(TOOLS["transformers"](TALK)["chunks"]) == TALK


def test_a_sign_that_is_timed_with_its_word_lacks_no_time(read):
    read(TOOLS["transformers"]([("- Oui,", 1, 2), ("vraiment ?", 2, 3)]))
    assert not read.notices


def test_japanese_keeps_a_word_with_its_endings_and_parts_a_long_compound(read):
    words = read(TOOLS["transformers"]([("秋のコーヒーフェスティバルに行きました。", 1, 5)]))
    assert [text for text, _, _ in words] == [
        "秋の",
        "コーヒー",
        "フェスティバルに",
        "行きました。",
    ]


def test_a_last_end_that_is_null_is_estimated(read):
    assert read({"chunks": [{"timestamp": [2, None], "text": " Go"}]}) == [("Go", 2, 2.14)]


def test_times_that_overlap_or_run_backwards_are_put_in_order(read):
    words = [("a", -0.2, 1.5), ("b", 1, 2), ("c", 0.9, 0.5), ("d", 3, 4)]
    assert read(TOOLS["transformers"](words)) == [("a", 0, 1), ("b", 1, 1), ("c", 1, 1), words[3]]


@pytest.mark.parametrize("tool", ["openai-whisper", "WhisperX", "the OpenAI API"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("You can't drink it.", "You can drink it."),
        ("It is unsafe here.", "It is safe here."),
        ("Do not drink it.", "Do drink it."),
        ("Do drink it.", "Do not drink it."),
        ("Pay 150 now.", "Pay 15 now."),
        ("Joan came, and left.", "John came, and left."),
        ("We asked Joan.", "We asked John."),
        ("It is Joan's.", "It is Joan."),
    ],
)
def test_a_corrected_word_is_taken_and_named(read, tool, text, words):
    before, after = "One two three four five six seven. ", " Then we left."
    content = TOOLS[tool](spoken(before + words + after))
    for segment in content["segments"][1:2]:
        segment["text"] = segment["text"].replace(words, text)
    read(content)
    assert " ".join(read.texts) == before + words + after
    assert 'In 1 segment, first in segment 2, "text" and "words" differ' in read.notices[0]


def test_a_correction_of_punctuation_or_spacing_is_taken_too(read):
    for text, words in (("Let's eat, Ann.", "Let's eat Ann."), ("Go apart.", "Go a part.")):
        content = TOOLS["openai-whisper"](spoken(words))
        content["segments"][0]["text"] = text
        read(content)
        assert (read.texts, "differ" in read.notices[0]) == ([words], True)


def test_whisper_cpps_text_is_taken_with_a_notice(read):
    content = TOOLS["whisper.cpp"](spoken("You can go."))
    content["transcription"][0]["text"] = " You can't go."
    read(content)
    assert read.texts == ["You can't go."]
    assert '"tokens" differ, near “You can\'t go.”, and the text was taken' in read.notices[0]


@pytest.mark.parametrize(
    ("case", "texts", "notice"),
    [
        ("corrected-word", ["You can drink it."], "near “You can't drink it.”"),
        ("corrected-text", ["Ask John today."], "near “Ask Joan today.”"),
        ("bare-words", ["Never drink it."], None),
        ("top-level-words", ["Welcome back.", "Today we bake rye bread."], None),
        ("split-letters", ["今天我们烤面包"], None),
        ("unspaced-segments", ["大家好 我是小王 今天下雨 水果很便宜"], None),
        ("urdu-stop", ["آج موسم اچھا ہے۔", "ہم باہر جائیں گے۔", "آپ بھی آئیں۔"], None),
    ],
)
def test_a_case_is_read_as_it_was_said(read, case, texts, notice):
    read((RECORDED.parent / f"{case}.json").read_bytes())
    assert read.texts == texts
    assert notice in read.notices[0] if notice else not any("differ" in n for n in read.notices)


def test_the_apis_words_get_their_punctuation_from_the_text(read):
    said = "“Well-known” shops, at 5 p.m. sharp, save $3.50 (18%)!"
    words = re.findall(r"p\.m|\w+", said)
    timed = [{"word": word, "start": n, "end": n + 1} for n, word in enumerate(words)]
    assert read({"text": said, "words": timed})[:2] == [("“Well-known”", 0, 2), ("shops,", 2, 3)]
    assert (read.texts, read.notices) == ([said], [])


@pytest.mark.parametrize("key", ["segments", "chunks", "transcription"])
def test_segments_without_spaces_or_stops_are_parted(read, key):
    said = ["大家好", "我是小王", "今天下雨"]
    times = [
        {"timestamp": [n, n + 1], "offsets": {"from": 1000 * n, "to": 1000 * n + 1000}}
        for n in range(3)
    ]
    segments = [own | {"text": text} for own, text in zip(times, said, strict=True)]
    read({"text": "".join(said), key: segments})
    assert read.texts == [" ".join(said)]


def test_a_guillemet_stays_with_its_words(tmp_path):
    (tmp_path / "a.json").write_bytes((RECORDED.parent / "guillemets.json").read_bytes())
    assert [text[-3:] for text in texts_of(tmp_path / "a.json")] == ["? »", "! »", "is."]
    for shape in ("square", "200x900"):
        cues = [words for _, _, words in cues_of(tmp_path / "a.json", shape=shape)]
        assert not any(words[0] in "»?!:" or words[-1] == "«" for words in cues)


def test_japanese_gets_no_spaces_though_whisper_cpp_cuts_a_letter_in_two(read):
    content = TOOLS["whisper.cpp"]([("今日は良い天気。", 1, 3), ("散歩しよう。", 3, 5)])
    data = json.dumps(content, ensure_ascii=False).encode()
    first, second = " 今日".encode(), "は良い天気。".encode()
    data = data.replace(first + b'"', first + second[:1] + b'"')
    words = read(data.replace(b'"' + second + b'"', b'"' + second[1:] + b'"'))
    assert read.texts == ["今日は良い天気。", "散歩しよう。"]
    assert words[0][:2] == ("今日は", 1)
    assert not any("differ" in notice for notice in read.notices)


def test_whisper_cpps_silence_and_stray_tokens_are_left_out(read):
    content = TOOLS["whisper.cpp"]([("Go", 1, 2), ("up", 2, 3)])
    content["transcription"][0]["offsets"] = {"from": 11_000, "to": 13_000}
    content["transcription"] += [{"text": " [BLANK_AUDIO]", "offsets": {"from": 0, "to": 9}}]
    assert read(content) == [("Go", 11, 12), ("up", 12, 13)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"name": "left-pad"}, r"talk\.json is not a transcript\. Give the JSON of openai-whisper"),
        (3, "is not a transcript"),
        (["Go far"], "is not a transcript"),
        ([{"text": "Go far"}], "it has no times"),
        ({"segments": [{"text": "Go", "start": "soon"}]}, r"segments\.0\.start is missing or"),
        ({"segments": []}, "holds no speech"),
        pytest.param((RECORDED.parent / "blank-chunk.json").read_bytes(), "no times", id="blank"),
        (b'{"segments": [', "talk.json is not JSON"),
        pytest.param(b"[" * 100_000, "talk.json is not JSON", id="deep"),
        (TOOLS["transformers"]([("a", 29, 30), ("b", 0, 1)]), "go back from 0:29 to 0:00 at “b”"),
        (TOOLS["transformers"]([("a", 1, float("inf"))]), "beyond 10 hours"),
    ],
)
def test_other_json_is_refused_by_name(read, content, message):
    with pytest.raises(EmphasisError, match=message):
        read(content)


def test_a_transcript_is_not_written_and_ass_is_not_read(tmp_path, refusal):
    source = write_transcript(tmp_path, TALK)
    assert "Write .ass, .srt or .vtt" in refusal("batch", source, "--output", tmp_path / "a.json")
    assert "only written" in refusal("batch", tmp_path / "a.ass", "--output", tmp_path / "a.srt")


def test_sentences_are_scored_whole_and_can_be_a_table(fast, tmp_path):
    batch = Batch.read(write_transcript(tmp_path, TALK))
    (cells, first), _ = batch.file.rows(batch.score(fast))
    assert cells[:2] == ["00:00:01,000", "00:00:04,300"]
    assert [word.score for word in first.words] == [word.score for word in fast(cells[2]).words]


def test_speech_without_stops_is_parted_at_its_longest_pause(tmp_path):
    texts = texts_of(write_transcript(tmp_path, spoken("on " * 40 + "| " + "and " * 30)))
    assert [len(text.split()) for text in texts] == [40, 30]


WORDS = ["I", "not", "New York", "harbour,", "go.", "um", "18%", "extraordinarily", "—", "“why?”"]
HUNDREDTHS = st.sampled_from([0, 0, 0, 4, 15, 30, 60, 250])
SPEECH = st.lists(
    st.tuples(st.sampled_from(WORDS), HUNDREDTHS, HUNDREDTHS), min_size=1, max_size=40
)


@settings(max_examples=60)
@given(SPEECH, st.sampled_from(list(TOOLS)), st.sampled_from(["story", "slide", "200x900"]))
def test_every_word_appears_once_in_order_and_within_its_time(
    fast, tmp_path_factory, speech, tool, shape
):
    words, clock = [], 0
    for text, pause, length in speech:
        for word in text.split():
            words.append((word, (clock + pause) / 100, (clock + pause + length) / 100))
            clock += pause + length
    batch = Batch.read(write_transcript(tmp_path_factory.mktemp("talk"), words, tool))
    documents, by_format = list(batch.score(fast)), []
    for format in ("ass", "srt", "vtt"):
        output = batch.path.with_suffix(f".{format}")
        batch.write(documents, output, design=make_design("swiss", shape))
        by_format.append([(c.start, c.end, c.plaintext.split()) for c in pysubs2.load(output)])
    cues = by_format[0]
    assert by_format == [cues] * 3
    shown = [(word, start, end) for start, end, own in cues for word in own]
    assert [word for word, _, _ in shown] == [word for word, _, _ in words]
    for (_, first, last), (_, start, end) in zip(shown, words, strict=True):
        assert first <= round(1000 * start) <= round(1000 * end) <= last
    assert all(end - start >= SHORTEST_MS for start, end, _ in cues)
    assert all(one[1] <= following[0] for one, following in pairwise(cues))


def test_cuts_fall_at_stops_commas_and_pauses(tmp_path):
    lines = lines_of(tmp_path, "It was late. We left, but they stayed there | singing old songs")
    assert lines == ["It was late.", "We left,", "but they stayed there", "singing old songs"]


def test_a_word_too_brief_for_a_caption_joins_a_neighbour(tmp_path):
    assert lines_of(tmp_path, "Yes. We did.") == ["Yes. We did."]


def test_a_wide_shape_takes_more_words_at_a_time(tmp_path):
    text = "we walked on until the lights of the town were far behind us and we were alone"
    story, slide = (lines_of(tmp_path, text, shape=shape) for shape in ("story", "slide"))
    assert len(story) > len(slide) > 1
    assert max(map(len, story)) <= 30


@pytest.mark.parametrize("shape", ["story", "200x900"])
def test_no_cut_falls_inside_a_span(fast, tmp_path, shape):
    (tmp_path / "talk.json").write_bytes(RECORDED.read_bytes())
    lines = [" ".join(words) for _, _, words in cues_of(tmp_path / "talk.json", shape=shape)]
    spans = [
        document.text[document.words[span[0]].start : document.words[span[-1]].end]
        for document in Batch.read(RECORDED).score(fast)
        for span in find_spans(document)
    ]
    assert any(" " in span for span in spans)
    assert all(any(span in line for line in lines) for span in spans)


def test_filler_gets_no_emphasis(tmp_path):
    text = "Um, so, yeah. | Uh, you know, like, we doubled our sales. | Okay. | Um... | Right."
    lines_of(tmp_path, text)
    assert "doubled" in (bold := bold_of(tmp_path / "talk.srt"))
    assert set(bold) <= {"doubled", "our", "sales"}


def test_markup_in_speech_stays_text_and_subrip_takes_a_colour(tmp_path):
    source = write_transcript(tmp_path, spoken(r"Type <i>this</i> & {\an8} --> C:\new now"))
    for format in ("srt", "vtt"):
        output = tmp_path / f"talk.{format}"
        emphasize_file(source, output, top=0, always="now", colour="#ff0000")
        assert texts_of(output) == texts_of(source)
        assert bold_of(output) == ["now"]
    assert re.search('<font color="#FF0000">now', (tmp_path / "talk.srt").read_text())
