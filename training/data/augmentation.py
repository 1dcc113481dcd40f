"""Write a labelled text as people also type it, keeping its labels. Each epoch draws anew."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

import numpy as np

from emphasis_core.models.spans import JOIN, MESSAGE, ROLE_NAMES, ROLES
from emphasis_core.text.roles import Role
from emphasis_core.text.tokens import typed_tokens
from emphasis_core.text.words import find_words, is_punctuation
from training.data.short_texts import quoted_authors
from training.data.targets import TargetText

_SHORT_TEXT = 30
_RATES = {
    "apostrophe": 0.3,
    "stop": 0.15,
    "lines": 0.12,
    "case": 0.08,
    "one line": 0.25,
    "author": 0.14,
    "lower-case author": 0.2,
    "speaker": 0.07,
    "name's word": 0.3,
    "plain word": 0.15,
}
_CREDITS = ("— {}", "—{}", "- {}", "-- {}", "~ {}", "({})", "by {}", "{}", "{}", "{}", "{}")
_CHINESE_CREDITS = ("——{}", "——{}", "—{}", "（{}）", "{}")
_CUE_MARKS = ("", "", "", "", "- ", ">> ")
_SPEAKERS = ("{}:", "{}:", "{}:", "[{}]:", "({})", "[{}]")


class Augmenter:
    """`texts` holds each corpus's training texts. With a `swap_rate`, `words` are swapped in."""

    def __init__(
        self, texts: dict[str, list[TargetText]], seed: int, swap_rate: float, words: Sequence[str]
    ) -> None:
        self._texts, self.rng = texts, random.Random(seed)
        self._swap_rate, self._words = swap_rate, words

    def augment(self, text: TargetText, corpus: str) -> list[TargetText]:
        if corpus == "slides":  # A line often comes without its slide.
            return list(map(text.part, text.lines)) if self._happens("one line") else [text]
        if self._swap_rate:  # A house style is not retyped: its capitals may be what it goes by.
            return [self._with_words_swapped(self._with_spans_swapped(text))]
        retyped = self._with_typing_noise(text)
        is_chinese_quote = corpus == "foreign-lines" and _is_chinese(text.tokens[0])
        if (corpus == "quotations" or is_chinese_quote) and self._happens("author"):
            return [self._with_author(retyped)]
        if corpus in ("invented-posts", "invented-foreign") and self._happens("speaker"):
            return [self._with_speaker(retyped)]
        return [retyped]

    def _happens(self, change: str) -> bool:
        return self.rng.random() < _RATES[change]

    def _with_typing_noise(self, text: TargetText) -> TargetText:
        if "n't" in text.tokens[1:] and self._happens("apostrophe"):
            text = _without_apostrophe(text)
        if len(text.tokens) > _SHORT_TEXT:
            return text
        if text.tokens[1:] and text.tokens[-1] == "." and self._happens("stop"):
            text = text.part(range(len(text.tokens) - 1))
        if not text.line_starts and self._happens("lines"):  # Posters seldom break a span.
            chances = np.where(text.targets[:, JOIN] > 0.5, 0.1, 0.3)
            words = (index for index, token in enumerate(text.tokens) if index and token.isalnum())
            starts = tuple(index for index in words if self.rng.random() < chances[index])
            text = replace(text, line_starts=starts)
        if self._happens("case"):  # Capitals, Title Case and lower case all reach a model alike.
            text = replace(text, tokens=tuple(token.lower() for token in text.tokens))
        return text

    def _with_author(self, quote: TargetText) -> TargetText:
        is_chinese = _is_chinese(quote.tokens[0])
        form = self.rng.choice(_CHINESE_CREDITS if is_chinese else _CREDITS)
        credit = form.format(self.rng.choice(self._authors[is_chinese]))
        credit = credit.lower() if self._happens("lower-case author") else credit
        may_run_on = is_punctuation(quote.tokens[-1]) or form[0] in "—-~"
        new_line = not may_run_on or self.rng.random() < 0.5
        return quote.followed_by(_in_role(credit, "attribution"), new_line)

    def _with_speaker(self, text: TargetText) -> TargetText:
        """A speaker's name or a sound and then the text, as captions have them."""
        label = self.rng.choice(self._labels).lstrip(">- ")
        if label.endswith(":"):
            label = self.rng.choice(_SPEAKERS).format(label.strip("[]: "))
        label = self.rng.choice(_CUE_MARKS) + self.rng.choice((label, label, label.upper()))
        return _in_role(label, "label").followed_by(text, new_line=self.rng.random() < 0.2)

    def _with_spans_swapped(self, text: TargetText) -> TargetText:
        """Mention replacement (Dai and Adel, 2020): a bold span gives way to one of its shape."""
        parts = [
            self.rng.choice(self._spans[_shape(part)])
            if is_bold and self.rng.random() < self._swap_rate
            else part
            for is_bold, part in _runs(text)
        ]
        for part in parts[1:]:
            parts[0] = parts[0].followed_by(part)
        return parts[0]

    def _with_words_swapped(self, text: TargetText) -> TargetText:
        """A bold name may hold any word, and so may the sentence around it."""

        def swapped(token: str, is_bold: bool) -> str:
            if is_bold and token.istitle() and token.isalpha() and self._happens("name's word"):
                return self.rng.choice(self._words).capitalize()
            if not is_bold and token.islower() and token.isalpha() and self._happens("plain word"):
                return self.rng.choice(self.rng.choice((self._words, self._words_of_names)))
            return token

        bold = (text.targets[:, MESSAGE] > 0).tolist()
        return replace(text, tokens=tuple(map(swapped, text.tokens, bold)))

    @cached_property
    def _words_of_names(self) -> Sequence[str]:
        """In lower case, they show that it is the capital that makes a name."""
        tokens = (token for own in self._spans.values() for span in own for token in span.tokens)
        return [token.lower() for token in tokens if token.istitle()] or self._words

    @cached_property
    def _authors(self) -> dict[bool, list[str]]:
        names = quoted_authors()
        return {each: [n for n in names if _is_chinese(n) == each] for each in (False, True)}

    @cached_property
    def _labels(self) -> list[str]:
        column = ROLES.start + ROLE_NAMES.index("label")
        texts = (text for own in self._texts.values() for text in own)
        runs = (run for text in texts for run in _runs(text, column))
        return [part.passage.text for is_label, part in runs if is_label] or ["[music]"]

    @cached_property
    def _spans(self) -> dict[tuple[bool, bool], list[TargetText]]:
        spans = defaultdict(list)
        for text in (text for own in self._texts.values() for text in own):
            for part in (part for is_bold, part in _runs(text) if is_bold):
                spans[_shape(part)].append(part)
        return spans


