"""JSON Lines: a string on each line, or an object whose keys are the columns.

The user's values are carried as they were written, since `1e999` and `0.10` do not survive a float.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from emphasis_core.document import Document
from emphasis_core.errors import EmphasisError, brief
from emphasis_core.exports.record import json_line, to_record
from emphasis_core.files import read_text
from emphasis_core.formats.lines import filled_lines
from emphasis_core.formats.marks import with_marks
from emphasis_core.formats.paragraph import Paragraph
from emphasis_core.formats.protocol import ReadOptions, SaveOptions, SourceFile
from emphasis_core.formats.tables.headings import TableRow
from emphasis_core.formats.tables.results import results
from emphasis_core.formats.tables.source import TableFile
from emphasis_core.formats.tables.table import choose_column
from emphasis_core.formats.text import Text
from emphasis_core.text.words import Span, find_words

Record = dict[str, str]
"""Each key's value as JSON."""

_MOST_KEYS = 200
_PREFIX = "emphasis_"
_PUNCTUATION = re.compile(r"\s*[{:,}]\s*")
_WORD_TYPES = {"text": str, "start": int, "end": int, "selected": bool}
_DECODER = json.JSONDecoder()


class JsonLines(TableFile):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        name, notices = path.name, list[str]()
        text = read_text(path, options.encoding, notices)
        self._records = {number: _record(line, name, number) for number, line in filled_lines(text)}
        keys = list(dict.fromkeys(key for record in self._records.values() for key in record))
        if len(keys) > _MOST_KEYS:
            raise EmphasisError(
                f"{name} has over {_MOST_KEYS} different keys. Give its lines the same keys."
            )
        rows = [
            TableRow(number, [_cell(record.get(key, "null")) for key in keys])
            for number, record in self._records.items()
        ]
        records = list(self._records.values())
        words_key, text_key = (_last_key(key, keys) for key in ("words", "text"))
        is_result = bool(rows) and all(_is_result(record, words_key) for record in records)
        column = options.column or (text_key if is_result else None)
        super().__init__(choose_column(keys or ["text"], rows, name, column, notices))
        self.texts = [self.table.text(row, f"line {row.number}") for row in rows]
        if is_result:
            self.texts = list(map(_with_earlier_marks, self.texts, (r[words_key] for r in records)))

    def save(self, documents: Iterable[Document], options: SaveOptions) -> bytes:
        pairs = zip(self._records.values(), documents, strict=True)
        return _lines([(r | self._renewed_results(own), own) for r, own in pairs], options)

    def _renewed_results(self, document: Document) -> Record:
        """An earlier run's two columns, if the file was made from a table that had them."""
        if (at := self.earlier_results) is None:
            return {}
        return dict(zip(self.header[at : at + 2], map(json_line, results(document)), strict=True))


def as_json_lines(source: SourceFile, documents: Iterable[Document], options: SaveOptions) -> bytes:
    """A table's other cells come along, under their headings."""
    keys = dict(_keys(source)) if isinstance(source, TableFile) else {}
    if source.titles:
        options.notices.append("JSON Lines has no place for title rows, so they are left out.")
    records = [
        ({key: json_line(cells[index]) for index, key in keys.items()}, document)
        for cells, document in source.rows(documents)
    ]
    return _lines(records, options)


def _lines(rows: Sequence[tuple[Record, Document]], options: SaveOptions) -> bytes:
    names, lines = _our_keys(rows), []
    for record, document in rows:
        ours = {names[key]: json_line(value) for key, value in to_record(document).items()}
        pairs = (f"{json_line(key)}: {value}" for key, value in (record | ours).items())
        lines.append(f"{{{', '.join(pairs)}}}\n")
    if moved := [f"“{key}” is “{name}”" for key, name in names.items() if key != name]:
        options.notices.append(f"Your own keys stay as they are, so our {', '.join(moved)}.")
    return "".join(lines).encode()


def _our_keys(rows: Sequence[tuple[Record, Document]]) -> dict[str, str]:
    """Each key's name in the whole file. It takes a prefix if the user has such a key."""
    keys = {key for record, _ in rows for key in record}
    names = {key: _last_key(key, keys) for key in to_record(Document("", (), ""))}
    words_key = names["words"]
    unprocessed = {key for record, _ in rows if not _is_result(record, words_key) for key in record}
    if names["text"] == "text":  # The user's own texts can serve as ours.
        differs = any(json.loads(r["text"]) != own.text for r, own in rows if "text" in r)
        unprocessed = unprocessed | {"text"} if differs else unprocessed - {"text"}
    return {key: _PREFIX + name if name in unprocessed else name for key, name in names.items()}


def _last_key(key: str, keys: Iterable[str]) -> str:
    """Its most prefixed form in a file, which is the one that an earlier run would have added."""
    forms = (each for each in keys if re.fullmatch(f"(?:{_PREFIX})*{key}", each))
    return max(forms, key=len, default=key)


def _is_result(record: Record, words_key: str) -> bool:
    """Whether an earlier run wrote it. The user's own `words` do not look like ours."""
    words = json.loads(record.get(words_key, "null"))
    text = record.get(_last_key("text", record))
    if text is None or not isinstance(words, list) or not words:
        return words == [] and text is not None and not _cell(text).strip()
    return all(
        isinstance(word, dict) and all(isinstance(word.get(k), t) for k, t in _WORD_TYPES.items())
        for word in words
    )


def _with_earlier_marks(text: Text, written_words: str) -> Text:
    """A result's selection is in its words, and `--keep-bold` takes it from there."""
    spelt = set(find_words(text.content))
    words = (word for word in json.loads(written_words) if word["selected"])
    bold = sorted(spelt.intersection(Span(word["start"], word["end"]) for word in words))
    if "**" in text.content or not bold:
        return text
    return replace(text, marked=with_marks(Paragraph(text.content, bold)))


def _keys(source: TableFile) -> Iterator[tuple[int, str]]:
    """A key of its own for each column, but for an earlier run's."""
    earlier, taken = source.earlier_results, set[str]()
    for index, heading in enumerate(source.header):
        if earlier is None or index not in (earlier, earlier + 1):
            is_free = heading and heading not in taken
            taken.add(heading)
            yield index, heading if is_free else f"{heading} (column {index + 1})".strip()


def _record(line: str, name: str, number: int) -> Record:
    remedy, line = 'Write each line as {"text": "…"}', line.lstrip("\ufeff").strip()
    try:
        value = json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = error.msg if isinstance(error, json.JSONDecodeError) else brief(error)
        raise EmphasisError(f"{name}, line {number}: not JSON ({cause}). {remedy}.") from error
    if not isinstance(value, str | dict):
        raise EmphasisError(f"{name}, line {number}: neither an object nor a string. {remedy}.")
    if isinstance(value, str):
        return {"text": json_line(value)}
    parts = list(_keys_and_values(line)) if value else []
    return {json.loads(key): written for key, written in zip(parts[::2], parts[1::2], strict=True)}


def _keys_and_values(line: str) -> Iterator[str]:
    """As they are written in a valid object that is not empty."""
    end = 0
    while (gap := _PUNCTUATION.match(line, end)) and gap.end() < len(line):
        value, end = _DECODER.raw_decode(line, gap.end())
        yield json_line(value) if isinstance(value, str) else line[gap.end() : end]


def _cell(written: str) -> str:
    if written.startswith('"'):
        return str(json.loads(written))
    return "" if written == "null" else written
