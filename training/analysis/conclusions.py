"""The answer to each of the leaderboard's questions, in a sentence or two."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from emphasis_core.text.plurals import counted, plural
from training.analysis.leaderboard import Leaderboard
from training.analysis.ranking import AVERAGE, LeaderboardRow
from training.evaluation.published import QUOTES_DEV

_MOST_NAMED = 4


def which_is_best(leaderboard: Leaderboard) -> str:
    ours = [row for row in leaderboard.ranking if row.kind != "published"]
    if not ours:
        return "No model here was scored on a dev set."
    best, *rest = ours
    if not rest:
        return f"{best.name} scores {best.mean:.1f}. Nothing else was scored on these texts."
    aside = "" if best is leaderboard.ranking[0] else "Published figures aside, "
    sentences = [f"{aside}{best.name} scores highest here, at {best.mean:.1f}.", _lead(best, rest)]
    backbones = [row for row in ours if row.kind == "backbone"]
    if backbones and backbones[0] is not best:
        sentences.append(_best_alone(backbones))
    return " ".join(filter(None, sentences))


def which_are_alike(leaderboard: Leaderboard) -> str:
    agreement = leaderboard.agreement
    pairs = sorted(combinations(agreement, 2), key=lambda pair: -agreement[pair[0]][pair[1]])
    if not pairs:
        return (
            "With one backbone there is nothing to compare." if agreement else _why_not(leaderboard)
        )

    def shared(pair: tuple[str, str]) -> str:
        return f"{agreement[pair[0]][pair[1]]:.0f}%"

    if len(pairs) == 1:
        return f"{listed(pairs[0])} share {shared(pairs[0])} of their top words."
    return (
        f"{listed(pairs[0])} are the most alike: they share {shared(pairs[0])} of their top words. "
        f"{listed(pairs[-1])} are the least, at {shared(pairs[-1])}."
    )


def which_is_needed(leaderboard: Leaderboard) -> str:
    if not leaderboard.fusion or not (losses := leaderboard.fusion.loss_without):
        return ""
    if needed := [name for name, loss in losses.items() if loss.low > 0]:
        return f"The fusion is clearly worse without {listed(needed, 'or')}."
    most = max(losses, key=lambda name: losses[name].value)
    if losses[most].value <= 0:
        return "The fusion does as well without any one of its backbones."
    return (
        "On these texts, no one backbone is clearly needed. The fusion loses most without "
        f"{most}: {losses[most].value:.1f} points, which could be chance."
    )


def where_fusion_helps(leaderboard: Leaderboard) -> str:
    if not (leaderboard.ensemble and leaderboard.fusion and leaderboard.fusion.slices):
        return _why_not(leaderboard)
    overall, *slices = leaderboard.fusion.slices
    gain, best = overall.gain, leaderboard.fusion.best_backbone
    sentences = [
        f"{leaderboard.ensemble.name} scores {abs(gain.value):.1f} points "
        f"{'below' if gain.value < 0 else 'above'} its highest-scoring backbone, {best}, "
        f"{'which is a real difference' if gain.is_clear else 'which could be chance'}."
    ]
    gains = [each.title for each in slices if each.is_clear and each.gain.value > 0]
    losses = [each.title for each in slices if each.is_clear and each.gain.value < 0]
    sentences.append(f"It helps on {listed(gains)}." if gains else "No slice shows a clear gain.")
    if losses:
        sentences.append(f"It hurts on {listed(losses)}.")
    return " ".join(sentences)


def on_which_texts(first: str, second: str, ours: np.ndarray, theirs: np.ndarray) -> str:
    """`ours` and `theirs` are the two rows' mean Match on each text."""
    these = f"{plural(len(ours), 'this', 'these')} {counted(len(ours), 'text')}"
    if first == second:
        return f"{first} gets {np.sum(ours == 100):,} of {these} wholly right."
    wins, losses = np.sum(ours > theirs), np.sum(ours < theirs)
    return (
        f"Of {these}, {first} does better on {wins:,}, and {second} on "
        f"{losses:,}. They tie on the other {len(ours) - wins - losses:,}."
    )


def about_the_texts(leaderboard: Leaderboard) -> str:
    analysis = leaderboard.subject.analysis
    if leaderboard.fingerprint == QUOTES_DEV:
        texts = "the dev set of SemEval-2020 Task 10: quotes and posters that nine people marked"
    elif analysis and analysis.split == "held-out":
        texts = f"the held-out training texts of {leaderboard.subject.name}, which had no dev set"
    else:
        texts = f"the dev set of {leaderboard.subject.name}"
    left_out = listed(leaderboard.unranked)
    return f"The texts are {texts}." + (
        f" Not scored on them, and so not ranked: {left_out}." if left_out else ""
    )


def caveats(leaderboard: Leaderboard) -> list[str]:
    """A fusion's caveat holds for its backbones, which are not named."""
    wholes = {row.name for row in leaderboard.ranking if row.kind in ("shipped", "run")}
    return [
        f"{listed([name for name in names if name in wholes])}: {caveat}"
        for caveat, names in leaderboard.caveats.items()
    ]


def listed(names: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}" if names[1:] else "".join(names)


def _best_alone(backbones: Sequence[LeaderboardRow]) -> str:
    first, *rest = backbones
    close = sum(not (gain := first.gain_over(row)) or not gain.is_clear for row in rest)
    if not close:
        return f"The best backbone alone is {first.name}, at {first.mean:.1f}."
    return (
        f"No backbone alone is clearly best: {first.name} has {first.mean:.1f}, and "
        f"{counted(close, 'other')} could be as good."
    )


def _lead(best: LeaderboardRow, rest: Sequence[LeaderboardRow]) -> str:
    gains = {row.name: gain for row in rest if (gain := best.gain_over(row))}
    close = [_in_a_sentence(name) for name, gain in gains.items() if not gain.is_clear]
    if not close:
        return "Its lead over every row that can be tested is real." if gains else ""
    rivals = listed(close) if len(close) <= _MOST_NAMED else f"{len(close)} of the others"
    clear = len(gains) - len(close)
    return f"Its lead over {rivals} could be chance" + (
        f"; over the other {clear if clear > 1 else 'one'} it is real." if clear else "."
    )


def _in_a_sentence(name: str) -> str:
    return f"the {name}" if name.startswith(AVERAGE) else name


def _why_not(leaderboard: Leaderboard) -> str:
    name = leaderboard.subject.name
    if not leaderboard.subject.entry.members:
        return f"{name} is a single model, and no fusion was scored on its texts."
    return (
        f"The folder of {name} does not hold its backbones' predictions. "
        "Given the dev file as its corpus, `emphasis report` works them out."
    )
