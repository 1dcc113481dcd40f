"""What each idea is worth out of fold, by a paired bootstrap. It resumes, as any run does.

The members are those of recipes/ideas.toml. Dev is never scored.
"""

import sys
from argparse import ArgumentParser
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchmarks.idea_list import IDEAS, Fused, System
from emphasis_core.models.protocol import Scores
from training.data.download import corpus_file
from training.data.sources import read_data
from training.fusion import cross_validate_fusion
from training.learners import prepare_learners
from training.metric import Matches
from training.pipeline import train
from training.recipe import load_recipe
from training.results.card import markdown_table
from training.run import Run
from training.search.storage import open_storage
from training.search.study import Search
from training.search.trial import Trial

RECIPE = Path(__file__).parent / "recipes" / "ideas.toml"


@dataclass(frozen=True)
class Bench:
    """Three runs on the same folds."""

    ideas: Run
    shipped: Run
    two_stage: Run

    def matches(self, system: System, folds: int) -> Matches:
        if isinstance(system, Fused):
            scores = self._fused(system, folds)
        else:
            scores = self._member(system, folds)
        return Matches.of([e.shares for e in self.ideas.held_out[: len(scores)]], scores)

    def _member(self, name: str, folds: int) -> list[Scores]:
        if name == "two-stage":
            return _kept_trials(self.two_stage)["two-stage-1"].out_of_fold(folds)
        (part,) = (part for part in self.ideas.recipe.members if part.label == name)
        trial, learners = Trial(self.ideas, name, 1, {}), cache(lambda: prepare_learners(self.ideas, part))
        for fold in range(1, folds + 1):
            trial.train_fold(fold, learners)
        return trial.out_of_fold(folds)

    def _fused(self, system: Fused, folds: int) -> list[Scores]:
        members = {
            name: trial.out_of_fold(folds)
            for name, trial in _kept_trials(self.shipped).items()
            if trial.backbone in system.shipped
        }
        members |= {f"added {name}": self._member(name, folds) for name in system.added}
        by_text = [dict(zip(members, s, strict=True)) for s in zip(*members.values(), strict=True)]
        recipe = self.shipped.recipe
        fusion = recipe.fusion.model_copy(update={"sharpen": system.sharpen})
        examples = self.ideas.held_out[: len(by_text)]
        return cross_validate_fusion(by_text, examples, fusion, recipe.seed)


def _kept_trials(run: Run) -> Mapping[str, Trial]:
    train(run)
    storage = open_storage(run, None)
    return {
        f"{part.label}-{rank}": trial
        for part in run.recipe.parts
        for rank, trial in enumerate(Search(run, part, storage).best(), start=1)
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="DIR",
        help="holds the runs ideas, shipped and two-stage, which are trained if need be",
    )
    folder, data = parser.parse_args().out, read_data(corpus_file("train.txt"))

    def open_run(name: str, recipe: str | Path) -> Run:
        return Run.open(folder / name, load_recipe(recipe), data, lambda e: print(e, file=sys.stderr))

    bench = Bench(open_run("ideas", RECIPE), *(open_run(n, n) for n in ("shipped", "two-stage")))
    rows = []
    for idea in IDEAS:
        before, after = (bench.matches(system, idea.folds) for system in (idea.before, idea.after))
        gain = after.gain_over(before)
        figures = (f"{before.mean:.1f}", f"{after.mean:.1f}")
        interval = f"{gain.value:+.2f} ({gain.low:+.2f} to {gain.high:+.2f})"
        rows.append([idea.name, idea.tried_on, str(idea.folds), *figures, interval])
    print(markdown_table(["Idea", "Tried on", "Folds", "Without", "With", "Gain"], rows))


if __name__ == "__main__":
    main()
