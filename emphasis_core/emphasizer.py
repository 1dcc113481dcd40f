"""The library's front door."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path

from emphasis_core.document import Document, with_language
from emphasis_core.errors import EmphasisError
from emphasis_core.loading import open_model
from emphasis_core.models.catalog import DEFAULT_MODEL, find_model
from emphasis_core.models.configs import ModelConfig, read_config
from emphasis_core.models.multilingual import MULTILINGUAL, languages_at_hand
from emphasis_core.models.protocol import Model
from emphasis_core.models.settings import SelectionRule
from emphasis_core.models.spans import SpanModel
from emphasis_core.reading.reader import Genre, score_texts
from emphasis_core.selection.amount import select
from emphasis_core.selection.choices import Choices
from emphasis_core.text.bold import read_bold
from emphasis_core.text.splitting import check_length
from emphasis_core.text.words import Span

BATCH_SIZE = 512


class Emphasizer:
    """Scores the words of texts. Make one with `load`; threads may share it, and it pickles."""

    def __init__(
        self,
        model: Model,
        name: str,
        config: ModelConfig,
        span_model: SpanModel | None = None,
        open_multilingual: Callable[[], "Emphasizer"] | None = None,
    ) -> None:
        self._model, self._span_model = model, span_model
        self._config, self._open_multilingual = config, open_multilingual
        self.name = name
        self._source: str | Path = name

    @classmethod
    def load(cls, model: str | Path | None = None) -> "Emphasizer":
        """Open a shipped model or a member by name, a model folder, a run, or a Hub repo.

        With no name it is `fast`, and `multilingual` reads other languages if it is at hand.
        """
        if model is None:
            return cls.unnamed(DEFAULT_MODEL)
        folder = find_model(model)
        emphasizer = cls(open_model(folder), str(model), read_config(folder))
        if folder.is_relative_to(Path(model).expanduser()):  # Another process may stand elsewhere.
            emphasizer._source = folder.resolve()
        return emphasizer

    @classmethod
    def unnamed(cls, default: str) -> "Emphasizer":
        """Internal: a default model for a user who has named none, so another may step in."""
        emphasizer = cls.load(default)
        emphasizer._open_multilingual = _open_multilingual
        return emphasizer

    def __reduce__(self) -> tuple[object, ...]:
        """A pickle holds no weights. It names the model, which is opened again."""
        opening = type(self).unnamed if self._open_multilingual else type(self).load
        return opening, (self._source,), {"name": self.name}

    def __call__(
        self,
        text: str,
        *,
        top: int | None = None,
        density: float | None = None,
        keep_bold: bool = False,
        always: Iterable[str] = (),
        never: Iterable[str] = (),
    ) -> Document:
        """Score a text, and select its `top` words, a `density` of them, or those that stand out.

        With `keep_bold`, the text's own `**marks**` are the selection.
        """
        return next(self.documents([text], Choices.of(top, density, keep_bold, always, never)))

    def pipe(
        self,
        texts: Iterable[str],
        *,
        top: int | None = None,
        density: float | None = None,
        keep_bold: bool = False,
        always: Iterable[str] = (),
        never: Iterable[str] = (),
        batch_size: int = BATCH_SIZE,
    ) -> Iterator[Document]:
        """What calling gives for each text, in order, reading `batch_size` texts at a time."""
        if isinstance(texts, str):
            raise EmphasisError("pipe takes many texts. For one, call the emphasizer itself.")
        if batch_size < 1:
            raise EmphasisError(f"batch_size is {batch_size}. Make it 1 or more.")
        choices = Choices.of(top, density, keep_bold, always, never)
        return self.documents(texts, choices, batch_size=batch_size)

    def documents(
        self,
        texts: Iterable[str],
        choices: Choices,
        *,
        genre: Genre = "typed",
        batch_size: int = BATCH_SIZE,
    ) -> Iterator[Document]:
        """Internal: `pipe` for the project's own front ends, which have checked their choices."""
        remaining = iter(texts)
        choices = replace(choices, may_be_empty=genre != "typed")
        while batch := list(islice(remaining, batch_size)):
            marked = [_read_marks(text, choices) for text in batch]
            scored = self._score([text for text, _ in marked], genre)
            for (document, rule), (_, bold) in zip(scored, marked, strict=True):
                yield select(_with_bold(document, bold), rule, choices)

    def _score(self, texts: Sequence[str], genre: Genre) -> list[tuple[Document, SelectionRule]]:
        """Each text's document, with the rule of the model that scored it."""
        config = self._config
        documents = score_texts(
            texts, self._model, config.passages, self.name, genre, self._span_model
        )
        rule = config.selection  # A house style was taught in its user's language, whichever it is.
        scored = [
            (with_language(d, () if rule.literal else config.languages), rule) for d in documents
        ]
        foreign = [number for number, (each, _) in enumerate(scored) if not each.is_understood]
        if not foreign or not self._open_multilingual:
            return scored
        known = languages_at_hand()
        if readable := [number for number in foreign if scored[number][0].language in known]:
            again = self._open_multilingual()._score([texts[number] for number in readable], genre)
            for number, result in zip(readable, again, strict=True):
                scored[number] = result
        return scored


@cache
def _open_multilingual() -> Emphasizer:
    return Emphasizer.load(MULTILINGUAL)


def _read_marks(text: str, choices: Choices) -> tuple[str, list[Span]]:
    if not choices.keep_bold:
        return text, []
    check_length(text)
    return read_bold(text)


def _with_bold(document: Document, spans: Sequence[Span]) -> Document:
    if not spans:
        return document
    bold = {place for span in spans for place in range(*span)}
    return document.with_selection(
        word for word in document.words if not bold.isdisjoint(range(word.start, word.end))
    )
