"""Score texts with any model. One that gives no joins and roles borrows them from a span model."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, islice
from typing import Literal, cast

import numpy as np

from emphasis_core.document import Document, Structure, build_document
from emphasis_core.loading import open_model
from emphasis_core.models.catalog import DEFAULT_MODEL, find_model
from emphasis_core.models.protocol import Model, Scores
from emphasis_core.models.spans import Outputs, SpanModel, strengths_and_messages
from emphasis_core.reading.structure import find_structure
from emphasis_core.reading.windows import windows
from emphasis_core.text.passage import Passage
from emphasis_core.text.splitting import PassageKind, TypedPassage, split_text

Genre = Literal["typed", "document", "captions"]

# A paragraph of so few words is read with its neighbours. A document's bullets run longer.
_SHORT_PARAGRAPH: dict[Genre, int] = {"typed": 10, "captions": 10, "document": 24}


@cache
def default_span_model() -> SpanModel:
    return cast(SpanModel, open_model(find_model(DEFAULT_MODEL)))


class Reading:
    """A span model's reading of some texts. It runs the model once on each distinct passage."""

    def __init__(self, model: SpanModel, texts: Sequence[str], genre: Genre = "typed") -> None:
        self._model, self._texts, self._short = model, texts, _SHORT_PARAGRAPH[genre]
        self._outputs: dict[Passage, Outputs] = {}
        self._paragraphs = [split_text(text, "whole") for text in texts]
        self._windows = [
            list(windows(text, own, self._short, {}))
            for text, own in zip(texts, self._paragraphs, strict=True)
        ]
        self._read(self._windows)
        self.structures = [
            find_structure(text, own, self._known(own), genre != "captions")
            for text, own in zip(texts, self._windows, strict=True)
        ]

    def passages(self, kind: PassageKind) -> list[list[TypedPassage]]:
        """For each text, what a model of this kind is to read."""
        return [
            paragraphs if kind == "whole" and not own.apart else split_text(text, kind, own.apart)
            for text, paragraphs, own in zip(
                self._texts, self._paragraphs, self.structures, strict=True
            )
        ]

    def own_scores(self, passages: Sequence[Sequence[TypedPassage]]) -> Iterator[Scores]:
        """The span model's strengths and messages for `passages("whole")`, text after text."""
        again = [
            list(windows(text, own, self._short, structure.apart)) if structure.apart else first
            for text, own, structure, first in zip(
                self._texts, passages, self.structures, self._windows, strict=True
            )
        ]
        self._read(again)
        for own, read in zip(passages, again, strict=True):
            if own:
                outputs = np.concatenate(self._known(read))
                ends = list(accumulate(len(each.passage) for each in own[:-1]))
                yield from np.split(strengths_and_messages(outputs, self._model.settings), ends, 1)

    def _read(self, by_text: Sequence[Sequence[TypedPassage]]) -> None:
        asked = dict.fromkeys(window.passage for own in by_text for window in own)
        if new := [passage for passage in asked if passage not in self._outputs]:
            self._outputs.update(zip(new, self._model.outputs(new), strict=True))

    def _known(self, read: Sequence[TypedPassage]) -> list[Outputs]:
        return [self._outputs[window.passage] for window in read]


def score_texts(
    texts: Sequence[str],
    model: Model,
    kind: PassageKind,
    name: str,
    genre: Genre = "typed",
    span_model: SpanModel | None = None,
) -> Iterator[Document]:
    """A document for each text, with nothing selected yet."""
    if isinstance(model, SpanModel):
        reading = Reading(model, texts, genre)
        passages = reading.passages("whole")
        scores = reading.own_scores(passages)
    else:
        reading = Reading(span_model or default_span_model(), texts, genre)
        passages = reading.passages(kind)
        scores = iter(model.predict([typed.passage for own in passages for typed in own]))
    for text, own, structure in zip(texts, passages, reading.structures, strict=True):
        yield build_document(text, own, islice(scores, len(own)), name, structure)


def split_by_role(
    text: str, kind: PassageKind, span_model: SpanModel | None = None
) -> tuple[list[TypedPassage], Structure]:
    """For callers that run the models themselves."""
    reading = Reading(span_model or default_span_model(), [text])
    return reading.passages(kind)[0], reading.structures[0]
