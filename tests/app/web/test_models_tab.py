import json
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect

from emphasis_app.web.models import charts
from emphasis_app.web.models.scores import scores_section
from emphasis_core.models.catalog import Entry, find_model
from tests.support.making import ROOT
from tests.support.pages import choose, compare_row, open_tab, unfold_models
from tests.support.tiny import FAMILIES
from training.analysis.measured import MeasuredModel
from training.analysis.stored import read_analysis
from training.evaluation.report import read_report
from training.migrations.format_1 import read_bold_lines_as_format_1
from training.recipes.caveats import Caveats


def plots(page):
    return page.locator(".js-plotly-plot:visible")


def strengths(row):
    return row.locator(".word").evaluate_all("words => words.map(w => w.dataset.strength)")


def part(page, name):
    return page.locator(f'[data-part="{name}"]')


def line(page, section, name):
    return part(page, section).get_by_role("group", name=name, exact=True)


def scrolling_sideways(page):
    """The first heading of each table that is wider than its place."""
    return page.locator(".scroll:visible").evaluate_all(
        """all => all.filter(box => box.scrollWidth > box.clientWidth)
            .map(box => box.querySelector("tbody th").textContent)"""
    )


def test_the_questions_are_answered_on_a_phone_and_at_920_pixels(page):
    page.set_viewport_size({"width": 360, "height": 740})
    open_tab(page, "Models")
    unfold_models(page)
    expect(part(page, "gain")).to_contain_text("highest-scoring backbone")
    expect(part(page, "ranking").locator("summary")).to_be_visible()  # It may be drawn last.
    for summary in page.locator("#answers summary").all():
        summary.click()
    fusion = read_analysis(find_model("distfuse")).fusion
    for width in (360, 920):
        page.set_viewport_size({"width": width, "height": 740})
        expect(part(page, "ranking")).to_contain_text("scores highest here, at")
        expect(line(page, "ranking", "gpt2")).to_contain_text("clearly worse")
        expect(line(page, "ranking", "Published: DistFuse")).to_contain_text("cannot be tested")
        expect(part(page, "alike")).to_contain_text("are the most alike")
        expect(line(page, "gain", "All texts")).to_contain_text(
            f"{fusion.slices[0].gain.value:+.1f} ("
        )
        right_edges = page.locator("#answers :is(.figure, .remark, .chip)").evaluate_all(
            "all => all.map(shown => shown.getBoundingClientRect().right)"
        )
        assert 0 < min(right_edges) <= max(right_edges) <= width
        expect(page.locator("#kept-trials")).to_contain_text("gpt2")
        assert scrolling_sideways(page) == []
    part(page, "ranking").get_by_role("button", name="gpt2", exact=True).click()
    expect(line(page, "ranking", "distfuse")).to_contain_text("clearly better")
    line(page, "ranking", "distfuse").locator(".link").click()
    expect(page.get_by_label("First", exact=True)).to_have_value("distfuse")
    expect(page.get_by_label("Order by")).to_have_value("gain")
    part(page, "alike").locator(".chip").first.click()
    expect(page.get_by_label("Order by")).to_have_value("disagreement")
    line(page, "gain", "Nouns").get_by_role("button", name="171 texts").click()
    expect(page.get_by_text("Of these 171 texts, distfuse does better on")).to_be_in_viewport()
    page.set_viewport_size({"width": 360, "height": 740})
    choose(page, "Model to inspect", "prose")
    expect(page.locator("#scores")).to_contain_text("Does it find the message?")
    assert scrolling_sideways(page) == []
    score = page.locator("#scores tbody").last.locator("td").last
    assert score.evaluate("cell => getComputedStyle(cell, '::before').content") == '"Recall"'


def test_the_models_tab_reads_a_users_own_report(page):
    open_tab(page, "Models")
    unfold_models(page)
    choose(page, "Model to inspect", "runs/fused")
    expect(line(page, "ranking", "runs/ranker")).to_be_visible()  # It had the same dev set.
    expect(part(page, "alike").locator("tbody th")).to_have_count(len(FAMILIES))
    expect(part(page, "list")).to_contain_text("holds none of its texts")
    expect(page.locator("#scores tbody").first.locator("th")).to_have_text(
        ["runs/fused", "plain average", *FAMILIES]
    )
    expect(plots(page)).to_have_count(3)
    expect(page.locator("#fusion-chart .barlayer .point")).to_have_count(8 * 2 + 3)
    expect(page.locator("#search-chart .scatterlayer .point")).to_have_count(2)
    expect(page.locator("#kept-trials tbody tr")).to_have_count(8 * 2)
    choose(page, "Model to inspect", "runs/ranker")
    expect(page.locator("#scores")).to_contain_text("first stage alone")
    expect(plots(page)).to_have_count(0)


