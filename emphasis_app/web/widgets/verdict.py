"""Whether a run learnt anything, as its report says."""

from emphasis_app.web.markup import hint, notice, table
from training.evaluation.report import Report, Verdict

_VERDICT = (
    "Average precision is 100 when every marked word ranks above every other. Trust it over Match "
    "when few people marked each text. Precision is the part of the selected words that were "
    "marked, and recall the part of the marked words that were selected."
)


def verdict(report: Report) -> str:
    if report.verdict is None:
        return ""
    rows = (contestant.cells for contestant in report.verdict.contestants)
    about = f"{report.caveats.held_out} {_VERDICT}".strip()
    return notice(str(report.verdict)) + table(Verdict.HEADER, rows, folds=True) + hint(about)
