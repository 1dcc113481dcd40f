"""A run's unlabelled texts. They are gathered once and stored, so all workers have the same."""

from collections.abc import Iterable
from functools import cached_property

from emphasis_core.errors import EmphasisError, unreadable
from emphasis_core.files import write_whole
from emphasis_core.strict_model import StrictModel
from emphasis_core.text.passage import MAX_PASSAGE_BYTES, Passage
from training.data.example import Example
from training.data.near_duplicates import NearDuplicates
from training.distillation.sources import Tokens, check_count, credit, read_source
from training.distillation.variations import vary
from training.evaluation.report import SourceRecord
from training.runs.run import Run

UNLABELLED_FILE = "unlabelled.json"


class Unlabelled(StrictModel):
    """A variation's origin is the index of the training text that it was made from."""

    sources: list[SourceRecord]
    texts: list[Tokens]
    origins: list[int | None]

    @cached_property
    def passages(self) -> list[Passage]:
        return [Passage.from_tokens(tokens) for tokens in self.texts]

    def check_apart_from(self, dev: Iterable[Example]) -> None:
        """These were filtered against the dev set that the run began with, which may be another."""
        barred = NearDuplicates(example.passage.tokens for example in dev)
        if close := sum(tokens in barred for tokens in self.texts):
            raise EmphasisError(
                f"{close:,} of this run's unlabelled texts are close to texts of this dev set, so "
                "its scores would be too high. Resume with the first --dev, or use a new folder."
            )

    def apart_from(self, held_out: Iterable[int]) -> list[int]:
        """The texts that owe nothing to those held out."""
        barred = set(held_out)
        return [index for index, origin in enumerate(self.origins) if origin not in barred]


def unlabelled_texts(run: Run) -> Unlabelled:
    path = run.folder / UNLABELLED_FILE
    with run.lock("unlabelled"):
        if not path.exists():
            write_whole(path, _gather(run).model_dump_json())
    try:
        return Unlabelled.model_validate_json(path.read_bytes())
    except ValueError as error:
        raise EmphasisError(
            f"{path} is damaged: {unreadable(error)}. Restore it, or train into a new folder."
        ) from error


def _gather(run: Run) -> Unlabelled:
    recipe, train = run.recipe.unlabelled, [example.passage for example in run.data.train]
    varied = [e.passage for e in run.data.train if e.corpus == run.data.train[0].corpus]
    read = {source: read_source(source) for source in recipe.sources}
    check_count(sum(map(len, read.values())) + recipe.variations * len(varied))
    dev = [example.passage.tokens for example in run.data.dev or []]
    kept: dict[tuple[str, ...], int | None] = {}

    def add(
        credit: str, texts: Iterable[tuple[int | None, Tokens]], barred: NearDuplicates
    ) -> SourceRecord:
        before, dropped = len(kept), 0
        for origin, tokens in texts:
            if tokens in barred:
                dropped += 1
            elif len(" ".join(tokens).encode()) <= MAX_PASSAGE_BYTES:
                kept.setdefault(tuple(tokens), origin)
        return SourceRecord(credit=credit, texts=len(kept) - before, dropped=dropped)

    # Any training text may be held out, and then it must be as unseen as dev is.
    labelled = NearDuplicates([*dev, *(passage.tokens for passage in train)])
    sources = [
        add(credit(source), ((None, tokens) for tokens in texts), labelled)
        for source, texts in read.items()
    ]
    if recipe.variations:
        variations = vary(varied, recipe.variations, run.seed("variations"))
        sources.append(add("variations of the training texts", variations, NearDuplicates(dev)))
    if not kept:
        raise EmphasisError("Every unlabelled text is close to a labelled one. Give other texts.")
    return Unlabelled(sources=sources, texts=list(map(list, kept)), origins=list(kept.values()))
