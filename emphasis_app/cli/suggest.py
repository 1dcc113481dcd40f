"""Suggest the emphasis for one text."""

import mimetypes
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from emphasis_app.cli.options import add_design, add_model_and_choices, read_choices
from emphasis_core import EmphasisError, Emphasizer, export, make_poster
from emphasis_core.exports.formats import TEXT_FORMATS
from emphasis_core.exports.segments import without_controls
from emphasis_core.files import decode, write_whole
from emphasis_core.poster.poster import EDITABLE_SVG, POSTER_FORMATS
from emphasis_core.text.splitting import MAX_CHARACTERS, check_length

_BY_EXTENSION = {
    **{f".{name}": name for name in ("json", "html", "ssml", *POSTER_FORMATS)},
    **{".md": "markdown", ".markdown": "markdown", ".htm": "html", ".jpeg": "jpg"},
}
_NOT_WRITTEN = (
    ".webp .avif .jxl .psd .ai .eps .ps .indd .fig .xcf .zip .rtf .epub .pages .key .numbers "
    ".doc .docx .odt .ppt .pptx .odp .xls .xlsx .ods .odg"
)
_MOST_BYTES = 4 * (MAX_CHARACTERS + 3)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "text", nargs="?", metavar="TEXT", help="read from standard input if left out"
    )
    add_model_and_choices(parser)
    parser.add_argument(
        "--format",
        choices=[*TEXT_FORMATS, *POSTER_FORMATS],
        help="default: what the output file's extension says, or else ansi",
    )
    parser.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")
    parser.add_argument(
        "--alternatives", action="store_true", help="after the suggestion, list other selections"
    )
    parser.add_argument("--voice", help="for SSML: the name of a voice, which Azure needs")
    parser.add_argument(
        "--editable", action="store_true", help="for SVG: real text instead of outlines"
    )
    add_design(parser)


def run(options: Namespace) -> None:
    output: Path | None = options.output
    format = options.format or (_format_for(output) if output else "ansi")
    if format in ("png", "jpg", "pdf") and output is None and sys.stdout.isatty():
        raise EmphasisError(f"A terminal cannot show a {format}. Add --output poster.{format}.")
    if options.kit and format in TEXT_FORMATS:
        raise EmphasisError("A kit is for posters. Add --output poster.png.")
    if options.alternatives and format not in TEXT_FORMATS:
        raise EmphasisError("A poster shows one selection. List the alternatives without --output.")
    if options.editable and format not in ("svg", "pdf"):  # A PDF's text always is.
        raise EmphasisError("Only an SVG can be made editable. Add --output poster.svg.")
    if options.editable and format == "svg":
        format = EDITABLE_SVG
    notices: list[str] = []
    text = _read_standard_input(notices) if options.text is None else options.text
    check_length(text)
    choices = read_choices(options)
    (document,) = Emphasizer.load(options.model).documents([text], choices)
    notices += document.notices
    if format in TEXT_FORMATS:
        documents = [document, *(document.alternatives() if options.alternatives else ())]
        lines = (f"{export(each, format, voice=options.voice)}\n" for each in documents)
        content = ("" if format == "json" else "\n").join(lines).encode()
        if options.alternatives and not documents[1:]:
            notices.append("There is no other selection worth offering.")
    else:
        poster = make_poster(document, look=options.look, shape=options.shape, kit=options.kit)
        content = poster.file(format)
        notices += poster.notices_for(format)
    for notice in notices:
        print(without_controls(notice), file=sys.stderr)
    if output:
        write_whole(output, content)
    else:
        sys.stdout.buffer.write(content)


def _format_for(output: Path) -> str:
    """Terminal colour codes in a file named like a picture or a document would only mislead."""
    extension = output.suffix.lower()
    is_media = mimetypes.types_map.get(extension, "").startswith(("image/", "video/", "audio/"))
    if extension not in _BY_EXTENSION and (is_media or extension in _NOT_WRITTEN.split()):
        raise EmphasisError(
            f"A {extension} file cannot be written here. Use one of {', '.join(_BY_EXTENSION)}, "
            "or give a document to `emphasis batch`."
        )
    return _BY_EXTENSION.get(extension, "ansi")


def _read_standard_input(notices: list[str]) -> str:
    """The line end that closes the input is not part of the text."""
    data = sys.stdin.buffer.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise EmphasisError(
            f"The input is over the limit of {MAX_CHARACTERS:,} characters. "
            "Use `emphasis batch` for files."
        )
    return decode(data, "The input", notices=notices).removesuffix("\n").removesuffix("\r")
