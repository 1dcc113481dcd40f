"""Turn a shipped fusion back into a run, which then trains only what its folder does not hold.

`python -m training.packaging.restore distfuse DIR`, then `emphasis train distfuse --out DIR`. Each
stored fold model scores its held-out texts anew, on the vectors that the preset now asks for. A
refit is kept too, but its fold models were not, so they are trained again for their scores.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

from emphasis_core.models.catalog import find_model
from emphasis_core.models.configs import WEIGHTS_FILE, member_folder
from emphasis_core.networks.weights import Weights, load_weights, split_folds, under
from training.data.sources import read_corpora
from training.evaluation.report import Report, read_report
from training.learning.encoding import EncodedCorpus
from training.learning.member import MemberLearner
from training.recipes.loading import load_recipe
from training.recipes.parts import MemberRecipe
from training.runs.run import Run
from training.runs.trial import Trial
from training.search.storage import open_storage
from training.search.study import Search


def restore(run: Run, folder: Path, report: Report) -> None:
    run.begin()
    storage = open_storage(run, None)
    for part in run.recipe.members:
        search = Search(run, part, storage)
        records = {t.number: t for t in report.trials if t.backbone == part.label}
        kept = [
            (
                Trial(run, part.label, member.trial, records[member.trial].parameters),
                split_folds(load_weights(member_folder(folder, member.name) / WEIGHTS_FILE)),
            )
            for member in report.members
            if member.backbone == part.label
        ]
        if run.recipe.serving(part) == "refit":
            for trial, (weights,) in kept:
                trial.store_fold(None, weights, [])
        elif part.tuning == "frozen" and not search.records():
            _score_folds(run, part, kept)
            search.adopt(list(records.values()))


def _score_folds(run: Run, part: MemberRecipe, kept: Sequence[tuple[Trial, list[Weights]]]) -> None:
    run.announce("scoring the stored fold models", part.label)
    corpus = EncodedCorpus(part, run.data.train, run.recipe.tagger)
    for trial, folds in kept:
        learner = MemberLearner(part.with_parameters(trial.parameters), corpus)
        for fold, weights in enumerate(folds, start=1):
            learner.head.load_state_dict(under("head", weights))
            trial.store_fold(fold, weights, learner.predict(run.split(fold).held_out))
        run.announce(f"trial {trial.number} scores {trial.score():.2f}", part.label)


if __name__ == "__main__":
    preset, out = sys.argv[1:]
    recipe, shipped = load_recipe(preset), find_model(preset)
    if stored := read_report(shipped):
        restore(Run.open(Path(out), recipe, read_corpora(recipe.corpora), print), shipped, stored)
