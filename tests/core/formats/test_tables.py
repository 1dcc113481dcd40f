import csv
import io
import json
import zipfile
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emphasis_app.cli.main import main
from emphasis_core import EmphasisError, emphasize_file
from emphasis_core.formats.batch import Batch
from emphasis_core.formats.protocol import ReadOptions
from tests.support.files import bold_of, letters, texts_of, write_selection
from tests.support.making import CASES
from tests.support.parsers import read_markdown

ROWS = [
    ["ID", "Quote", "Author"],
    ["007", "Small steps; big journeys, daily", "Café team"],
    ["008", 'Say "yes"\nand don’t wait', ""],
    ["009", "NA", "Zoë"],
]


def delimited(separator=",", rows=ROWS, end="\n", **options):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, lineterminator="\n", **options).writerows(rows)
    return buffer.getvalue().replace("\n", end)


def workbook(rows, **other_sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for title, first_row in other_sheets.items():
        book.create_sheet(title, 0).append(first_row)
    book.save(buffer)
    return buffer.getvalue()


def read(tmp_path, name, content, **options):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Batch.read(tmp_path / name, ReadOptions(**options))


def contents(batch):
    return [text.content for text in batch.file.texts]


def cells(batch):
    return [
        batch.file.table.header,
        *(batch.file.table.padded(row) for row in batch.file.table.rows),
    ]


SAVINGS = {
    "plain.csv": delimited(),
    "semicolons.csv": delimited(";", end="\r\n").encode("cp1252"),
    "mac.csv": delimited(end="\r").encode(),
    "bom.CSV": delimited(quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "unicode.tsv": delimited("\t").encode("utf-16"),
    "no-bom.tsv": delimited("\t").encode("utf-16-le"),
    "tabs.csv": delimited("\t"),
    "declared.csv": "sep=|\n" + delimited("|"),
    "titles.csv": "Spring campaign\nExported, 2026-03-01\n\n" + delimited(),
    "padded-title.csv": "Quotes;;\n;;\n" + delimited(";"),
    "gaps.csv": delimited(rows=[[], ROWS[0], ["", "", ""], ROWS[1], [], *ROWS[2:], [" "]]),
    "trailing-separator.csv": delimited(rows=[[*row, ""] for row in ROWS]).rstrip(),
    "spaced-header.csv": delimited(rows=[["ID ", " Quote ", "Author"], *ROWS[1:]]),
    "book.xlsx": workbook([["Spring campaign"], [], *ROWS], Notes=["Read me"]),
    "offset.xlsx": workbook([[], *([None, None, *row] for row in ROWS)]),
    "records.jsonl": "\r\n\r\n".join(
        json.dumps(dict(zip(ROWS[0], row, strict=True))) for row in ROWS[1:]
    ),
}


@pytest.mark.parametrize("column", [None, "  qUOTE "])
@pytest.mark.parametrize("name", SAVINGS)
def test_one_table_saved_in_many_ways_reads_the_same(tmp_path, name, column):
    batch = read(tmp_path, name, SAVINGS[name], column=column)
    assert (cells(batch), batch.file.table.column) == (ROWS, 1)


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('text\nGo on, go far\n"Rest, then rise"\n', ["Go on, go far", "Rest, then rise"]),
        ('text\n"Go" she said\nStay\n', ['"Go" she said', "Stay"]),
        ("Dream big\nStart small\n", ["Dream big", "Start small"]),
        ("1,Dream big\n2,Start small\n", ["Dream big", "Start small"]),
        (
            "id,kind,wording\n1,quote,Dream big\n2,caption,Start small\n",
            ["Dream big", "Start small"],
        ),
        ('id, text\n1, "Go on, go far"\n', ["Go on, go far"]),
        ("Values,\nCaption,Note\nDream big,\nStart small,\n", ["Dream big", "Start small"]),
        ("id,text,note\n1,,kept\n2,Go\n", ["", "Go"]),
    ],
)
def test_the_texts_are_found_and_none_is_lost(tmp_path, content, texts):
    assert contents(read(tmp_path, "in.csv", content)) == texts


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "front,back\nDream big,Start small\n", {}, "'front', 'back'"),
        ("a.csv", "id,text\n1,Go\n", {"column": "quote"}, "no column 'quote'.*'id', 'text'"),
        ("a.csv", 'id,text\n1,Go\n2,"Never closed\n3,On\n', {}, "line 3: a quoted cell"),
        ("a.csv", "id,text\n1,Go\n2,Rest, then rise\n", {}, "line 3: 3 cells"),
        ("a.csv", "id,text\n", {}, "no texts"),
        ("a.txt", "Go\n" + "a" * 20_001, {}, "line 2.*20,000"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR and so on", {}, "binary"),
        ("a.txt", "Go", {"encoding": "klingon"}, "Unknown encoding"),
        ("a.jsonl", '"Go"\n{"text": \n', {}, "line 2: not JSON"),
        ("a.xlsx", "id,text", {}, "not a readable workbook"),
        ("a.xlsx", workbook(ROWS), {"sheet": "Other"}, "no sheet 'Other'"),
        ("a.pdf", "", {}, r"\.xlsx"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_bad_files_are_refused_with_the_cause(tmp_path, name, content, options, message):
    with pytest.raises(EmphasisError, match=message):
        read(tmp_path, name, content, **options)


def test_files_that_are_too_large_are_refused(tmp_path):
    with (tmp_path / "big.txt").open("wb") as file:
        file.truncate(50_000_001)
    with zipfile.ZipFile(
        tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(200_000_001))
    for name, message in (("big.txt", "limit of 50 MB"), ("big.xlsx", "limit is 200 MB")):
        with pytest.raises(EmphasisError, match=message):
            Batch.read(tmp_path / name)


def test_the_excel_case_keeps_every_cell_and_runs_no_formula(fast, tmp_path):
    batch = Batch.read(CASES / "excel-semicolons.csv")
    for name in ("out.xlsx", "out.csv"):
        notices = batch.write(batch.score(fast), tmp_path / name)
    assert notices[-1].startswith("2 cells start with")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        *titles, header, one, two, three, four = csv.reader(file, delimiter=";")
    rows = [one, two, three, four]
    assert titles[0][0] == "Spring campaign"
    assert header == ["ID", "Quote", "Author", "emphasised", "top_words"]
    assert [row[:3] for row in rows] == [
        ["007", "Small steps; big journeys", "Café team"],
        ["008", "NA", ""],
        ["009", "Dream big\nstart small", ""],
        ["010", "'=1+1 is how friendship adds up", ""],
    ]
    assert read_markdown(rows[2][3])[0] == "Dream big\nstart small"
    assert rows[3][4].split(", ")[0] in rows[3][1]
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row)
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [sheet["A3"].value, sheet["B6"].value] == ["007", "=1+1 is how friendship adds up"]
    assert {cell.data_type for row in sheet for cell in row if cell.value} == {"s"}


def test_numbers_and_dates_stay_what_they_are(fast, tmp_path):
    rows = [["when", "change", "text", "emphasised"], [datetime(2026, 3, 1), -2.5, "Go far", "old"]]
    batch = read(tmp_path, "in.xlsx", workbook(rows))
    batch.write(batch.score(fast), tmp_path / "out.xlsx")
    batch.write(batch.score(fast), tmp_path / "out.tsv")
    header, row = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert (list(row[:4]), header[4]) == (rows[1], "emphasised_2")
    assert "2026-03-01\t-2.5\tGo far\told" in (tmp_path / "out.tsv").read_text("utf-8")


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.jsonl"])
def test_output_is_written_whole_or_not_at_all(fast, tmp_path, name):
    batch = read(tmp_path, "in.txt", "Go far\nStay near\n")
    (tmp_path / name).write_text("earlier")

    def interrupted():
        yield fast("Go far")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        batch.write(interrupted(), tmp_path / name)
    assert (tmp_path / name).read_text() == "earlier"
    assert {path.name for path in tmp_path.iterdir()} == {"in.txt", name}


def test_the_input_is_never_overwritten_under_any_name(tmp_path):
    batch = read(tmp_path, "in.txt", "Go far")
    (tmp_path / "link.txt").symlink_to(tmp_path / "in.txt")
    for name in ("in.txt", "link.txt"):
        with pytest.raises(EmphasisError, match="is the input file"):
            batch.write([], tmp_path / name)


TABLES = CASES / "tables"


def test_an_encoding_that_is_not_utf_8_is_named():
    assert texts_of(TABLES / "cyrillic.txt")[0].startswith("Привет")
    assert "read as cp1251" in Batch.read(TABLES / "cyrillic.txt").file.notices[0]
    assert "read as cp1252" in Batch.read(TABLES / "one-stray-byte.txt").file.notices[0]
    assert Batch.read(CASES / "bom-crlf.srt").file.notices == []


def test_a_separator_can_be_named(tmp_path):
    assert contents(read(tmp_path, "a.csv", "id~text\n1~Go, go\n", separator="~")) == ["Go, go"]
    assert contents(read(tmp_path, "a.csv", "Go on,far\n", separator="none")) == ["Go on,far"]
    with pytest.raises(EmphasisError, match="one character"):
        read(tmp_path, "a.csv", "id,text", separator="commas")


@pytest.mark.parametrize(
    ("name", "first", "count"),
    [
        ("numbered-lines.csv", "Start before you feel ready", 2),
        ("long-heading.csv", "Start before you feel ready", 2),
        ("one-column-with-commas.csv", "Dream big, work hard", 3),
        ("semicolons.csv", "Café time is the best time", 2),
        ("stray-quotes.tsv", '"Begin before you are ready', 4),
    ],
)
def test_the_right_texts_are_read(name, first, count):
    texts = texts_of(TABLES / name)
    assert (texts[0], len(texts)) == (first, count)


def test_a_first_row_that_could_be_either_is_a_question():
    with pytest.raises(EmphasisError, match=r"'Choose joy', 'Ann'.*--no-header"):
        texts_of(TABLES / "no-header.csv")
    assert len(texts_of(TABLES / "no-header.csv", header=False)) == 3


def test_a_bank_of_hashtags_is_not_the_text(tmp_path):
    table = read(tmp_path, "a.csv", "tags,idea\n#go #far #now,Choose joy\n")
    assert (contents(table), table.file.notices) == (
        ["Choose joy"],
        ["The texts are in the column “idea”."],
    )


def test_the_separator_and_every_key_come_back(tmp_path):
    emphasize_file(TABLES / "semicolons.csv", tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text("utf-8-sig").startswith("Datum;Caption;Preis;emphasised;")
    emphasize_file(TABLES / "other-keys.jsonl", tmp_path / "a.jsonl")
    assert {"id", "lang", "words"} <= json.loads(
        (tmp_path / "a.jsonl").read_text().split("\n")[0]
    ).keys()
    for name in ("csv", "jsonl"):
        emphasize_file(tmp_path / f"a.{name}", tmp_path / f"b.{name}")
        assert (tmp_path / f"b.{name}").read_bytes() == (tmp_path / f"a.{name}").read_bytes()


@pytest.mark.parametrize("format", ["csv", "txt", "xlsx", "jsonl"])
def test_a_corrected_result_can_be_fed_back(tmp_path, format):
    (tmp_path / "in.csv").write_text('text\n"Choose joy,\nnow"\n')
    emphasize_file(tmp_path / "in.csv", tmp_path / f"a.{format}", top=0, always="now")
    emphasize_file(tmp_path / f"a.{format}", tmp_path / f"b.{format}", keep_bold=True)
    emphasize_file(tmp_path / f"b.{format}", tmp_path / "c.txt", keep_bold=True)
    assert (tmp_path / "c.txt").read_text() == "Choose joy,<br>**now**\n"


def test_one_wide_row_does_not_widen_the_others(tmp_path):
    table = read(tmp_path, "a.csv", "text" + ",a" * 900 + "\nGo far" * 50).file.table
    assert {len(row.cells) for row in table.rows} == {1}
    with pytest.raises(EmphasisError, match="limit is 1,000"):
        read(tmp_path, "a.csv", "text" + ",a" * 60_000 + "\nGo far" * 50)


CELLS = st.text('ab ,;"\né9', max_size=12).map("x{}".format)


@pytest.mark.parametrize("format", ["csv", "tsv", "jsonl"])
@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4), st.sets(st.integers(0, 20)))
def test_every_cell_comes_back_with_exactly_the_selection(
    fast, tmp_path_factory, format, rows, picks
):
    source, output = (tmp_path_factory.mktemp(format) / f"a.{format}" for _ in range(2))
    separator, rows = "\t" if format == "tsv" else ";", [list(row) for row in rows]
    records = "".join(json.dumps({"note": note, "text": text}) + "\n" for note, text in rows)
    table = delimited(separator, [["note", "text"], *rows])
    source.write_text(records if format == "jsonl" else table, "utf-8")
    documents = write_selection(fast, source, output, picks)
    with output.open(encoding="utf-8-sig", newline="") as file:
        read_back = list(
            map(json.loads, file)
            if format == "jsonl"
            else csv.DictReader(file, delimiter=separator)
        )
    assert [[row["note"], row["text"]] for row in read_back] == rows
    if format == "jsonl":
        bold = [word["text"] for row in read_back for word in row["words"] if word["selected"]]
    else:
        bold = [word for row in read_back for word in read_markdown(row["emphasised"])[1].split()]
    assert "".join(bold) == letters(documents)


