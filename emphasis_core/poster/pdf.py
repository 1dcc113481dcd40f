"""Posters as the pages of a PDF: vector artwork, and over it text that can be selected."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from fontTools.pens.qu2cuPen import Qu2CuPen
from fontTools.pens.recordingPen import RecordingPen
from fontTools.svgLib import parse_path
from pydyf import PDF, Array, Dictionary, Stream

from emphasis_core.poster.artwork import Fill, Image, artwork
from emphasis_core.poster.blocks import Placed
from emphasis_core.poster.canvas import Rectangle
from emphasis_core.poster.composition import Composition
from emphasis_core.poster.design import Design
from emphasis_core.poster.fonts import UNITS_PER_EM, Font
from emphasis_core.poster.pdf_fonts import ClusterFont, added, can_embed
from emphasis_core.poster.pictures import Picture

_POINTS_PER_PIXEL = 72 / 96
_ONE_COLUMN = 1.2
_PATH_OPERATORS = {"moveTo": "m", "lineTo": "l", "curveTo": "c", "closePath": "h"}


def write_pdf(pages: Iterable[tuple[Composition, Design]]) -> bytes:
    """Fonts and pictures are stored once, however many pages use them."""
    pdf, file, font_resources = PDF(), io.BytesIO(), Dictionary()
    fonts, pictures = dict[Font | None, ClusterFont](), dict[Picture, bytes]()
    pdf.add_object(font_resources)
    for composition, design in pages:
        whole, scale = design.canvas.whole, _POINTS_PER_PIXEL
        matte = [Fill(whole.path, design.matte)] if design.matte else []
        resources: dict[str, Dictionary] = defaultdict(Dictionary)
        content = [f"{scale} 0 0 {-scale} 0 {whole.height * scale} cm"]  # Our y runs downwards.
        for number, shape in enumerate([*matte, *artwork(composition, design)]):
            name = f"S{number}"
            if isinstance(shape, Image):
                if shape.picture not in pictures:
                    pictures[shape.picture] = _embedded(shape.picture, pdf)
                resources["XObject"][name] = pictures[shape.picture]
                content.append(f"q {_unit_square_onto(shape.area)} /{name} Do Q")
            elif shape.fades_to:
                resources["Shading"][name] = _gradient(shape.colour, shape.fades_to)
                content.append(f"q {_unit_square_onto(whole)} /{name} sh Q")
            else:
                resources["ExtGState"][name] = Dictionary({"ca": shape.opacity})
                content.append(f"q /{name} gs {_rgb(shape.colour)} rg {_filled(shape.path)} Q")
        content += [operators for row in composition.rows for operators in _show(row, fonts)]
        page = {
            "Type": "/Page",
            "Parent": pdf.pages.reference,
            "MediaBox": Array(edge * scale for edge in whole),
            "Resources": Dictionary({**resources, "Font": font_resources.reference}),
            "Contents": added(pdf, Stream(content, compress=True)),
        }
        pdf.add_page(Dictionary(page))
    font_resources.update({font.name: font.embed(pdf) for font in fonts.values()})
    pdf.write(file, identifier=True)
    return file.getvalue()


def _show(row: Sequence[Placed], fonts: dict[Font | None, ClusterFont]) -> Iterator[str]:
    """What no embedded font can draw lies under invisible text, as outlines or as a picture.

    Poppler takes words of very different sizes for different columns, and reorders them. So in
    such a line the small words are also given as `ActualText`, at the size of the large.
    """
    largest = max(part.type_size for part in row)
    for part in row:
        run, scale = part.run, part.type_size / UNITS_PER_EM
        own = run.font if can_embed(run) else None
        yield f"{_rgb(run.style.colour)} rg"
        for glyph in () if own or run.is_pictured else run.glyphs:
            place = "{0:.6f} 0 0 -{0:.6f} {1:.2f} {2:.2f} cm".format(scale, *part.origin(glyph))
            yield f"q {place} {_filled(run.font.outline(glyph.number))} Q"
        font = fonts.setdefault(own, ClusterFont(own, f"F{len(fonts)}"))
        codes, text = font.encode(run, ends_line=part is row[-1])
        shown = (
            f"/{font.name} {part.type_size:.3f} Tf "
            f"1 0 0 -1 {part.x:.3f} {part.baseline:.3f} Tm [{codes}] TJ"
        )
        if _ONE_COLUMN * part.type_size < largest and not run.is_right_to_left:
            said = f"/Span <</ActualText <feff{text.encode('utf-16-be').hex()}>>>"
            shown = f"{said} BDC {shown} /{font.name} {largest:.3f} Tf <> Tj EMC"
        yield f"BT {shown} ET"


def _filled(svg_path: str) -> str:
    path = RecordingPen()
    parse_path(svg_path, Qu2CuPen(path, max_err=0.1, all_cubic=True))
    steps = (
        "".join(f"{x:.2f} {y:.2f} " for x, y in points) + _PATH_OPERATORS[step]
        for step, points in path.value
    )
    return " ".join([*steps, "f"])


def _rgb(colour: str) -> str:
    return " ".join(f"{level / 255:.4f}" for level in bytes.fromhex(colour[1:]))


def _unit_square_onto(area: Rectangle) -> str:
    return f"{area.width:.2f} 0 0 {-area.height:.2f} {area.left:.2f} {area.bottom:.2f} cm"


def _gradient(first: str, last: str) -> str:
    """From the unit square's top left corner to its bottom right."""
    blend = f"<</FunctionType 2 /Domain [0 1] /N 1 /C0 [{_rgb(first)}] /C1 [{_rgb(last)}]>>"
    return f"<</ShadingType 2 /ColorSpace /DeviceRGB /Coords [0 1 1 0] /Function {blend}>>"


def _embedded(picture: Picture, pdf: PDF) -> bytes:
    """A JPEG goes in as it is. Any other picture is its colours, with its alpha as a mask."""
    image = picture.image()
    about = {"Subtype": "/Image", "Width": image.width, "Height": image.height}
    about |= {"BitsPerComponent": 8, "ColorSpace": "/DeviceRGB"}
    if image.format == "JPEG":
        return added(pdf, Stream([picture.data], about | {"Filter": "/DCTDecode"}))
    image = image.convert("RGBA")
    alpha = Stream([image.tobytes("raw", "A")], about | {"ColorSpace": "/DeviceGray"}, True)
    colours = Stream([image.convert("RGB").tobytes()], about | {"SMask": added(pdf, alpha)}, True)
    return added(pdf, colours)
