"""Batch's preview and result, as the server makes them for the page."""

import base64
import json
from dataclasses import replace
from xml.etree import ElementTree

import html5lib
import httpx
import pysubs2
import pytest

from emphasis_app.web.batch.form import BatchForm
from emphasis_app.web.batch.job import emphasise, make_preview
from emphasis_app.web.services.kit_files import KitFiles
from emphasis_core.poster.fonts import REGULAR, Font
from emphasis_core.poster.kit import Kit
from emphasis_core.poster.looks import LOOKS
from tests.support.office import SENTENCES, make_deck, make_word_file, plain
from tests.support.posters import licensed
from tests.support.transcripts import spoken, write_transcript

SPEECH = " ".join(f"On day {n} we cross the wide ocean, and then we rest." for n in range(30))


def work(path, **choices):
    form = BatchForm(upload="", **choices)
    return form.job(path, public=False), form.wanted(path, KitFiles(None)), form.page, form.cue


def preview(path, **choices):
    return html5lib.parse(make_preview(*work(path, **choices)).markup, namespaceHTMLElements=False)


def result(path, **choices):
    return emphasise(*work(path, **choices)[:2], path.parent, False).file


def cues(page):
    """Each as its times, its text and its bold words."""
    return [
        (
            cue.find("button").text,
            "".join(cue.find("p").itertext()),
            [word.text for word in cue.iterfind(".//*[@aria-pressed='true']")],
        )
        for cue in page.iterfind(".//*[@data-cue]")
    ]


def frame(page):
    source = page.find(".//img").get("src")
    return ElementTree.fromstring(base64.b64decode(source.partition(",")[2]))


def times(cue):
    return " – ".join(f"{t // 60_000}:{t % 60_000 // 10 / 100:05.2f}" for t in (cue.start, cue.end))


@pytest.mark.parametrize(("name", "make"), [("a.pptx", make_deck), ("a.docx", make_word_file)])
def test_a_text_stands_under_its_title(tmp_path, name, make):
    make(tmp_path / name, plain(SENTENCES))
    assert [each.text for each in preview(tmp_path / name).iter("h3")] == [
        "Record quarterly results"
    ]


def test_a_heading_is_shown_as_its_text(tmp_path):
    (tmp_path / "a.md").write_text("Before\n\n# *Our* `<b>` plan\n\nGo far\n\n## Next\n\nRest\n")
    titles = [each.text for each in preview(tmp_path / "a.md").iter("h3")]
    assert titles == ["Our <b> plan", "Next"]


@pytest.mark.parametrize("shape", ["story", "slide"])
def test_the_pages_hold_the_very_cues_that_the_file_gets(tmp_path, shape):
    path = write_transcript(tmp_path, spoken(SPEECH))
    choices = {"output": ".srt", "design": {"shape": shape}, "pins": {"12:0": True, "12:1": True}}
    shown = [cue for page in (1, 2, 3) for cue in cues(preview(path, page=page, **choices))]
    written = pysubs2.load(result(path, **choices), keep_html_tags=True)
    assert [(when, text) for when, text, _ in shown] == [
        (times(cue), cue.text.replace("<b>", "").replace("</b>", "")) for cue in written
    ]
    bold = ([part.partition("</b>")[0] for part in cue.text.split("<b>")[1:]] for cue in written)
    assert [" ".join(words) for *_, words in shown] == [" ".join(own) for own in bold]


def test_a_cue_with_two_sentences_pins_each_word_in_its_own(tmp_path):
    (tmp_path / "a.srt").write_text(
        "1\n00:00:01,000 --> 00:00:02,500\nGo far.\nThen come\n\n"
        "2\n00:00:02,500 --> 00:00:04,000\nback home.\n"
    )
    page = preview(tmp_path / "a.srt")
    assert [cue[:2] for cue in cues(page)] == [
        ("0:01.00 – 0:02.50", "Go far.\nThen come"),
        ("0:02.50 – 0:04.00", "back home."),
    ]
    places = {word.text: word.get("data-place") for word in page.iterfind(".//*[@data-place]")}
    pins = {place: word in ("Then", "home") for word, place in places.items()}
    assert [cue[2] for cue in cues(preview(tmp_path / "a.srt", pins=pins))] == [["Then"], ["home"]]
    assert "Go far.\n<b>Then</b> come" in result(tmp_path / "a.srt", pins=pins).read_text()


@pytest.mark.parametrize("look", ["headline", "swiss"])
def test_the_frame_shows_the_chosen_cue_in_the_look_and_the_shape(tmp_path, look):
    path = write_transcript(tmp_path, spoken("We cross the ocean. Then <b> rest."))
    pins = {f"1:{word}": word == 0 for word in range(6)}
    svg = frame(preview(path, design={"look": look, "shape": "story"}, pins=pins, cue=1))
    assert svg.get("viewBox") == "0 0 1080 1920"
    spans = [(span.text, span.get("fill")) for span in svg.iterfind(".//{*}tspan")]
    assert spans[0] == ("THEN" if look == "headline" else "Then", LOOKS[look].strong.colour)
    assert "".join(text for text, _ in spans[1:]).split() == ["<b>", "rest."]


@pytest.mark.parametrize(("rights", "is_embedded"), [(0, True), (2, False)])
def test_the_frame_embeds_a_font_only_if_its_licence_allows(tmp_path, rights, is_embedded):
    job, output, *rest = work(write_transcript(tmp_path, spoken("We cross the ocean")))
    kit = Kit(font=Font.of(licensed(rights), REGULAR))
    shown = make_preview(job, replace(output, design=replace(output.design, kit=kit)), *rest)
    svg = frame(html5lib.parse(shown.markup, namespaceHTMLElements=False))
    assert ("data:font" in svg.findtext("{*}style")) == is_embedded


@pytest.mark.parametrize("route", ["batch-preview", "batch-result"])
def test_a_request_opens_only_uploads_and_names_no_path(app, tmp_path, route):
    def answer(**form):
        return json.loads(httpx.post(f"{app}/{route}", json=form, timeout=60).text.splitlines()[-1])

    (tmp_path / "own.txt").write_text("Go far")
    (upload,) = httpx.post(f"{app}/gradio_api/upload", files={"files": ("a.txt", b"Go")}).json()
    for elsewhere in (tmp_path / "own.txt", f"{upload}{'/..' * 20}{tmp_path}/own.txt", "\0", ""):
        assert answer(upload=str(elsewhere)) == {"needs_upload": True}
    assert "output is missing or wrong" in answer(upload=upload, output="/../a.txt")["problem"]
    assert "not listed" in answer(upload=upload, model=str(tmp_path))["problem"]
