"""A newcomer's visit: the shipped models, an empty home and Hub cache, and no network."""

import os

import pytest
from gradio_client import Client
from playwright.sync_api import expect

from emphasis_core.comparison.stored import example_texts
from emphasis_core.models.catalog import SHIPPED_MODELS
from tests.support.making import EMPHASIS, free_port
from tests.support.pages import choose, compare_row, open_tab, press, write
from tests.support.servers import serving


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    port, home = free_port(), tmp_path_factory.mktemp("newcomer")
    environment = os.environ | {"EMPHASIS_HOME": str(home)}
    with serving([*EMPHASIS, "serve", "--port", str(port)], port, environment) as address:
        yield address


def test_compare_opens_on_stored_scores_and_a_tick_moves_the_weights(page):
    page.get_by_role("button", name="See how").click()
    expect(page.locator("#comparison .backbone .heatmap:visible")).to_have_text(
        [example_texts()[0]] * 7
    )
    expect(page.locator("#comparison .notes")).to_contain_text("stored with the model")
    expect(page.locator("#comparison .weight:visible")).to_have_count(7 + 3)
    expect(compare_row(page, "roberta-large-mnli").locator(".weight")).to_have_text("23%")
    expect(compare_row(page, "gpt2").get_by_role("button")).to_have_text("Get (551 MB)")
    expect(page.locator("#comparison .verdict").first).to_be_visible()
    expect(compare_row(page, "DistFuse")).to_be_in_viewport()
    page.get_by_role("checkbox", name="roberta-large-lora").click()
    expect(compare_row(page, "roberta-large-mnli").locator(".weight")).to_have_text("32%")
    expect(compare_row(page, "DistFuse")).to_contain_text("fusing 6 of 7 backbones")


def test_the_parts_of_a_chosen_word_add_up(page):
    open_tab(page, "Compare")
    compare_row(page, "gpt2").get_by_text("sunrise").first.click()
    expect(page.locator("#comparison .titles")).to_contain_text("“sunrise”")
    parts = page.locator("#comparison .line:not(.fused) .sum b").all_inner_texts()
    total = compare_row(page, "DistFuse").locator(".sum").inner_text().split()[2]
    assert len(parts) == 10
    assert sum(float(part[:-1]) for part in parts) == pytest.approx(float(total[:-2]), abs=0.3)


def test_the_two_stage_steps_tell_repeated_words_apart(page):
    open_tab(page, "Compare")
    press(page, "Borrow a…")
    page.get_by_role("checkbox", name="two-stage").click()
    expect(page.locator(".stages .order").first).to_contain_text("map (1 of 2)")
    expect(page.locator(".stages .chip")).to_have_count(5 * 4)


def test_an_example_stands_in_for_a_text_that_no_backbone_can_read(page):
    write(page, "My own words")
    open_tab(page, "Compare")
    expect(page.get_by_label("Text to compare on")).to_have_value("My own words")
    expect(page.locator("#comparison .notes")).to_contain_text("This is a stored example")
    compare_row(page, "gpt2").get_by_role("button").click()
    expect(compare_row(page, "gpt2").get_by_role("alert")).to_contain_text("offline")


def test_a_quote_of_forty_words_fits_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.get_by_role("button", name="See how").click()
    expect(page.get_by_label("Text to compare on")).to_be_in_viewport()
    assert page.evaluate("scrollY") == 0
    press(page, "When the…")
    text = compare_row(page, "DistFuse").locator(".heatmap")
    expect(text).to_have_text(example_texts()[-1])
    assert text.evaluate("text => parseFloat(getComputedStyle(text).fontSize)") >= 16
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_every_tab_opens_with_each_shipped_model(page):
    for model in reversed(SHIPPED_MODELS):
        choose(page, "Model", model)
        if model in ("fast", "prose"):
            expect(page.locator("#studio-download")).to_be_empty()
            expect(page.locator("#heatmap .word").first).to_be_visible()
        else:
            expect(page.locator("#studio-download")).to_contain_text(f"{model} needs")
    open_tab(page, "Batch")
    for model in SHIPPED_MODELS:
        choose(page, "Model for the file", model)
    open_tab(page, "Train")
    expect(page.locator("#runs")).to_contain_text("No runs yet")
    open_tab(page, "Models")
    expect(page.locator("#fusion-chart .barlayer .point")).to_have_count(19 + 3)
    charts_or_why_not = page.locator("[id$=-chart] :is(.js-plotly-plot, .notice):visible")
    for model in SHIPPED_MODELS:
        choose(page, "Model to inspect", model)
        expect(page.locator("#scores")).to_contain_text(f"{model} scores")
        expect(page.locator("#scores")).to_contain_text("Longest word")
        expect(charts_or_why_not).to_have_count(3)
        expect(page.get_by_role("alert").locator("visible=true")).to_have_count(0)


def test_the_endpoint_compares_an_example_without_backbones(app):
    client = Client(app, verbose=False)
    record = client.predict(example_texts()[0], backbones="gpt2", api_name="/compare")
    assert [row["name"] for row in record["rows"]][::5] == ["gpt2", "DistFuse"]
