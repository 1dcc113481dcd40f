"""Letter case that is the same on every word is a style, and says nothing about emphasis."""

from collections.abc import Sequence

SENTENCE_ENDS = frozenset({".", "!", "?", "...", "。"})

_NEVER_START_A_WORD = frozenset({"n't", "not", "ta", "na"})


def level_case(tokens: Sequence[str]) -> list[str]:
    """Rewrite UPPER, Title and lower case as sentence case, and leave mixed case alone.

    One word in capitals among words in Title Case keeps them: that is the writer's emphasis.
    """
    words = [token for token in tokens if token[0].lower() != token[0].upper()]
    if not any(character.islower() for word in words for character in word):
        return _sentence_case([token.lower() for token in tokens])
    if all(word[0].isupper() or word in _NEVER_START_A_WORD for word in words):
        return _sentence_case(
            [token if _is_in_capitals(token) else token.lower() for token in tokens]
        )
    if all(word.islower() for word in words):
        return _sentence_case(tokens)
    return list(tokens)


def _is_in_capitals(token: str) -> bool:
    return len(token) > 1 and token.isupper() and token[0].isalpha()


def _sentence_case(tokens: Sequence[str]) -> list[str]:
    cased = []
    starts_sentence = True
    for token in tokens:
        cased.append(token[0].upper() + token[1:] if starts_sentence or token == "i" else token)
        if token in SENTENCE_ENDS or any(character.isalnum() for character in token):
            starts_sentence = token in SENTENCE_ENDS
    return cased
