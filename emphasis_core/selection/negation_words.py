"""The words that negate, by language. They are spelt as `caseless` gives them."""

from functools import cache, lru_cache
from typing import Literal

import regex

from emphasis_core.text.caseless import caseless

Kind = Literal["leading", "adverb", "prohibition"]

_LONGEST = 30

# Negates what follows it: `without`, and English `not`.
_LEADING = {
    "en": r"not|no|never|cannot|\w+n't|none|nothing|nobody|nowhere|neither|nor|without|hardly"
    "|(ai|are|ca|could|did|do|does|ha[ds]|have|is|must|need|should|was|were|wo|would)nt",
    "de nl": "kein(e[mnrs]?)?|niemand|ohne|geen|zonder",
    "da no sv is": "ingen|inget|uden|uten|utan|án",
    "es ca": "no|ni|nada|nadie|ningún|ninguna|sin|sense",
    "pt": "nem|nada|ninguém|nenhuma?|sem",
    "fr it ro": "aucune?|ni|sans|né|nessun[oa]?|senza|f[ăa]r[ăa]",
    "pl cs sk hr sl sr lv": "bez|brez",
    "ru uk bg sr": "без|ни|ні",
    "fi et": "ilman?",
    "cy": "dim",
    "el": "χωρ[ίι]σ",
    "zh ja": "[无無别別]|[请請切]?勿",
}
# Stands before or after its verb: `Nicht füttern`, `Füttern Sie die Tiere nicht`.
_ADVERBS = {
    "de nl": "nichts?|nie|niemals|niets?|nooit",
    "da no sv is": "ikke|ikkje|inte|ej|ekki|aldrig?",
    "es ca pt": "n[ãa]o|nunca|jamás|jamais",
    "fr": r"ne|n'\w+|pas|jamais|rien|non",
    "it": "non|niente|nulla",
    "ro": "nu|niciodată",
    "pl cs sk hr sl sr lt lv": "ne|nie|nije|nemoj(te)?|nigdy|nikdy",
    "ru uk bg sr": "не|нет|никогда|ніколи|нельзя",
    "fi et": "ei|älä|älkää|ära|ärge|mitte",
    "hu": "nem?|nincs|soha|nélkül",
    "el": "μην?|δεν|[όο]χι|ποτ[έε]",
    "tr": "değil(dir)?|yok(tur)?|asla",
    "sq": "mos|nuk",
    "cy ga": "peidiwch|ná",
    "zh": "不[要能是会會可得准许許]?|[没沒]有?",
}
# Says "forbidden", or is a negative verb, and so governs both sides: `Rauchen verboten`.
_PROHIBITIONS = {
    "en": "prohibited|forbidden",
    "de nl": "verboten|untersagt|verboden",
    "da no sv is": r"forbud[td]?|förbjud(en|et|na)|banna[ðn]\w*",
    "es ca pt": r"proh?ibi(d[oa]s?|t)|prohíbe",
    "fr": "interdite?s?|interdiction|défense",
    "it ro": r"vietat[oaie]|divieto|interzis\w*",
    "pl cs sk hr sl sr": r"z[aá]k[aá]z\w*|(wz|za)br[oa]n\w+|prepovedan\w?",
    "cs sk lt lv": r"ne(?!j)\w*([ěřšžčýāēīūėķ]\w*|ovat|(ej|uj|[mp])te)|draudžiama|aizliegts?",
    "ru uk bg sr": r"запрещ\w+|заборон\w+|забра[нњ]\w+",
    "fi et hu": "kielletty|keelatud|tilos",
    "el sq": r"απαγορε[ύυ]\w+|ndalohet",
    "tr": r"yasak(tir)?|\w{2,}[ln]m[ae]z|\w{2,}m[ae]yin(iz)?",
    "zh ja": r"\w*禁止|[严嚴厳]禁|不可|\w*(ない|ません)\w*|せん|なし|無し|ご?遠慮|お?断り",
    "ko": r"\w*금지\w*|\w*마(세요|시오|십시오)|\w*[없않]\w*|안|못|불가",
}
_KINDS: dict[Kind, dict[str, str]] = {
    "adverb": _ADVERBS,
    "leading": _LEADING,
    "prohibition": _PROHIBITIONS,
}


@lru_cache(maxsize=50_000)
def negation_kind(word: str, language: str | None) -> Kind | None:
    """What kind of negation a word is, if any. With no language, in any language."""
    spelt = caseless(word)
    if not 0 < len(spelt) <= _LONGEST:
        return None
    return next((kind for kind in _KINDS if _pattern(kind, language).fullmatch(spelt)), None)


@cache
def _pattern(kind: Kind, language: str | None) -> regex.Pattern[str]:
    rows = _KINDS[kind].items()
    return regex.compile("|".join(w for codes, w in rows if not language or language in codes))
