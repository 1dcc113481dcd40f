"""The library's front door."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from emphasis_core.document import Document, build_document, with_language
from emphasis_core.errors import EmphasisError
from emphasis_core.loading import open_model
from emphasis_core.models.catalog import DEFAULT_MODEL, find_model
from emphasis_core.models.configs import ModelConfig, read_config
from emphasis_core.models.protocol import Model
from emphasis_core.selection.amount import select, select_top
from emphasis_core.text.splitting import split_text


class Emphasizer:
    """Scores the words of texts. Make one with `load`; threads may share it."""

    def __init__(self, model: Model, name: str, config: ModelConfig) -> None:
        self._model = model
        self._config = config
        self.name = name

    @classmethod
    def load(cls, model: str | Path = DEFAULT_MODEL) -> "Emphasizer":
        """Open a shipped model or a member by name, a model folder, a run, or a Hub repo."""
        folder = find_model(model)
        return cls(open_model(folder), str(model), read_config(folder))

    def __call__(self, text: str, *, top: int | None = None) -> Document:
        """Score a text and select its `top` words; by default the scores decide how many."""
        return self._score([text], top)[0]

    def pipe(
        self, texts: Iterable[str], *, top: int | None = None, batch_size: int = 512
    ) -> Iterator[Document]:
        """What calling gives for each text, in order, reading `batch_size` texts at a time."""
        if isinstance(texts, str):
            raise EmphasisError("pipe takes many texts. For one, call the emphasizer itself.")
        if batch_size < 1:
            raise EmphasisError(f"batch_size is {batch_size}. Make it 1 or more.")
        remaining = iter(texts)
        batches = iter(lambda: list(islice(remaining, batch_size)), [])
        return (document for batch in batches for document in self._score(batch, top))

    def _score(self, texts: list[str], top: int | None) -> list[Document]:
        split = [split_text(text, self._config.passages == "sentence") for text in texts]
        passages = [
            typed_passage.passage for typed_passages in split for typed_passage in typed_passages
        ]
        scores = iter(self._model.predict(passages))
        documents = (
            build_document(text, typed_passages, islice(scores, len(typed_passages)), self.name)
            for text, typed_passages in zip(texts, split, strict=True)
        )
        return [
            select(document, self._config.selection) if top is None else select_top(document, top)
            for document in (with_language(each, self._config.languages) for each in documents)
        ]
