"""Find or train a member's teachers, and have them score the texts that it learns from."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from emphasis_core.models.catalog import find_model
from emphasis_core.models.protocol import Scores
from emphasis_core.text.passage import Passage
from training.distillation.labels import mean_scores
from training.learning.loop import LearnerMaker
from training.learning.member_folder import write_member
from training.recipes.parts import DistillationRecipe, MemberRecipe
from training.runs.run import Run
from training.runs.trial import Trial

Prepare = Callable[[Run, MemberRecipe], LearnerMaker]


def label_ahead(run: Run, unlabelled: Sequence[Passage]) -> None:
    """Label with the finished models, which need no trial, so that every worker takes a share."""
    for part in (*run.recipe.teachers, *run.recipe.members):
        names = part.teaching.teachers if part.teaching else ()
        outside = [find_model(name) for name in names if not run.recipe.own_teacher(name)]
        if part.teaching and outside:
            mean_scores(outside, _to_score(run, part.teaching, unlabelled), run.announce)


def teachers_scores(
    run: Run,
    teaching: DistillationRecipe,
    unlabelled: Sequence[Passage],
    fold: int | None,
    prepare: Prepare,
) -> dict[Passage, Scores]:
    """A teacher of the same recipe is the one that never saw this fold's held-out texts.

    `prepare` makes its learners.
    """
    with tempfile.TemporaryDirectory() as scratch:

        def folder_of(name: str) -> Path:
            if not (own := run.recipe.own_teacher(name)):
                return find_model(name)
            trial, folder = Trial(run, own.label, 1, {}), Path(scratch, name)
            trial.train_fold(fold, lambda: prepare(run, own))
            write_member(folder, own, [trial.weights(fold)], run.recipe.tagger, "float32")
            return folder

        folders, passages = (
            list(map(folder_of, teaching.teachers)),
            _to_score(run, teaching, unlabelled),
        )
        return dict(zip(passages, mean_scores(folders, passages, run.announce), strict=True))


def _to_score(
    run: Run, teaching: DistillationRecipe, unlabelled: Sequence[Passage]
) -> list[Passage]:
    return [*unlabelled, *(e.passage for e in run.data.train if e.corpus in teaching.corpora)]
