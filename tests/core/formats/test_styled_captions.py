"""ASS captions, as libass draws them."""

import html
import re
import shutil
import subprocess

import numpy as np
import pysubs2
import pytest

from emphasis_core import EmphasisError, emphasize_file
from emphasis_core.poster.canvas import Canvas
from emphasis_core.poster.looks import LOOKS
from tests.support.files import texts_of
from tests.support.making import CASES, missing
from tests.support.posters import ANTON, licensed, photo, pixels, saved, write_kit
from tests.support.transcripts import spoken, write_transcript

GREEN, SMALL_STORY = (0, 128, 0), "360x640"
TALK = spoken("Bring fresh bread today", pace=0.5)


@pytest.fixture
def ffmpeg():
    if not shutil.which("ffmpeg"):
        missing("ffmpeg")

    def frame(captions, seconds):
        """On green. `frame.log` says which fonts were used."""
        burner = "ass" if captions.suffix == ".ass" else "subtitles"
        footage = f"color=green:{SMALL_STORY},format=rgb24,setpts={seconds}/TB"
        command = ["ffmpeg", "-f", "lavfi", "-i", f"{footage},{burner}={captions.name}"]
        command += ["-frames:v", "1", "-c:v", "png", "-f", "image2pipe", "-"]
        done = subprocess.run(command, cwd=captions.parent, capture_output=True, check=True)
        frame.log = done.stderr.decode()
        return pixels(done.stdout)

    return frame


def styled(folder, words=TALK, **options):
    options = {"shape": "story", "top": 0, "always": "bread"} | options
    styled.notices = emphasize_file(write_transcript(folder, words), folder / "a.ass", **options)
    return folder / "a.ass"


def where(frame, colour):
    wanted = list(bytes.fromhex(colour[1:])) if isinstance(colour, str) else colour
    return np.abs(frame - wanted).max(axis=2) <= 3


def ink_box(frame):
    rows, columns = np.nonzero(~where(frame, GREEN))
    return columns.min(), rows.min(), columns.max(), rows.max()


def assert_is_in_the_safe_area(frame):
    left, top, right, bottom = ink_box(frame)
    area = Canvas.of(SMALL_STORY).safe_area
    assert area.left <= left < right <= area.right
    assert area.top <= top < bottom <= area.bottom


@pytest.mark.parametrize("name", LOOKS)
def test_a_phrase_takes_the_accent_when_spoken_and_nothing_moves(ffmpeg, tmp_path, name):
    look, captions = LOOKS[name], styled(tmp_path, look=name)
    before, after = ffmpeg(captions, 1.9), ffmpeg(captions, 2.1)
    assert not where(before, look.highlighter or look.strong.colour).any()
    assert where(after, look.strong.colour).sum() > 100
    assert where(after, look.background[0]).sum() > 500  # The outline
    assert (where(before, GREEN) == where(after, GREEN)).mean() > 0.9995
    assert_is_in_the_safe_area(after)
    # A font that is not the file's own would be named by its path.
    assert "fontselect: " in ffmpeg.log and "-> /" not in ffmpeg.log


def test_a_phrase_that_opens_a_caption_is_lit_at_once(ffmpeg, tmp_path):
    captions = styled(tmp_path, look="headline", always="bring fresh")
    assert where(ffmpeg(captions, 1.04), "#ffd400").sum() > 500


def test_a_kit_gives_colours_and_fonts_and_an_outline_that_suits_them(ffmpeg, tmp_path):
    kit = write_kit(tmp_path, accent="#ffee00", font=ANTON.read_bytes(), logo=saved(photo()))
    frame = ffmpeg(styled(tmp_path, kit=kit), 2.1)
    assert where(frame, "#ffee00").sum() > 100
    assert where(frame, "#000000").sum() > 100
    assert set(re.findall(r"fontselect: .* -> (\w+)", ffmpeg.log)) == {"Anton"}
    assert "not its pictures" in styled.notices[0]


