"""Which is best? Every row on one scale, each set against a row that the visitor chooses."""

from emphasis_app.web.markup import escape, hint
from emphasis_app.web.models.intervals import Axis, Line, interval_chart
from emphasis_app.web.models.parts import KINDS, caveat, folded, order_for, question, to_texts
from training.analysis import conclusions
from training.analysis.leaderboard import Leaderboard
from training.analysis.ranking import LeaderboardRow

# A row far below the others would squeeze them together, so the scale stops short of it.
_WIDEST_SCALE = 12
_TERMS = {
    "Mean Match": "How many of a model's top one, two, three and four words are also those that "
    "people marked most, from 0 to 100.",
    "A bar": "The 95% interval. Bars can overlap though a difference is real, because a "
    "difference is tested text by text. A published figure cannot be tested so.",
    "Backbone": "A pretrained language model, scored with the small networks, or heads, that we "
    "trained on it. It is frozen, which leaves it as it came, or tuned along with them.",
    "LoRA": "A cheap way to tune a backbone, whose name then ends in -lora: its weights stay, and "
    "small added ones are trained.",
    "Plain average": "All of a fusion's heads, weighted alike.",
}


def ranking_section(leaderboard: Leaderboard, against: str | None) -> str:
    answer = question("Which is best?", conclusions.which_is_best(leaderboard))
    if not leaderboard.ranking:
        return answer
    rows, subject = leaderboard.testable, leaderboard.subject.name
    reference = next((rows[name] for name in (against, subject, *rows) if name in rows), None)
    lines = [_line(row, reference, row.name == subject) for row in leaderboard.ranking]
    high = max(line.high for line in lines)
    near = [line.low for line in lines if line.value >= lines[0].value - _WIDEST_SCALE]
    axis = Axis.covering(min(near), high, (reference or leaderboard.ranking[0]).mean)
    titles = ["Choose a name to test against it", "Mean Match", ""]
    if reference:
        titles[-1] = f"Against {reference.name}"
    terms = "".join(f"<dt>{term}</dt><dd>{escape(about)}</dd>" for term, about in _TERMS.items())
    notes = hint(conclusions.about_the_texts(leaderboard)) + "".join(
        map(caveat, conclusions.caveats(leaderboard))
    )
    return (
        answer
        + interval_chart(titles, lines, axis)
        + folded("What the terms mean, and what to allow for", f"<dl>{terms}</dl>{notes}")
    )


def _line(row: LeaderboardRow, reference: LeaderboardRow | None, is_subject: bool) -> Line:
    name = escape(row.name)
    if row.predictions:
        pressed = str(row is reference).lower()
        name = f'<button data-against="{name}" aria-pressed="{pressed}">{name}</button>'
    label = f"{name} <small>{'chosen' if is_subject else KINDS[row.kind]}</small>"
    style = f"{row.kind} chosen" if is_subject else row.kind
    low, high = (row.interval.low, row.interval.high) if row.interval else (row.mean, row.mean)
    figure = str(row.interval or f"{row.mean:.1f}")
    return Line(row.name, label, row.mean, low, high, figure, _remark(row, reference), style)


def _remark(row: LeaderboardRow, reference: LeaderboardRow | None) -> str:
    if reference is None or row is reference:
        return ""
    if (gain := row.gain_over(reference)) is None:
        return f"{row.mean - reference.mean:+z.1f} <small>cannot be tested</small>"
    about = f"{gain.signed}. Show the texts."
    pair = {"first": row.name, "second": reference.name}
    link = to_texts(f"{gain.value:+z.1f}", about, order=order_for(gain), **pair)
    real = f'<b class="real">clearly {"better" if gain.value > 0 else "worse"}</b>'
    return f"{link} {real if gain.is_clear else '<small>could be chance</small>'}"