def twice(tmp_path, source, format=None, **options):
    """The output's path. Running that again must change nothing."""
    once, again = (tmp_path / f"{name}.{format or source.suffix[1:]}" for name in ("once", "again"))
    emphasize_file(source, once, **options)
    emphasize_file(once, again, **options)
    assert again.read_bytes() == once.read_bytes()
    return once


def test_a_csv_keeps_its_titles_and_empty_rows(tmp_path):
    lines = (
        twice(tmp_path, CASES / "documents/csv-title-rows.csv").read_text("utf-8-sig").split("\n")
    )
    assert lines[:3] == ["Campaign plan October", "Budget approved 12 Sep", ""]
    assert lines[3] == "Date,Caption,Contact,emphasised,top_words"


@pytest.mark.parametrize(
    ("content", "start"),
    [
        ("sep=|\nid|text\n\n1|Go far\n", "sep=|\nid|text|emphasised|top_words\n\n1|Go far|"),
        (",id,text\n,1,Go far\n", ",id,text,emphasised,top_words\n,1,Go far,"),
        ("Dream big, go far\nStart small, stay\n", "column 1,emphasised,top_words\n"),
        ("text,emphasised\nGo far,mine\n", "text,emphasised,emphasised_2,top_words\nGo far,mine,"),
        ("text\n@ann go far\n=1 go far\n- go far\n", "text,emphasised,top_words\n@ann go far,'@"),
    ],
)
def test_a_csv_keeps_its_shape_through_two_runs(tmp_path, content, start):
    (tmp_path / "in.csv").write_text(content)
    assert twice(tmp_path, tmp_path / "in.csv").read_text("utf-8-sig").startswith(start)


