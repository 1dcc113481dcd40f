import csv
import re
from itertools import pairwise

import openpyxl
import pytest
from lxml import etree
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font, PatternFill
from openpyxl.worksheet.table import Table

from emphasis_core import EmphasisError, emphasize_file
from tests.support.files import bold_of, texts_of
from tests.support.making import CASES
from tests.support.office import changed_parts, parts_of, write_parts

SHEET = "xl/worksheets/sheet1.xml"
POSTS = [["Caption", "Day"], ["Go far today", 1], ["Stay far away", 2]]
FAR = {"top": 0, "always": "far"}


def book_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


@pytest.fixture
def run(tmp_path):
    """Gives the output. Running that again must change nothing."""

    def emphasise(source, **options):
        if isinstance(source, openpyxl.Workbook):
            source.save(source := tmp_path / "in.xlsx")
        once, again = tmp_path / "once.xlsx", tmp_path / "again.xlsx"
        emphasise.notices = " ".join(emphasize_file(source, once, **options))
        emphasize_file(once, again, **options)
        assert again.read_bytes() == once.read_bytes()
        return once

    return emphasise


def elements(path, name, part=SHEET):
    return list(etree.fromstring(parts_of(path)[part]).iter(f"{{*}}{name}"))


@pytest.mark.parametrize("density", [None, 0.8])
@pytest.mark.parametrize("path", sorted(CASES.glob("documents/*.xlsx")), ids=lambda path: path.stem)
def test_a_case_keeps_every_other_cell_and_part(run, path, density):
    output = run(path, density=density)
    assert changed_parts(path, output) == {SHEET}
    before, after = (
        {cell.get("r"): etree.tostring(cell) for cell in elements(each, "c")}
        for each in (path, output)
    )
    assert all(re.fullmatch(r"A\d+", place) for place in before if before[place] != after[place])
    assert len(after) > len(before)
    assert texts_of(output) == texts_of(path)
    ranges = [(int(each.get("min")), int(each.get("max"))) for each in elements(output, "col")]
    assert all(left[1] < right[0] for left, right in pairwise(ranges))


def test_the_columns_around_ours_keep_their_width_and_style(run):
    output = run(CASES / "documents/xlsx-column-range.xlsx")
    assert [
        [c.get(n)[:2] for n in ("min", "max", "width", "style")] for c in elements(output, "col")
    ] == [
        ["2", "2", "18", "1"],
        ["3", "3", "40", "1"],
        ["4", "4", "40", "1"],
        ["5", "7", "18", "1"],
    ]


def test_an_edited_cell_keeps_its_escapes(run, tmp_path):
    book_of(Posts=POSTS).save(source := tmp_path / "in.xlsx")
    stored = b"Go_x000D_\nfar _x005F_x0041_ a_x000B_b"
    write_parts(
        source, {n: d.replace(b"Go far today", stored) for n, d in parts_of(source).items()}
    )
    (cell,) = (each for each in elements(run(source, **FAR), "c") if each.get("r") == "A2")
    assert list(cell.itertext()) == ["Go_x000D_\n", "far", " _x005F_x0041_ a_x000B_b"]


def test_a_calendar_comes_back_whole(run):
    source = CASES / "tables/calendar.xlsx"
    output = run(source, top=0, always=["sun", "winter"])
    before, after = map(openpyxl.load_workbook, (source, output))
    for sheet in before:
        kept = after[sheet.title]
        assert kept.merged_cells.ranges == sheet.merged_cells.ranges
        for letter, column in sheet.column_dimensions.items():
            own = kept.column_dimensions[letter]
            assert (own.hidden, own.width) == (column.hidden, column.width)
        for cell in (cell for row in sheet.iter_rows() for cell in row if cell.value is not None):
            own = kept[cell.coordinate]
            assert (own.value, own.style_id) == (cell.value, cell.style_id)
    assert [cell.value for cell in after["October"][3][-2:]] == ["emphasised", "top_words"]
    assert set(bold_of(output)) >= {"sun", "Winter"}
    assert "“Post copy (max 280 chars)”" in run.notices
    assert "no stored value" in run.notices


def test_a_table_grows_over_the_added_columns_and_keeps_its_totals(run):
    book = book_of(Posts=[["Plan"], *POSTS, ["Total so far", 3]])
    book.active.add_table(Table(displayName="Posts", ref="A2:B5", totalsRowCount=1))
    output = run(book, **FAR)
    sheet = openpyxl.load_workbook(output).active
    table = sheet.tables["Posts"]
    assert (table.ref, table.autoFilter.ref[:4]) == ("A2:D5", "A2:D")
    assert table.column_names == [cell.value for cell in sheet[2]]
    assert len({column.id for column in table.tableColumns}) == 4
    assert bold_of(output) == ["far", "far"]
    assert [cell.value for cell in sheet[5]] == ["Total so far", 3, None, None]


