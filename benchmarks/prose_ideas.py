"""Ways to train `prose`, on the same held-out slides. It resumes, as any run does."""

import sys
from argparse import ArgumentParser
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from training.data.folds import Split
from training.data.sources import read_corpora
from training.evaluation.corpora import matches_by_corpus
from training.packaging.card import markdown_table
from training.recipes.loading import load_recipe
from training.runs.run import Run
from training.runs.trial import Trial
from training.search.learners import prepare_learners

RECIPE = Path(__file__).parent / "recipes" / "prose-ideas.toml"
SLIDES_ONLY = "slides-only"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--folds", type=int, default=1)
    parser.add_argument("names", nargs="*", help=f"of the recipe's members, or {SLIDES_ONLY}")
    options = parser.parse_args()
    recipe = load_recipe(RECIPE)
    run = Run.open(
        options.out, recipe, read_corpora(recipe.corpora), partial(print, file=sys.stderr)
    )
    parts, rows = {part.label: part for part in recipe.members}, []
    for name in options.names or [SLIDES_ONLY, *parts]:
        own = _without_business(run) if name == SLIDES_ONLY else run
        trial = Trial(own, name, 1, {})
        learners = cache(partial(prepare_learners, own, parts.get(name, parts["plain"])))
        for fold in range(1, options.folds + 1):
            trial.train_fold(fold, learners)
        scores = trial.out_of_fold(options.folds)
        found = matches_by_corpus(run.held_out[: len(scores)], scores)
        rows.append([name, *(str(matches.estimates()["mean"]) for matches in found.values())])
    print(markdown_table(["Recipe", *found], rows))


def _without_business(run: Run) -> Run:
    """The business lines are still held out and scored, but never learnt from."""
    slides = {index for index, example in enumerate(run.data.train) if example.slide}
    splits = [Split([i for i in s.train if i in slides], s.held_out) for s in run.splits]
    return replace(run, splits=splits)


if __name__ == "__main__":
    main()
