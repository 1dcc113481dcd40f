import pytest

from emphasis_core import export
from emphasis_core.models.settings import SelectionRule
from emphasis_core.selection.amount import select
from emphasis_core.selection.choices import Choices
from emphasis_core.selection.pins import with_pins
from tests.support.making import bold, document, scored


def selected(line, **choices):
    return select(scored(line), SelectionRule(), Choices.of(**choices))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("at Johnson:.9 +& +Johnson today", ["Johnson & Johnson"]),
        ("we sell salt:.9 & pepper:.9 here", ["salt & pepper"]),
        ("open 9:.9 +– +5 daily", ["9 – 5"]),
        ("only 20:.9 € each", ["20 €"]),
        ("we sell salt:.9 , pepper:.9 and more", ["salt", "pepper"]),
        ("we sell salt:.9 & pepper", ["salt"]),
        ("we sell salt:.9 & \n pepper:.9 here", ["salt", "pepper"]),
    ],
)
def test_a_sign_inside_a_phrase_is_bold_with_it(line, expected):
    assert bold(selected(line)) == expected


def test_a_sign_follows_the_pins_beside_it():
    both = with_pins(document("Johnson & Johnson"), {0: True, 2: True})
    assert export(both, "markdown") == "**Johnson & Johnson**"
    assert ">Johnson &amp; Johnson<" in export(both, "ssml")
    assert bold(with_pins(both, {2: False})) == ["Johnson"]


def test_a_voice_does_not_stress_a_sign_without_its_words():
    assert "&amp;</" not in export(selected("at Johnson:.9 +& +Johnson today"), "ssml")


def test_kept_bold_gains_no_sign(fast):
    assert bold(fast("**salt** & **pepper**", keep_bold=True)) == ["salt", "pepper"]


@pytest.mark.parametrize(
    ("text", "keyword", "found"),
    [
        ("Découvrez l’atelier du quartier", "atelier", ["l’atelier"]),
        ("Visit Acme's new shop", "Acme", ["Acme's"]),
        ("Visit Acme Corp's new shop", "acme corp", ["Acme Corp's"]),
        ("Yes we can't", "can", []),
        ("Die Sommer\u00adferien kommen", "Sommerferien", ["Sommer\u00adferien"]),
        ("Our cafe\u0301 opens today", "café", ["cafe\u0301"]),
        ("İstanbul bugün çok güzel", "istanbul", ["İstanbul"]),
        ("SICAK ekmek burada", "sıcak", ["SICAK"]),
        ("GROSSE STRASSE hier", "Straße", ["STRASSE"]),
        ("Μεγάλη προσφορά τον Μάιο", "ΠΡΟΣΦΟΡΑ", ["προσφορά"]),
        ("ΜΕΓΑΛΗ ΠΡΟΣΦΟΡΑ ΓΙΑ ΟΛΟΥΣ", "όλους", ["ΟΛΟΥΣ"]),
        ("ΖΕΣΤΟ ΤΣΑΪ ΕΔΩ", "τσάι", ["ΤΣΑΪ"]),
        ("η μέρα ή η νύχτα", "Ή", ["ή"]),
        ("Big 𝗦𝗮𝗹𝗲 today", "sale", ["𝗦𝗮𝗹𝗲"]),
    ],
)
def test_always_and_never_match_as_a_reader_would(text, keyword, found):
    read, rule = document(text), SelectionRule()
    assert bold(select(read, rule, Choices.of(top=0, always=keyword))) == found
    rest = " ".join(bold(select(read, rule, Choices.of(density=1, never=keyword))))
    assert not any(phrase in rest for phrase in found)
