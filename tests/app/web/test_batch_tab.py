from playwright.sync_api import expect

from tests.support.making import CASES
from tests.support.pages import open_tab, press


def test_a_file_is_previewed_and_gives_what_the_command_gives(page, cli, tmp_path):
    open_tab(page, "Batch")
    page.locator("#batch-file input[type=file]").set_input_files(CASES / "excel-semicolons.csv")
    expect(page.locator("#batch-preview")).to_contain_text("Read 4 text(s)")
    press(page, "Emphasise the file")
    expect(page.locator("#batch-preview .heatmap")).to_have_count(4)
    with page.expect_download() as download:
        page.locator("#batch-result a[download]").click()
    cli("batch", CASES / "excel-semicolons.csv", "--output", tmp_path / "out.csv")
    assert download.value.path().read_bytes() == (tmp_path / "out.csv").read_bytes()


def test_an_ambiguous_column_lists_the_candidates_as_text(page, tmp_path):
    (tmp_path / "cards.csv").write_text("<i>front</i>,back\nDream big,Start small\n")
    open_tab(page, "Batch")
    page.locator("#batch-file input[type=file]").set_input_files(tmp_path / "cards.csv")
    expect(page.locator("#batch-preview")).to_contain_text("'<i>front</i>', 'back'")
    page.get_by_label("Column with the texts").fill("BACK")
    press(page, "Emphasise the file")
    expect(page.locator("#batch-preview .heatmap")).to_have_text("Start small")