def test_the_guards_apostrophe_is_not_text(tmp_path):
    (tmp_path / "in.csv").write_text("text\n=1 go far\n'Tis the season\n")
    assert texts_of(twice(tmp_path, tmp_path / "in.csv")) == ["=1 go far", "'Tis the season"]


@pytest.mark.parametrize("top", [0, 1])
def test_a_second_run_leaves_a_text_file_as_it_is(tmp_path, top):
    texts = ["#1 deal: 2*3 [now] & <b>", "2**3 and 4**5", r"C:\notes_old", " Go\nfar\n\n- now"]
    (tmp_path / "in.jsonl").write_text("".join(f"{json.dumps(text)}\n" for text in texts))
    assert texts_of(twice(tmp_path, tmp_path / "in.jsonl", "txt", top=top)) == texts


def test_the_users_own_keys_and_numbers_survive_in_json_lines(tmp_path):
    record = json.loads(twice(tmp_path, CASES / "documents/jsonl-own-keys.jsonl").read_text())
    assert [record[key] for key in ("model", "words", "language")] == ["rye", 7, "xx"]
    assert record["emphasis_model"] == "fast"
    own = '"n": 1e999, "price": 0.10, "ids": [12345678901234567890.5, {}], "emphasis_text": 1'
    (tmp_path / "in.jsonl").write_text(f'{{{own}, "caption": "Go far", "text": 2}}')
    written = twice(tmp_path, tmp_path / "in.jsonl").read_text()
    assert written.startswith(f'{{{own}, "caption": "Go far", "text": 2, ')
    assert json.loads(written)["emphasis_emphasis_text"] == "Go far"


