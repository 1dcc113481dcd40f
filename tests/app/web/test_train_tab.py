import os
import re
import zipfile

import pytest
from playwright.sync_api import expect

from emphasis_app.web.services.access import Access
from emphasis_app.web.train.form import JobForm
from emphasis_app.web.train.views import data_summary
from emphasis_core import EmphasisError, Emphasizer
from tests.support.making import EMPHASIS, free_port, open_run, recipe, wait_for
from tests.support.pages import choose, expected_scores, heatmap_scores, open_tab, press, write
from tests.support.servers import call, serving
from tests.support.styles import number_lines, random_lines
from training.data.sources import SAMPLE, read_data, read_labelled
from training.evaluation.report import read_report
from training.jobs import queue
from training.jobs.job import list_jobs
from training.pipeline import train
from training.recipes.loading import load_recipe, parse_recipe, preset_names


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("EMPHASIS_HOME", str(tmp_path))
    yield tmp_path
    for job in list_jobs():
        queue.stop(job)


def check_job_on(page, backbone, texts, answer="About"):
    open_tab(page, "Train")
    page.get_by_label("Cross-validate backbones").check()
    expect(page.get_by_label("Epochs")).to_have_value("6")
    page.get_by_title("Clear").first.click()
    page.get_by_label("Backbones", exact=True).fill(str(backbone))
    page.get_by_label("Backbones", exact=True).press("Enter")
    page.keyboard.press("Escape")
    page.get_by_label("Trials", exact=True).fill("2")
    page.get_by_label("Preset", exact=True).focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Escape")
    page.get_by_label("My own file").check()
    page.locator("#train-file input[type=file]").set_input_files(texts)
    expect(page.locator("#train-file")).to_contain_text(texts.stem)
    expect(page.get_by_label("Trials", exact=True)).to_have_value("2")
    press(page, "Check the data and time the job")
    expect(page.locator("#job-summary")).to_contain_text(answer)


def test_a_table_with_an_unclear_column_gets_the_pickers(page, tiny, tmp_path):
    rows = (f"{line.replace('**', '')},{line}" for line in number_lines() if "," not in line)
    (tmp_path / "cards.csv").write_text("\n".join(["front,back", *rows]))
    check_job_on(page, tiny("bert"), tmp_path / "cards.csv", "could be in 'front', 'back'")
    expect(page.locator("#job-summary")).not_to_contain_text("--column")
    choose(page, "Column with the texts", "back")
    expect(page.locator("#job-summary")).to_be_hidden()
    press(page, "Check the data and time the job")
    expect(page.get_by_role("button", name="Start training")).to_be_enabled()


def test_a_picked_column_reaches_the_job_with_its_stars_and_its_marks(tmp_path):
    table = tmp_path / "cards.csv"
    table.write_text("front,back\nx y,Two \\* **three** &amp; a_b\\\\\n")
    form = JobForm("quick", [], "frozen", 2, 1, 1, "upload", str(table), column="back")
    with form.data_file() as file:
        (example,) = read_labelled(file)[0]
    assert (example.passage.text, "".join(example.labels)) == ("Two * three & a_b \\", "OOBOOO")


def test_the_summary_says_how_often_the_texts_were_marked():
    assert "each text marked 1 to 2 times" in data_summary(read_data(SAMPLE), 60)


def test_the_form_refuses_in_its_own_words():
    with pytest.raises(EmphasisError, match=r"^Epochs must be a whole number from 1"):
        JobForm("quick", ["any"], "frozen", 2, 1, 0, "sample", None).recipe()


def test_a_job_outlives_a_restart_gets_its_verdict_and_its_model_is_used(visiting, own_home, tiny):
    (own_home / "random.txt").write_text("\n".join(random_lines()))
    port = free_port()
    command = [*EMPHASIS, "serve", "--port", str(port)]
    with visiting(command, port) as page:
        check_job_on(page, tiny("bert"), own_home / "random.txt")
        expect(page.locator("#job-summary")).to_contain_text("each text marked 1")
        page.get_by_label("Name of the run").fill("My labels")
        page.get_by_role("button", name="Start training").dblclick()
        expect(page.locator("#job")).to_contain_text("emphasis train")
        expect(page.locator("#job")).to_contain_text("The curves will appear")
        press(page, "Stop")
        expect(page.locator("#job .state")).to_contain_text("Stopped")
        press(page, "Resume")
        expect(page.locator("#job .state")).to_contain_text("Running")
    (job,) = list_jobs()
    assert job.state == "running"
    with visiting(command, port) as page:
        page.goto(f"http://127.0.0.1:{port}/?tab=train")  # As after a reload: no tab is clicked.
        expect(page.locator("#job .state")).to_contain_text("Finished", timeout=180_000)
        expect(page.locator("#job")).to_contain_text("Nothing was learnt")
        assert read_report(job.model_folder).recipe["system"] == "member"
        row = page.locator("#runs tr", has_text="my-labels")
        expect(row).to_contain_text(re.compile(r"random\.txt.*Nothing was learnt.*no dev set"))
        expect(page.locator("#job .fold.done")).to_have_count(3)
        expect(page.locator("#trials tbody tr")).to_have_count(2)
        expect(page.locator("#curves .scatterlayer .trace")).to_have_count(2 * 5)
        with page.expect_download() as download:
            press(page, "Download zip")
        assert "config.json" in zipfile.ZipFile(download.value.path()).namelist()
        open_tab(page, "Studio")
        choose(page, "Model", f"runs/{job.name}")
        write(page, "Stay wildly curious")
        expected = expected_scores(Emphasizer.load(job.folder)("Stay wildly curious"))
        wait_for(lambda: heatmap_scores(page) == expected, 60)
        open_tab(page, "Train")
        page.on("dialog", lambda dialog: dialog.accept())
        press(page, "Delete")
        expect(page.locator("#runs")).to_contain_text("No runs yet")
        assert not job.folder.exists()


