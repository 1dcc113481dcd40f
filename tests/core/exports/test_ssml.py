import re

from emphasis_core import export
from tests.support.making import document, scored


def stressed(line):
    read = scored(line)
    spoken = export(read.with_selection(read.words), "ssml")
    return re.findall("<emphasis[^>]*>(.*?)<", spoken)


def test_ssml_stresses_one_strong_phrase_in_full_and_takes_a_voice():
    marked = document("go far and stay", {"go", "stay"}, [0.9, 0.1, 0.1, 0.8])
    spoken = export(marked, "ssml", voice='a"b')
    assert spoken.startswith('<speak version="1.0" ')
    assert '<voice name="a&quot;b"><emphasis level="strong">go<' in spoken
    assert '<emphasis level="moderate">stay<' in spoken
    assert "%" not in export(marked, "ssml-prosody")
    assert "strong" not in export(document("go far", {"go"}, [0.4, 0.1]), "ssml")


def test_a_span_is_stressed_on_its_key_word_and_its_negation():
    assert stressed("gone:.9 +in +two:.7 +weeks:.8") == ["gone"]
    assert stressed("do +not +eat:.9 +it") == ["not eat"]
