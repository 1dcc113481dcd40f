"""The rest of one model's report, each figure with its caveat."""

from emphasis_app.web.markup import hint, table
from emphasis_app.web.models.parts import caveat, subheading
from emphasis_app.web.widgets.verdict import verdict
from training.evaluation.metric import MEASURES
from training.evaluation.report import PhraseResult, Report

_HEADER = ["", "Match 1", "Match 2", "Match 3", "Match 4", "Mean"]
_MATCH = (
    "Match 2 asks how many of the model's two best words are also among the two that were marked "
    "most, in percent. Brackets hold 95% intervals. Dev is a corpus's own set of test texts. "
    "Held-out texts are training texts, each scored by a copy of the model that never saw it."
)
_BY_CORPUS = (
    "Mean Match, beside picking the longest words. Whole slides use Match 1, 5 and 10. Where some "
    "dev texts also occur in train, one row leaves those out."
)


def scores_section(name: str, report: Report) -> str:
    return (
        hint(_MATCH)
        + _message(report)
        + _match_table(name, report, "dev", "On dev", report.caveats.dev)
        + _match_table(name, report, "out_of_fold", "On held-out texts", report.caveats.held_out)
        + _by_corpus(name, report)
        + (subheading("Against chance and fast") + verdict(report) if report.verdict else "")
    )


def _match_table(name: str, report: Report, split: str, title: str, warning: str) -> str:
    rows = [
        [name if result.role == "system" else result.name, *(str(scores[m]) for m in MEASURES)]
        for result in report.results
        if result.role != "member" and (scores := getattr(result, split))
    ]
    gains = [
        f"{name} minus {gain.over}: {difference.signed}, "
        f"{'a real difference' if difference.is_clear else 'which could be chance'}."
        for gain in report.gains
        if (difference := getattr(gain, split))
    ]
    notes = caveat(warning) + "".join(map(hint, gains))
    return subheading(title) + table(_HEADER, rows, folds=True) + notes if rows else ""


def _by_corpus(name: str, report: Report) -> str:
    if not report.corpora:
        return ""
    header = ["Corpus", "Split", "Texts", name, "Longest word"]
    has_held_out = any(not result.split.startswith("dev") for result in report.corpora)
    return (
        subheading("By corpus")
        + table(header, (result.cells for result in report.corpora), folds=True)
        + caveat(report.caveats.held_out if has_held_out else "")
        + hint(_BY_CORPUS)
    )


def _message(report: Report) -> str:
    if not report.phrases:
        return ""
    return (
        subheading("Does it find the message?")
        + table(*PhraseResult.table(report.phrases), folds=True)
        + caveat(report.caveats.phrases)
        + hint(PhraseResult.METHOD)
    )
