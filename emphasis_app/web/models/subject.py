"""The first sentences of the tab: the chosen model, on the texts that it is for."""

from emphasis_app.web.models.parts import caveat, question
from emphasis_core.models.catalog import SHIPPED_MODELS
from training.analysis.conclusions import listed
from training.analysis.measured import MeasuredModel
from training.evaluation.report import Report


def subject_section(model: MeasuredModel) -> str:
    name, report = model.name, model.report
    title = f"{name}: {SHIPPED_MODELS[name]}" if name in SHIPPED_MODELS else name
    if report is None:
        return question(title, "Its folder has no report.json, so it has no scores of its own.")
    sentences = [_on_its_phrases(name, report), _on_its_crowd(model, report)]
    return question(title, " ".join(filter(None, sentences))) + caveat(
        report.caveats.phrases if report.phrases else ""
    )


def _on_its_phrases(name: str, report: Report) -> str:
    """A span model is for the corpora that its threshold was fitted on."""
    its_own = (report.recipe.get("spans") or {}).get("fitted_on")
    figures = [
        f"{result.figures['Best word']:.0f}% of {result.corpus.replace('-', ' ')}"
        for result in report.phrases
        if "Best word" in result.figures and (not its_own or result.corpus in its_own)
    ]
    if not figures:
        return ""
    return (
        f"On texts that it did not train on, the strongest word of {name} is a marked one in "
        f"{listed(figures)}."
    )


def _on_its_crowd(model: MeasuredModel, report: Report) -> str:
    """From dev if there was one, which needs the least caveat."""
    spans = model.entry.config.spans
    crowd = spans.crowd if spans else ""
    results = [own for own in report.corpora if own.corpus.startswith(crowd)] or report.corpora
    if not (result := min(results, key=lambda own: own.split != "dev", default=None)):
        return ""
    texts = "the dev set" if result.split == "dev" else "held-out texts"
    return (
        f"{model.name} scores {result.model.value:.1f} of 100 on {texts} ({result.corpus}), where "
        f"picking the longest words scores {result.longest_word.value:.1f}."
    )
