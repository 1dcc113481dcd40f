"""A model's report, and the card that is made from it. Each sentence follows from what was run."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from emphasis_core.files import write_whole
from emphasis_core.models.catalog import DEFAULT_MODEL
from emphasis_core.models.configs import REPORT_FILE, ModelConfig
from training.evaluation.report import PhraseResult, Report, Verdict
from training.recipes.recipe import Recipe

_CARD = """\
---
language: [{languages}]
pipeline_tag: token-classification
tags: [emphasis-selection, emphasis-studio]
---

# {name}

An Emphasis Studio model of kind `{kind}`, built on {backbones}.
It says how strongly each word of a text deserves emphasis, and {phrases}.
Open it with `Emphasizer.load(FOLDER_OR_REPO)`.

## Training data

{data}

## Scores

{scores}

## Recipe

```toml
{recipe}```
"""
_MATCH = """\
Match_m is the part of a model's m best words that are also among the m that were marked most.
These are means of Match_1 to Match_4, with 95% bootstrap intervals. The out-of-fold scores cover
{held_out:,} training texts, each predicted by a fold model that did not train on it."""
_WHOLE_SLIDES = " A whole slide's score is the mean of Match_1, 5 and 10."


def write_report_and_card(
    folder: Path, report: Report, recipe: Recipe, config: ModelConfig
) -> None:
    card = _CARD.format(
        languages=", ".join(f'"{language}"' for language in recipe.languages),
        name=report.results[0].name,
        kind=config.kind,
        backbones=", ".join(dict.fromkeys(f"`{part.backbone}`" for part in recipe.parts)),
        phrases="which phrases carry its message"
        if recipe.spans
        else f"takes its phrases from `{DEFAULT_MODEL}`",
        data="\n\n".join(_data(report, recipe)),
        scores="\n\n".join(filter(None, _scores(report))),
        recipe=recipe.to_toml(),
    )
    write_whole(folder / REPORT_FILE, report.model_dump_json() + "\n")
    write_whole(folder / "README.md", card)


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _data(report: Report, recipe: Recipe) -> Iterator[str]:
    yield f"{report.texts:,} texts: {report.data}. None of the texts is stored here."
    if recipe.folds_trained == 1 and recipe.serving(recipe.parts[0]) == "folds":
        yield f"The model trained on {report.texts - (report.held_out_texts or 0):,} of them."
    if report.unlabelled:
        teachers = ", ".join(f"`{name}`" for name in recipe.teacher_names)
        yield f"Training also used model-labelled texts, scored by {teachers}."
        if recipe.unlabelled.sources:
            yield "Outside texts that came close to a training text were dropped."
        if report.dev_fingerprint:
            yield "Any text that came close to a dev text was dropped."
        rows = ([s.credit, f"{s.texts:,}", f"{s.dropped:,}"] for s in report.unlabelled)
        yield markdown_table(["Source", "Texts", "Dropped"], rows)


def _scores(report: Report) -> Iterator[str]:
    if report.phrases:
        yield markdown_table(*PhraseResult.table(report.phrases))
        yield f"{PhraseResult.METHOD} {report.caveats.phrases}".strip()
    yield _MATCH.format(held_out=report.held_out_texts or report.texts)
    yield _match_table(report)
    yield report.caveats.held_out
    yield report.caveats.dev
    if report.corpora:
        has_slides = any(result.corpus.endswith(", whole") for result in report.corpora)
        yield f"By corpus, beside picking the longest words.{_WHOLE_SLIDES if has_slides else ''}"
        header = ["Corpus", "Split", "Texts", "Model", "Longest word"]
        yield markdown_table(header, (result.cells for result in report.corpora))
    if report.verdict:
        yield markdown_table(Verdict.HEADER, (each.cells for each in report.verdict.contestants))
        yield str(report.verdict)
    yield (
        "Word-level F1 of the selection, against the words that at least half of the annotators "
        "marked:"
    )
    f1 = report.selection_f1
    rows = ([texts.replace("_", " "), *(f"{v:.1f}" for v in f1[texts].values())] for texts in f1)
    yield markdown_table(["Texts", *next(iter(f1.values()))], rows)
    if "out_of_fold" in f1 and not report.phrases:
        yield "The rule was fitted on the out-of-fold scores, which flatters that row a little."


def _match_table(report: Report) -> str:
    """It has a column for dev only if there was one."""
    estimates = {
        result.name: [own["mean"] if own else None for own in (result.out_of_fold, result.dev)]
        for result in report.results
    } | {f"Gain over {gain.over}": [gain.out_of_fold, gain.dev] for gain in report.gains}
    header = ["Model", "Out of fold", "Dev"] if report.dev_fingerprint else ["Model", "Out of fold"]
    rows = (
        [name, *(str(each or "not measured") for each in pair)][: len(header)]
        for name, pair in estimates.items()
        if any(pair)
    )
    return markdown_table(header, rows)