def test_a_query_is_told_of_the_added_columns(run, tmp_path):
    book = book_of(Posts=POSTS)
    book.active.add_table(Table(displayName="Posts", ref="A1:B3", tableType="queryTable"))
    book.save(source := tmp_path / "in.xlsx")
    query = {
        "xl/tables/_rels/table1.xml.rels": '<Relationships xmlns="r"><Relationship Id="rId1" '
        'Type="r/queryTable" Target="../query.xml"/></Relationships>',
        "xl/query.xml": '<queryTable xmlns="x"><queryTableRefresh nextId="7"><queryTableFields>'
        '<queryTableField id="1"/><queryTableField id="6"/></queryTableFields>'
        "</queryTableRefresh></queryTable>",
    }
    write_parts(source, parts_of(source) | query)
    output = run(source)
    (refresh,) = elements(output, "queryTableRefresh", "xl/query.xml")
    assert dict(refresh.attrib) == {"nextId": "9", "unboundColumnsRight": "2"}
    columns = elements(output, "tableColumn", "xl/tables/table1.xml")[2:]
    assert [(c.get("queryTableFieldId"), "0", c.get("id")) for c in columns] == [
        (field.get("id"), field.get("dataBound"), field.get("tableColumnId"))
        for field in refresh[0][2:]
    ]


def test_a_filter_grows_over_the_added_columns(run):
    book = book_of(Notes=[["Read me"]], Posts=POSTS)
    book["Posts"].auto_filter.ref = "A1:B3"
    output = run(book)
    assert openpyxl.load_workbook(output)["Posts"].auto_filter.ref == "A1:D3"
    assert elements(output, "definedName", "xl/workbook.xml")[0].text == "'Posts'!$A$1:$D$3"


def test_a_table_that_cannot_grow_is_named(run):
    book = book_of(Posts=POSTS)
    book.active.add_table(Table(displayName="Posts", ref="A1:B3"))
    book.active["C2"] = "=B2*2"
    assert openpyxl.load_workbook(run(book)).active.tables["Posts"].ref == "A1:B3"
    assert "could not join a table" in run.notices
    assert "Other cells are in the way. Insert two empty columns" in run.notices
    book.active.insert_cols(3, 2)
    assert openpyxl.load_workbook(run(book)).active.tables["Posts"].ref == "A1:D3"


def test_sheets_are_chosen_by_their_headings():
    assert texts_of(CASES / "tables/two-sheets.xlsx") == ["Choose joy", "Go far today"]
    assert len(texts_of(CASES / "tables/styled-last-column.xlsx")) == 618


def test_sheets_with_different_headings_are_done_in_one_pass(run):
    cards = [["Front", "Back"], ["Dream big today", "Start far away"]]
    book = book_of(Posts=POSTS, Signs=[["Wording"], ["So far to go"]], Cards=cards)
    assert openpyxl.load_workbook(run(book, **FAR))["Signs"]["B2"].value == "So **far** to go"
    assert "Not emphasised: the sheet “Cards”" in run.notices
    named = openpyxl.load_workbook(run(book, column=["caption", "back"], **FAR))
    assert [named["Posts"]["D2"].value, named["Cards"]["D2"].value] == ["far", "far"]


def test_two_sheets_with_no_headings_are_a_question(tmp_path):
    book_of(One=[["Go far with us."]], Two=[["Stay here with us."]]).save(tmp_path / "in.xlsx")
    with pytest.raises(EmphasisError, match=r"'One', 'Two'.*--sheet"):
        texts_of(tmp_path / "in.xlsx")
    assert texts_of(tmp_path / "in.xlsx", sheet="two") == ["Stay here with us."]


def test_two_sheets_as_csv_keep_their_other_columns(tmp_path):
    book = book_of(Posts=POSTS[:2], Signs=[["Owner", "Quote", "Day"], ["Ann", "So far", 5]])
    book.save(tmp_path / "in.xlsx")
    emphasize_file(tmp_path / "in.xlsx", tmp_path / "out.csv", **FAR)
    assert list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())) == [
        ["sheet", "Caption", "Day", "Owner", "emphasised", "top_words"],
        ["Posts", "Go far today", "1", "", "Go **far** today", "far"],
        ["Signs", "So far", "5", "Ann", "So **far**", "far"],
    ]


def test_a_csv_as_a_workbook_gets_real_bold(run, tmp_path):
    (tmp_path / "in.csv").write_text("Plan\n\nid,text,note\n007,=Go far today,x\n008,Stay,y\n")
    output = run(tmp_path / "in.csv", colour="#c2410c", **FAR)
    runs = openpyxl.load_workbook(output, rich_text=True).active["B3"].value
    assert [(each.text, each.font.b) for each in runs] == [
        ("=Go ", False),
        ("far", True),
        (" today", False),
    ]
    assert runs[1].font.color.rgb == "FFC2410C"


