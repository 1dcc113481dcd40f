"""A model's card: its README.md, made from its report."""

from collections.abc import Iterable, Sequence

from emphasis_core.models.configs import ModelConfig
from training.evaluation.metric import Estimate
from training.evaluation.report import Report
from training.recipes.recipe import Recipe

_CARD = """\
---
language: en
pipeline_tag: token-classification
tags: [emphasis-selection, emphasis-studio]
---

# {name}

An Emphasis Studio model of kind `{kind}`, built on {backbones}. It gives each word of a short
English text its share of the emphasis. Open it with `Emphasizer.load(FOLDER_OR_REPO)`.

## Training data

{texts:,} texts: {data}. None of the texts is stored here.
{teaching}
## Scores

Mean Match_1…4 with 95% bootstrap intervals. Out-of-fold scores are over the training texts, each
predicted by a model that did not train on it. Dev played no part in any choice.

{scores}

Word-level F1 of the selection, against the words that at least half of the annotators marked:

{selection}

## Recipe

```toml
{recipe}```
"""


_TEACHING = """
Training also used model-labelled texts, scored by {teachers}.
Any that came close to a dev text were dropped, and so were outside texts close to a training text.

{sources}
"""
_OUTSIDE_TEACHERS = """
A teacher came from outside this run. If it was trained on these texts, it has seen the held-out
ones, and the out-of-fold scores below are too high.
"""


def render_card(report: Report, recipe: Recipe, config: ModelConfig) -> str:
    scores = [
        [result.name, *(_cell(s["mean"] if s else None) for s in (result.out_of_fold, result.dev))]
        for result in report.results
    ]
    scores += [[f"Gain over {g.over}", _cell(g.out_of_fold), _cell(g.dev)] for g in report.gains]
    f1 = report.selection_f1
    selection = [
        [texts.replace("_", " "), *(f"{v:.1f}" for v in f1[texts].values())] for texts in f1
    ]
    return _CARD.format(
        name=report.results[0].name,
        kind=config.kind,
        backbones=", ".join(dict.fromkeys(f"`{part.backbone}`" for part in recipe.parts)),
        texts=report.texts,
        data=report.data,
        teaching=_teaching(report, recipe),
        scores=markdown_table(["Model", "Out of fold", "Dev"], scores),
        selection=markdown_table(["Texts", *f1["out_of_fold"]], selection),
        recipe=recipe.to_toml(),
    )


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _teaching(report: Report, recipe: Recipe) -> str:
    if not report.unlabelled:
        return ""
    rows = ([s.credit, f"{s.texts:,}", f"{s.dropped:,}"] for s in report.unlabelled)
    return _TEACHING.format(
        teachers=", ".join(f"`{name}`" for name in recipe.teacher_names),
        sources=markdown_table(["Source", "Texts", "Dropped"], rows),
    ) + (_OUTSIDE_TEACHERS if recipe.outside_teachers else "")


def _cell(estimate: Estimate | None) -> str:
    return str(estimate) if estimate else "not measured"
