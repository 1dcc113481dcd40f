"""Make the learners for one part of a recipe, reading its backbone only when a fold needs it."""

from collections.abc import Callable, Mapping

from emphasis_core.models.backbone import Backbone
from training.features import frozen_features
from training.loop import Learner
from training.members.learner import Material, MemberLearner
from training.recipe import MemberRecipe, TwoStageRecipe
from training.run import Run
from training.two_stage.learner import TwoStageLearner

LearnerMaker = Callable[[Mapping[str, float]], Learner]


def prepare_learners(run: Run, part: MemberRecipe | TwoStageRecipe) -> LearnerMaker:
    """Do the work that all trials share. The result makes a learner from a trial's parameters."""
    run.announce("loading the backbone and reading the texts", part.label)
    examples = run.data.train
    if isinstance(part, TwoStageRecipe):
        backbone = Backbone(part.backbone, part.revision)
        features = frozen_features(
            backbone, part.reading, [example.passage for example in examples]
        )
        return lambda _: TwoStageLearner(part, features, examples)
    material = Material(part, examples, run.recipe.tagger)
    return lambda parameters: MemberLearner(part.with_parameters(parameters), material)
