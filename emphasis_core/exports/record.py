"""A document as data: the object that the CLI, batch files and the API all give."""

import json
import re
from bisect import bisect_left
from typing import Any

from emphasis_core.document import Document, Phrase, Word

# JSON may hold these bare, but they break line-based readers, terminals or UTF-8.
_AWKWARD = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


def to_record(document: Document) -> dict[str, Any]:
    # JavaScript counts a character beyond U+FFFF, such as most emoji, as two.
    pairs = [found.start() for found in _TWO_UNITS.finditer(document.text)]

    def placed(part: Word | Phrase) -> dict[str, Any]:
        return {
            "text": part.text,
            "start": part.start,
            "end": part.end,
            "start_utf16": part.start + bisect_left(pairs, part.start),
            "end_utf16": part.end + bisect_left(pairs, part.end),
        }

    words = [
        placed(w)
        | {"score": w.score, "strength": w.strength, "role": w.role, "selected": w.selected}
        for w in document.words
    ]
    return {
        "text": document.text,
        "model": document.model,
        "language": document.language,
        "notices": list(document.notices),
        "words": words,
        "phrases": [placed(each) | {"strength": each.strength} for each in document.phrases],
    }


def to_json(document: Document) -> str:
    return json_line(to_record(document))


def json_line(record: object) -> str:
    line = json.dumps(record, ensure_ascii=False)
    return _AWKWARD.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
