"""Set a run beside chance and the shipped `fast`, on the same held-out texts, and judge it.

Match alone can mislead here. Its ties all count, so with one marked word a line, Match_2 to Match_4
are 100 for any order at all. Average precision has no such hole.
"""

from collections.abc import Sequence

import numpy as np

from emphasis_core.models.catalog import DEFAULT_MODEL, find_model
from emphasis_core.models.configs import read_config
from emphasis_core.models.protocol import Scores, estimate_strengths, normalize
from emphasis_core.models.settings import SelectionRule
from emphasis_core.models.spans import strengths
from emphasis_core.reading.reader import default_span_model
from training.data.corpora import CORPORA
from training.data.example import Example
from training.evaluation.corpora import average_precisions, text_matches
from training.evaluation.metric import Matches
from training.evaluation.report import HeldOutScores, Verdict
from training.evaluation.scoring import by_example
from training.evaluation.selection import SelectionTask

_RANDOM_ORDERS = 20
# The best of several trials is a little above chance by luck alone.
_POINTS_ABOVE_CHANCE = 5


def judge(
    examples: Sequence[Example], scores: Sequence[Scores], task: SelectionTask, rule: SelectionRule
) -> Verdict:
    """`task` holds these examples and scores, and `rule` is the run's own."""
    folder, draws = find_model(DEFAULT_MODEL), np.random.default_rng(0)
    is_new_to_shipped = examples[0].corpus not in CORPORA
    orders = [
        [estimate_strengths(normalize(draws.random(len(own)))) for own in scores]
        for _ in range(_RANDOM_ORDERS)
    ]
    entries: dict[str, tuple[Sequence[Sequence[Scores]], tuple[float, float]]] = {
        "This model": ([scores], task.precision_and_recall(rule)),
    }
    if is_new_to_shipped:
        model = default_span_model()
        outputs = by_example(model.outputs, examples)
        its_task = SelectionTask.of_spans(examples, outputs, model.settings)
        entries[DEFAULT_MODEL] = (
            [[strengths(own, model.settings) for own in outputs]],
            its_task.precision_and_recall(read_config(folder).selection),
        )
    entries["Chance"] = (orders, task.chance_precision_and_recall(rule))
    precisions, contestants = [], []
    for name, (tries, (precision, recall)) in entries.items():
        precisions.append(_mean([average_precisions(examples, own) for own in tries]))
        contestants.append(
            HeldOutScores(
                name=name,
                match=round(_mean([text_matches(examples, own) for own in tries]).mean, 1),
                average_precision=precisions[-1].estimates()["mean"],
                precision=precision,
                recall=recall,
            )
        )
    ours, *theirs, chance = precisions
    return Verdict(
        contestants=contestants,
        beats_chance=ours.gain_over(chance).low > _POINTS_ABOVE_CHANCE,
        gain_over_shipped=ours.gain_over(theirs[0]) if theirs else None,
    )


def _mean(tries: Sequence[Matches]) -> Matches:
    return Matches(np.mean([each.by_text for each in tries], axis=0), tries[0].depths)
