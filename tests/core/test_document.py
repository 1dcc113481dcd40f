import json
from xml.etree import ElementTree

from emphasis_core import Phrase, export
from tests.support.making import document

TEXT = "Fresh bread and strong coffee, every morning from seven"


def test_phrases_are_the_selection_as_runs_in_json_too():
    marked = document("🎷 go far\nnow", {"go", "far", "now"}, [0.1, 0.2, 0.4, 0.3])
    assert marked.phrases == [Phrase("go far", 2, 8, 0.4), Phrase("now", 9, 12, 0.3)]
    assert json.loads(export(marked, "json"))["phrases"][0] == {
        "text": "go far",
        "start": 2,
        "end": 8,
        "start_utf16": 3,
        "end_utf16": 9,
        "strength": 0.4,
    }


def test_a_document_prints_as_its_marked_text():
    assert str(document("Go far, friend", {"far"})) == "Go **far**, friend"


def test_a_notebook_shows_the_heatmap_and_the_text_stays_text():
    text = "<script> & far"
    shown = ElementTree.fromstring(document(text, {"far"}, [0, 0.2, 0, 0, 0.8])._repr_html_())
    assert "".join(shown.itertext()) == text
    assert [each.text for each in shown.iter("strong")] == ["far"]
    assert len({each.get("style") for each in shown.iter("span")}) == 3


def test_suggest_lists_the_alternatives(fast, cli, refusal):
    documents = [fast(TEXT, top=1), *fast(TEXT, top=1).alternatives()]
    assert len(documents) > 1
    command = ["suggest", TEXT, "--top", 1, "--alternatives", "--format"]
    assert cli(*command, "markdown").strip().split("\n\n") == list(map(str, documents))
    assert cli(*command, "json").splitlines() == [export(each, "json") for each in documents]
    assert "one selection" in refusal(*command, "svg")
