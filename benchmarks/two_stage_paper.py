"""Reproduce the two-stage paper's six dev results at its size. Run it again to resume.

The paper gives no epoch counts. Each stage first trains on four fifths of train, the best epoch on
the other fifth is noted, and the stage then trains afresh on all of train for that many.
"""

import argparse
import json
import sys
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from emphasis_core.files import write_whole
from emphasis_core.models.settings import LayerRange, RankerSettings
from emphasis_core.networks.backbone import Backbone
from training.data.corpus import read_corpus
from training.data.example import Example
from training.data.folds import make_folds
from training.data.shared_tasks import QUOTES
from training.evaluation.metric import Matches
from training.learning.features import frozen_features
from training.learning.loop import Progress
from training.learning.two_stage import TwoStageLearner
from training.packaging.card import markdown_table
from training.recipes.parts import TwoStageRecipe

BACKBONE = "FacebookAI/roberta-large-mnli"
REVISION = "2a8f12d27941090092df78e4ba6f0928eb5eac98"
FIRST_EPOCHS, SECOND_EPOCHS = 20, 5
SEEDS = 5

# The name, the paper's score, the first layer read, and the contexts before, between and after.
SETTINGS: list[tuple[str, float, int, tuple[bool, bool, bool] | None]] = [
    ("Stage one, layers 17–24", 77.0, 17, None),
    ("Stage one, layers 21–24", 75.7, 21, None),
    ("Re-ranked, all contexts", 78.6, 17, (True, True, True)),
    ("Re-ranked, before and after only", 74.7, 17, (True, False, True)),
    ("Re-ranked, between only", 78.6, 17, (False, True, False)),
    ("Re-ranked, no context", 78.2, 17, (False, False, False)),
]


class Experiment:
    """The training texts come first in `examples` and `features`, then the dev texts."""

    def __init__(self, examples: Sequence[Example], features: Sequence[Tensor], train: int) -> None:
        self.examples, self.features = examples, features
        self.train, self.dev = list(range(train)), list(range(train, len(examples)))
        self.split = make_folds(examples[:train], 5, seed=0)[0]

    def run(self, contexts: tuple[bool, bool, bool] | None) -> dict[str, Any]:
        switches = dict(zip(("before", "between", "after"), contexts or (False,) * 3, strict=True))
        recipe = TwoStageRecipe(
            backbone=BACKBONE,
            ranker=RankerSettings.model_validate(switches),
            first_epochs=FIRST_EPOCHS,
            second_epochs=SECOND_EPOCHS,
        )
        first = self._best_epoch(recipe, TwoStageLearner.fit_first)
        recipe = recipe.model_copy(update={"first_epochs": first})
        epochs = [first]
        if contexts:
            second = self._best_epoch(recipe, _fit_second)
            recipe = recipe.model_copy(update={"second_epochs": second})
            epochs.append(second)
        learner = self._learner(recipe)
        list((_fit_second if contexts else TwoStageLearner.fit_first)(learner, self.train))
        return {"epochs": epochs, "dev": self._matches(learner, self.dev).by_text.tolist()}

    def spread(self, epochs: int) -> dict[str, list[float]]:
        """Stage one's dev scores over seeds, at the paper's constant rate and at a decaying one."""
        scores: dict[str, list[float]] = {"constant": [], "decaying": []}
        for rate, seed in product(scores, range(SEEDS)):
            recipe = TwoStageRecipe(
                backbone=BACKBONE,
                ranker=RankerSettings(hidden_sizes=(1,)),  # The second stage is not used.
                first_epochs=epochs,
                decay=rate == "decaying",
            )
            learner = self._learner(recipe, seed)
            list(learner.fit_first(self.train))
            scores[rate].append(round(self._matches(learner, self.dev).mean, 1))
        return scores

    def _best_epoch(
        self,
        recipe: TwoStageRecipe,
        fit: Callable[[TwoStageLearner, Sequence[int]], Progress],
    ) -> int:
        learner, scores = self._learner(recipe), []
        for loss in fit(learner, self.split.train):
            scores.append(self._matches(learner, self.split.held_out).mean)
            print(
                f"epoch {len(scores)}: loss {loss:.4f}, held out {scores[-1]:.1f}", file=sys.stderr
            )
        return int(np.argmax(scores)) + 1

    def _learner(self, recipe: TwoStageRecipe, seed: int = 0) -> TwoStageLearner:
        torch.manual_seed(seed)
        return TwoStageLearner(recipe, self.features, self.examples)

    def _matches(self, learner: TwoStageLearner, texts: Sequence[int]) -> Matches:
        return Matches.of([self.examples[text].shares for text in texts], learner.predict(texts))


def _fit_second(learner: TwoStageLearner, texts: Sequence[int]) -> Progress:
    list(learner.fit_first(texts))
    return learner.fit_second(texts)


def _experiment(first_layer: int) -> Experiment:
    train, dev = (read_corpus(QUOTES.file(name)) for name in ("train.txt", "dev.txt"))
    backbone, reading = Backbone(BACKBONE, REVISION), LayerRange(layers=(first_layer, 24))
    features = [
        vectors
        for examples in (train, dev)
        for vectors in frozen_features(backbone, reading, [e.passage for e in examples])
    ]
    return Experiment(train + dev, features, len(train))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="a folder for finished settings")
    folder = parser.parse_args().out
    folder.mkdir(parents=True, exist_ok=True)
    rows, stage_one = [], None
    for number, (name, published, first_layer, contexts) in enumerate(SETTINGS):
        path = folder / f"setting-{number}.json"
        if not path.exists():
            print(name, file=sys.stderr)
            write_whole(path, json.dumps(_experiment(first_layer).run(contexts)))
        result = json.loads(path.read_bytes())
        matches = Matches(np.array(result["dev"]))
        stage_one = stage_one or matches
        chosen = " + ".join(map(str, result["epochs"]))
        gain = str(matches.gain_over(stage_one)) if number else ""
        rows.append([name, str(published), str(matches.estimates()["mean"]), gain, chosen])
    print(markdown_table(["Setting", "Paper", "Ours", "Against the first row", "Epochs"], rows))
    if not (path := folder / "spread.json").exists():
        (epochs,) = json.loads((folder / "setting-0.json").read_bytes())["epochs"]
        write_whole(path, json.dumps(_experiment(17).spread(epochs)))
    for rate, scores in json.loads(path.read_bytes()).items():
        print(
            f"The first row over {SEEDS} seeds, {rate} rate: {scores}, mean {np.mean(scores):.1f}"
        )


if __name__ == "__main__":
    main()
