"""A preset in miniature: its own settings, on tiny backbones."""

from training.recipes.loading import load_recipe, parse_recipe

FAMILY_OF_NAME = {"t5": "t5", "gpt2": "gpt2", "roberta": "roberta", "": "bert"}


def miniature(preset, tiny, teacher):
    fields = load_recipe(preset).model_dump(mode="json", exclude_none=True) | {"folds": 2}
    fields["search"] |= {"trials": min(2, fields["search"]["trials"]), "keep": 1}
    fields["members"] = fields["members"][:2] + fields["members"][2:][-1:]
    for number, part in enumerate(fields["members"] or [fields["two_stage"]]):
        family = next(own for name, own in FAMILY_OF_NAME.items() if name in part["backbone"])
        part |= {"backbone": str(tiny(family)), "revision": None, "reading": {"layers": [1, 2]}}
        if "epochs" in part:
            part["first_tuned_layer"] = min(part["first_tuned_layer"], 1)
            part |= {"epochs": min(part["epochs"], 2), "name": f"{family}-{number}"}
        if "teaching" in part:
            part["teaching"] |= {"teachers": [str(teacher)]}
    return parse_recipe(fields, preset)
