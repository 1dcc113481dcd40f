import base64
import json
import re
import subprocess

import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from playwright.sync_api import expect

from emphasis_core import export, make_poster
from tests.support.making import CASES, ROOT, bold
from tests.support.pages import (
    copied_by,
    downloaded,
    expected_scores,
    heatmap_scores,
    press,
    wait_for_heatmap,
    write,
)
from tests.support.servers import call_studio


def word(page, text):
    return page.locator("#heatmap .word", has_text=text)


def markdown(page):
    return page.locator("#export-markdown textarea")


def test_typing_lights_up_the_words_and_the_last_keystroke_wins(page, fast):
    text = "Don’t quit your daydream before the coffee is ready"
    page.get_by_label("Your text").fill("")
    page.get_by_label("Your text").press_sequentially(text, delay=5)
    wait_for_heatmap(page, text)
    assert heatmap_scores(page) == expected_scores(fast(text))
    for rank, best in enumerate(fast(text).top(3), start=1):
        expect(page.locator(f'#heatmap [data-rank="{rank}"]')).to_have_text(best.text)
    expect(markdown(page)).to_have_value(export(fast(text), "markdown"))
    word(page, "daydream").focus()
    page.keyboard.press("ArrowRight")
    tooltip = word(page, "before").evaluate("word => getComputedStyle(word, '::after').content")
    before = fast(text).words[4]
    assert tooltip == f'"strength {before.strength:.0%} · score {before.score:.1%}"'


def test_every_typed_case_is_shown_as_typed(page, fast):
    texts = [
        json.loads(line)["text"]
        for line in (CASES / "typed-text.jsonl").read_text("utf-8").splitlines()
    ]
    for case in [*texts, "<img src=x onerror=alert(1)> `${alert(1)}` @children \\u0041 $& \"'"]:
        text = case.replace("\r\n", "\n")  # As every browser's text box does.
        if not text.strip():
            page.get_by_label("Your text").fill(text)
            expect(page.locator("#heatmap")).to_contain_text("its words will light up")
            expect(page.get_by_role("button", name="Download PNG")).to_be_disabled()
            continue
        write(page, text)
        assert page.locator("#heatmap .heatmap").inner_text() == text
        assert heatmap_scores(page) == expected_scores(fast(text))
        # The page gives the library's reasons, each with a remedy of its own.
        shown = page.locator("#heatmap .notice").all_inner_texts()
        assert [notice.split(". ")[0] for notice in shown] == [
            notice.split(". ")[0] for notice in fast(text).notices
        ]
        expect(markdown(page)).to_have_value(export(fast(text), "markdown"))


def test_a_text_over_the_limit_is_refused_and_kept(page):
    page.get_by_label("Your text").fill("a " * 10_001)
    expect(page.locator("#heatmap")).to_contain_text("the limit is 20,000")
    expect(page.get_by_label("Your text")).to_have_value("a " * 10_001)


def test_a_pin_changes_the_poster_and_the_markdown_and_survives_edits(page, fast):
    write(page, "The habit of wonder")
    page.get_by_label("The best few").first.check()
    page.locator("#amount .count input[type=number]").fill("1")
    best = fast("The habit of wonder", top=1)
    expect(markdown(page)).to_have_value(export(best, "markdown"))
    before = page.locator("#poster img").get_attribute("src")
    word(page, "The").click()
    pinned = best.with_selection([best.words[0], *best.selection])
    expect(markdown(page)).to_have_value(export(pinned, "markdown"))
    shown = page.locator("#poster img").get_attribute("src")
    assert shown != before
    assert base64.b64decode(shown.partition(",")[2]).decode() == make_poster(pinned).svg
    for name, content in (
        ("Download PNG", make_poster(pinned).png()),
        ("SVG", f"{make_poster(pinned).svg}\n".encode()),
        ("JPEG", make_poster(pinned).jpeg()),
    ):
        assert downloaded(page, name) == content
    write(page, "Now. The habit of wonder grows")
    expect(page.locator("#heatmap [data-pinned]")).to_have_text("The")
    word(page, "of").press("Enter")
    expect(page.locator("#heatmap [data-pinned]")).to_have_text(["The", "of"])
    expect(word(page, "of")).to_be_focused()
    press(page, "Clear pins")
    expect(page.locator("#heatmap [data-pinned]")).to_have_count(0)


