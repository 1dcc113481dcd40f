"""A house style's selection: just what its span model expects the user to make bold."""

import math

from emphasis_core.document import Document


def likeliest_bold(document: Document, floor: float) -> list[int]:
    """The indices of the words and signs that best fit the messages and the joins together.

    It is Viterbi's best path through plain and bold. A word on its own needs a message of `floor`.
    """
    plain, bold, steps = 0.0, -math.inf, []
    for word in document.words:
        together, apart = _log(word.join), _log(1 - word.join)
        steps.append((bold + apart > plain, bold + together > plain + apart))
        gain = _log_odds(word.message) - _log_odds(floor)
        plain, bold = max(plain, bold + apart), max(plain + apart, bold + together) + gain
    is_bold, chosen = bold > plain, []
    for index in reversed(range(len(steps))):
        chosen += [index] if is_bold else []
        is_bold = steps[index][is_bold]
    return chosen[::-1]


def _log_odds(chance: float) -> float:
    return _log(chance) - _log(1 - chance)


def _log(chance: float) -> float:
    return math.log(max(chance, 1e-6))
