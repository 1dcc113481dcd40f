import zipfile
from xml.etree import ElementTree

import pytest
from PIL import Image
from pypdf import PdfReader

from emphasis_core import make_poster
from tests.support.making import CASES
from tests.support.posters import write_kit

TEXTS = ["Fresh bread every morning", "Closed on Sunday", "Ask us anything"]


@pytest.fixture
def texts(tmp_path):
    (tmp_path / "posts.txt").write_text("\n".join([TEXTS[0], "", *TEXTS[1:]]))
    return tmp_path / "posts.txt"


@pytest.mark.parametrize(
    ("name", "shape", "format", "size"),
    [("a.png", "portrait", "PNG", (1080, 1350)), ("a.JPEG", "1200x630", "JPEG", (1200, 630))],
)
def test_the_extension_and_the_shape_decide_the_picture(cli, tmp_path, name, shape, format, size):
    cli("suggest", TEXTS[0], "--shape", shape, "--output", tmp_path / name)
    with Image.open(tmp_path / name) as image:
        assert (image.format, image.size) == (format, size)


def test_a_pdf_is_one_page_of_the_posters_shape(cli, tmp_path):
    cli("suggest", TEXTS[0], "--shape", "story", "--output", tmp_path / "a.pdf")
    (page,) = PdfReader(tmp_path / "a.pdf", strict=True).pages
    assert page.mediabox.height / page.mediabox.width == pytest.approx(16 / 9)


@pytest.mark.parametrize("extension", ["gif", "webp", "tiff", "docx", "pptx", "eps"])
def test_an_extension_that_cannot_be_written_is_refused(refusal, tmp_path, extension):
    assert f".{extension}" in refusal("suggest", TEXTS[0], "--output", tmp_path / f"a.{extension}")
    assert list(tmp_path.iterdir()) == []


def test_a_file_of_texts_becomes_a_zip_of_the_same_posters(cli, fast, texts, tmp_path):
    design = {"look": "dusk", "shape": "400x500", "kit": write_kit(tmp_path, accent="#ffffaa")}
    cli(
        "batch", texts, "--output", tmp_path / "set.zip", *(f"--{k}={v}" for k, v in design.items())
    )
    with zipfile.ZipFile(tmp_path / "set.zip") as archive:
        assert archive.namelist()[1] == "002-closed-on-sunday.png"
        posters = [archive.read(name) for name in archive.namelist()]
    assert posters == [make_poster(fast(text), **design).png() for text in TEXTS]


def test_a_carousel_has_a_page_for_each_text_in_order(cli, texts, tmp_path):
    cli("batch", texts, "--output", tmp_path / "set.pdf", "--shape", "300x300")
    pages = PdfReader(tmp_path / "set.pdf").pages
    assert [page.extract_text().split() for page in pages] == [text.split() for text in TEXTS]


def test_an_svg_has_text_only_when_it_is_to_be_edited(cli, refusal, tmp_path):
    assert "<text" not in cli("suggest", TEXTS[0], "--format", "svg")
    cli("suggest", TEXTS[0], "--editable", "--output", tmp_path / "a.svg")
    lines = ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}text")
    assert " ".join("".join(line.itertext()) for line in lines) == TEXTS[0]
    assert ".svg" in refusal("suggest", TEXTS[0], "--editable", "--output", tmp_path / "a.png")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Go \U0010fffd", "U+10FFFD"),
        ((CASES / "posters" / "control.txt").read_text().strip(), "control character U+001B"),
        ("Words go on. " * 150, "1,949 characters"),
    ],
    ids=len,
)
def test_no_file_is_written_with_boxes_or_with_part_of_a_text(refusal, tmp_path, text, cause):
    (texts := tmp_path / "posts.txt").write_text(f"Go now\n{text}", "utf-8")
    assert cause in refusal("suggest", text, "--output", tmp_path / "a.png")
    said = refusal("batch", texts, "--output", tmp_path / "set.pdf")
    assert "posts.txt, line 2" in said and cause in said
    assert list(tmp_path.iterdir()) == [texts]


def test_too_many_texts_for_a_set_are_refused(refusal, tmp_path):
    (tmp_path / "many.txt").write_text("Go now\n" * 201)
    assert "200" in refusal("batch", tmp_path / "many.txt", "--output", tmp_path / "set.zip")
