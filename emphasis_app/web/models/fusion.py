"""Which backbones are alike, and where does the fusion help?"""

from collections.abc import Sequence
from itertools import groupby

from emphasis_app.web.markup import escape, hint, table
from emphasis_app.web.models.intervals import Axis, Line, interval_chart
from emphasis_app.web.models.parts import folded, order_for, question, to_texts
from emphasis_app.web.widgets.heatmap import level
from emphasis_core.text.plurals import counted
from training.analysis import conclusions
from training.analysis.agreement import Agreement
from training.analysis.leaderboard import Leaderboard
from training.analysis.stored import FEW_TEXTS, FusionAnalysis, Slice
from training.evaluation.metric import Estimate

_AGREEMENT = (
    "Of every 100 top words of one, how many are also the other's, whatever people marked. "
    "The strongest colours are the most alike. Choose a number to see where they disagree."
)
_LOSS = (
    "Points of mean Match, with 95% intervals. The other backbones share out the weight, and "
    "nothing is trained again. Below zero, the fusion did better without it."
)
_GAIN = (
    "Points of mean Match, with 95% intervals. The backbone was picked on these same texts, which "
    "favours it. With this many slices, one may look real by luck."
)
_FACETS = {"length": "By length", "part of speech": "By the part of speech of the word marked most"}


def alike_section(leaderboard: Leaderboard) -> str:
    answers = (conclusions.which_are_alike(leaderboard), conclusions.which_is_needed(leaderboard))
    answer = question("Which are alike?", " ".join(answers).strip())
    if len(leaderboard.agreement) < 2 or not (leaderboard.fusion and leaderboard.ensemble):
        return answer
    matrix = f'<div class="matrix">{_matrix(leaderboard.agreement)}</div>'
    losses = _losses(leaderboard.fusion, leaderboard.ensemble.name)
    return answer + folded("Top words in common", matrix + hint(_AGREEMENT)) + losses


def gain_section(leaderboard: Leaderboard) -> str:
    answer = question("Where does the fusion help?", conclusions.where_fusion_helps(leaderboard))
    if not (leaderboard.fusion and leaderboard.ensemble and leaderboard.fusion.slices):
        return answer
    pair = {"first": leaderboard.ensemble.name, "second": leaderboard.fusion.best_backbone}
    lines: list[Line | str] = []
    for facet, slices in groupby(leaderboard.fusion.slices, key=lambda each: each.facet):
        if facet in _FACETS:
            lines.append(_FACETS[facet])
        lines += [_slice_line(each, pair) for each in slices]
    axis = _around_zero([each.gain for each in leaderboard.fusion.slices])
    chart = interval_chart([f"Over {pair['second']}", "Gain", ""], lines, axis)
    return answer + folded("The gain by length and by part of speech", chart + hint(_GAIN))


def _matrix(agreement: Agreement) -> str:
    values = [round(value) for a, own in agreement.items() for b, value in own.items() if a != b]
    lowest, spread = min(values), max(values) - min(values) or 1

    def cell(first: str, second: str) -> str:
        if first == second:
            return ""
        value = round(agreement[first][second])
        style = f"chip heat-{level((value - lowest) / spread)}"
        pair = {"first": first, "second": second, "order": "disagreement"}
        return to_texts(str(value), f"{first} and {second}", style, **pair)

    rows = (
        [f"{number}. {escape(name)}", *(cell(name, other) for other in agreement)]
        for number, name in enumerate(agreement, start=1)
    )
    return table(["", *map(str, range(1, len(agreement) + 1))], rows, escaped=True)


def _losses(fusion: FusionAnalysis, name: str) -> str:
    if not fusion.loss_without:
        return ""
    losses = sorted(fusion.loss_without.items(), key=lambda pair: -pair[1].value)
    lines = [_line(backbone, escape(backbone), loss, loss.is_clear) for backbone, loss in losses]
    axis = _around_zero(list(fusion.loss_without.values()))
    chart = interval_chart(["", "Loss", ""], lines, axis)
    return folded(f"What {name} loses without each", chart + hint(_LOSS))


def _slice_line(each: Slice, pair: dict[str, str]) -> Line:
    count = counted(len(each.texts), "text")
    about = f"{each.fusion:.1f} against {each.backbone:.1f}. Show the texts."
    link = to_texts(count, about, slice=each.name, order=order_for(each.gain), **pair)
    label = f"{escape(each.name)} {link}"
    doubt = "too few texts" if len(each.texts) < FEW_TEXTS else "could be chance"
    return _line(each.name, label, each.gain, each.is_clear, doubt)


def _line(
    name: str, label: str, difference: Estimate, is_clear: bool, doubt: str = "could be chance"
) -> Line:
    value, low, high = difference.value, difference.low, difference.high
    figure = f"{value:+z.1f} ({low:+z.1f} to {high:+z.1f})"
    remark = '<b class="real">real</b>' if is_clear else f"<small>{doubt}</small>"
    return Line(name, label, value, low, high, figure, remark, "clear" if is_clear else "unclear")


def _around_zero(differences: Sequence[Estimate]) -> Axis:
    return Axis.covering(min(d.low for d in differences), max(d.high for d in differences), 0)
