"""Every stage of a keystroke and every reader, at n and 10n, on shapes that are hard for them.

A linear stage takes about ten times as long. Those that take far longer are listed.
"""

import gc
import io
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import docx
import openpyxl
from openpyxl.formatting.rule import FormulaRule

from benchmarks.measuring import texts
from emphasis_app.web.widgets.heatmap import heatmap_notes, heatmap_passages
from emphasis_core import EmphasisError, Emphasizer, export, make_poster
from emphasis_core.exports.formats import TEXT_FORMATS
from emphasis_core.formats.batch import Batch
from emphasis_core.models.settings import SelectionRule
from emphasis_core.selection.amount import select
from emphasis_core.selection.choices import Choices
from emphasis_core.text.bold import read_bold
from emphasis_core.text.language import detect_language
from emphasis_core.text.splitting import split_text

SUSPECT_RATIO, SUSPECT_SECONDS = 25, 0.02

Work = Callable[[], object]


def _repeated(unit: str, start: str = "", end: str = "") -> Callable[[int], str]:
    return lambda size: start + (unit * size)[: size - len(start + end)] + end


_UNITS = [
    *("😀", "🇳🇿", "千里之行", "a", "1", " ", "."),
    *("a.", "a-", "a@", "a.b/", "&a", "#a ", "[a", "(a "),
    *("not ", "no a, ", "New York ", "1 000 ", "May 5 ", "A: b.\n", "“a” — ", "- A\n", "*", "**a "),
]
TEXT_SHAPES: dict[str, Callable[[int], str]] = {
    "prose": lambda size: " ".join(texts(size // 30))[:size],
    "line breaks": _repeated("\n", "a", "b"),
    "combining marks": _repeated("\u0301", "a"),
    **{f"{unit!r} repeated": _repeated(unit, end="b") for unit in _UNITS},
}


def _workbook(rows: int) -> bytes:
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in [["text"], *[["Go far"]] * rows]:
        book.active.append(row)
    for number in range(2, rows + 2):
        book.active.conditional_formatting.add(f"A{number}", FormulaRule(["TRUE"]))
    book.active.cell(2, 16_384, "stray")
    book.save(buffer)
    return buffer.getvalue()


def _word_file(runs: int) -> bytes:
    file, buffer = docx.Document(), io.BytesIO()
    paragraph = file.add_paragraph()
    for _ in range(runs):
        paragraph.add_run("Go ")
    file.save(buffer)
    return buffer.getvalue()


def _cues(count: int, text: str) -> bytes:
    return "".join(f"{n}\n00:00:01,000 --> 00:00:02,000\n{text}\n\n" for n in range(count)).encode()


FILE_SHAPES: dict[str, Callable[[int], bytes]] = {
    "lines.txt": lambda size: b"Go far\n" * size,
    "rows.csv": lambda size: b"id,text\n" + b"1,Go far\n" * size,
    "wide-header.csv": lambda size: b"text" + b",a" * size + b"\nGo" * size,
    "wide-row.csv": lambda size: b"Go" + b"," * 4 * size + b"x" + b"\nGo far" * size,
    "quotes.tsv": lambda size: b"id\ttext\n" + b'1\t"Go\n' * size,
    "stray-cell.xlsx": _workbook,
    "keys.jsonl": lambda size: "\n".join(
        json.dumps({"text": "Go", f"key{n % 150}": n}) for n in range(size)
    ).encode(),
    "paragraphs.md": lambda size: b"Go *far* with [a](b) and `c`.\n\n" * size,
    "links.md": lambda size: b"Never [drink] it. " * (size // 4) + b"\n\n[drink]: u",
    "unclosed.md": lambda size: b'Go {{ {% <a " [[ $a `\n\n' * size,
    "one-paragraph.docx": _word_file,
    "empty-cues.srt": partial(_cues, text=""),
    "endless.srt": partial(_cues, text="and"),
}


def text_stages(emphasizer: Emphasizer, text: str) -> Iterator[tuple[str, Work]]:
    document = emphasizer(text)
    yield "words, roles and passages", partial(split_text, text)
    yield "language", partial(detect_language, text)
    yield "bold marks", partial(read_bold, text)
    yield "scoring", partial(emphasizer, text)
    for name, choices in (("", Choices()), (" of all", Choices(density=1.0))):
        yield f"selection{name}", partial(select, document, SelectionRule(), choices)
    yield "heatmap", lambda: (heatmap_passages(document, {}), heatmap_notes(document, {}))
    yield "poster", partial(make_poster, document)
    for format in TEXT_FORMATS:
        yield format, partial(export, document, format)


def file_stages(emphasizer: Emphasizer, path: Path, content: bytes) -> Iterator[tuple[str, Work]]:
    def rewrite() -> None:
        batch = Batch.read(path)
        batch.write(batch.score(emphasizer), path.with_stem("out"), "#c2410c")

    path.write_bytes(content)
    yield "reading", partial(Batch.read, path)
    yield "rewriting", rewrite


def timed(stages: Iterator[tuple[str, Work]]) -> dict[str, float]:
    seconds = {}
    for name, work in stages:
        started = time.process_time()
        with suppress(EmphasisError):  # A refusal must be quick too.
            work()
        seconds[name] = time.process_time() - started
    return seconds


def main() -> None:
    emphasizer, found = Emphasizer.load(), {}
    timed(text_stages(emphasizer, "La primera vez carga las bibliotecas."))
    gc.freeze()  # As the server does. Or whichever stage meets a full collection looks slow.
    for shape, make in TEXT_SHAPES.items():
        found[shape] = [timed(text_stages(emphasizer, make(size))) for size in (2000, 20_000)]
    with tempfile.TemporaryDirectory() as folder:
        for name, write in FILE_SHAPES.items():
            path = Path(folder, name)
            found[name] = [timed(file_stages(emphasizer, path, write(n))) for n in (400, 4000)]
    pairs = [
        (f"{stage}, {shape}", a[stage], b[stage]) for shape, (a, b) in found.items() for stage in a
    ]
    suspects = [pair for pair in pairs if pair[2] > max(SUSPECT_RATIO * pair[1], SUSPECT_SECONDS)]
    print(f"{len(suspects)} of {len(pairs)} stages and shapes grow more than {SUSPECT_RATIO}×")
    for name, small, large in suspects:
        print(f"  {name}: {1000 * small:.1f} ms, then {1000 * large:.0f} ms")
    print("The slowest at 10n, apart from scoring:")
    unscored = (pair for pair in pairs if not pair[0].startswith(("scoring", "rewriting")))
    for name, _, large in sorted(unscored, key=lambda pair: -pair[2])[:5]:
        print(f"  {name}: {1000 * large:.0f} ms")


if __name__ == "__main__":
    main()
