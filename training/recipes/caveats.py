"""What a reader must know of a recipe's figures. A report keeps it, and prints it beside them."""

from emphasis_core.models.catalog import SHIPPED_MODELS
from emphasis_core.strict_model import StrictModel
from training.recipes.loading import load_recipe
from training.recipes.recipe import Recipe


class Caveats(StrictModel):
    """Whole sentences, by the texts that a figure was measured on."""

    held_out: str = ""
    dev: str = ""
    phrases: str = ""


def caveats_of(recipe: Recipe, has_quotes_dev: bool) -> Caveats:
    dev = phrases = ""
    if has_quotes_dev and recipe in map(load_recipe, SHIPPED_MODELS):
        dev = "No label of dev was trained or fitted on, but dev scores influenced the recipe."
    if recipe.spans and recipe.spans.crowd == "slides":
        dev = "It is made for slides and documents, and these texts are quotes."
    if recipe.spans and not recipe.spans.literal:
        phrases = "The threshold was fitted on these texts, which flatters F1 a little."
    return Caveats(held_out=" ".join(held_out_caveats(recipe)), dev=dev, phrases=phrases)


def held_out_caveats(recipe: Recipe) -> list[str]:
    sentences = []
    if recipe.outside_teachers:
        sentences.append(
            "It also learnt from other models' scores. If those were trained on these texts, as "
            "the shipped ones were on the quotes, the held-out scores are too high."
        )
    if any(recipe.trials_of(part) > 1 for part in recipe.parts):
        sentences.append("The search chose by the held-out scores, which flatters them a little.")
    refitted = [part.label for part in recipe.parts if recipe.serving(part) == "refit"]
    if refitted:
        whose = f" of {', '.join(refitted)}" if len(refitted) < len(recipe.parts) else ""
        sentences.append(
            f"The final weights{whose} were trained again on all the texts, so the held-out "
            "scores are those of the fold models."
        )
    return sentences