def test_our_keys_take_their_prefix_in_every_line(tmp_path):
    lines = (TABLES / "own-keys.jsonl").read_text().splitlines()
    written = twice(tmp_path, TABLES / "own-keys.jsonl").read_text().splitlines()
    for line, result in zip(lines, map(json.loads, written), strict=True):
        assert json.loads(line).items() <= result.items()
        assert list(result)[3:7] == ["emphasis_model", "emphasis_language", "notices", "words"]


def test_a_line_that_is_added_to_a_result_keeps_its_keys(tmp_path):
    (tmp_path / "in.jsonl").write_text('"Go far"\n')
    added = twice(tmp_path, tmp_path / "in.jsonl").read_text() + '{"text": "Stay", "model": "T"}'
    (tmp_path / "in.jsonl").write_text(added)
    records = list(map(json.loads, twice(tmp_path, tmp_path / "in.jsonl").open()))
    assert [(r["model"], r["emphasis_model"]) for r in records] == [("fast", "fast"), ("T", "fast")]


def test_the_stars_of_a_text_stay_under_the_users_key(tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "Go **far**"}')
    record = json.loads(twice(tmp_path, tmp_path / "in.jsonl", keep_bold=True).read_text())
    assert (record["text"], record["emphasis_text"]) == ("Go **far**", "Go far")


