"""Posters as the pages of a PDF: vector artwork, and over it text that can be selected.

svg2pdf converts the artwork. Given the text too, it would shape it anew, without lining figures,
and it crashes on a line that mixes Hindi with digits.
"""

import io
from collections.abc import Iterable, Iterator
from dataclasses import replace

import pikepdf
import svg2pdf_py
from pikepdf import Dictionary, Name

from emphasis_core.poster.artwork import artwork
from emphasis_core.poster.blocks import Placed
from emphasis_core.poster.composition import Composition
from emphasis_core.poster.design import Design
from emphasis_core.poster.fonts import Font
from emphasis_core.poster.pdf_fonts import ClusterFont
from emphasis_core.poster.svg import svg_file
from emphasis_core.poster.typesetting import Run

_POINTS_PER_PIXEL = 72 / 96
_ONE_COLUMN = 1.2


def write_pdf(pages: Iterable[tuple[Composition, Design]]) -> bytes:
    """Fonts, and layers of artwork that recur, are stored once."""
    pdf, file = pikepdf.new(), io.BytesIO()
    layers: dict[str, pikepdf.Object] = {}
    fonts: dict[Font, ClusterFont] = {}
    font_resources = pdf.make_indirect(Dictionary())
    for composition, design in pages:
        width, height = design.canvas.width, design.canvas.height
        page = pdf.add_blank_page(page_size=(width * _POINTS_PER_PIXEL, height * _POINTS_PER_PIXEL))
        page.Resources = Dictionary(Font=font_resources, XObject=Dictionary())
        content = [f"{_POINTS_PER_PIXEL} 0 0 {_POINTS_PER_PIXEL} 0 0 cm"]
        if design.matte:
            content.append(f"{_fill(design.matte)} 0 0 {width} {height} re f")
        for number, layer in enumerate(filter(None, artwork(composition, design))):
            svg = svg_file(design.canvas, layer)
            if svg not in layers:
                layers[svg] = _converted(svg, pdf)
            page.Resources.XObject[f"/Layer{number}"] = layers[svg]
            content.append(f"/Layer{number} Do")
        for row in composition.rows:
            content += ["BT", *_show(row, fonts, height), "ET"]
        page.Contents = pdf.make_stream("\n".join(content).encode())
    for font in fonts.values():
        font_resources[font.name] = font.embed(pdf)
    pdf.save(file, deterministic_id=True, min_version="1.7")
    return file.getvalue()


def _converted(svg: str, into: pikepdf.Pdf) -> pikepdf.Object:
    with pikepdf.open(io.BytesIO(svg2pdf_py.svg_to_pdf(svg, svg2pdf_py.FontDatabase()))) as own:
        return into.copy_foreign(own.pages[0].as_form_xobject())


def _fill(colour: str) -> str:
    return "{:.4f} {:.4f} {:.4f} rg".format(*(level / 255 for level in bytes.fromhex(colour[1:])))


def _show(row: list[Placed], fonts: dict[Font, ClusterFont], height: int) -> Iterator[str]:
    """Poppler takes words of very different sizes for different columns, and reorders them.

    So in such a line the small words are also given as `ActualText`, at the size of the large.
    """
    largest = max(part.type_size for part in row)
    for part in row:
        run = _keeping_its_hyphen(part.run) if part is row[-1] else part.run
        font = fonts.setdefault(run.font, ClusterFont(run.font, Name(f"/F{len(fonts)}")))
        shown = (
            f"{_fill(run.style.colour)} {font.name} {part.type_size:.3f} Tf "
            f"1 0 0 1 {part.x:.3f} {height - part.baseline:.3f} Tm [{font.encode(run)}] TJ"
        )
        if _ONE_COLUMN * part.type_size < largest and not run.is_right_to_left:
            said = f"/Span <</ActualText <feff{run.text.encode('utf-16-be').hex()}>>>"
            shown = f"{said} BDC {shown} {font.name} {largest:.3f} Tf <> Tj EMC"
        yield shown


def _keeping_its_hyphen(run: Run) -> Run:
    """Readers drop a hyphen-minus that ends a line, and join the words. U+2010 stays."""
    if not run.text.endswith("-") or run.is_right_to_left:
        return run
    *others, last = run.clusters
    last = replace(last, text=f"{last.text[:-1]}\u2010")
    return replace(run, text=f"{run.text[:-1]}\u2010", clusters=(*others, last))
