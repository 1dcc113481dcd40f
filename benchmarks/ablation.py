"""What each backbone adds to a fusion, held out: `python -m benchmarks.ablation PRESET RUN`.

The weights are fitted again without it, fold by fold, and the two fusions are paired text by text.
"""

import sys
from pathlib import Path

from emphasis_core.models.protocol import Scores
from training.data.sources import read_corpora
from training.evaluation.corpora import headline_matches
from training.evaluation.metric import Matches
from training.learning.fusion import cross_validate_fusion
from training.packaging.card import markdown_table
from training.recipes.loading import load_recipe
from training.runs.run import Run
from training.search.storage import open_storage
from training.search.study import Search


def main(preset: str, folder: str) -> None:
    recipe = load_recipe(preset)
    run = Run.open(Path(folder), recipe, read_corpora(recipe.corpora), print)
    storage = open_storage(run, None)
    members: dict[str, tuple[str, list[Scores]]] = {
        f"{part.label}-{rank}": (part.label, trial.out_of_fold())
        for part in recipe.members
        for rank, trial in enumerate(Search(run, part, storage).best(), start=1)
    }

    def fused(without: str | None = None) -> Matches:
        kept = {name: own for name, (backbone, own) in members.items() if backbone != without}
        texts = [dict(zip(kept, own, strict=True)) for own in zip(*kept.values(), strict=True)]
        scores = cross_validate_fusion(texts, run.held_out, recipe.fusion, recipe.seed)
        return headline_matches(run.held_out, scores)

    whole, rows = fused(), []
    for part in recipe.members:
        rest = fused(without=part.label)
        rows.append([part.label, f"{rest.mean:.2f}", whole.gain_over(rest).signed])
    print(f"With every backbone: {whole.mean:.2f}\n")
    print(markdown_table(["Backbone", "Without it", "It adds"], rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