def test_a_table_as_json_lines_keeps_its_other_cells(tmp_path):
    (tmp_path / "in.csv").write_text("id,Quote,model\n007,Go far,T\n")
    record = json.loads(twice(tmp_path, tmp_path / "in.csv", "jsonl").read_text())
    assert [record[key] for key in ("id", "text", "model")] == ["007", "Go far", "T"]


@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl"])
@pytest.mark.parametrize("own", [["my own note", "mine"], ["a **note**", "note"], ["", "mine"]])
def test_the_users_own_columns_with_our_headings_are_kept(tmp_path, own, format):
    rows = [["text", "emphasised", "top_words"], ["Go far", *own]]
    (tmp_path / "in.csv").write_text(delimited(rows=rows))
    output = twice(tmp_path, tmp_path / "in.csv", format, top=0, always="far")
    table = Batch.read(output).file.table
    assert [table.header[:3], table.rows[0].cells[:3]] == rows
    if format != "jsonl":
        assert table.header[3:] == ["emphasised_2", "top_words_2"]
        assert table.rows[0].cells[3:] == ["Go **far**", "far"]


def test_replacing_an_earlier_result_gets_a_notice(tmp_path, capsys):
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text("text,emphasised,top_words\nGo far,**Go** **far**,far\nStay,Stay,\n")
    (*_, notice) = emphasize_file(source, output, top=0)
    assert notice.startswith("Line 2: The earlier result") and "--" not in notice
    assert "earlier" not in " ".join(emphasize_file(source, output, keep_bold=True))
    main(["batch", str(source), "--output", str(output), "--top", "1"])
    assert "again with --keep-bold" in capsys.readouterr().err


