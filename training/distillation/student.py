"""Give a recipe other teachers, or other unlabelled texts."""

from collections.abc import Sequence

from emphasis_core.errors import EmphasisError
from training.recipes.loading import parse_recipe
from training.recipes.recipe import Recipe


def student_recipe(recipe: Recipe, teachers: Sequence[str], sources: Sequence[str]) -> Recipe:
    """Whichever of `teachers` and `sources` is empty stays as the recipe has it."""
    if recipe.system not in ("member", "spans"):
        raise EmphasisError(
            f"A student is one member, and this recipe is a {recipe.system} system. "
            'Use the preset student, or a recipe with system = "member".'
        )
    fields = recipe.model_dump(mode="json")
    (student,) = fields["members"]
    if teachers:
        student["teaching"] = (student["teaching"] or {}) | {"teachers": teachers}
        fields["teachers"] = []
        if recipe.members[0].label in teachers:  # Else the name would mean the student itself.
            student["name"] = "student"
    elif not student["teaching"]:
        raise EmphasisError("This recipe has no teachers. Name a model with --teacher.")
    if sources:
        fields["unlabelled"]["sources"] = sources
    return parse_recipe(fields, "The student")
