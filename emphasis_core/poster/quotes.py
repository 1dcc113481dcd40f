"""Typewriter quotes become a typographer's, in the text's language. No character moves."""

import regex

from emphasis_core.poster.direction import RIGHT_TO_LEFT

# By language: CLDR's marks for a quotation, then the marks for typed single quotes.
_MARKS = {
    "„“‚‘": "bg cs de et hr is ka lt sk sl",
    "„”‘’": "hu pl ro sr",
    "«»‘’": "am ca el fr hy it no ru sq uk",
    "””’’": "fi sv",
}
_OPENING_PLACE = regex.compile(r"""(?<![^\s(\[{—–/"'“‘„«-])["'](?=\S)""")
# A ' before a word is an apostrophe if nothing closes it, or if letters are left out, as in '90s.
_ELIDED = r"(?i:em|till?|tis|twas|cause|cos|bout|round|[nst]|\d\ds?)\b"
_OPENS_A_PAIR = regex.compile(rf"'(?!{_ELIDED})(?:[^']|'(?=\w))*+(?<=\S)'")
_FOOT = regex.compile(r"(?<=\d)'(?!\p{L})")


def with_curly_quotes(text: str, language: str) -> str:
    """After a number, a mark that closes nothing is a prime, as in 5′10″."""
    own = next((marks for marks, codes in _MARKS.items() if language in codes.split()), "“”‘’")
    partners = {"„": "“", "“": "”", "«": "»", "»": "«", own[0]: own[1]}
    awaited: list[str] = []
    in_single_quotes = False

    def single(at: int) -> str:
        nonlocal in_single_quotes
        if _OPENING_PLACE.match(text, at) and _OPENS_A_PAIR.match(text, at):
            in_single_quotes = True
            return own[2]
        if in_single_quotes and not text[at + 1 : at + 2].isalnum():
            in_single_quotes = False
            return own[3]
        return "′" if _FOOT.match(text, at) else "’"

    def curled(found: regex.Match[str]) -> str:
        mark, at = found[0], found.start()
        before, after = text[at - 1 : at], text[at + 1 : at + 2]
        # Hebrew abbreviates with these marks, and Arabic would need them mirrored.
        if RIGHT_TO_LEFT.search(before + after) or (is_right_to_left and mark == '"'):
            return mark
        if mark == "'":
            return single(at)
        opens = _OPENING_PLACE.match(text, at) and before not in tuple("—–-'")
        if awaited and not opens and mark in ('"', "”", awaited[-1]):
            closing = awaited.pop()
            return closing if mark == '"' else mark
        if mark == '"':
            if before.isdigit():
                return "″"
            # Chinese has no space before a quotation, so any mark with text after it may open one.
            if not after.strip():
                return own[1]
            mark = own[0]
        awaited.extend(partners.get(mark, ""))
        return mark

    is_right_to_left = bool(RIGHT_TO_LEFT.search(text))
    return regex.sub("""["'„“”«»]""", curled, text)
