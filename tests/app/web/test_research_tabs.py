import json
import os
import shutil

import pytest
from playwright.sync_api import expect

from emphasis_app.web.comparison import compare
from emphasis_app.web.shelf import Shelf
from emphasis_core import Emphasizer
from emphasis_core.text.splitting import split_text
from tests.support.hub import REVISION, hub_of
from tests.support.making import EMPHASIS, free_port
from tests.support.pages import choose, open_tab, press, write
from tests.support.servers import http_server
from tests.support.tiny import FAMILIES

TEXT = "Small <b> habits don't build tall houses"


def rows(page):
    return page.locator("#rankings tbody th")


def test_the_fused_row_is_what_the_model_itself_gives(app_home, monkeypatch):
    monkeypatch.setenv("EMPHASIS_HOME", str(app_home))
    shelf = Shelf()
    *_, fused = compare(shelf, TEXT, split_text(TEXT)[0], shelf.entry("runs/fused"), FAMILIES)
    expected = [word.score for word in Emphasizer.load("runs/fused")(TEXT).words]
    assert [word.score for word in fused.document.words] == pytest.approx(expected)


def test_compare_ranks_the_typed_text_by_the_chosen_backbones(page):
    write(page, TEXT)
    open_tab(page, "Compare")
    choose(page, "Ensemble", "runs/fused")
    page.locator("#backbones").get_by_label("xlnet", exact=True).uncheck()
    page.locator("#others").get_by_label("runs/ranker").check()
    press(page, "Compare")
    expect(rows(page)).to_have_text(
        [*(f for f in FAMILIES if f != "xlnet"), "plain average", "DistFuse", "runs/ranker"]
    )
    expect(page.locator("#rankings")).to_contain_text("fusing 7 of its 8 backbones")
    assert page.locator("#rankings thead th").all_inner_texts()[1:6] == [
        "Small",
        "<",
        "b",
        ">",
        "habits",
    ]
    assert sorted(page.locator("#rankings tbody tr").first.locator(".chip").all_inner_texts()) == [
        "1",
        "2",
        "3",
    ]
    expect(page.locator("#compare-heatmap .xtick text").nth(1)).to_have_text("<")
    expect(page.locator("#stages .chip")).to_have_count(5 * 4)
    expect(page.locator("#stages .order li")).to_have_count(2 * 5)


def test_a_download_is_asked_for_and_a_backbone_that_fails_is_named(
    visiting, fused_run, tiny, tmp_path
):
    model = shutil.copytree(fused_run.model_folder, tmp_path / "runs" / "remote" / "model")
    for family in ("bert", "gpt2"):
        for path in model.glob(f"members/{family}-*/config.json"):
            config = json.loads(path.read_text())
            config["backbone"] |= {
                "name": f"team/{family}",
                "revision": REVISION,
                "download_bytes": 3_000_000,
            }
            path.write_text(json.dumps(config))
    requests, port, hub = [], free_port(), hub_of({"team/bert": tiny("bert")})
    with http_server(lambda *request: requests.append(request) or hub(*request)) as address:
        environment = os.environ | {
            "EMPHASIS_HOME": str(tmp_path),
            "HF_HOME": str(tmp_path / "hub"),
            "HF_ENDPOINT": address,
            "HF_HUB_OFFLINE": "0",
        }
        with visiting([*EMPHASIS, "serve", "--port", str(port)], port, environment) as page:
            choose(page, "Model", "runs/remote")
            expect(page.get_by_role("button", name="Download", exact=True)).to_be_visible()
            open_tab(page, "Compare")
            choose(page, "Ensemble", "runs/remote")
            expect(page.locator("#compare-download")).to_contain_text("bert (3 MB), gpt2 (3 MB)")
            assert requests == []
            press(page, "Download and compare")
            expect(rows(page)).to_have_text(
                [*(f for f in FAMILIES if f != "gpt2"), "plain average", "DistFuse"]
            )
            expect(page.locator("#rankings .problem")).to_contain_text("gpt2 did not load")
            expect(page.locator("#compare-download")).to_contain_text(
                "Cannot get the backbone team/gpt2"
            )


def test_the_models_tab_reads_a_users_own_report(page):
    open_tab(page, "Models")
    choose(page, "Model to inspect", "runs/fused")
    expect(page.locator("#scores tbody th")).to_contain_text(
        ["DistFuse", "plain average", *FAMILIES, "Published"]
    )
    plots = page.locator(".js-plotly-plot:visible")
    expect(plots).to_have_count(3)
    expect(plots.first.locator(".barlayer .point")).to_have_count(8 + 3)
    expect(plots.last.locator(".scatterlayer .point")).to_have_count(8 * 2)
    choose(page, "Model to inspect", "runs/ranker")
    expect(page.locator("#scores")).to_contain_text("first stage alone")
    expect(plots).to_have_count(0)


def test_dev_texts_are_browsed_worst_first(visiting, corpus):
    port = free_port()
    with visiting(
        [*EMPHASIS, "serve", "--port", str(port)],
        port,
        os.environ | {"EMPHASIS_CORPUS": str(corpus)},
    ) as page:
        open_tab(page, "Models")
        expect(page.locator("#mistakes .heatmap")).to_have_count(16)
        scores = list(map(int, page.locator("#mistakes tbody th").all_inner_texts()))
        assert scores == sorted(scores)
        assert scores[0] < 50