def test_a_check_can_be_cancelled(page):
    open_tab(page, "Train")
    page.get_by_label("Cross-validate backbones").check()
    expect(page.get_by_label("Epochs")).to_have_value("6")
    press(page, "Check the data and time the job")
    press(page, "Cancel the check")
    expect(page.get_by_role("button", name="Check the data and time the job")).to_be_visible()
    expect(page.get_by_role("button", name="Start training")).to_be_disabled()


def test_a_style_shows_its_held_out_lines_and_opens_in_studio(visiting, own_home, tiny):
    (own_home / "numbers.txt").write_text("\n".join(number_lines()))
    fields = JobForm.for_style(None).recipe().model_dump(mode="json")
    tiny_backbone = {"backbone": str(tiny("bert")), "revision": None, "reading": {"layers": [1, 2]}}
    fields["members"][0] |= tiny_backbone | {"epochs": 3, "first_tuned_layer": 1}
    texts, port = own_home / "numbers.txt", free_port()
    train(open_run(own_home / "runs" / "mine", parse_recipe(fields, "test"), texts=texts))
    with visiting([*EMPHASIS, "serve", "--port", str(port)], port) as page:
        open_tab(page, "Train")
        press(page, "Learn from this file")
        expect(page.locator("#style-problem")).to_contain_text("There is no file yet")
        expect(page.locator("#job")).to_contain_text(re.compile(r"\d+ of \d+ lines exactly right"))
        expect(page.locator("#job .held-out b").first).to_be_visible()
        page.get_by_role("link", name="Open in Studio").click()
        expect(page.get_by_label("Model", exact=True).first).to_have_value("runs/mine")
        open_tab(page, "Train")
        page.locator("#style-file input[type=file]").set_input_files(texts)
        expect(page.locator("#style-file")).to_contain_text("numbers")
        press(page, "Learn from this file")
        expect(page.locator("#job .state")).to_contain_text("numbers")
        assert list_jobs()[0].recipe == load_recipe("style")


def test_with_a_password_every_handler_asks_for_it(own_home, tiny):
    job, port = queue.submit("kept", recipe(tiny("bert")), SAMPLE, ["false"]), free_port()
    form = ["quick", [str(tiny("bert"))], "frozen", 2, 1, 1, "sample", None, "", "", "", ""]
    calls = {
        "start_job": [None, "", *form],
        "fetch_corpus": ["quick"],
        **{name: [job.name] for name in ("stop_job", "resume_job", "pack_run", "delete_run")},
    }
    with serving(
        [*EMPHASIS, "serve", "--port", str(port)],
        port,
        os.environ | {"EMPHASIS_PASSWORD": "sésame"},
    ) as app:
        for name, arguments in calls.items():
            assert "Only the owner" in call(app, name, "guess", *arguments)["output"]["error"]
        assert "Only the owner" in call(app, "check_job", "", *form)["output"]["data"][0]
        taught = call(app, "teach_style", "", "", None, "", "", "", "")
        assert "Only the owner" in taught["output"]["data"][1]
        assert list_jobs() == [job]
        assert "no such run" in call(app, "delete_run", "sésame", "..")["output"]["error"]
        assert call(app, "start_job", "sésame", None, "", *form)["success"]
        assert len(list_jobs()) == 2


@pytest.mark.parametrize(
    ("host", "public"),
    [
        ("127.0.0.1", False),
        ("localhost", False),
        ("::1", False),
        ("0.0.0.0", True),
        ("::", True),
        ("studio.example", True),
    ],
)
def test_any_address_but_loopback_is_public(host, public):
    assert Access.for_host(host).public == public


@pytest.mark.parametrize("given", ["", None, "anything"])
def test_a_public_server_with_no_password_lets_nobody_train(given):
    with pytest.raises(EmphasisError, match="Training is off"):
        Access(public=True).require_owner(given, {})


@pytest.mark.parametrize("name", preset_names())
def test_an_untouched_form_is_its_preset(name):
    preset = load_recipe(name)
    tuning, epochs = (
        ("frozen", preset.two_stage.second_epochs)
        if preset.two_stage
        else (preset.members[0].tuning, preset.members[0].epochs)
    )
    backbones = [part.backbone for part in preset.parts]
    epochs = epochs or None  # The form leaves a taught preset's epochs blank.
    assert (
        JobForm(
            name, backbones, tuning, preset.folds, preset.search.trials, epochs, "sample", None
        ).recipe()
        == preset
    )


def test_an_upload_over_the_limit_is_refused(tmp_path):
    (tmp_path / "big.txt").write_bytes(bytes(5_000_001))
    with pytest.raises(EmphasisError, match="limit of 5 MB"):
        form = JobForm("quick", [], "frozen", 2, 1, 1, "upload", str(tmp_path / "big.txt"))
        form.data_file().__enter__()


def test_a_preset_that_the_form_cannot_describe_leaves_only_its_folds_open(page):
    open_tab(page, "Train")
    page.get_by_label("Cross-validate backbones").check()
    expect(page.get_by_label("Epochs")).to_have_value("6")
    choose(page, "Preset", "fast")
    expect(page.get_by_label("Epochs")).to_be_disabled()
    expect(page.get_by_label("Folds")).to_be_enabled()
    choose(page, "Preset", "minilm")
    expect(page.get_by_label("Epochs")).to_be_enabled()
    expect(page.get_by_label("Epochs")).to_have_value("4")
