"""Fit a run's selection rule on its held-out texts, and measure the selection."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from emphasis_core.models.protocol import Scores
from emphasis_core.models.settings import SelectionRule
from emphasis_core.models.spans import MESSAGE, Outputs
from training.data.corpora import outputs_taught
from training.data.example import Example, is_crowd_labelled
from training.evaluation.corpora import first_corpus
from training.evaluation.phrases import held_out_lines, phrase_result, write_held_out_lines
from training.evaluation.report import PhraseResult
from training.evaluation.selection import SelectionTask
from training.recipes.parts import SpanRecipe
from training.runs.run import Run

_PLAIN_LINES = 0.1
_CLEARLY_BETTER_F1 = 3


@dataclass(frozen=True)
class FittedSelection:
    """`held_out` has the texts of the first corpus."""

    rule: SelectionRule
    held_out: SelectionTask
    dev: SelectionTask | None
    phrases: list[PhraseResult] = field(default_factory=list)

    @property
    def f1(self) -> dict[str, dict[str, float]]:
        tasks = {"out_of_fold": self.held_out, "dev": self.dev}
        return {name: task.compare(self.rule) for name, task in tasks.items() if task}


def fit_to_strengths(
    run: Run, out_of_fold: Sequence[Scores], dev: Sequence[Scores]
) -> FittedSelection:
    """One person's marks are taken literally if they leave lines plain, or if that fits better."""
    examples, scores = first_corpus(run.held_out, out_of_fold)
    task = SelectionTask.of(examples, scores, run.recipe.passages)
    rule = task.best_rule()
    if not is_crowd_labelled(examples):
        literal = task.best_rule(literal=True)
        plain = sum(not example.shares.any() for example in examples) / len(examples)
        if plain >= _PLAIN_LINES or task.f1(literal) >= task.f1(rule) + _CLEARLY_BETTER_F1:
            rule = literal
    on_dev = SelectionTask.of(run.data.dev, dev, run.recipe.passages) if run.data.dev else None
    return FittedSelection(rule, task, on_dev)


def fit_to_spans(
    run: Run, spans: SpanRecipe, out_of_fold: Sequence[Outputs], dev: Sequence[Outputs]
) -> FittedSelection:
    examples = run.held_out

    def task_of(corpora: Sequence[str]) -> SelectionTask:
        own = [index for index, example in enumerate(examples) if example.corpus in corpora]
        return SelectionTask.of_spans(
            [examples[i] for i in own], [out_of_fold[i] for i in own], spans
        )

    with_phrases = _corpora_with_phrases(examples) or [examples[0].corpus]
    rule = SelectionRule(
        threshold=0, floor=spans.floor, literal=spans.literal, own_joins=spans.literal
    )
    if not spans.literal:
        fitted_on = [name for name in with_phrases if name in spans.fitted_on] or with_phrases
        rule = task_of(fitted_on).with_best_threshold(rule, spans.least_threshold)
    first = task_of([examples[0].corpus])
    write_held_out_lines(run.folder, held_out_lines(first, rule))
    return FittedSelection(
        rule,
        first,
        SelectionTask.of_spans(run.data.dev, dev, spans) if run.data.dev else None,
        [phrase_result(name, task_of([name]), rule) for name in with_phrases],
    )


def _corpora_with_phrases(examples: Sequence[Example]) -> list[str]:
    return list(dict.fromkeys(e.corpus for e in examples if MESSAGE in outputs_taught(e)))
