"""Make the learners for one part of a recipe, reading its backbone only when a fold needs it."""

from collections.abc import Callable

from emphasis_core.networks.backbone import Backbone
from training.distillation.teachers import teachers_scores
from training.distillation.unlabelled import unlabelled_texts
from training.learning.encoding import EncodedCorpus, EncodedText
from training.learning.features import frozen_features
from training.learning.loop import LearnerMaker
from training.learning.member import MemberLearner
from training.learning.two_stage import TwoStageLearner
from training.recipes.parts import DistillationRecipe, Part, TwoStageRecipe
from training.runs.run import Run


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
    corpus = EncodedCorpus(part, examples, run.recipe.tagger)
    taught = _prepare_teaching(run, part.teaching, corpus) if part.teaching else lambda _: []
    return lambda parameters, fold: MemberLearner(
        part.with_parameters(parameters), corpus, taught(fold)
    )


def _prepare_teaching(
    run: Run, teaching: DistillationRecipe, corpus: EncodedCorpus
) -> Callable[[int | None], list[EncodedText]]:
    texts = unlabelled_texts(run)
    encoded = corpus.encoded(texts.passages)

    def taught(fold: int | None) -> list[EncodedText]:
        scores = teachers_scores(run, teaching.teachers, texts.passages, fold, prepare_learners)
        return [encoded[i].scored(scores[i]) for i in texts.apart_from(run.split(fold).held_out)]

    return taught
