"""A model's card: its README.md, made from its report."""

from collections.abc import Iterable, Sequence

from emphasis_core.models.folder import ModelConfig
from training.metric import Estimate
from training.recipe import Recipe
from training.results.report import Report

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
        scores=markdown_table(["Model", "Out of fold", "Dev"], scores),
        selection=markdown_table(["Texts", *f1["out_of_fold"]], selection),
        recipe=recipe.to_toml(),
    )


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _cell(estimate: Estimate | None) -> str:
    return str(estimate) if estimate else "not measured"