@pytest.mark.parametrize("format", ["csv", "tsv", "xlsx", "jsonl"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r", "\r\r\n"])
def test_a_carriage_return_is_a_line_end_like_any_other(tmp_path, line_end, format):
    source, once, again = (tmp_path / name for name in ("in.jsonl", f"a.{format}", f"b.{format}"))
    source.write_text(json.dumps(f"Go{line_end}very far{line_end}now"))
    emphasize_file(source, once, top=0, always="far")
    for options in ({"top": 0, "always": "far"}, {"keep_bold": True}):
        notices = emphasize_file(once, again, **options)
        assert [notice for notice in notices if "earlier" in notice or "differs" in notice] == []
    if format != "jsonl":
        assert Batch.read(once).file.table.rows[0].cells[1:] == ["Go\\\nvery **far**\\\nnow", "far"]
    if format == "xlsx":
        assert bold_of(once) == bold_of(again) == ["far"]


def test_json_lines_made_from_a_result_get_their_two_columns_anew(tmp_path):
    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    source.write_text(json.dumps({"text": "Go far", "emphasised": "**Go** far", "top_words": "Go"}))
    assert "was replaced" in emphasize_file(source, output, top=0, always="far")[-1]
    record = json.loads(output.read_text())
    assert (record["emphasised"], record["top_words"]) == ("Go **far**", "far")
    assert "replaced" not in " ".join(emphasize_file(output, source, top=0, always="far"))


def test_tags_and_addresses_get_no_backslashes(tmp_path):
    text = "Go far {{ first_name }} *|FNAME|*"
    (tmp_path / "in.csv").write_text(f"text\n{text}\n")
    output = twice(tmp_path, tmp_path / "in.csv", top=0, always=["far", "first_name", "FNAME"])
    assert rows_of(output)[1] == [text, text.replace("far", "**far**"), "far"]
    marked = twice(tmp_path, TABLES / "tags.txt", density=0.8).read_text()
    assert marked.replace("**", "") == (TABLES / "tags.txt").read_text() != marked


def test_a_marked_line_may_escape_more_than_it_must(tmp_path):
    assert contents(read(tmp_path, "a.txt", r"**Hi** \[first\_name\]")) == ["Hi [first_name]"]


def rows_of(path, separator=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


def test_the_users_cells_keep_their_bytes_and_a_conversion_guards_them(tmp_path):
    source = TABLES / "own-cells.csv"
    written = rows_of(twice(tmp_path, source, top=0))
    assert [row[:4] for row in written] == rows_of(source)
    assert written[1][4].startswith("'@anna")
    converted = rows_of(twice(tmp_path, source, "tsv"), "\t")
    assert converted[1][:3] == ["'@acme", "'+44 20 7946 0000", "'- first"]


def test_an_own_cell_is_guarded_only_if_it_could_run_code(tmp_path):
    kept = ["+44(0)20", "- tea (hot)", "@ann hi!", "'@mine", " a\x1b ", "a\r\nb\nc\rd", "\tx"]
    guarded = ["=1+1", " =A1", "＝1", "@SUM(A1)", "+LOG10(5)", "-SUM (1)", "-2+cmd|' /C x'!A0"]
    rows = [[" note ", "text"], *([cell, "Go far"] for cell in kept + guarded)]
    (tmp_path / "in.csv").write_bytes(delimited(rows=rows, quoting=csv.QUOTE_ALL).encode())
    written = [row[0] for row in rows_of(twice(tmp_path, tmp_path / "in.csv"))]
    assert written == [" note ", *kept, *(f"'{cell}" for cell in guarded)]


@pytest.mark.parametrize(
    "header",
    [
        "Details,,,Values\nid,date,text,price",
        "Details,,,Values\nid,date,message,price",
        "Post,Post,Post,Values\nid,date,message,price",
        "Plan,,,2026 sums\nDetails,,Wording,Values\nid,date,message,price",
        "Details,,,Values\nid,date,text,price of one loaf in euros",
        "Q1,Q2,Q3,Q4\nid,date,text,price",
    ],
)
def test_the_lower_row_of_a_header_in_two_rows_names_the_columns(tmp_path, header):
    *_, body = (TABLES / "two-row-header.csv").read_text().split("\n", 2)
    texts = contents(read(tmp_path, "in.csv", f"{header}\n{body}"))
    assert texts == ["Fresh bread is baked every morning", "Do not drink the tap water"]
    assert twice(tmp_path, tmp_path / "in.csv").read_text("utf-8-sig").startswith(f"{header},emph")


def test_a_second_row_that_could_be_either_is_a_question(tmp_path):
    content = "Post,,People\nShort name,Main wording,Made by\nSale,Go far with us today,Ann\n"
    with pytest.raises(EmphasisError, match=r"'Short name'.*--header"):
        read(tmp_path, "in.csv", content)
    assert contents(read(tmp_path, "in.csv", content, header=True)) == ["Go far with us today"]


def test_an_empty_heading_makes_no_header_in_two_rows(tmp_path):
    assert contents(read(tmp_path, "a.csv", "text,,note\nGo far,a,b\nStay,c,d")) == [
        "Go far",
        "Stay",
    ]


@pytest.mark.parametrize(("suffix", "separator"), [("csv", ","), ("tsv", "\t")])
def test_own_cells_keep_their_quotes_or_their_lack_of_them(tmp_path, suffix, separator):
    cells = ['12" pan', '"12"" pan"', '"plain"', '"a,\nb"', '""', ""]
    rows = [separator.join([cell, '9" tin', "Go far"]) for cell in cells]
    source = tmp_path / f"in.{suffix}"
    source.write_bytes("\n".join([separator.join(["size", "tin", "text"]), *rows]).encode())
    written = twice(tmp_path, source, suffix).read_bytes().decode()
    assert all(f"\r\n{row}{separator}" in written for row in rows)


@pytest.mark.parametrize("suffix", ["txt", "tsv"])
def test_tags_and_addresses_stay_as_typed(tmp_path, suffix):
    typed = [
        *("https://example.com/_foo_/bar", "www.example.com/_foo_/bar", "@_my_shop_"),
        *('{{ name | default: "_there_" }}', "%%first_name%%", "%FIRSTNAME%", "<<First name>>"),
        *("<%= user_name %>", "<%=@name%>", "${user.name || guest}", "https://x.org/{{ id }}/menu"),
    ]
    source = tmp_path / f"in.{suffix}"
    source.write_text("text\n" + "".join(f"Hello {each} and welcome back\n" for each in typed))
    output = twice(tmp_path, source, suffix, density=1)
    marked = [row[-2] if suffix == "tsv" else row[0] for row in rows_of(output, "\t")[1:]]
    for each, line in zip(typed, marked, strict=True):
        assert each in line and "**" in line and "\\" not in line
