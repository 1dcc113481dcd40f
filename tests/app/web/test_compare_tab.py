import json
import shutil
import threading
import time
from urllib.parse import urlencode

import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from playwright.sync_api import expect

from emphasis_core import Emphasizer
from tests.support.hub import REVISION, hub_environment, hub_of
from tests.support.making import EMPHASIS, free_port, wait_for
from tests.support.pages import choose, compare_row, expected_scores, open_tab, press, write
from tests.support.servers import CHUNK, http_server, serving

TEXT = "Small <b> habits don't build `${7*7}` houses"


def scores(page, name):
    words = compare_row(page, name).locator(".word")
    return words.evaluate_all("words => words.map(w => [w.textContent, w.dataset.score])")


def test_the_visitors_text_is_compared_as_it_is_typed(page, app_home):
    write(page, "First words")
    open_tab(page, "Compare")
    choose(page, "Ensemble", "runs/fused")
    fused = compare_row(page, "DistFuse")
    expect(fused).to_contain_text("fusing 8 of 8")
    expect(fused.locator(".heatmap")).to_have_text("First words")
    box = page.get_by_label("Text to compare on")
    box.fill(TEXT)
    expect(fused.locator(".heatmap")).to_have_text(TEXT)
    expect(fused).to_contain_text("fusing 8 of 8")
    expect(fused.locator(".heatmap")).to_be_visible()
    expected = Emphasizer.load(app_home / "runs" / "fused")(TEXT)
    assert scores(page, "DistFuse") == expected_scores(expected)
    sent = []
    page.on("request", lambda request: sent.append(request.post_data_json["fn_name"]))
    page.get_by_role("checkbox", name="xlnet").click()
    expect(fused).to_contain_text("fusing 7 of 8")
    assert sent == ["draw"]
    page.get_by_role("checkbox", name="runs/ranker").click()
    expect(page.locator(".stages .order li")).to_have_count(2 * 5)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(page, "Copy as a table")
    expect(page.locator(".copying")).to_contain_text("copied")
    copied = page.evaluate("navigator.clipboard.readText()").splitlines()
    assert copied[0].startswith("Row\tWeight\tSmall\t")
    assert len(copied) == 1 + 7 + 5 + 1


def test_rows_appear_one_by_one_and_a_newer_text_drops_the_rest(page):
    open_tab(page, "Compare")
    choose(page, "Ensemble", "runs/fused")
    fused, box = compare_row(page, "DistFuse"), page.get_by_label("Text to compare on")
    expect(fused).to_contain_text("fusing 8 of 8")
    held, asked = [], []

    def hold(route):
        held.append(route)
        asked.append(route.request.post_data_json["data"][0]["text"])

    def answer_one():
        wait_for(lambda: page.evaluate("0") or held)
        held.pop().continue_()

    page.route(lambda address: "component_server" in address, hold)
    box.fill("An older text")
    for count in (1, 2):
        answer_one()
        expect(fused).to_contain_text(f"fusing {count} of 8")
    expect(page.get_by_role("img", name="Still to come")).to_have_count(6)
    box.fill("A newer text")
    expect(fused.locator(".heatmap")).to_be_hidden()
    for _ in range(1 + 8):
        answer_one()
    expect(fused).to_contain_text("fusing 8 of 8")
    expect(fused.locator(".heatmap")).to_have_text("A newer text")
    page.unroute_all()
    assert asked == 3 * ["An older text"] + 8 * ["A newer text"]


def test_the_endpoint_gives_what_the_command_gives(app, cli, app_home):
    client, model = Client(app, verbose=False), app_home / "runs" / "fused"
    printed = json.loads(cli("compare", TEXT, "--model", model, "--backbones", "t5,bert", "--json"))
    assert client.predict(TEXT, "runs/fused", "t5,bert", api_name="/compare") == printed
    for text, name, message in (
        ("a " * 501, "runs/fused", "1,000 characters"),
        ("Go", str(model), "not listed"),
        ("Go", "fast", "single model"),
    ):
        with pytest.raises(AppError, match=message):
            client.predict(text, name, api_name="/compare")


class SlowHub:
    """Sends weights slowly until `hurry` is set, and notes where each attempt starts."""

    def __init__(self):
        self.hurry, self.offsets = threading.Event(), []

    def pace(self, name, offset):
        self.offsets.append((name, offset))
        if offset >= 2 * CHUNK:
            self.hurry.wait()
            time.sleep(0.02)


