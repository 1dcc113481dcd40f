"""Teachers' scores for a run's unlabelled texts, stored a chunk at a time as they are made."""

import hashlib
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch
from filelock import Timeout

from emphasis_core.errors import EmphasisError
from emphasis_core.files import replacing
from emphasis_core.loading import open_model
from emphasis_core.models.catalog import find_model
from emphasis_core.models.configs import read_config
from emphasis_core.models.protocol import Model, Scores, blend
from emphasis_core.networks.devices import best_device
from emphasis_core.networks.fused_members import predict_each
from emphasis_core.text.passage import Passage
from training.learning.loop import LearnerMaker
from training.learning.member_folder import write_member
from training.learning.precision import in_cpu_bfloat16, in_mixed_precision
from training.recipes.parts import MemberRecipe
from training.runs.run import Run
from training.runs.trial import Trial

Prepare = Callable[[Run, MemberRecipe], LearnerMaker]

CHUNK = 4096
_LABELS = "labels"


@dataclass(frozen=True)
class _Teacher:
    """`folder` holds its labels. `model` opens it, or trains it, on first use."""

    folder: Path
    model: Callable[[], Model]

    def file(self, start: int) -> Path:
        return self.folder / f"{start}.npy"


def label_ahead(run: Run, passages: Sequence[Passage]) -> None:
    """Label with the finished models, which need no trial, so that every worker takes a share."""
    outside = set(run.recipe.outside_teachers)
    for part in (*run.recipe.teachers, *run.recipe.members):
        if part.teaching:
            teachers = [_finished(run, name) for name in part.teaching.teachers if name in outside]
            _label_missing(run, teachers, passages)


def teachers_scores(
    run: Run, names: Sequence[str], passages: Sequence[Passage], fold: int | None, prepare: Prepare
) -> list[Scores]:
    """The teachers' mean for each passage. `prepare` makes the learners of a teacher."""
    teachers = [_find_teacher(run, name, fold, prepare) for name in names]
    _label_missing(run, teachers, passages)
    ends = np.cumsum([len(passage) for passage in passages])[:-1]
    by_teacher = (
        np.concatenate([_read(teacher.file(start), chunk) for start, chunk in _chunks(passages)])
        for teacher in teachers
    )
    return list(map(blend, zip(*(np.split(own, ends) for own in by_teacher), strict=True)))


def _chunks(passages: Sequence[Passage]) -> list[tuple[int, Sequence[Passage]]]:
    return [(start, passages[start : start + CHUNK]) for start in range(0, len(passages), CHUNK)]


def _label_missing(run: Run, teachers: Sequence[_Teacher], passages: Sequence[Passage]) -> None:
    # The student must draw the same random numbers whether or not its teachers were ready.
    device = best_device()  # Left to itself, torch would start up every GPU for this.
    with torch.random.fork_rng([] if device.type != "cuda" else [device]):
        for wait in (False, True):  # First the chunks that no other worker has in hand.
            for start, chunk in _chunks(passages):
                lock = run.lock(
                    f"labels-{_short_hash([t.file(start).parts[-2:] for t in teachers])}"
                )
                with suppress(Timeout), lock.acquire(blocking=wait):
                    if missing := [t for t in teachers if not t.file(start).exists()]:
                        _label({t.file(start): t.model() for t in missing}, chunk)
                        run.announce(f"labelled {start + len(chunk):,} of {len(passages):,} texts")


def _find_teacher(run: Run, name: str, fold: int | None, prepare: Prepare) -> _Teacher:
    if own := run.recipe.own_teacher(name):
        key = f"{name}-{f'fold-{fold}' if fold else 'refit'}"
        model = cache(lambda: _trained_on(fold, run, own, prepare))
        return _Teacher(run.folder / _LABELS / key, model)
    return _finished(run, name)


def _finished(run: Run, name: str) -> _Teacher:
    folder = find_model(name)  # Keyed by its weights, so that a changed model labels afresh.
    key = _short_hash(read_config(folder).identity)
    return _Teacher(run.folder / _LABELS / key, cache(lambda: open_model(folder)))


def _short_hash(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def _trained_on(fold: int | None, run: Run, teacher: MemberRecipe, prepare: Prepare) -> Model:
    """The teacher that never saw this fold's held-out texts, so the student's scores are fair."""
    trial = Trial(run, teacher.label, 1, {})
    trial.train_fold(fold, lambda: prepare(run, teacher))
    with tempfile.TemporaryDirectory() as folder:
        return write_member(
            Path(folder), teacher, [trial.weights(fold)], run.recipe.tagger, "float32"
        )


def _label(models: Mapping[Path, Model], passages: Sequence[Passage]) -> None:
    """The models go together, so that frozen members share each pass through their backbone."""
    device = best_device()
    with in_mixed_precision(device), in_cpu_bfloat16(device):
        by_passage = predict_each({str(file): model for file, model in models.items()}, passages)
    for file in models:
        labels = np.concatenate([scores[str(file)] for scores in by_passage])
        if not np.isfinite(labels).all():
            raise EmphasisError(
                f"A teacher gave scores that are not numbers, on the device {device}. "
                "Set EMPHASIS_DEVICE=cpu and EMPHASIS_FLOAT32=1, or choose another teacher."
            )
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file) as scratch:
            np.save(scratch, labels)


def _read(file: Path, passages: Sequence[Passage]) -> Scores:
    try:
        scores: Scores = np.load(file).reshape(sum(map(len, passages)))
        np.asarray_chkfinite(scores)
    except (ValueError, EOFError) as error:
        raise EmphasisError(f"{file} is damaged. Delete it and run this again.") from error
    return scores