def test_a_font_whose_licence_forbids_embedding_is_only_named(tmp_path):
    content = styled(tmp_path, kit=write_kit(tmp_path, font=licensed(2))).read_text()
    assert "Style: Default,Anton Regular," in content and "fontname:" not in content
    assert "licence of Anton forbids embedding" in styled.notices[0]


def test_captions_with_boxes_for_letters_are_refused(tmp_path):
    with pytest.raises(EmphasisError, match=r"No font here has U\+10FFFD"):
        styled(tmp_path, spoken("Fresh \U0010fffd bread"))
    assert not (tmp_path / "a.ass").exists()


def test_capitals_are_the_languages_and_a_colour_may_be_named(tmp_path):
    words = spoken("Yeni sezonda büyük indirim bizi bekliyor")
    content = styled(tmp_path, words, look="headline", always="indirim", colour="navy").read_text()
    assert "İNDİRİM" in content and r"\c&H800000&" in content


def test_a_kits_photo_does_not_shift_its_colours(tmp_path):
    kit = write_kit(tmp_path, text="#202020", accent="#ffee00", background=saved(photo()))
    content = styled(tmp_path, kit=kit).read_text()
    assert "&H00202020," in content and r"\c&H00EEFF&" in content


@pytest.mark.parametrize("words", [spoken("W" * 60), [("unbelievable", 1, 1)] * 40])
def test_a_long_word_or_a_pile_of_words_is_set_smaller(ffmpeg, tmp_path, words):
    assert_is_in_the_safe_area(ffmpeg(styled(tmp_path, words), 1.1))
    assert styled.notices[0].startswith("The type is small in 1 caption, first at 0:01")


@pytest.mark.parametrize("said", [r"a{\b1}b", "a{note}b", r"a\Nb\hc", "a\\"])
def test_braces_and_backslashes_are_drawn(ffmpeg, tmp_path, said):
    """They take the room of their mirror images, which mean nothing in ASS."""
    harmless = said.translate(str.maketrans("{}\\", "()/"))
    boxes = [
        ink_box(ffmpeg(styled(tmp_path, spoken(f"{text} bread"), look="swiss"), 1.4))
        for text in (said, harmless)
    ]
    assert np.abs(np.subtract(*boxes)).max() <= 4


def test_letters_that_the_look_lacks_come_from_a_font_in_the_file(ffmpeg, tmp_path):
    ffmpeg(styled(tmp_path, spoken("Свежий хлеб 🥖"), look="dusk"), 1.1)
    assert "-> NotoEmoji" in ffmpeg.log
    assert "-> /" not in ffmpeg.log and "not found" not in ffmpeg.log


def test_the_printed_command_burns_them_in_whatever_the_path(ffmpeg, tmp_path):
    folder = tmp_path / ' it\'s a=b: "one", [two]; \\ $HOME é'
    folder.mkdir()
    source, output = write_transcript(folder, TALK), folder / "my talk.ass"
    *_, command = emphasize_file(source, output, look="headline", shape=SMALL_STORY, density=1)
    video = f"ffmpeg -f lavfi -i color=green:{SMALL_STORY}:r=2:d=2 video.mp4"
    still = "ffmpeg -ss 1.5 -i captioned.mp4 -frames:v 1 still.png"
    subprocess.run(f"{video} && {command} && {still}", shell=True, cwd=tmp_path, check=True)
    red = pixels((tmp_path / "still.png").read_bytes())[..., 0]
    assert (red > 200).sum() > 500


@pytest.mark.parametrize("path", sorted((CASES / "subtitles").iterdir()), ids=lambda p: p.name)
def test_subtitles_that_fit_keep_their_cues(tmp_path, path):
    def cues(format):
        emphasize_file(path, tmp_path / f"a.{format}", shape="slide")
        return [(cue.start, cue.end) for cue in pysubs2.load(tmp_path / f"a.{format}") if cue.text]

    assert np.abs(np.subtract(cues("ass"), cues("srt"))).max() <= 5


