from playwright.sync_api import expect

from emphasis_core import emphasize_file
from tests.support.files import bold_of
from tests.support.making import CASES
from tests.support.office import SENTENCES, make_deck, make_word_file, parts_of, plain
from tests.support.pages import choose, open_tab, press
from tests.support.transcripts import spoken, write_transcript


def upload(page, path):
    open_tab(page, "Batch")
    page.locator("#batch-file input[type=file]").set_input_files(path)


def result(page, path):
    press(page, "Emphasise the file")
    with page.expect_download() as download:
        page.locator("#batch-result a[download]").click()
    download.value.save_as(path)
    return path


def test_a_file_is_previewed_and_gives_what_the_command_gives(page, cli, tmp_path):
    upload(page, CASES / "excel-semicolons.csv")
    expect(page.locator("#batch-preview")).to_contain_text("Read 4 texts")
    expect(page.locator("#batch-preview .heatmap")).to_have_count(4)
    cli("batch", CASES / "excel-semicolons.csv", "--output", tmp_path / "out.csv")
    assert result(page, tmp_path / "got.csv").read_bytes() == (tmp_path / "out.csv").read_bytes()
    expect(page.locator("#batch-outcome")).to_contain_text("leading apostrophe")


def test_an_ambiguous_table_is_shown_with_pickers(page, tmp_path):
    (tmp_path / "cards.csv").write_text("<i>front</i>,back\nDream big,Start small\n")
    upload(page, tmp_path / "cards.csv")
    expect(page.locator("#batch-preview")).to_contain_text("'<i>front</i>', 'back'")
    expect(page.locator("#batch-preview td")).to_have_text("Start small")
    press(page, "Emphasise the file")
    expect(page.locator("#batch-outcome")).to_contain_text("'back'. Name the one to use.")
    choose(page, "Column with the texts", "back")
    expect(page.locator("#batch-preview .heatmap")).to_have_text("Start small")


def test_a_deck_gets_the_selection_that_was_previewed_and_pinned(page, tmp_path):
    make_deck(tmp_path / "deck.pptx", plain(SENTENCES))
    open_tab(page, "Batch")
    page.locator("#batch-amount").get_by_label("A share").check()
    upload(page, tmp_path / "deck.pptx")
    expect(page.get_by_label("Model for the file")).to_have_value("Slides and prose (prose)")
    word = page.locator('#batch-preview [aria-pressed="false"]').first
    pinned = word.inner_text()
    word.click()
    expect(page.locator("#batch-preview [data-pinned]")).to_have_text(pinned)
    shown = page.locator('#batch-preview [aria-pressed="true"]').all_inner_texts()
    assert pinned in shown
    assert bold_of(result(page, tmp_path / "got.pptx")) == shown


def test_every_text_can_be_reviewed_and_pins_hold_across_pages(page, tmp_path):
    (tmp_path / "in.txt").write_text("".join(f"Go far on day{n} of ours\n" for n in range(1, 27)))
    upload(page, tmp_path / "in.txt")
    preview, pager = (
        page.locator("#batch-preview"),
        page.get_by_label("Pages of the file", exact=True),
    )
    preview.get_by_role("button", name="Next").last.click()
    expect(preview.locator("small", has_text="line").first).to_have_text("line 13")
    expect(pager.get_by_role("button", name="Next")).to_be_focused()
    preview.locator(".word", has_text="of").first.click()
    expect(preview.locator("[data-pinned]")).to_have_count(1)
    shown = preview.locator(".heatmap").first.locator('[aria-pressed="true"]').all_inner_texts()
    pager.get_by_role("spinbutton").fill("9")
    pager.get_by_role("spinbutton").press("Enter")
    expect(preview.locator(".heatmap")).to_have_count(2)
    line = result(page, tmp_path / "got.txt").read_text().split("\n")[12]
    assert " ".join(line.split("**")[1::2]).split() == shown
    pager.get_by_role("button", name="Previous").click()
    expect(preview.locator("[data-pinned]")).to_have_count(1)
    expect(pager.get_by_role("spinbutton")).to_have_value("2")
    expect(page.locator("#batch-result")).to_be_visible()


def test_bold_is_clicked_off_as_a_tracked_change_and_a_stale_result_goes(page, tmp_path):
    make_word_file(tmp_path / "plain.docx", plain(["Go very far today"]))
    emphasize_file(tmp_path / "plain.docx", tmp_path / "in.docx", top=0, always="very far")
    upload(page, tmp_path / "in.docx")
    page.get_by_label("Track changes").check()
    page.locator("#batch-preview .word", has_text="very").click()
    expect(page.locator('#batch-preview [aria-pressed="true"]')).to_have_text(["far"])
    assert bold_of(result(page, tmp_path / "got.docx")) == ["far"]
    assert b"w:rPrChange" in parts_of(tmp_path / "got.docx")["word/document.xml"]
    page.get_by_label("Colour", exact=True).last.fill("#c2410c")
    expect(page.locator("#batch-result")).to_be_hidden()


