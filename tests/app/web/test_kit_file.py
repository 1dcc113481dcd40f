"""A kit goes into its file and comes back whole. The workers' tasks run in this process."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import anyio
import pytest

from emphasis_app.web.services.kit_files import KitChoice, KitFiles, PosterChoice
from emphasis_app.web.studio.draft import Draft
from emphasis_app.web.studio.handlers import Studio
from emphasis_core.poster.kit import embedded, load_kit
from tests.support.posters import photo, saved

STORED = Path(__file__).parents[2] / "releases" / "format-3" / "studio"


class InThisProcess:
    def run_from_thread(self, task, *arguments):
        return task(*arguments)

    async def run(self, task, *arguments):
        return task(*arguments)


@pytest.fixture
def files():
    return KitFiles(InThisProcess())


@pytest.fixture
def send(files, tmp_path):
    def send_file(key, data):
        (tmp_path / "sent").write_bytes(data)
        with ThreadPoolExecutor() as thread:  # Playwright may have an event loop in this one.
            paths = (tmp_path / "sent", tmp_path / "answer")
            thread.submit(anyio.run, files.read, key, key, *paths).result()
        return json.loads((tmp_path / "answer").read_text())

    return send_file


def loaded(send, data):
    """As the browser does it."""
    answer = send("kit", data)
    assert answer.pop("named") == []
    digests = {key: send(key, embedded(file))["digest"] for key, file in answer["files"].items()}
    return KitChoice(**answer | {"files": digests})


def download(files, kit, path):
    studio = Studio(None, None, None, files, InThisProcess())
    return studio.download(Draft(text="", kit=kit), "toml", path)


@pytest.mark.parametrize("choices", list(product([False, True], repeat=4)))
def test_the_file_holds_every_background_and_shows_the_same_one(files, send, tmp_path, choices):
    has_colour, has_photo, transparent, hides_photo = choices
    digest = send("background", saved(photo().resize((24, 16))))["digest"]
    kit = KitChoice(
        colours={"accent": "#ffee88"} | ({"background": "#001133"} if has_colour else {}),
        files={"background": digest} if has_photo else {},
        transparent=transparent,
        hides_photo=hides_photo,
    )
    path = tmp_path / "kit.toml"
    assert download(files, kit, path) == {}
    back = loaded(send, path.read_bytes())
    assert (back.colours, back.files.keys()) == (kit.colours, kit.files.keys())
    assert (back.transparent, back.files_in_use.keys()) == (transparent, kit.files_in_use.keys())
    shown = files.order(PosterChoice(kit=kit)).kit.background
    assert repr(load_kit(path).background) == repr(shown)  # A photo's bytes are encoded anew.


def test_a_hidden_photo_that_the_server_has_forgotten_is_asked_for(files, tmp_path):
    kit = KitChoice(files={"background": "a1"}, hides_photo=True)
    assert download(files, kit, tmp_path / "kit.toml") == {"missing": ["background"]}


def test_the_kit_and_the_drafts_of_format_3_are_read_whole(send):
    kit = loaded(send, (STORED / "kit.toml").read_bytes())
    assert kit.colours == {"text": "#ffffff", "accent": "#ffee88"}
    assert list(kit.files_in_use) == ["background", "logo"]
    for entry in json.loads((STORED / "storage.json").read_text("utf-8"))["local"].values():
        draft = json.loads(entry)["draft"]
        assert Draft.model_validate(draft).model_dump(exclude_unset=True) == draft
