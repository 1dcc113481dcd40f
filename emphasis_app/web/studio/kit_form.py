"""The form for a brand kit. kit.js brings it to life."""

from emphasis_core.poster.kit import MAX_KIT_BYTES
from emphasis_core.poster.pictures import MAX_PICTURE_BYTES

_COLOURS = {"background": "Background colour", "text": "Text colour", "accent": "Accent colour"}
_PICTURES, _FONTS = "image/jpeg,image/png,image/webp,image/avif", ".ttf,.otf,.ttc"
_FILES = {
    "background": ("Photo", _PICTURES),
    "logo": ("Logo", _PICTURES),
    "font": ("Font", _FONTS),
    "strong_font": ("Font for strong words", _FONTS),
}


def kit_form() -> str:
    colours = "".join(
        f'<div data-colour="{key}"><label><input type="color">{label}</label>{_clear(label)}</div>'
        for key, label in _COLOURS.items()
    )
    files = [
        f'<div data-file="{key}">{_upload(label, accepted, MAX_PICTURE_BYTES)}<span></span>'
        f"{_clear(label)}</div>"
        for key, (label, accepted) in _FILES.items()
    ]
    return (
        '<details class="panel kit">'
        "<summary>Brand kit: your colours, fonts, logo and photo</summary>"
        f"{colours}{_tick('transparent', 'Transparent background')}"
        f"{files[0]}{_tick('photo', 'Show the photo')}{''.join(files[1:])}"
        f'<div data-file="kit">{_upload("Load a kit", ".toml", MAX_KIT_BYTES)}'
        '<button class="action" data-action="save">Download the kit</button>'
        '<button class="action" data-action="clear" hidden>Clear the kit</button>'
        '<button class="action" data-action="undo" hidden>Undo</button></div>'
        '<p class="notice problem" role="alert" hidden></p></details>'
    )


def _upload(label: str, accepted: str, limit: int) -> str:
    field = f'<input type="file" accept="{accepted}" data-limit="{limit}">'
    return f'<label class="action">{field}{label}</label>'


def _tick(name: str, label: str) -> str:
    return f'<div><label><input type="checkbox" name="{name}">{label}</label></div>'


def _clear(label: str) -> str:
    name = f"Remove the {label.lower()}"
    return f'<button data-action="remove" aria-label="{name}" hidden>Remove</button>'
