"""A newcomer's visit: the shipped models, an empty home and Hub cache, and no network."""

import os

import pytest
from gradio_client import Client
from playwright.sync_api import expect

from emphasis_core.comparison.scoring import find_ensemble
from emphasis_core.comparison.stored import example_texts
from emphasis_core.models.catalog import SHIPPED_MODELS
from tests.support.making import EMPHASIS, free_port
from tests.support.pages import choose, compare_row, open_tab, press, unfold_models, write
from tests.support.servers import serving

SMALL_BACKBONES = ["e5-small-v2-lora", "flan-t5-small", "distilgpt2"]


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    port, home = free_port(), tmp_path_factory.mktemp("newcomer")
    environment = os.environ | {"EMPHASIS_HOME": str(home)}
    with serving([*EMPHASIS, "serve", "--port", str(port)], port, environment) as address:
        yield address


def test_studio_and_compare_show_three_families_on_the_visitors_own_text(page):
    for text, word in (
        ("Plant tulips before the frost", "tulips"),
        ("My own umbrella", "umbrella"),
    ):
        write(page, text)
        expect(page.locator("#votes .vote")).to_contain_text([word] * 4)
    expect(page.locator("#votes .vote b")).to_have_text(["DistFuse", *SMALL_BACKBONES])
    weights = page.locator("#votes .vote small").all_inner_texts()[1:]
    page.get_by_role("button", name="See how").click()
    expect(page.locator("#comparison .heatmap:visible")).to_have_text([text] * 4)
    expect(compare_row(page, "DistFuse")).to_be_in_viewport()
    expect(page.locator("#comparison .weight:visible")).to_have_text(
        [w.split()[1] for w in weights]
    )
    page.get_by_role("checkbox", name="distilgpt2").click()
    expect(compare_row(page, "DistFuse")).to_contain_text("fusing 2 of 3 backbones")
    expect(page.locator(".next-step")).to_contain_text("larger backbones")
    page.get_by_role("button", name="Get distfuse (").click()
    expect(compare_row(page, "gpt2").get_by_role("alert")).to_contain_text("offline")
    expect(page.locator("#comparison .heatmap:visible")).to_have_count(0)
    press(page, "Use distfuse-small")
    expect(page.locator("#comparison .heatmap:visible")).to_have_text([text] * 4)


def test_studio_and_compare_tell_a_repeated_word_apart(page):
    write(page, "Rain, rain, umbrella")
    for word in ("Rain (1 of 2)", "rain (2 of 2)", "umbrella"):
        expect(page.locator("#votes .vote")).to_contain_text([word] * 4)
    expect(page.locator("#votes h2")).to_contain_text("distfuse-small")
    page.get_by_role("button", name="See how").click()
    expect(page.locator("#comparison .best:visible")).to_contain_text(["rain (2 of 2)"] * 4)


def test_the_large_ensemble_has_stored_scores_for_the_examples(page):
    open_tab(page, "Compare")
    choose(page, "Ensemble", "distfuse")
    count = len(find_ensemble("distfuse").groups)
    expect(page.locator("#comparison .backbone .heatmap")).to_have_text(
        [example_texts()[0]] * count
    )
    expect(page.locator("#comparison .notes")).to_contain_text("stored with the model")
    expect(compare_row(page, "gpt2").get_by_role("button")).to_contain_text(" MB)")


def test_the_parts_of_a_chosen_word_add_up(page):
    open_tab(page, "Compare")
    expect(compare_row(page, "distilgpt2").locator(".heatmap")).to_be_visible()
    expect(compare_row(page, "max pool")).to_be_hidden()
    compare_row(page, "distilgpt2").get_by_text("weather").first.click()
    expect(page.locator("#comparison .titles")).to_contain_text("“weather”")
    parts = page.locator("#comparison .line:not(.fused) .sum b").all_inner_texts()
    total = compare_row(page, "DistFuse").locator(".sum").inner_text().split()[2]
    assert len(parts) == 3 + 3
    assert sum(float(part[:-1]) for part in parts) == pytest.approx(float(total[:-2]), abs=0.3)
    page.get_by_role("button", name="How it adds up").click()
    expect(compare_row(page, "max pool")).to_be_hidden()


def test_the_two_stage_steps_tell_repeated_words_apart(page):
    open_tab(page, "Compare")
    press(page, "Borrow a…")
    page.get_by_role("checkbox", name="two-stage").click()
    expect(page.locator(".stages .order").first).to_contain_text("map (1 of 2)")
    expect(page.locator(".stages .chip")).to_have_count(5 * 4)


def test_compares_own_text_survives_an_outage_and_a_reload_from_another_tab(visit, app):
    page = visit(app, may_go_offline=True)
    open_tab(page, "Compare")
    box, fused = page.get_by_label("Text to compare on"), compare_row(page, "DistFuse")
    expect(fused.locator(".heatmap")).to_have_text(example_texts()[0])
    page.context.set_offline(True)
    box.fill("Typed in the dark")
    expect(page.locator("#comparison")).to_contain_text("cannot be reached")
    expect(fused).to_be_hidden()
    page.context.set_offline(False)
    expect(fused.locator(".heatmap")).to_have_text("Typed in the dark")
    open_tab(page, "Studio")
    page.reload()
    page.wait_for_selector("#poster img")
    open_tab(page, "Compare")
    expect(fused.locator(".heatmap")).to_have_text("Typed in the dark")
    expect(box).to_have_value("Typed in the dark")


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
        if model in ("fast", "prose", "distfuse-small"):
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
    unfold_models(page)
    members = find_ensemble("distfuse").config.members
    expect(page.locator("#fusion-chart .barlayer .point")).to_have_count(len(members) + 3)
    charts_or_why_not = page.locator("[id$=-chart] :is(.js-plotly-plot, .notice):visible")
    for model in SHIPPED_MODELS:
        choose(page, "Model to inspect", model)
        expect(page.locator('[data-part="subject"]')).to_contain_text(f"{model} scores")
        expect(page.locator(".intervals .chosen")).to_have_attribute("aria-label", model)
        expect(page.locator("#scores")).to_contain_text("Longest word")
        expect(charts_or_why_not).to_have_count(3)
        expect(page.get_by_role("alert").locator("visible=true")).to_have_count(0)


def test_the_endpoint_compares_an_example_without_backbones(app):
    client = Client(app, verbose=False)
    record = client.predict(example_texts()[0], backbones="gpt2", api_name="/compare")
    assert [row["name"] for row in record["rows"]][::5] == ["gpt2", "DistFuse"]
