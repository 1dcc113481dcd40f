import io

import pptx
import pytest
from lxml import etree
from PIL import Image
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.util import Inches, Pt

from emphasis_core import emphasize_file
from tests.support.making import CASES

RED, WHITE = RGBColor(0xC0, 0, 0), RGBColor(255, 255, 255)
PLACE = [Inches(n) for n in (2, 2, 4, 1)]
AROUND = [Inches(n) for n in (1, 1, 6, 3)]


def new_slide(deck):
    return deck.slides.add_slide(deck.slide_layouts[6])


def write(slide, text, points=18):
    box = slide.shapes.add_textbox(*PLACE)
    box.text_frame.text = text
    box.text_frame.paragraphs[0].runs[0].font.size = Pt(points)
    return box


def paint(fill, colour):
    fill.solid()
    fill.fore_color.rgb = colour


def bold_runs(path):
    slides = pptx.Presentation(path).slides
    return [run for slide in slides for run in slide.element.xpath(".//a:r[a:rPr/@b='1']")]


@pytest.fixture
def deck():
    return pptx.Presentation()


@pytest.fixture
def run(deck, tmp_path):
    def emphasise(**options):
        deck.save(tmp_path / "in.pptx")
        notices = emphasize_file(tmp_path / "in.pptx", tmp_path / "out.pptx", **options)
        return bold_runs(tmp_path / "out.pptx"), " ".join(notices)

    return emphasise


def own_fill(slide):
    paint(write(slide, "Do not go").fill, RED)


def shape_behind(slide):
    paint(slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *AROUND).fill, RED)
    write(slide, "Do not go")


def shape_in_the_themes_style(slide):
    slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *PLACE).text_frame.text = "Do not go"


def shape_moved_behind_by_its_group(slide):
    group = slide.shapes.add_group_shape()
    paint(group.shapes.add_shape(MSO_SHAPE.OVAL, 0, 0, 99, 99).fill, RED)
    group.left, group.top, group.width, group.height = AROUND
    write(slide, "Do not go")


def picture_behind(slide):
    Image.new("RGB", (2, 2)).save(file := io.BytesIO(), "PNG")
    slide.shapes.add_picture(file, *AROUND)
    write(slide, "Do not go")


def dark_master(slide):
    fill = slide.slide_layout.slide_master.background.fill
    fill.solid()
    fill.fore_color.theme_color = MSO_THEME_COLOR.TEXT_2
    write(slide, "Do not go")


def filled_cell(slide):
    cell = slide.shapes.add_table(2, 1, *PLACE).table.cell(1, 0)
    cell.text = "Do not go"
    paint(cell.fill, RED)


def blank_slide(slide):
    write(slide, "Do not go")


def white_card_on_red(slide):
    paint(slide.background.fill, RED)
    paint(slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *AROUND).fill, WHITE)
    write(slide, "Do not go")


def red_shape_elsewhere(slide):
    paint(slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, 0, 0, Inches(9), Inches(1)).fill, RED)
    write(slide, "Do not go")


READABLE = [blank_slide, white_card_on_red, red_shape_elsewhere]
DOUBTFUL = [
    *(own_fill, shape_behind, shape_in_the_themes_style, shape_moved_behind_by_its_group),
    *(picture_behind, dark_master, filled_cell),
]


@pytest.mark.parametrize("draw", READABLE + DOUBTFUL)
def test_a_word_is_coloured_only_where_it_can_be_read(deck, run, draw):
    draw(new_slide(deck))
    (bold,), notices = run(top=0, always="not", colour="#c2410c")
    assert bold.text == "not go"
    assert (b"C2410C" in etree.tostring(bold)) == (draw in READABLE)
    assert ("Slide 1: The colour may not be readable" in notices) == (draw in DOUBTFUL)


def test_only_running_text_is_emphasised_and_the_rest_is_counted(deck, run):
    for word in ("One", "Two", "Three"):
        write(slide := new_slide(deck), word)
        write(slide, "Past results promise nothing")
    write(slide, "Source: our survey", points=9)
    write(slide, "rm photos").text_frame.paragraphs[0].runs[0].font.name = "Consolas"
    write(slide, "Draft remark").element.xpath(".//p:cNvPr")[0].set("hidden", "1")
    write(slide, "Parked remark").left = Inches(-9)
    write(slide, "Dear {{ first name }}")
    table = slide.shapes.add_table(2, 1, *PLACE).table
    table.cell(0, 0).text, table.cell(1, 0).text = "Region", "North"
    diagram = Part(
        PackURI("/ppt/diagrams/data1.xml"), "application/xml", deck.part.package, b"<a/>"
    )
    slide.part.relate_to(diagram, pptx.opc.constants.RELATIONSHIP_TYPE.DIAGRAM_DATA)
    bold, notices = run(density=1)
    assert [each.text for each in bold] == ["One", "Two", "Three", "Dear", "North"]
    counts = ("3 repeated", "1 of small print", "1 of code", "2 hidden", "1 in table headers")
    assert all(count in notices for count in (*counts, "1 SmartArt"))


@pytest.mark.parametrize("amount", [{"top": 1}, {"density": 0.8}])
def test_no_emphasis_is_spent_on_text_that_its_layout_makes_bold(tmp_path, amount):
    emphasize_file(CASES / "documents/pptx-inherited-bold.pptx", tmp_path / "out.pptx", **amount)
    paragraphs = {run.getparent().text for run in bold_runs(tmp_path / "out.pptx")}
    assert set() < paragraphs <= {"It is in there", "It is over here"}


@pytest.mark.parametrize(("never", "expected"), [([], ["the full", " report!"]), (["the"], [])])
def test_a_link_is_bold_whole_or_not_at_all(deck, run, never, expected):
    paragraph = write(new_slide(deck), "Read ").text_frame.paragraphs[0]
    for text in ("the full", " report!"):
        link = paragraph.add_run()
        link.text, link.hyperlink.address = text, "https://example.com/"
    assert [each.text for each in run(top=0, always="full", never=never)[0]] == expected


def test_a_deck_with_no_prose_comes_back_unchanged(tmp_path):
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = "Only a title"
    deck.save(tmp_path / "in.pptx")
    notices = emphasize_file(tmp_path / "in.pptx", tmp_path / "out.pptx")
    assert (tmp_path / "out.pptx").read_bytes() == (tmp_path / "in.pptx").read_bytes()
    assert notices == ["in.pptx holds no prose, so nothing is emphasised."]


def test_an_ordinary_slide_of_bullets_gets_bold(tmp_path):
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text = (
        "Orders from the new shop rose 31% over the summer\n"
        "Most of our buyers now come back within a month\n"
        "Delivery is still too slow outside the cities\n"
        "We will not raise prices before March"
    )
    deck.save(tmp_path / "in.pptx")
    emphasize_file(tmp_path / "in.pptx", tmp_path / "out.pptx")
    assert len({run.getparent() for run in bold_runs(tmp_path / "out.pptx")}) == 4