@pytest.fixture(scope="module")
def app_with_hub(tiny, tmp_path_factory):
    """Each test has a Hub owner of its own, so that one server does for all of them."""
    home, port, hubs, repos = tmp_path_factory.mktemp("remote"), free_port(), {}, {}

    def pace(path, offset):
        if path.endswith("model.safetensors"):
            _, owner, name, *_ = path.split("/")
            hubs[owner].pace(name, offset)

    def new_owner():
        owner = f"team{len(hubs)}"
        hubs[owner] = SlowHub()
        repos.update({f"{owner}/{name}": tiny(name) for name in ("bert", "gpt2")})
        return owner, hubs[owner]

    with http_server(hub_of(repos), pace) as address:
        environment = hub_environment(address, home / "hub") | {"EMPHASIS_HOME": str(home)}
        with serving([*EMPHASIS, "serve", "--port", str(port)], port, environment) as app:
            yield app, home, new_owner


@pytest.fixture
def remote(app_with_hub, fused_run):
    """A run that needs three backbones, none of them here yet, of which the Hub has two."""
    app, home, new_owner = app_with_hub
    owner, hub = new_owner()
    model = shutil.copytree(fused_run.model_folder, home / "runs" / owner / "model")
    for family, size in (("bert", 3_000_000), ("gpt2", 2_000_000), ("t5", 4_000_000)):
        for path in model.glob(f"members/{family}-*/config.json"):
            config = json.loads(path.read_text())
            pin = {"name": f"{owner}/{family}", "revision": REVISION, "download_bytes": size}
            path.write_text(json.dumps(config | {"backbone": config["backbone"] | pin}))
    yield app, f"runs/{owner}", hub
    hub.hurry.set()


def open_remote(visit, app, run):
    page = visit(app, "?" + urlencode({"tab": "compare", "text": "Go far", "model": run}))
    expect(compare_row(page, "DistFuse")).to_contain_text("fusing 5 of 8", timeout=180_000)
    return page


def test_a_download_shows_its_progress_stalls_nobody_and_resumes(remote, visit):
    app, run, hub = remote
    page = open_remote(visit, app, run)
    assert hub.offsets == []
    row = compare_row(page, "bert")
    row.get_by_role("button", name="Get (3 MB)").click()
    expect(row.get_by_role("progressbar")).to_be_in_viewport()
    page.wait_for_function(f"document.querySelector('progress').value >= {2 * CHUNK}")
    other = open_remote(visit, app, run)
    other.get_by_label("Text to compare on").fill("A second visitor")
    other.get_by_label("Text to compare on").press("Enter")
    expect(compare_row(other, "DistFuse").locator(".heatmap")).to_have_text("A second visitor")
    row.get_by_role("button", name="Cancel").click()
    expect(row).to_contain_text("Stopped bert")
    hub.hurry.set()
    row.get_by_role("button", name="Resume").click()
    expect(row.locator(".heatmap")).to_be_visible()
    expect(compare_row(page, "DistFuse")).to_contain_text("fusing 6 of 8")
    assert hub.offsets.count(("bert", 0)) == 1
    assert len(hub.offsets) > len(set(hub.offsets)), "the first attempt was never cut short"


def test_get_all_goes_smallest_first_and_names_a_failure(remote, visit):
    app, run, hub = remote
    hub.hurry.set()
    page = open_remote(visit, app, run)
    press(page, "Get all (9 MB)")
    expect(compare_row(page, "DistFuse")).to_contain_text("fusing 7 of 8")
    expect(compare_row(page, "t5").get_by_role("alert")).to_contain_text("no such repo")
    assert [name for name, offset in hub.offsets if offset == 0] == ["gpt2", "bert"]


def test_studio_asks_first_and_its_download_can_be_cancelled(remote, visit):
    app, run, hub = remote
    page = visit(app)
    choose(page, "Model", run)
    expect(page.locator("#studio-download")).to_contain_text("bert (3 MB), gpt2 (2 MB)")
    assert hub.offsets == []
    press(page, "Download")
    expect(page.get_by_label("Downloading gpt2")).to_be_visible()
    press(page, "Cancel the download")
    expect(page.get_by_role("button", name="Download", exact=True)).to_be_visible()
