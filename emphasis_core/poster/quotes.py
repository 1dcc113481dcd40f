"""Typewriter quotes become a typographer's. No character moves."""

import regex

_STRAIGHT = regex.compile(r"""["']""")
_BEFORE_AN_OPENING = regex.compile(r"""(?<![^\s(\[{—–/"'“‘-])["'](?=\S)""")
# A lone ' before a word is an apostrophe, as in '90s and 'til. So are those of rock 'n' roll.
_OPENS_A_PAIR = regex.compile(r"'(?!n'|\d\d(?:s|\b))(?:[^']|(?<=\w)'(?=\w))*+(?<=\S)'")
_FOOT = regex.compile(r"(?<=\d)'(?!\p{L})")
# Hebrew abbreviates with these marks, and Arabic would need them mirrored.
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")


def with_curly_quotes(text: str) -> str:
    """After a number, a mark that closes nothing is a prime, as in 5′10″."""
    is_open = {'"': False, "'": False}

    def curled(found: regex.Match[str]) -> str:
        mark, at = found[0], found.start()
        before, after = text[at - 1 : at], text[at + 1 : at + 2]
        if _RIGHT_TO_LEFT.search(before + after) or (is_right_to_left and mark == '"'):
            return mark
        if mark == "'":
            if _BEFORE_AN_OPENING.match(text, at) and _OPENS_A_PAIR.match(text, at):
                is_open[mark] = True
                return "‘"
            is_prime = _FOOT.match(text, at) and not is_open[mark]
            is_open[mark] &= after.isalpha()
            return "′" if is_prime else "’"
        if before.isdigit() and not is_open[mark]:
            return "″"
        # Chinese has no space before a quotation, so there the marks simply alternate.
        opens = _BEFORE_AN_OPENING.match(text, at) and before not in tuple("—–-'")
        is_open[mark] = bool(opens) or (not is_open[mark] and bool(after.strip()))
        return "“" if is_open[mark] else "”"

    is_right_to_left = bool(_RIGHT_TO_LEFT.search(text))
    return _STRAIGHT.sub(curled, text)
