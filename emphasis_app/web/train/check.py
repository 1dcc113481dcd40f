"""The work behind Check. In a worker process it can be cancelled, and the server needs no torch."""

from training.data.sources import Data, read_corpora
from training.recipes.recipe import Recipe


def read_and_time(recipe: Recipe, own: Data | None) -> tuple[Data, float]:
    from training.jobs.estimate import estimate_seconds

    data = own or read_corpora(recipe.corpora)
    return data, estimate_seconds(recipe, data.train)