def test_a_pin_made_during_a_run_reaches_the_file(page, tmp_path):
    (tmp_path / "in.txt").write_text("Go **far** today\n")
    upload(page, tmp_path / "in.txt")
    word = page.locator("#batch-preview .word", has_text="today")
    expect(word).to_be_visible()
    held = []
    page.route("**/batch-result", lambda route: held.append(route), times=1)
    with page.expect_request("**/batch-result"):
        press(page, "Emphasise the file")
    word.click()
    expect(page.locator("#batch-preview [data-pinned]")).to_have_text("today")
    with page.expect_request("**/batch-result"):
        held[0].continue_()
    with page.expect_download() as download:
        page.locator("#batch-result a[download]").click()
    assert download.value.path().read_text() == "Go **far today**\n"


def test_posters_are_withdrawn_when_their_design_changes_in_studio(page, tmp_path):
    (tmp_path / "in.txt").write_text("Go far")
    upload(page, tmp_path / "in.txt")
    expect(page.locator("#batch-preview h2")).to_have_text("Read 1 text")
    choose(page, "Output", "Posters (.zip)")
    result(page, tmp_path / "got.zip")
    open_tab(page, "Studio")
    page.get_by_label("Story").check()
    open_tab(page, "Batch")
    expect(page.locator("#batch-preview")).to_be_visible()
    expect(page.locator("#batch-result")).to_be_hidden()


def test_a_transcript_is_pinned_in_its_cues_and_gets_the_shape_that_is_chosen_here(page, tmp_path):
    page.get_by_label("Story").check()
    upload(page, write_transcript(tmp_path, spoken("We cross the ocean. Then we rest.")))
    preview, shape = page.locator("#batch-preview"), page.locator("#batch").get_by_label("Shape")
    expect(preview.locator(".heatmap")).to_have_text(["We cross the ocean.", "Then we rest."])
    expect(shape).to_have_value("Story")
    preview.locator(".word", has_text="Then").click()
    expect(preview.get_by_alt_text("Frame: Then we rest.")).to_be_visible()
    shape.click()
    page.get_by_role("option", name="Slide", exact=True).click()
    expect(preview.locator("img")).to_have_js_property("naturalWidth", 1920)
    captions = result(page, tmp_path / "got.ass").read_text()
    assert "PlayResX: 1920" in captions and "&}Then" in captions
    expect(page.locator("#batch-outcome .command")).to_contain_text(" ass=talk-emphasised.ass ")


def test_the_text_is_bold_and_plain_until_the_heat_is_asked_for(page, tmp_path):
    (tmp_path / "in.md").write_text("Go **far** today\n")
    upload(page, tmp_path / "in.md")
    word = page.locator("#batch-preview .word", has_text="far")
    expect(word).to_have_css("font-weight", "700")
    expect(word).to_have_css("background-image", "none")
    page.get_by_label("Show the heat").check()
    expect(word).not_to_have_css("background-image", "none")


def test_no_bold_is_shown_while_another_model_loads(page, tmp_path):
    (tmp_path / "in.txt").write_text("Go far today\n")
    upload(page, tmp_path / "in.txt")
    expect(page.locator("#batch-preview .heatmap")).to_be_visible()
    held = []
    page.route("**/batch-preview", lambda route: held.append(route), times=1)
    with page.expect_request("**/batch-preview"):
        choose(page, "Model for the file", "prose")
    expect(page.locator("#batch-preview")).to_have_text("Reading the file and loading the model…")
    held[0].continue_()
    expect(page.locator("#batch-preview .heatmap")).to_be_visible()


def test_the_file_and_its_pins_outlast_an_outage_and_a_reload(visit, app, app_home, tmp_path):
    (tmp_path / "in.csv").write_text("front,back\nDream big,Go **far** today\n")
    page = visit(app, may_go_offline=True)
    upload(page, tmp_path / "in.csv")
    choose(page, "Column with the texts", "back")
    page.locator("#batch-preview .word", has_text="far").click()
    expect(page.locator("#batch-status")).to_be_hidden()
    place = page.locator("#batch-preview").bounding_box()
    page.context.set_offline(True)
    page.locator("#batch-preview .word", has_text="today").click()
    expect(page.locator("#batch-status")).to_contain_text("cannot be reached")
    expect(page.locator("#batch-status")).to_be_in_viewport()
    assert page.locator("#batch-preview").bounding_box()["y"] == place["y"]
    pinned = page.locator("#batch-preview [data-pinned]")
    expect(pinned).to_have_text(["far", "today"])
    bold = page.locator('#batch-preview [aria-pressed="true"]').all_inner_texts()
    press(page, "Emphasise the file")
    expect(page.locator("#batch-run").get_by_role("alert")).to_contain_text("did not arrive")
    for stored in app_home.glob("gradio/*/*/in.csv"):
        stored.unlink()
    page.context.set_offline(False)
    expect(page.locator("#batch-status")).to_be_hidden()
    page.reload()
    expect(page.locator("#batch-file")).to_contain_text("in.csv")
    expect(page.get_by_label("Column with the texts")).to_have_value("back")
    expect(pinned).to_have_text(["far", "today"])
    expect(page.locator('#batch-preview [aria-pressed="true"]')).to_have_text(bold)