def test_a_reload_keeps_the_chosen_model_for_as_long_as_it_exists(page, app_home):
    run = shutil.copytree(app_home / "runs/ranker/model", app_home / "runs/late/model").parent
    open_tab(page, "Models")
    choose(page, "Model to inspect", "runs/late")
    expect(part(page, "subject")).to_contain_text("runs/late")
    page.reload()
    expect(page.locator("#making")).to_contain_text("runs/late")
    expect(part(page, "subject")).to_contain_text("runs/late")
    expect(page.get_by_label("Model to inspect")).to_have_value("runs/late")
    shutil.rmtree(run)
    page.reload()
    expect(part(page, "subject")).to_contain_text("distfuse")
    expect(page.locator(".toast-body")).to_have_count(0)


def test_a_chart_that_cannot_be_drawn_leaves_the_others(page, app_home):
    model = shutil.copytree(app_home / "runs/fused/model", app_home / "runs/odd/model")
    report = json.loads((model / "report.json").read_text())
    for trial in report["trials"]:
        trial["parameters"] = {"unheard_of": 1}
    (model / "report.json").write_text(json.dumps(report))
    open_tab(page, "Models")
    unfold_models(page)
    expect(plots(page)).to_have_count(3)
    choose(page, "Model to inspect", "runs/odd")
    expect(page.locator("#search-chart")).to_contain_text("This chart could not be drawn")
    expect(plots(page)).to_have_count(2)
    shutil.rmtree(model.parent)


@pytest.mark.parametrize("settings", [["head_lr"], ["input_dropout", "hidden_dropout"]])
def test_a_search_of_any_settings_has_a_chart(fused_run, settings):
    report = read_report(fused_run.model_folder)
    searched = {"parameters": dict.fromkeys(settings, 0.1)}
    trials = [trial.model_copy(update=searched) for trial in report.trials]
    figure = charts.search_chart(report.model_copy(update={"trials": trials}), "gpt2")
    assert figure.data[0].x == (0.1, 0.1)
    assert len(figure.data[0].y) == 2


def test_kept_trials_are_starred_and_layer_colours_start_at_zero():
    report = read_report(find_model("distfuse"))
    points = charts.search_chart(report, "roberta-base").data[0]
    marks = zip(points.customdata, points.marker.symbol, strict=True)
    assert {trial[0] for trial, symbol in marks if symbol == "star"} == {7, 10, 12}
    cells = charts.layer_chart(report).data[0]
    assert (cells.zmin, cells.zmax) == (0, np.nanmax(cells.z))


def test_a_caveat_stands_under_each_table_of_its_figures(fused_run):
    caveats = {"caveats": Caveats(held_out="Too high.")}
    shown = scores_section("run", read_report(fused_run.model_folder).model_copy(update=caveats))
    for title in ("On held-out texts", "By corpus", "Against chance"):
        assert "Too high." in shown.split(title)[1].split("<h3")[0]


def test_shares_stored_by_format_1_are_put_on_the_scale_of_strengths():
    stored = ROOT / "tests/releases/format-1"
    dev = read_bold_lines_as_format_1(stored / "texts.txt")
    model = MeasuredModel.read(Entry.read("old", stored / "member"), dev)
    assert np.concatenate(model.analysis.system.scores).mean() == pytest.approx(0.28, abs=0.01)


def test_dev_texts_are_ordered_searched_and_opened_in_compare(page, corpus):
    open_tab(page, "Models")
    texts = page.locator(".dev-text")
    expect(texts.locator(".heatmap")).to_have_count(4 * 3)
    matches = np.array(texts.locator(".match").all_inner_texts(), int).reshape(-1, 2)
    assert (matches[:, 0] > matches[:, 1] + 20).all()
    page.get_by_label("Second", exact=True).select_option("two-stage")
    page.get_by_label("Order by").select_option("error")
    page.get_by_label("Search the texts").fill("LOVE")
    expect(texts.filter(has_not_text="love")).to_have_count(0)
    expect(texts.first).to_contain_text("two-stage")
    errors = list(map(int, texts.locator(".match").all_inner_texts()))[::2]
    assert errors == sorted(errors)
    assert all(each.locator(".heat-4").count() for each in texts.locator(".heatmap").all())
    first = texts.first.locator(".heatmap")
    text, marked = first.last.text_content(), strengths(first.last)
    link = texts.first.get_by_role("link", name="Open in Compare")
    link.click()
    expect(compare_row(page, "Annotators").locator(".heatmap")).to_have_text(text)
    assert strengths(compare_row(page, "Annotators")) == marked
    for name in ("DistFuse", "roberta-base", "two-stage"):  # With no backbone.
        expect(compare_row(page, name).locator(".heatmap")).to_have_text(text)
    page.go_back()
    expect(link).to_be_in_viewport()
    expect(page.get_by_label("Search the texts")).to_have_value("LOVE")
