"""Make the learners for one part of a recipe, reading its backbone only when a fold needs it."""

from collections.abc import Callable

from emphasis_core.models.backbone import Backbone
from training.features import frozen_features
from training.loop import LearnerMaker
from training.members.learner import MemberLearner
from training.members.material import Lesson, Material
from training.recipe import Part, TeachingRecipe, TwoStageRecipe
from training.run import Run
from training.teaching.teachers import teachers_scores
from training.teaching.unlabelled import unlabelled_texts
from training.two_stage.learner import TwoStageLearner


def prepare_learners(run: Run, part: Part) -> LearnerMaker:
    """Do the work that all trials and folds share."""
    run.announce("loading the backbone and reading the texts", part.label)
    examples = run.data.train
    if isinstance(part, TwoStageRecipe):
        backbone = Backbone(part.backbone, part.revision)
        features = frozen_features(
            backbone, part.reading, [example.passage for example in examples]
        )
        return lambda _parameters, _fold: TwoStageLearner(part, features, examples)
    material = Material(part, examples, run.recipe.tagger)
    taught = _prepare_teaching(run, part.teaching, material) if part.teaching else lambda _: []
    return lambda parameters, fold: MemberLearner(
        part.with_parameters(parameters), material, taught(fold)
    )


def _prepare_teaching(
    run: Run, teaching: TeachingRecipe, material: Material
) -> Callable[[int | None], list[Lesson]]:
    texts = unlabelled_texts(run)
    lessons = material.lessons(texts.passages)

    def taught(fold: int | None) -> list[Lesson]:
        scores = teachers_scores(run, teaching.teachers, texts.passages, fold, prepare_learners)
        return [lessons[i].scored(scores[i]) for i in texts.apart_from(run.split(fold).held_out)]

    return taught