def _runs(text: TargetText, column: int = MESSAGE) -> list[tuple[bool, TargetText]]:
    """The text, cut wherever this target turns on or off."""
    is_on = (text.targets[:, column] > 0.5).tolist()
    runs = [(on, list(own)) for on, own in groupby(range(len(is_on)), key=is_on.__getitem__)]
    return [(on, text.part(range(own[0], own[-1] + 1))) for on, own in runs]


def _shape(span: TargetText) -> tuple[bool, bool]:
    """Whether it starts with a capital, and whether with a small letter. A price does neither."""
    return span.tokens[0][0].isupper(), span.tokens[0][0].islower()


def _is_chinese(text: str) -> bool:
    return "\u4e00" <= text[0] <= "\u9fff"


def _in_role(typed: str, role: Role) -> TargetText:
    tokens: Sequence[str] = [t for word in find_words(typed) for t in typed_tokens(typed, word)]
    text = TargetText.unlabelled(tokens).with_target(slice(JOIN), 0)
    return text.with_target(ROLES, np.eye(len(ROLE_NAMES))[ROLE_NAMES.index(role)])


def _without_apostrophe(text: TargetText) -> TargetText:
    index = text.tokens.index("n't", 1)
    tokens = (*text.tokens[: index - 1], text.tokens[index - 1] + "nt", *text.tokens[index + 1 :])
    starts = tuple(start - (start > index) for start in text.line_starts)
    return TargetText(tokens, starts, np.delete(text.targets, index, axis=0))
