"""A look, with a kit laid over it, on a canvas: all that the posters of a set have in common."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from emphasis_core.errors import EmphasisError
from emphasis_core.poster.canvas import Canvas
from emphasis_core.poster.colours import (
    BLACK,
    READABLE,
    READABLE_WHEN_LARGE,
    WHITE,
    Ground,
    Veil,
    contrast,
    is_dark,
    thinnest_veil,
)
from emphasis_core.poster.fonts import HEAVY, Font
from emphasis_core.poster.kit import TRANSPARENT, Kit
from emphasis_core.poster.legibility import (
    COLOUR_NAMES,
    about_contrast,
    needs_of,
    on_a_panel,
    plate_for,
)
from emphasis_core.poster.looks import LOOKS, Look, Style
from emphasis_core.poster.pictures import Picture, covering


@dataclass(frozen=True)
class Design:
    look: Look
    canvas: Canvas
    logo: Picture | None = None
    photo: Picture | None = None
    """At the canvas's size."""
    veil: Veil | None = None
    has_panel: bool = False
    """Whether the look's background lies only behind the text, with the photo around it."""
    look_without_panel: Look | None = None
    """In the kit's own colours, which a panel may have shifted."""
    plate: str | None = None
    """A colour behind the logo."""
    is_transparent: bool = False
    notices: tuple[str, ...] = ()

    @property
    def matte(self) -> str | None:
        """If it is transparent, the colour that a JPEG or a PDF has behind it."""
        return self.look.background[0] if self.is_transparent else None


def make_design(
    look_name: str,
    shape: str,
    kit: Kit | None = None,
    cover: Callable[[Picture, Canvas], tuple[Picture, Ground]] = covering,
) -> Design:
    """`cover` is the one costly step, which a server may want to take elsewhere."""
    if look_name not in LOOKS:
        raise EmphasisError(f"There is no look {look_name!r}. Use one of {', '.join(LOOKS)}.")
    canvas, kit = Canvas.of(shape), kit or Kit()
    look = _with_fonts(_with_colours(LOOKS[look_name], kit), kit)
    design = Design(look, canvas, kit.logo)
    if kit.background == TRANSPARENT:
        return replace(design, is_transparent=True)
    if not isinstance(kit.background, Picture):
        design = replace(design, notices=tuple(about_contrast(look)))
        return _with_plate(design, Ground(*look.background))
    photo, ground = cover(kit.background, canvas)
    if veil := thinnest_veil(needs_of(look), ground):
        return _with_plate(replace(design, photo=photo, veil=veil), veil.over(ground))
    design = replace(design, look_without_panel=look)
    look, notices = on_a_panel(look)
    design = replace(design, look=look, photo=photo, has_panel=True, notices=tuple(notices))
    return _with_plate(design, ground)


def _with_plate(design: Design, ground: Ground) -> Design:
    if not design.logo or not (plate := plate_for(design.logo, ground)):
        return design
    notice = f"The logo would be hard to read here, so it has a {COLOUR_NAMES[plate]} plate."
    return replace(design, plate=plate, notices=(*design.notices, notice))


def _with_colours(look: Look, kit: Kit) -> Look:
    """A colour that the kit leaves to the look gives way, if it would be hard to read."""
    ground, stated = look.background, kit.text or kit.accent
    if isinstance(kit.background, Picture):  # A dark veil keeps more of a photo than a pale one.
        ground = (WHITE, WHITE) if stated and is_dark(stated) else (BLACK, BLACK)
    elif kit.background and kit.background != TRANSPARENT:
        ground = (kit.background, kit.background)
    elif kit.background and stated and contrast(stated, ground[0]) < READABLE_WHEN_LARGE:
        ground = (WHITE, WHITE) if is_dark(stated) else (BLACK, BLACK)  # For a JPEG or a PDF.
    needed = 2 * READABLE if isinstance(kit.background, Picture) else READABLE

    def first_readable(*inks: str) -> str:
        return next((ink for ink in inks if contrast(ink, ground[0]) >= needed), inks[-1])

    text = kit.text or first_readable(look.plain.colour, WHITE if is_dark(ground[0]) else BLACK)
    accent = kit.accent or first_readable(look.strong.colour, look.other_accent, text)
    return (
        replace(look.inked(text, accent), background=ground) if stated or kit.background else look
    )


def _with_fonts(look: Look, kit: Kit) -> Look:
    strong = kit.strong_font or kit.font
    heavy = strong and Font.of(strong.data, HEAVY)

    def in_font(style: Style, own: Font | None, largest: float) -> Style:
        if own is None:  # The kit's other font may still have a script that the look's lacks.
            return replace(style, later_fonts=(heavy,) if heavy else ())
        others = tuple(font for font in (kit.font, heavy) if font and font is not own)
        size = min(style.size, largest)
        return Style(
            style.font, style.colour, size, weight=style.weight, own_font=own, later_fonts=others
        )

    return replace(
        look,
        plain=in_font(look.plain, kit.font, 1),
        small=in_font(look.small, kit.font, 1),
        strong=in_font(look.strong, heavy, 1.55),
    )
