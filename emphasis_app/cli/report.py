"""Rank the models and backbones, say which are alike, and where the fusion helps."""

import json
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from emphasis_app.cli.options import MODEL_HELP
from emphasis_core.errors import EmphasisError
from emphasis_core.exports.segments import without_controls
from emphasis_core.models.catalog import (
    LARGE_ENSEMBLE,
    Entry,
    find_model,
    list_models,
    missing_backbones,
)
from training.analysis import conclusions
from training.analysis.leaderboard import Leaderboard
from training.analysis.measured import MeasuredModel
from training.data.example import Example, fingerprint
from training.data.sources import read_labelled
from training.evaluation.corpora import headline_texts
from training.evaluation.metric import Estimate

_WIDTH = 100


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "model",
        nargs="?",
        default=LARGE_ENSEMBLE,
        metavar="MODEL",
        help=f"{MODEL_HELP} (default: %(default)s)",
    )
    parser.add_argument(
        "--corpus",
        type=Path,
        metavar="DEV_FILE",
        help="compare on these labelled texts, and run the models that have no scores for them",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(options: Namespace) -> None:
    leaderboard = _leaderboard(options.model, _read_dev(options.corpus) if options.corpus else None)
    if options.json:
        print(json.dumps(leaderboard.to_record()))
        return
    for section in (_ranking, _agreement, _slices):
        for line in section(leaderboard):
            print(without_controls(line).rstrip())


def _read_dev(path: Path) -> list[Example]:
    dev = read_labelled(path)[0]
    if not any(len(dev[index].tokens) > 1 for index in headline_texts(dev)):
        raise EmphasisError(
            f"{path.name} has no text that Match can judge. Give texts of two or more words, "
            "with some of them marked."
        )
    return dev


def _leaderboard(name: str, dev: Sequence[Example] | None) -> Leaderboard:
    """Only the subject's backbones are downloaded. A damaged neighbour is left out."""
    folder, listed = find_model(name), list_models()
    same = (entry for entry in listed if entry.folder.resolve() == folder.resolve())
    entry = next(same, None) or Entry.read(name, folder)
    subject, others = MeasuredModel.read(entry, dev), []
    lacks_backbones = entry.members and not (subject.analysis and subject.analysis.fusion)
    if dev and (lacks_backbones or not _covers(subject, dev)):
        subject = _measure(subject, dev)
    if not subject.report and not subject.analysis:
        raise EmphasisError(f"{name} has no report.json. Score it with --corpus DEV_FILE.")
    for other in (each for each in listed if each is not entry):
        with suppress(EmphasisError):
            model = MeasuredModel.read(other, dev)
            if dev and not _covers(model, dev) and not missing_backbones(other):
                model = _measure(model, dev)
            others.append(model)
    return Leaderboard(subject, others)


def _covers(model: MeasuredModel, dev: Sequence[Example]) -> bool:
    return model.analysis is not None and model.analysis.fingerprint == fingerprint(dev)


def _measure(model: MeasuredModel, dev: Sequence[Example]) -> MeasuredModel:
    print(f"Scoring {len(dev):,} texts with {without_controls(model.name)}…", file=sys.stderr)
    return model.measured_on(dev)


def _ranking(leaderboard: Leaderboard) -> Iterator[str]:
    yield from _answer("Which is best?", conclusions.which_is_best(leaderboard))
    best = next(iter(leaderboard.testable.values()), None)
    rows = (
        [
            row.name,
            row.kind,
            str(row.interval or f"{row.mean:.1f}"),
            _difference(row.gain_over(best)) if best and row is not best else "",
        ]
        for row in leaderboard.ranking
    )
    yield from _table(["", "KIND", "MEAN MATCH", f"MINUS {best.name}" if best else ""], rows)
    method = "Brackets hold 95% bootstrap intervals. A * marks a difference that is surely not 0."
    for note in (
        method,
        conclusions.about_the_texts(leaderboard),
        *conclusions.caveats(leaderboard),
    ):
        yield from textwrap.wrap(note, _WIDTH)
    yield ""


def _agreement(leaderboard: Leaderboard) -> Iterator[str]:
    answers = (conclusions.which_are_alike(leaderboard), conclusions.which_is_needed(leaderboard))
    yield from _answer("Which are alike?", " ".join(answers))
    if len(agreement := leaderboard.agreement) < 2 or not leaderboard.fusion:
        return
    numbers = [str(number) for number in range(1, len(agreement) + 1)]
    rows = (
        [
            f"{number} {name}",
            *(f"{agreement[name][other]:.0f}" for other in agreement),
            _difference(leaderboard.fusion.loss_without.get(name)),
        ]
        for number, name in zip(numbers, agreement, strict=True)
    )
    yield from _table(["", *numbers, "LOSS WITHOUT IT"], rows)


def _slices(leaderboard: Leaderboard) -> Iterator[str]:
    yield from _answer("Where does the fusion help?", conclusions.where_fusion_helps(leaderboard))
    if leaderboard.fusion:
        rows = (
            [
                each.name,
                str(len(each.texts)),
                f"{each.fusion:.1f}",
                f"{each.backbone:.1f}",
                each.gain.signed + (" *" if each.is_clear else ""),
            ]
            for each in leaderboard.fusion.slices
        )
        yield from _table(["", "TEXTS", "FUSION", "BACKBONE", "GAIN"], rows)
        yield "A text goes under the part of speech of the word that was marked most."


def _answer(question: str, conclusion: str) -> list[str]:
    return [question.upper(), *textwrap.wrap(conclusion, _WIDTH, break_on_hyphens=False), ""]


def _difference(gain: Estimate | None) -> str:
    return gain.signed + (" *" if gain.is_clear else "") if gain else ""


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        yield "  ".join(map(str.ljust, line, widths))
    yield ""
