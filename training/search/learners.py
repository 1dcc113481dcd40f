"""Make the learners for one part of a recipe, reading its backbone only when a fold needs it."""

from collections.abc import Mapping

from emphasis_core.models.protocol import Scores
from emphasis_core.models.spans import QUOTES
from emphasis_core.networks.backbone import Backbone
from emphasis_core.text.passage import Passage
from training.data.targets import TargetText
from training.distillation.teachers import teachers_scores
from training.distillation.unlabelled import unlabelled_texts
from training.learning.encoding import EncodedCorpus
from training.learning.features import frozen_features
from training.learning.loop import Learner, LearnerMaker
from training.learning.member import MemberLearner
from training.learning.spans import SpanLearner
from training.learning.two_stage import TwoStageLearner
from training.recipes.parts import MemberRecipe, Part, TwoStageRecipe
from training.runs.run import Run


def prepare_learners(run: Run, part: Part) -> LearnerMaker:
    """Do the work that all trials and folds share."""
    run.announce("loading the backbone and reading the texts", part.label)
    if not isinstance(part, TwoStageRecipe):
        return _span_learners(run, part) if run.recipe.spans else _member_learners(run, part)
    examples, backbone = run.data.train, Backbone(part.backbone, part.revision)
    features = frozen_features(backbone, part.reading, [example.passage for example in examples])
    return lambda _parameters, _fold: TwoStageLearner(part, features, examples)


def _member_learners(run: Run, part: MemberRecipe) -> LearnerMaker:
    corpus = EncodedCorpus(part, run.data.train, run.recipe.tagger)

    def make(parameters: Mapping[str, float], fold: int | None) -> Learner:
        passages, scores = _teacher_labelled(run, part, fold)
        encoded = zip(corpus.encoded(passages), passages, strict=True) if passages else ()
        taught = [text.scored(scores[passage]) for text, passage in encoded]
        return MemberLearner(part.with_parameters(parameters), corpus, taught)

    return make


def _span_learners(run: Run, part: MemberRecipe) -> LearnerMaker:
    backbone = Backbone(part.backbone, part.revision)

    def make(parameters: Mapping[str, float], fold: int | None) -> Learner:
        passages, scores = _teacher_labelled(run, part, fold)
        taught = [TargetText.unlabelled(p.tokens).with_target(QUOTES, scores[p]) for p in passages]
        member = part.with_parameters(parameters)
        return SpanLearner(run.recipe, member, backbone, run.data.train, scores, taught)

    return make


def _teacher_labelled(
    run: Run, part: MemberRecipe, fold: int | None
) -> tuple[list[Passage], dict[Passage, Scores]]:
    """The unlabelled passages that a fold may learn from, and all that the teachers scored."""
    if not part.teaching:
        return [], {}
    texts = unlabelled_texts(run)
    scores = teachers_scores(run, part.teaching, texts.passages, fold, prepare_learners)
    return [texts.passages[index] for index in texts.apart_from(run.split(fold).held_out)], scores
