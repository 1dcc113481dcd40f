"""A language that the model cannot read gets no confident answer."""

import json
import pickle
import shutil

import pytest

from emphasis_app.cli.main import main
from emphasis_core import Emphasizer, emphasize_file, export
from emphasis_core import emphasizer as library
from emphasis_core.document import heats
from emphasis_core.locations import ASSETS
from emphasis_core.models.multilingual import languages_at_hand
from emphasis_core.text.language import detect_language
from tests.support.making import bold
from training.data.corpus import read_corpus
from training.data.typed import TypedText

SPANISH = "Nunca dejes de creer en tus sueños"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (SPANISH, "es"),
        ("NE PAS FUMER", "fr"),
        ("Wer kämpft, kann verlieren", "de"),
        ("Molimo vas da ne hranite životinje u parku", "sr"),
        ("Sigara içilmez", "tr"),
        ("Тише едешь, дальше будешь", "ru"),
        ("営業時間変更", "ja"),
        ("營業時間變更", "zh"),
        ("禁止吸烟", "zh"),
        ("금연", "ko"),
        ("ＢＩＧ ＳＡＬＥ ＴＯＤＡＹ", "en"),
        ("𝗕𝗶𝗴 𝘀𝗮𝗹𝗲 𝘁𝗼𝗱𝗮𝘆 only", "en"),
        ("It’s never too late to nap", "en"),
        ("José García", "en"),
        ("Cinco De Mayo", "en"),
        ("Hola", "en"),
        ("Um, okay, so, you know.", "en"),
        ("🎷 \ud800", "en"),
        ("", "en"),
    ],
)
def test_a_texts_language_is_found(text, language):
    assert detect_language(text) == language


def test_an_address_says_nothing_of_the_language(fast):
    assert fast("Big sale www.panaderia-de-la-esquina.es/ofertas-de-la-semana").language == "en"


def test_under_one_english_quote_in_two_hundred_is_called_foreign(corpus):
    texts = [TypedText.of(example).text for example in read_corpus(corpus / "train.txt")]
    assert sum(detect_language(text) != "en" for text in texts) < len(texts) / 200


@pytest.mark.parametrize("amount", [{}, {"top": 2}, {"density": 0.5}])
def test_nothing_is_suggested_or_lit(fast, amount):
    document = fast(SPANISH, **amount)
    assert (document.selection, document.alternatives(), max(heats(document))) == ([], [], 0)
    assert not languages_at_hand()


def test_the_users_own_choices_still_hold(fast):
    assert bold(fast(SPANISH, always="dejes")) == ["Nunca dejes"]
    assert bold(fast(SPANISH.replace("creer", "**creer**"), keep_bold=True)) == ["creer"]


def test_every_output_says_what_to_do(fast, capsys, tmp_path):
    document = fast(SPANISH)
    assert "seems to be in Spanish" in json.loads(export(document, "json"))["notices"][0]
    assert all('lang="es"' in export(document, format) for format in ("html", "ssml"))
    (tmp_path / "in.txt").write_text(f"Go far\n{SPANISH}\n{SPANISH}", "utf-8")
    main(["suggest", SPANISH])
    assert "--model multilingual" in capsys.readouterr().err
    main(["batch", str(tmp_path / "in.txt"), "--output", str(tmp_path / "out.csv")])
    assert "Line 2 and 1 more: This text seems to be in Spanish" in capsys.readouterr().err


def copy_of_fast(folder, **changes):
    shutil.copytree(ASSETS / "models" / "fast", folder)
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | changes))
    return Emphasizer.load(folder)


def test_a_house_style_is_not_held_back(tmp_path):
    style = copy_of_fast(tmp_path / "style", selection={"literal": True, "floor": 0})
    document = style(SPANISH)
    assert (bold(document), document.language, document.notices) == ([SPANISH], "es", ())


def test_multilingual_steps_in_only_when_no_model_is_named(tmp_path, monkeypatch):
    stand_in = copy_of_fast(tmp_path / "other", languages=["en", "es"])
    monkeypatch.setattr(library, "languages_at_hand", lambda: ("en", "es"))
    monkeypatch.setattr(library, "_open_multilingual", lambda: stand_in)
    unnamed = pickle.loads(pickle.dumps(Emphasizer.load()))
    english, spanish, german = unnamed.pipe(["Go far", SPANISH, "Wer kämpft, kann verlieren"])
    assert [each.model for each in (english, spanish, german)] == ["fast", stand_in.name, "fast"]
    assert spanish == stand_in(SPANISH)
    assert spanish.selection and not german.selection
    assert not Emphasizer.load("fast")(SPANISH).selection
    (tmp_path / "in.md").write_text(SPANISH, "utf-8")
    assert emphasize_file(tmp_path / "in.md", tmp_path / "out.md", top=1) == []
    assert "**" in (tmp_path / "out.md").read_text("utf-8")
