"""Files with one text a line: plain text and JSON Lines."""

import json

from emphasis_core.batch.table import Table, TableRow, choose_column
from emphasis_core.errors import EmphasisError, brief

_MOST_KEYS = 200


def read_lines(text: str) -> Table:
    numbered = enumerate(text.split("\n"), start=1)
    return Table(
        ["text"], [TableRow(number, [line]) for number, line in numbered if line.strip()], 0
    )


def read_json_lines(text: str, name: str, column: str | None) -> Table:
    """Each line is a string, or an object whose keys are the columns."""
    records = {row.number: _record(row, name) for row in read_lines(text).rows}
    header = list(dict.fromkeys(key for record in records.values() for key in record)) or ["text"]
    if len(header) > _MOST_KEYS:
        raise EmphasisError(
            f"{name} has over {_MOST_KEYS} different keys. Give its lines the same keys."
        )
    rows = [
        TableRow(number, [_text(record.get(key)) for key in header])
        for number, record in records.items()
    ]
    return choose_column(header, rows, name, column, [])


def _record(row: TableRow, name: str) -> dict[str, object]:
    remedy = 'Write each line as {"text": "…"}'
    try:
        value = json.loads(row.cells[0].lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        cause = error.msg if isinstance(error, json.JSONDecodeError) else brief(error)
        raise EmphasisError(f"{name}, line {row.number}: not JSON ({cause}). {remedy}.") from error
    if not isinstance(value, str | dict):
        raise EmphasisError(f"{name}, line {row.number}: neither an object nor a string. {remedy}.")
    return value if isinstance(value, dict) else {"text": value}


def _text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)
