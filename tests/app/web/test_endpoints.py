"""The public endpoints as a plain POST reaches them, and the limits on every request's body."""

import json
from pathlib import Path

import httpx
import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError

from emphasis_core import export, make_poster
from tests.support.servers import tracebacks

TEXT = "🎉 Choose joy"


@pytest.fixture
def client(app):
    headers = {"Content-Type": "application/json"}
    # There is no TLS here, and reading the root certificates would take longer than the test.
    with httpx.Client(base_url=app, timeout=120, headers=headers, verify=False) as client:
        yield client
    assert tracebacks() == []


def post(client, endpoint, *data):
    return client.post(f"/gradio_api/run/{endpoint}", content=json.dumps({"data": data}))


def test_many_texts_give_what_each_gives(client, fast):
    texts = [TEXT, "", "Rest, then rise"]
    expected = [json.loads(export(fast(text, top=1), "json")) for text in texts]
    assert post(client, "suggest_many", texts, "fast", 1).json()["data"] == [expected]


def test_a_poster_is_the_librarys_png(client, app, fast):
    (file,) = post(client, "poster", TEXT, "dusk", "300x200").json()["data"]
    expected = make_poster(fast(TEXT), look="dusk", shape="300x200").png()
    assert client.get(file["url"]).content == expected
    theirs = Client(app, verbose=False)
    path = theirs.predict(TEXT, look="dusk", shape="300x200", api_name="/poster")
    assert Path(path).read_bytes() == expected
    with pytest.raises(AppError, match="no look 'noon'"):
        theirs.predict(TEXT, look="noon", api_name="/poster")


def test_arguments_that_are_left_out_have_their_defaults(client):
    whole = post(client, "suggest", TEXT, "fast", 0).json()["data"]
    assert post(client, "suggest", TEXT).json()["data"] == whole


@pytest.mark.parametrize(
    ("endpoint", "data", "status", "message"),
    [
        ("suggest", [], 400, "`text` is missing"),
        ("suggest", ["Go", "fast", "3"], 400, "a whole number"),
        ("suggest", ["Go", "fast", -1], 400, "0 or more"),
        ("suggest", ["Go", "\ud83c"], 400, "not listed"),
        ("suggest", ["a" * 20_001], 400, "20,000"),
        ("suggest_many", ["Go"], 400, "a list of strings"),
        ("suggest_many", [["Go", 7]], 400, "`texts[1]`"),
        ("suggest_many", [["Go"] * 1001], 400, "1,000 texts"),
        ("poster", [" "], 400, "no text"),
        ("poster", ["Go \U0010fffd"], 400, "No font here has U+10FFFD"),
        ("poster", ["Go", "dusk", "9999x64"], 400, "64 to 4096"),
        ("suggests", ["Go"], 404, "Use one of suggest"),
        ("suggest", [[0] * 100_001], 400, "100,000 values"),
        ("suggest", [{"path": "http://127.0.0.1/a", "meta": {}}], 400, "no files by address"),
    ],
    ids=lambda value: str(value)[:20].encode("ascii", "replace").decode(),
)
def test_bad_input_gets_a_4xx_that_names_it(client, endpoint, data, status, message):
    answer = post(client, endpoint, *data)
    assert answer.status_code == status
    assert message in answer.json()["error"]


@pytest.mark.parametrize(
    "body", [b"", b"Go", b'{"text": "Go"}', b"[" * 9000, b'{"data": ["\xff"]}']
)
def test_a_body_of_another_shape_gets_a_400(client, body):
    assert client.post("/gradio_api/run/suggest", content=body).status_code == 400


@pytest.mark.parametrize("half", [rb"\ud83c", b"\xed\xa0\xbc"])
def test_half_an_emoji_is_replaced_and_moves_no_offset(client, half):
    answer = client.post("/gradio_api/run/suggest", content=b'{"data": ["%s joy"]}' % half)
    (record,) = answer.json()["data"]
    assert (record["text"], record["words"][-1]["start_utf16"]) == ("\ufffd joy", 2)


@pytest.mark.parametrize(
    ("route", "megabytes"),
    [
        ("/gradio_api/component_server", 1),
        ("/gradio_api/queue/join", 1),
        ("/gradio_api/run/upload", 1),
        ("/gradio_api/upload", 50),
        ("/kit-file?key=kit&name=a.toml", 70),
    ],
)
def test_every_body_has_a_limit_whether_or_not_its_size_is_declared(client, route, megabytes):
    start = b'--b\r\nContent-Disposition: form-data; name="a"\r\n\r\n'
    chunks = [start, *[bytes(100_000)] * (10 * megabytes + 1)]
    form = {"Content-Type": "multipart/form-data; boundary=b"}
    declared = client.post(route, content=b"".join(chunks), headers=form)
    assert declared.status_code == 413
    assert f"limit of {megabytes} MB" in declared.json()["error"]
    assert client.post(route, content=iter(chunks), headers=form).status_code == 413