def test_a_long_subtitle_is_split_and_not_shrunk(tmp_path):
    said = (
        "We walked on until the lights of the town were far behind us, and then we sat down. " * 2
    )
    (tmp_path / "a.srt").write_text(f"0:00:01,0 --> 0:00:11,0\n{said}\n")
    notices = emphasize_file(tmp_path / "a.srt", tmp_path / "a.ass", shape="story", top=0)
    cues = pysubs2.load(tmp_path / "a.ass")
    assert " ".join(cue.plaintext for cue in cues).split() == said.split()
    assert [1000, *(cue.end for cue in cues)] == [*(cue.start for cue in cues), 11_000]
    assert not any(r"\fs" in cue.text or cue.duration < 500 for cue in cues)
    assert "libass" in notices[-2] and not any("small" in notice for notice in notices)


def burnt_text(path):
    """What ffmpeg hands to libass, without the tags that libass hides."""
    done = subprocess.run(["ffmpeg", "-i", path, "-f", "ass", "-"], capture_output=True, check=True)
    text = " ".join(cue.text for cue in pysubs2.SSAFile.from_string(done.stdout.decode()))
    hidden = re.sub(r"\\([{}])|\\[Nnh]|\{[^}]*\}", lambda found: found[1] or "", text)
    return hidden.replace("\u2060", "")


@pytest.mark.parametrize("case", ["angle", "backslash"])
def test_ffmpeg_reads_our_subrip_as_it_was_spoken(ffmpeg, tmp_path, case):
    source = CASES / "transcripts" / f"{case}.json"
    emphasize_file(source, tmp_path / "a.srt", top=0, always=["Notes", "now"])
    assert [burnt_text(tmp_path / "a.srt")] == texts_of(source)


def test_no_sign_starts_a_tag_in_subrip(ffmpeg, tmp_path):
    said = r"a < b > c {note} {Y:i} {\an8} <br> &amp; \h x\far"
    (tmp_path / "a.vtt").write_text(f"WEBVTT\n\n00:01.000 --> 00:02.000\n{html.escape(said)}\n")
    (tmp_path / "own.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nType { or x\\far\n")
    for source in (write_transcript(tmp_path, spoken(said)), *tmp_path.glob("*.[vs][tr]t")):
        emphasize_file(source, tmp_path / "out.srt", top=0, always="far")
        assert [burnt_text(tmp_path / "out.srt")] == texts_of(source)
        assert texts_of(source) == [" ".join(texts_of(tmp_path / "out.srt"))]


def test_subrips_escapes_take_no_room_on_screen(ffmpeg, tmp_path):
    def width(said):
        emphasize_file(write_transcript(tmp_path, [(said, 1, 2)]), tmp_path / "a.srt", top=0)
        left, _, right, _ = ink_box(ffmpeg(tmp_path / "a.srt", 1.5))
        return right - left

    assert abs(width(r"x<y>{a}\N") - width("x>y<}a{/N")) <= 2


def test_a_line_that_rolls_on_is_not_lit_again(tmp_path):
    cues = "0:00:01,0 --> 0:00:03,0\nwe bake bread\n\n"
    cues += "0:00:03,0 --> 0:00:05,0\nwe bake bread\nall night\n"
    (tmp_path / "a.srt").write_text(cues)
    emphasize_file(tmp_path / "a.srt", tmp_path / "a.ass", top=0, always=["bread", "night"])
    first, second = pysubs2.load(tmp_path / "a.ass")
    assert second.plaintext == "we bake bread\nall night"
    assert [re.findall(r"\\t\((\d+)", cue.text) for cue in (first, second)] == [["1090"], ["750"]]


def test_a_file_without_times_cannot_become_captions(tmp_path):
    (tmp_path / "a.txt").write_text("Go far")
    with pytest.raises(EmphasisError, match="has no timings"):
        emphasize_file(tmp_path / "a.txt", tmp_path / "a.ass")
