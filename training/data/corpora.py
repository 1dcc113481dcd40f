"""The corpora that a recipe can name: whose they are, how they are read, and what they teach."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from emphasis_core.errors import EmphasisError
from emphasis_core.locations import ASSETS
from emphasis_core.models import spans
from training.data.corpus import read_corpus
from training.data.documents import paragraphs, read_documents
from training.data.example import Example
from training.data.marked import marked_examples, read_marked
from training.data.shared_tasks import QUOTES, SLIDES, SharedTask
from training.data.short_texts import read_short_texts

INVENTED = ASSETS / "marked" / "invented"
EVERY_OUTPUT = (spans.QUOTES, spans.SLIDES, spans.MESSAGE)

_REAL = (
    "quotations, flyers, headlines and signs that people wrote, model-labelled, from the "
    "sources in `assets/sources/short-texts.toml`"
)
_BOLD = (
    "paragraphs with their authors' own bold, from the sources in `assets/sources/documents.toml`"
)
_INVENTED = "this project's own texts, model-written and model-labelled"


@dataclass(frozen=True)
class Corpus:
    credit: str
    read: Callable[[], Iterable[Example]]
    outputs: tuple[int, ...]
    """Those of a span model that its marks teach. With the message, they teach the joins too.

    A crowd marks single words, so its marks teach only the ranking.
    """


def _shared_task(task: SharedTask, output: int) -> Corpus:
    def read() -> Iterator[Example]:
        for name in task.training_files:
            yield from read_corpus(task.file(name))

    return Corpus(task.credit, read, (output,))


def _documents(kind: str, is_english: bool) -> Iterator[Example]:
    sources = (s for s in read_documents() if s.kind == kind and (s.language == "en") == is_english)
    distinct = {text: (bold, s.author) for s in sources for text, bold in paragraphs(s)}
    for text, (bold, author) in distinct.items():
        yield from marked_examples(text, {"bold": bold}, author)


def _invented(pattern: str) -> Iterator[Example]:
    for text, marks in read_marked(INVENTED.glob(pattern)):
        yield from marked_examples(text, marks)


_PHRASES, _PHRASES_AND_RANKS = (spans.MESSAGE,), (spans.QUOTES, spans.MESSAGE)
CORPORA = {
    "quotes": _shared_task(QUOTES, spans.QUOTES),
    "slides": _shared_task(SLIDES, spans.SLIDES),
    **{
        name: Corpus(_REAL, partial(read_short_texts, name), _PHRASES)
        for name in ("quotations", "flyers", "headlines", "foreign-lines")
    },
    "documents": Corpus(_BOLD, partial(_documents, "prose", True), EVERY_OUTPUT),
    "textbooks": Corpus(_BOLD, partial(_documents, "textbook", True), EVERY_OUTPUT),
    "foreign-documents": Corpus(_BOLD, partial(_documents, "prose", False), EVERY_OUTPUT),
    "invented-posts": Corpus(_INVENTED, partial(_invented, "short-*.txt"), _PHRASES),
    "invented-paragraphs": Corpus(_INVENTED, partial(_invented, "long-*.txt"), _PHRASES_AND_RANKS),
    "invented-foreign": Corpus(_INVENTED, partial(_invented, "??.txt"), _PHRASES),
}


def find_corpus(name: str) -> Corpus:
    if name not in CORPORA:
        raise EmphasisError(f"There is no corpus named {name}. Use any of {', '.join(CORPORA)}.")
    return CORPORA[name]


def outputs_taught(example: Example) -> tuple[int, ...]:
    """A user's own texts teach them all."""
    return CORPORA[example.corpus].outputs if example.corpus in CORPORA else EVERY_OUTPUT