def test_an_alternative_is_taken_with_one_click_and_the_suggestion_is_the_way_back(page, fast):
    text = "Fresh bread and strong coffee, every morning from seven"
    write(page, text)
    choices, suggested = page.locator("#heatmap .choice"), fast(text)
    offered = suggested.alternatives()
    assert len(offered) in (2, 3)
    expect(choices).to_have_text([" · ".join(bold(each)) for each in offered])
    drafts = page.evaluate("localStorage.length")
    for number, other in enumerate(offered):
        choices.nth(number).click()
        expect(markdown(page)).to_have_value(export(other, "markdown"))
        expect(choices.nth(number)).to_have_text(" · ".join(bold(suggested)))
    assert downloaded(page, "SVG").decode().strip() == make_poster(other).svg
    choices.last.press("Enter")
    expect(markdown(page)).to_have_value(export(suggested, "markdown"))
    expect(choices.last).to_be_focused()
    expect(page.locator("#heatmap [data-pinned]")).to_have_count(0)
    assert page.evaluate("localStorage.length") == drafts


@pytest.mark.parametrize(("length", "is_offered"), [(5_000, True), (5_001, False)])
def test_a_very_long_text_has_no_alternatives(app, length, is_offered):
    text = "Fresh bread and strong coffee, every morning from seven".ljust(length)
    assert ('class="choice"' in call_studio(app, "heatmap", {"text": text})["notes"]) == is_offered


def test_a_clicked_pin_holds_in_every_alternative(page, fast):
    text = "Fresh bread and strong coffee, every morning from seven"
    write(page, text)
    word(page, "from").click()
    expect(page.locator("#heatmap [data-pinned]")).to_have_text("from")
    choice = page.locator("#heatmap .choice").first
    selected = page.locator('#heatmap [aria-pressed="true"]')
    before, offered = selected.all_inner_texts(), re.findall(r"\w+", choice.inner_text())
    assert "from" in offered != before
    for words in (offered, before):
        choice.click()
        expect(selected).to_have_text(words)
    expect(page.locator("#heatmap [data-pinned]")).to_have_text("from")


def test_an_export_can_be_copied(page, fast):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    write(page, "Tea & toast")
    expect(markdown(page)).to_have_value(export(fast("Tea & toast"), "markdown"))
    page.get_by_role("tab", name="SSML", exact=True).click()
    button = page.locator("#export-ssml").get_by_role("button", name="Copy")
    assert copied_by(page, button) == export(fast("Tea & toast"), "ssml")


def test_no_visitor_sees_anothers_text_or_pins(page, visit, app):
    write(page, "The secret launch")
    word(page, "The").click()
    expect(page.locator("[data-pinned]")).to_have_count(1)
    second = visit(app)
    assert "secret launch" not in second.content()
    assert second.locator("[data-pinned]").count() == 0


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_heat_level_has_enough_contrast(page, scheme):
    page.emulate_media(color_scheme=scheme)
    expect(page.locator("body.dark")).to_have_count(int(scheme == "dark"))
    colours = page.locator("#heatmap .word").first.evaluate(
        """word => [0, 1, 2, 3, 4].map(level => {
            word.className = `word heat-${level}`;
            const ground = level ? word : word.closest(".card");
            return [getComputedStyle(word).color, getComputedStyle(ground).backgroundColor]
                .map(colour => colour.match(/\\d+/g).slice(0, 3).map(Number));
        })"""
    )

    def luminance(colour):
        linear = (c / 3294.6 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in colour)
        return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

    for pair in colours:
        darker, lighter = sorted(map(luminance, pair))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5


def test_the_endpoint_gives_what_the_command_gives_for_listed_models_only(app, cli, app_home):
    printed, client = cli("suggest", "Choose joy!", "--format", "json"), Client(app, verbose=False)
    assert list(client.view_api(return_format="dict")["named_endpoints"]) == [
        "/suggest",
        "/compare",
        "/suggest_many",
        "/poster",
    ]
    assert client.predict("Choose joy!", api_name="/suggest") == json.loads(printed)
    assert (
        client.predict("Go far", model="runs/ranker", top=1, api_name="/suggest")["model"]
        == "runs/ranker"
    )
    for text, model, message in (
        ("a" * 20_001, "fast", "20,000"),
        ("Go", str(app_home / "runs" / "ranker"), "not listed"),
        ("Go", "someone/model", "not listed"),
    ):
        with pytest.raises(AppError, match=message):
            client.predict(text, model=model, api_name="/suggest")


def test_the_heatmap_checks_its_own_inputs(app, app_home):
    for draft, message in (
        ({"text": "Go", "model": str(app_home / "runs" / "ranker")}, "not listed"),
        ({"text": 7}, "text is missing or wrong"),
        ({"text": "Go", "mode": "count", "count": -1}, "0 or more"),
    ):
        assert message in call_studio(app, "heatmap", draft)["problem"]


def test_the_documented_curl_command_gives_the_json_in_one_request(app, cli):
    command = re.search(r"^curl .*?}'", (ROOT / "docs/reference.md").read_text(), re.M | re.S)[0]
    answer = subprocess.check_output(command.replace("http://127.0.0.1:7860", app), shell=True)
    expected = json.loads(cli("suggest", "Choose joy!", "--format", "json"))
    assert json.loads(answer)["data"] == [expected]
