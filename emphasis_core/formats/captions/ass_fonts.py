"""The fonts that an ASS file carries in itself, so that ffmpeg and players need no others."""

import base64
import io
import re
import string
from dataclasses import dataclass, field

import uharfbuzz
from fontTools.ttLib import TTFont

from emphasis_core.poster.fonts import Font

# Kept besides the letters in use, so that a word can be corrected in the file.
_LATIN = {*range(0x20, 0x180), *range(0x2010, 0x2027)}
# ASS's encoding is Base64 with another alphabet.
_BASE_64 = f"{string.ascii_uppercase}{string.ascii_lowercase}{string.digits}+/".encode()
_ALPHABET = bytes.maketrans(_BASE_64, bytes(range(33, 97)))
_FAMILY_ID, _FULL_NAME_ID = 1, 4
_WINDOWS_ENGLISH, _WINDOWS_FULL_UNICODE = (3, 1, 0x409), (3, 10)


@dataclass
class AttachedFont:
    """libass takes a font by name and cannot vary it, so each is a static family of its own."""

    font: Font
    name: str
    height: float
    """What ASS calls a font's size, in ems: its ascent and descent as Windows has them."""
    letters: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, font: Font, number: int) -> "AttachedFont":
        tables = _tables(font, set())
        lines, windows = tables["hhea"], tables.get("OS/2")
        height = windows.usWinAscent + windows.usWinDescent if windows else 0
        family = re.sub(r"[^A-Za-z0-9 -]", "", font.family)[:24]
        height = height or lines.ascent - lines.descent
        name = f"{family} #{number}".strip() if font.may_be_embedded else font.full_name
        return cls(font, name, height / tables["head"].unitsPerEm)

    def encoded(self) -> str:
        tables, file = _tables(self.font, _LATIN | set(map(ord, self.letters))), io.BytesIO()
        for name_id in (_FAMILY_ID, _FULL_NAME_ID):
            tables["name"].removeNames(nameID=name_id)
            tables["name"].setName(self.name, name_id, *_WINDOWS_ENGLISH)
        # libass 0.17.1 takes the first character map, which may end before the emoji.
        if whole := tables["cmap"].getcmap(*_WINDOWS_FULL_UNICODE):
            tables["cmap"].tables = [whole]
        tables.save(file)
        text = base64.b64encode(file.getvalue()).translate(_ALPHABET, delete=b"=").decode()
        return "".join(f"{text[start : start + 80]}\n" for start in range(0, len(text), 80))


class Attachments:
    def __init__(self) -> None:
        self._fonts: dict[Font, AttachedFont] = {}

    def use(self, font: Font, text: str = "") -> AttachedFont:
        if font not in self._fonts:
            self._fonts[font] = AttachedFont.of(font, len(self._fonts) + 1)
        self._fonts[font].letters.update(text)
        return self._fonts[font]

    @property
    def left_out(self) -> list[str]:
        """The families whose licences forbid embedding."""
        return list(dict.fromkeys(font.family for font in self._fonts if not font.may_be_embedded))

    def section(self) -> str:
        allowed = (each for each in self._fonts.values() if each.font.may_be_embedded)
        numbered = enumerate(allowed, start=1)
        files = (f"fontname: font{number}_0.ttf\n{font.encoded()}" for number, font in numbered)
        return "\n[Fonts]\n" + "\n".join(files)


def _tables(font: Font, code_points: set[int]) -> TTFont:
    """Of these letters alone, and at the font's one weight."""
    face, wanted = font.shaper.face, uharfbuzz.SubsetInput()
    wanted.unicode_set.update(code_points)
    if face.has_var_data:
        wanted.pin_all_axes_to_default(face)
        wanted.pin_axis_location(face, "wght", font.weight)
    return TTFont(io.BytesIO(wanted.subset(face).blob.data), recalcTimestamp=False)
