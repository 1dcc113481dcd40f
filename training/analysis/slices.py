"""Cut the texts by length and by part of speech, and give the fusion's gain in each slice."""

from collections.abc import Iterator, Sequence

from emphasis_core.locations import ASSETS
from emphasis_core.text.words import is_punctuation
from training.analysis.stored import Facet, Slice
from training.data.example import Example
from training.evaluation.metric import Matches

_LENGTHS = {5: "Up to 5 words", 10: "6 to 10 words", 15: "11 to 15 words"}
_LONGEST = "Over 15 words"
# By the start of a Penn Treebank tag. The first that fits is taken.
_PARTS = {"NNP": "Proper nouns", "NN": "Nouns", "VB": "Verbs", "JJ": "Adjectives", "RB": "Adverbs"}
_OTHER_PART = "Other words"


def gains_by_slice(examples: Sequence[Example], fusion: Matches, backbone: Matches) -> list[Slice]:
    slices = []
    for facet, name, texts in _slices(examples):
        ours, theirs = fusion.of_texts(texts), backbone.of_texts(texts)
        means = {"fusion": round(ours.mean, 3), "backbone": round(theirs.mean, 3)}
        slices.append(
            Slice(facet=facet, name=name, texts=texts, gain=ours.gain_over(theirs), **means)
        )
    return slices


def _slices(examples: Sequence[Example]) -> Iterator[tuple[Facet, str, list[int]]]:
    """Match judges a whole text, so a text goes under the tag of its most marked token."""
    tags = (own[int(e.shares.argmax())] for e, own in zip(examples, _tags(examples), strict=True))
    facets: list[tuple[Facet, list[str], list[str]]] = [
        ("overall", ["All texts"], ["All texts"] * len(examples)),
        ("length", [*_LENGTHS.values(), _LONGEST], list(map(_length, examples))),
        ("part of speech", [*_PARTS.values(), _OTHER_PART], list(map(_part_of_speech, tags))),
    ]
    for facet, names, by_text in facets:
        for name in names:
            if texts := [index for index, own in enumerate(by_text) if own == name]:
                yield facet, name, texts


def _length(example: Example) -> str:
    words = sum(not is_punctuation(token) for token in example.passage.tokens)
    return next((name for most, name in _LENGTHS.items() if words <= most), _LONGEST)


def _part_of_speech(tag: str) -> str:
    return next((name for start, name in _PARTS.items() if tag.startswith(start)), _OTHER_PART)


def _tags(examples: Sequence[Example]) -> Sequence[Sequence[str]]:
    """The corpus's own, or else those of our tagger."""
    if all(example.tags for example in examples):
        return [example.tags for example in examples]
    from emphasis_core.networks.tagger import BUILT_IN, TAGS, open_tagger  # It needs torch.

    numbers = open_tagger(BUILT_IN, ASSETS).tag([example.passage for example in examples])
    return [[(*TAGS, "")[number] for number in text] for text in numbers]
