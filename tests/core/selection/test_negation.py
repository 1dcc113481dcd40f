from dataclasses import replace

import pytest

from emphasis_core.models.settings import SelectionRule
from emphasis_core.selection.amount import select
from emphasis_core.selection.choices import Choices
from emphasis_core.selection.pins import with_pins
from tests.support.making import bold, document, scored


def best_with_companions(line, language="en"):
    return select(replace(scored(line), language=language), SelectionRule(), Choices(top=1))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Do not drink the water:.9", ["not drink the water"]),
        ("Do not drink:.5 the water:.9", ["not drink", "water"]),
        ("Never give:.3 +up on a dream:.9", ["Never give up", "dream"]),
        ("It is not the absence:.4 of fear:.9", ["not the absence", "fear"]),
        ("Dogs:.9 are not +allowed", ["Dogs", "not allowed"]),
        ("Smoking:.9 is prohibited", ["Smoking", "prohibited"]),
        ("Fear:.9 not , friend", ["Fear not"]),
        ("You shouldnt drink:.9 this water", ["shouldnt drink"]),
        ("It doesn’t track:.9 you", ["doesn’t track"]),
        ("Do not eat , drink or smoke:.9", ["not eat", "smoke"]),
        ("Never , ever quit:.9", ["Never", "quit"]),
        ("Not all those who wander are lost:.9", ["Not all", "lost"]),
        ("It's not because it's easy:.9", ["not because it's easy"]),
        ("DO NOT \n ENTER:.9", ["NOT", "ENTER"]),
        ("Do Not \n Enter:.9", ["Not", "Enter"]),
        ("Do not : \n Run \n Dive:.9", ["not", "Dive"]),
        ("Never \n - run \n - dive:.9", ["Never", "dive"]),
    ],
)
def test_a_negation_comes_with_what_it_governs(line, expected):
    assert bold(best_with_companions(line)) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Courage is not:.9 the absence:.4 of fear:.5", ["not the absence"]),
        ("Courage +is +not:.9 fear:.3 , but triumph:.8", ["Courage is not fear"]),
        ("Do not:.9 : \n - run \n - dive:.3", ["not", "dive"]),
        ("Dogs are not:.9 +allowed", ["not allowed"]),
        ("Just say no:.9", ["no"]),
    ],
)
def test_a_negation_that_is_picked_brings_some_of_what_it_negates(line, expected):
    assert bold(best_with_companions(line)) == expected


@pytest.mark.parametrize(
    "line",
    [
        "Courage:.9 is not the absence of fear , but the triumph over it",
        "Courage is not the absence of fear , but the triumph:.9 over it",
        "Success:.9 is not final",
        "Do not wait but act:.9",
        "Work smarter:.9 , not harder",
        "Coffee:.9 without sugar",
        "No diving \n Showers:.9 are upstairs",
        "Do not : \n - run \n\n Lockers:.9 are free",
        "We want a wonton:.9",
        "The greatest sin of all is fear:.9",
    ],
)
def test_a_negation_reaches_no_further(line):
    assert len(best_with_companions(line).selection) == 1


@pytest.mark.parametrize(
    ("language", "line", "expected"),
    [
        ("es", "Nunca dejes:.4 de soñar:.9 en grande", ["Nunca dejes", "soñar"]),
        ("de", "Bitte füttern:.9 Sie die Tiere nicht", ["füttern", "nicht"]),
        ("de", "Mut:.9 ist nicht die Abwesenheit von Angst", ["Mut"]),
        ("pt", "Venha comer no nosso restaurante:.9 hoje", ["restaurante"]),
    ],
)
def test_a_longer_text_is_guarded_in_its_own_language(language, line, expected):
    assert bold(best_with_companions(line, language)) == expected


# In each, the forbidden thing is in brackets and its negation in braces.
SIGNS = """{Sans} [gluten]|Ne {pas} [fumer]|{Défense} de [fumer]|[Baignade] {interdite}
{Ikke} [rør] maskinen|[Rør] {ikke} maskinen|{Ej} [dricksvatten]|[Rygning] {forbudt}
{Kein} [Trinkwasser]|[Rauchen] {verboten}|{Zonder} [suiker]|{Sin} [gluten]|{NAO} [FUME]
[Acqua] {non} potabile|{Vietato} [fumare]|{Fără} [gluten]|{Zakaz} [palenia]|{Bez} [lepku]
{Nekrmte} [zvířata]|{Älä} [koske]|[Cukor] {nélkül}|{ΧΩΡΙΣ} [ΓΛΟΥΤΕΝΗ]|{Не} [курить]
[SİGARA] {İÇİLMEZ}|[Çimlere] {basmayınız}|[Giriş] {yasak}|[撮影]{禁止}|请{勿}[触摸]|[출입] {금지}
[触]ら{ない}でください|[만지지] {마세요}""".replace("\n", "|").split("|")


@pytest.mark.parametrize("sign", SIGNS)
def test_a_sign_keeps_its_negation_whatever_language_it_is_taken_for(sign):
    thing, negation = (sign.split(a)[1].split(b)[0] for a, b in ("[]", "{}"))
    read = document(sign.translate(dict.fromkeys(map(ord, "[]{}"))))
    (index,) = (index for index, word in enumerate(read.words) if thing in word.text)
    assert negation in "".join(bold(with_pins(read, {index: True})))


def test_what_came_along_is_explained():
    words = best_with_companions("never sell:.3 your data:.9").selection
    assert [word.reason for word in words] == [
        "comes along, or “data” would lose its negation",
        "comes along, as what “never” negates",
        "",
    ]


def test_a_pin_brings_its_negation_which_can_be_pinned_off():
    read = scored("failure +is +not +fatal")
    assert bold(with_pins(read, {3: True})) == ["not fatal"]
    assert bold(with_pins(read, {3: True, 2: False})) == ["fatal"]
    assert bold(with_pins(read, {2: True})) == ["not fatal"]
    assert bold(with_pins(read, {2: True, 3: False})) == ["not"]
    assert bold(with_pins(replace(read, literal=True), {3: True})) == ["fatal"]


@pytest.mark.parametrize("line", ["it is not fatal:.9", "Ne pas fumer:.9"])
def test_a_negation_goes_with_the_last_of_its_words(line):
    suggested = best_with_companions(line)
    assert with_pins(suggested, {len(suggested.words) - 1: False}).selection == []


def test_never_strands_no_negation():
    read = scored("Rest:.2 , do not:.9 run:.5")
    assert bold(select(read, SelectionRule(), Choices.of(top=1, never="run"))) == ["Rest"]
