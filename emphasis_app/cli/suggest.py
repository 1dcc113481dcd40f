"""Suggest the emphasis for one text."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from emphasis_app.cli.options import add_model_and_choices, read_choices
from emphasis_core import EmphasisError, Emphasizer, export, make_poster
from emphasis_core.exports.formats import TEXT_FORMATS
from emphasis_core.files import decode, write_whole
from emphasis_core.poster.looks import DEFAULT_LOOK, DEFAULT_SHAPE, LOOKS, SHAPES
from emphasis_core.text.splitting import MAX_CHARACTERS, check_length

_BY_EXTENSION = {
    ".md": "markdown",
    **{f".{name}": name for name in ("json", "html", "ssml", "svg", "png")},
}
_MOST_BYTES = 4 * (MAX_CHARACTERS + 3)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "text", nargs="?", metavar="TEXT", help="read from standard input if left out"
    )
    add_model_and_choices(parser)
    parser.add_argument(
        "--format",
        choices=[*TEXT_FORMATS, "svg", "png"],
        help="default: what the output file's extension says, or else ansi",
    )
    parser.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")
    parser.add_argument("--voice", help="for SSML: the name of a voice, which Azure needs")
    parser.add_argument("--look", choices=LOOKS, default=DEFAULT_LOOK, help="for svg and png")
    parser.add_argument("--shape", choices=SHAPES, default=DEFAULT_SHAPE, help="for svg and png")


def run(options: Namespace) -> None:
    output: Path | None = options.output
    format = options.format or _BY_EXTENSION.get(output.suffix.lower() if output else "", "ansi")
    if format == "png" and output is None and sys.stdout.isatty():
        raise EmphasisError("A PNG cannot be shown in a terminal. Add --output poster.png.")
    notices: list[str] = []
    text = _read_standard_input(notices) if options.text is None else options.text
    check_length(text)
    choices = read_choices(options)
    (document,) = Emphasizer.load(options.model).documents([text], choices)
    notices += document.notices
    if format in TEXT_FORMATS:
        content = f"{export(document, format, voice=options.voice)}\n".encode()
    else:
        poster = make_poster(document, look=options.look, shape=options.shape)
        content = poster.png() if format == "png" else f"{poster.svg}\n".encode()
        notices += poster.notices
    for notice in notices:
        print(notice, file=sys.stderr)
    if output:
        write_whole(output, content)
    else:
        sys.stdout.buffer.write(content)


def _read_standard_input(notices: list[str]) -> str:
    """The line end that closes the input is not part of the text."""
    data = sys.stdin.buffer.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise EmphasisError(
            f"The input is over the limit of {MAX_CHARACTERS:,} characters. "
            "Use `emphasis batch` for files."
        )
    return decode(data, "The input", notices=notices).removesuffix("\n").removesuffix("\r")
