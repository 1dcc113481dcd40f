"""Open a file by its extension. A format's library is imported only when a file needs it."""

from pathlib import Path

from emphasis_core.documents.lines import JsonLines, PlainLines
from emphasis_core.documents.protocol import ReadOptions, SourceFile
from emphasis_core.errors import EmphasisError, explaining_missing_packages
from emphasis_core.files import read_bytes, read_text
from emphasis_core.models.catalog import DEFAULT_MODEL

FORMATS = ("pptx", "docx", "md", "xlsx", "csv", "tsv", "jsonl", "txt", "srt", "vtt")

_OLD_BINARY = {"ppt": "pptx", "doc": "docx", "xls": "xlsx"}


def format_of(path: Path) -> str:
    format = path.suffix.lower().removeprefix(".").replace("markdown", "md")
    if format in _OLD_BINARY:
        raise EmphasisError(
            f"{path.name} is in Office's old binary format. Save it as .{_OLD_BINARY[format]}."
        )
    if format not in FORMATS:
        known = ", ".join(f".{name}" for name in FORMATS)
        raise EmphasisError(f"The format of {path.name} is not supported. Use one of {known}.")
    return format


def default_model(path: Path) -> str:
    return (
        "prose" if path.suffix.lower() in (".pptx", ".docx", ".md", ".markdown") else DEFAULT_MODEL
    )


def open_file(path: Path, options: ReadOptions) -> SourceFile:
    format = format_of(path)
    with explaining_missing_packages(f"A .{format} file"):
        if format in ("pptx", "docx", "md", "xlsx"):
            return _open_bytes(read_bytes(path), path.name, format, options)
        notices: list[str] = []
        text = read_text(path, options.encoding, notices)
        return _open_text(text, path.name, format, options, notices)


def _open_bytes(data: bytes, name: str, format: str, options: ReadOptions) -> SourceFile:
    if format == "pptx":
        from emphasis_core.documents.deck import Deck

        return Deck(data, name)
    if format == "docx":
        from emphasis_core.documents.word_file import WordFile

        return WordFile(data, name)
    if format == "md":
        from emphasis_core.documents.markdown import MarkdownFile

        return MarkdownFile(data, name, options.encoding)
    from emphasis_core.documents.workbook import Workbook

    return Workbook(data, name, options)


def _open_text(
    text: str, name: str, format: str, options: ReadOptions, notices: list[str]
) -> SourceFile:
    if format == "txt":
        return PlainLines(text, notices)
    if format == "jsonl":
        return JsonLines(text, name, options.column, notices)
    if format in ("srt", "vtt"):
        from emphasis_core.documents.subtitles import Subtitles

        return Subtitles(text, name, format, notices)
    from emphasis_core.documents.delimited import Delimited

    return Delimited(text, name, options, notices)
