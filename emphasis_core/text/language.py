"""Find a text's language, and tell the user when a model does not know it."""

import json
import unicodedata
from collections.abc import Collection
from functools import cache
from typing import Any

import regex

from emphasis_core.errors import explaining_missing_packages
from emphasis_core.locations import ASSETS

ENGLISH = "en"
# The detector knows many more, but on a line or two it mistakes these for their smaller neighbours.
LANGUAGE_NAMES = dict(
    pair.split(":")
    for pair in """
    am:Amharic ar:Arabic bg:Bulgarian bn:Bengali ca:Catalan cs:Czech cy:Welsh da:Danish de:German
    el:Greek en:English es:Spanish et:Estonian fa:Persian fi:Finnish fr:French gu:Gujarati he:Hebrew
    hi:Hindi hr:Croatian hu:Hungarian hy:Armenian id:Indonesian is:Icelandic it:Italian ja:Japanese
    ka:Georgian km:Khmer kn:Kannada ko:Korean lo:Lao lt:Lithuanian lv:Latvian ml:Malayalam
    my:Burmese nl:Dutch no:Norwegian pa:Punjabi pl:Polish pt:Portuguese ro:Romanian ru:Russian
    si:Sinhala sk:Slovak sl:Slovene sq:Albanian sr:Serbian sv:Swedish sw:Swahili ta:Tamil te:Telugu
    th:Thai tl:Tagalog tr:Turkish uk:Ukrainian ur:Urdu vi:Vietnamese zh:Chinese
    """.split()  # noqa: SIM905
)

# The detector's best guess calls one English quote in fourteen foreign, so English gets the doubt.
_LEAST_CHANCE_OF_ENGLISH = 0.005
_SAMPLED_CHARACTERS = 1000
_FAMILIAR_WORDS = 0.7
_ADDRESS = regex.compile(r"(?<!\S)(?:[#@]|\S*?(?:://|www\.|\w@\w))\S*")
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_LATIN = regex.compile(r"[\p{Latin}\p{M}]+")
_ENGLISH_GRAMMAR = frozenset(
    "the and you your with that this are it not what our from have they there".split()  # noqa: SIM905
)
# An English vocabulary holds these too, from names and titles.
_FOREIGN_GRAMMAR = frozenset(
    """de la le les el los las un una une est es et y e o en del du des der die das und ist ein eine
    zu di il che que je tu te se mi si na da het een van och ne ich wir""".split()  # noqa: SIM905
)


def detect_language(text: str) -> str:
    """An ISO 639-1 code. The detector takes a second to load, so plain English is spared it."""
    words = _WORD.findall(_ADDRESS.sub("", text[:_SAMPLED_CHARACTERS]).lower())
    latin = [word for word in words if word.isascii() or _LATIN.fullmatch(word)]
    is_latin = sum(map(len, latin)) >= 0.7 * sum(map(len, words))
    if is_latin and _is_plainly_english(latin):
        return ENGLISH
    chances: dict[str, float] = dict(_detector().rank(" ".join(words)))
    if is_latin and chances[ENGLISH] >= _LEAST_CHANCE_OF_ENGLISH:
        return ENGLISH
    return max(LANGUAGE_NAMES.keys() - {ENGLISH}, key=lambda code: (chances[code], code))


def language_notices(language: str, known: Collection[str]) -> tuple[str, ...]:
    if language in known:
        return ()
    names = [LANGUAGE_NAMES.get(code, code) for code in known]
    reason = "does not know it" if names[3:] else f"was trained on {' and '.join(names)}"
    return (
        f"This text seems to be in {LANGUAGE_NAMES[language]}, and the model {reason}, so its "
        "scores may mean little." + ("" if names[3:] else " Try the model multilingual."),
    )


def _is_plainly_english(words: list[str]) -> bool:
    """One word is too little to tell by, and counts as English."""
    english = sum(word in _ENGLISH_GRAMMAR for word in words)
    foreign = sum(word in _FOREIGN_GRAMMAR for word in words)
    if len(words) < 2 or english > foreign:
        return True
    familiar = sum(_unaccented(word) in _vocabulary() for word in words)
    return not foreign and familiar >= _FAMILIAR_WORDS * len(words)


def _unaccented(word: str) -> str:
    return regex.sub(r"\p{M}", "", unicodedata.normalize("NFD", word))


@cache
def _vocabulary() -> frozenset[str]:
    """The 30,000 pieces that `fast` reads are mostly whole English words."""
    tokenizer = json.loads((ASSETS / "models" / "fast" / "tokenizer.json").read_bytes())
    return frozenset(tokenizer["model"]["vocab"])


@cache
def _detector() -> Any:
    with explaining_missing_packages("A text that may not be English"):
        from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