def test_a_cell_gets_a_colour_only_where_it_can_be_read_and_no_bold_where_it_has_some(run):
    book = book_of(Posts=[["Caption"], *[["Go far {{ far }}"]] * 4])
    sheet = book.active
    sheet["A3"].fill, sheet["A4"].font = PatternFill("solid", fgColor="C00000"), Font(b=True)
    sheet["A5"].hyperlink = "https://example.com"
    output = run(book, colour="#c2410c", **FAR)
    cells = [etree.tostring(cell) for cell in elements(output, "c") if cell.get("r")[0] == "A"][1:]
    assert [(c.count(b"<b/>"), b"C2410C" in c) for c in cells] == [
        (1, True),
        (1, False),
        (0, False),
        (0, False),
    ]
    assert all(said in run.notices for said in ("row 3: The colour", "bold already", "a link is"))


def test_keeping_bold_never_overwrites_a_text_that_was_edited_since(run, tmp_path):
    book = openpyxl.load_workbook(run(book_of(Posts=POSTS), **FAR))
    book.active["A2"], book.active["C3"] = "A new wording", "**Stay** far away"
    book.active.append(["Added later on"])
    output = run(book, keep_bold=True)
    assert texts_of(output) == ["A new wording", "Stay far away", "Added later on"]
    assert bold_of(output) == ["Stay"]
    assert "differs from its marked copy" in run.notices


def test_the_users_own_columns_with_our_headings_are_kept(run):
    rows = [("Text", "emphasised", "top_words"), ("Go far", "my own note", "=1+1")]
    assert list(openpyxl.load_workbook(run(book_of(Posts=rows), **FAR)).active.values) == [
        (*rows[0], "emphasised_2", "top_words_2"),
        (*rows[1], "Go **far**", "far"),
    ]
    assert "not written over" in run.notices


def test_a_later_sheets_titles_move_with_a_notice(tmp_path):
    book_of(Posts=POSTS, Signs=[["Quarter plan"], [], *POSTS]).save(tmp_path / "in.xlsx")
    notices = emphasize_file(tmp_path / "in.xlsx", tmp_path / "out.csv", **FAR)
    assert (tmp_path / "out.csv").read_text("utf-8-sig").startswith("Quarter plan\nsheet,Caption")
    assert "title row of “Signs” above" in notices[-1]


def test_a_filter_does_not_grow_over_the_table_beside_it(run):
    sheet = openpyxl.load_workbook(run(CASES / "tables/filter-beside-table.xlsx")).active
    assert [sheet.auto_filter.ref, *(t.ref for t in sheet.tables.values())] == ["A1:B6", "D1:E3"]
    assert "could not join a table or filter" in run.notices


def test_a_filter_grows_into_the_gap_before_its_neighbour(run):
    book = book_of(Posts=POSTS)
    book.active.auto_filter.ref, book.active["F1"] = "A1:B3", "Notes"
    sheet = openpyxl.load_workbook(run(book)).active
    assert (sheet.auto_filter.ref, sheet["C1"].value) == ("A1:D3", "emphasised")


@pytest.mark.parametrize(("case", "ours"), [("spill", "B"), ("formulas-under-our-heading", "D")])
def test_no_formula_or_cell_of_an_array_is_overwritten(run, case, ours):
    source = CASES / f"tables/{case}.xlsx"
    output = run(source, density=1)
    before, after = (
        {cell.get("r"): etree.tostring(cell) for cell in elements(each, "c")}
        for each in (source, output)
    )
    computed = "A" if case == "spill" else "B"
    assert all(before[f"{computed}{row}"] == after[f"{computed}{row}"] for row in (2, 3))
    assert b"**" in after[f"{ours}3"]


def test_a_formula_above_our_columns_does_not_make_them_the_users(run):
    book = book_of(Posts=[["Plan"], [], *POSTS])
    book.active["C1"] = "=TODAY()"
    assert openpyxl.load_workbook(run(book)).active.max_column == 4


def test_a_rule_keeps_the_colour_off_its_own_rows(run):
    book = book_of(Posts=[["Caption"], *[["Go far"]] * 4])
    for cells in ("A2", "B3", "A4:B4"):
        book.active.conditional_formatting.add(cells, FormulaRule(["TRUE"]))
    cells = [c for c in elements(run(book, colour="#c2410c", **FAR), "c") if c.get("r")[0] == "A"]
    assert [b"C2410C" in etree.tostring(cell) for cell in cells[1:]] == [False, True, False, True]


def test_a_mark_inside_a_bold_phrase_survives_a_second_run_and_is_no_top_word(run):
    rows = [["Caption"], ["Congo, Dem. Rep."], ["Made in Cupertino, California, United States."]]
    sheet = openpyxl.load_workbook(run(book_of(Posts=rows), density=1)).active
    assert sorted(sheet["C2"].value.split(", ")) == ["Congo", "Dem", "Rep"]
