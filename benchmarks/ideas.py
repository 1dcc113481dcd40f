"""What each idea is worth out of fold, by a paired bootstrap. It resumes, as any run does."""

import re
import sys
from argparse import ArgumentParser
from functools import cache, partial
from pathlib import Path

from benchmarks.idea_list import IDEAS, Fused, System
from emphasis_core.models.protocol import Scores
from training.data.corpora import QUOTES
from training.data.sources import read_data
from training.evaluation.metric import Matches
from training.learning.fusion import cross_validate_fusion
from training.packaging.card import markdown_table
from training.recipes.loading import load_recipe
from training.recipes.parts import Part
from training.runs.run import Run
from training.runs.trial import Trial
from training.search.learners import prepare_learners
from training.search.storage import open_storage
from training.search.study import Search

RECIPE = Path(__file__).parent / "recipes" / "ideas.toml"


class Bench:
    """Runs on the same folds, each trained when it is first asked for."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._data = folder, read_data(QUOTES.file("train.txt"))
        self._ideas = self._open("ideas", RECIPE)
        self._kept = cache(self._kept_trials)

    def matches(self, system: System, folds: int) -> Matches:
        scores = (
            self._fused(system, folds) if isinstance(system, Fused) else self._member(system, folds)
        )
        return Matches.of([e.shares for e in self._ideas.held_out[: len(scores)]], scores)

    def _member(self, name: str, folds: int) -> list[Scores]:
        preset, _, member = name.rpartition("/")
        trial = self._kept(preset)[member] if preset else Trial(self._ideas, name, 1, {})
        (part,) = (part for part in trial.run.recipe.parts if part.label == trial.backbone)
        learners = cache(partial(prepare_learners, trial.run, part))
        for fold in range(1, folds + 1):
            trial.train_fold(fold, learners)
        return trial.out_of_fold(folds)

    def _fused(self, system: Fused, folds: int) -> list[Scores]:
        names = [*(f"distfuse/{name}" for name in self._kept("distfuse")), *system.added]
        names = [name for name in names if name not in system.without]
        by_member = [self._member(name, folds) for name in names]
        keys = [name.replace("/", "-") for name in names]
        by_text = [dict(zip(keys, text, strict=True)) for text in zip(*by_member, strict=True)]
        recipe = load_recipe("distfuse")
        fusion = recipe.fusion.model_copy(update={"sharpen": system.sharpen})
        examples = self._ideas.held_out[: len(by_text)]
        return cross_validate_fusion(by_text, examples, fusion, recipe.seed)

    def _kept_trials(self, preset: str) -> dict[str, Trial]:
        run = self._open(preset, preset)
        return {
            f"{part.label}-{rank}": trial
            for part in run.recipe.parts
            for rank, trial in enumerate(_best_trials(run, part), start=1)
        }

    def _open(self, name: str, recipe: str | Path) -> Run:
        report = partial(print, file=sys.stderr)
        run = Run.open(self._folder / name, load_recipe(recipe), self._data, report)
        run.begin()
        return run


def _best_trials(run: Run, part: Part) -> list[Trial]:
    """With nothing to search, nothing is trained yet: an idea may need only one of the folds."""
    if run.recipe.trials_of(part) == 1:
        return [Trial(run, part.label, 1, {})]
    search = Search(run, part, open_storage(run, None))
    search.work()
    return search.best()


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="holds a run for each preset used"
    )
    parser.add_argument("--only", default="", metavar="PATTERN", help="of the ideas' names")
    arguments = parser.parse_args()
    matches, rows = cache(Bench(arguments.out).matches), []
    for idea in (idea for idea in IDEAS if re.search(arguments.only, idea.name)):
        before, after = (matches(system, idea.folds) for system in (idea.before, idea.after))
        gain = after.gain_over(before)
        figures = (f"{before.mean:.1f}", f"{after.mean:.1f}")
        interval = f"{gain.value:+z.2f} ({gain.low:+z.2f} to {gain.high:+z.2f})"
        rows.append([idea.name, idea.tried_on, str(idea.folds), *figures, interval])
    print(markdown_table(["Idea", "Tried on", "Folds", "Without", "With", "Gain"], rows))


if __name__ == "__main__":
    main()
