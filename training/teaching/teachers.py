"""Teachers' scores for a run's unlabelled texts, stored a chunk at a time as they are made."""

import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch

from emphasis_core.errors import EmphasisError
from emphasis_core.files import replacing
from emphasis_core.models.catalog import find_model
from emphasis_core.models.devices import best_device
from emphasis_core.models.folder import CONFIG_FILE, sha256
from emphasis_core.models.loading import open_model
from emphasis_core.models.protocol import Model, Scores
from emphasis_core.text.passage import Passage
from training.loop import LearnerMaker, in_mixed_precision
from training.recipe import MemberRecipe
from training.results.member_folder import write_member
from training.run import Run
from training.search.trial import Trial

Prepare = Callable[[Run, MemberRecipe], LearnerMaker]

CHUNK = 4096


def teachers_scores(
    run: Run, names: Sequence[str], passages: Sequence[Passage], fold: int | None, prepare: Prepare
) -> list[Scores]:
    """The teachers' mean for each passage. `prepare` makes the learners of a teacher."""
    # The student must draw the same random numbers whether or not its teachers were ready.
    with torch.random.fork_rng():
        mean = np.mean([_scores_of(run, name, passages, fold, prepare) for name in names], axis=0)
    return np.split(mean, np.cumsum([len(passage) for passage in passages])[:-1])


def _scores_of(
    run: Run, name: str, passages: Sequence[Passage], fold: int | None, prepare: Prepare
) -> Scores:
    if own := run.recipe.own_teacher(name):
        key = f"{name}-{f'fold-{fold}' if fold else 'refit'}"
        return _label(run, name, key, passages, lambda: _trained_on(fold, run, own, prepare))
    folder = find_model(name)  # Keyed by its contents, so that a changed model labels afresh.
    return _label(
        run, name, sha256(folder / CONFIG_FILE)[:16], passages, lambda: open_model(folder)
    )


def _trained_on(fold: int | None, run: Run, teacher: MemberRecipe, prepare: Prepare) -> Model:
    """The teacher that never saw this fold's held-out texts, so the student's scores are fair."""
    trial = Trial(run, teacher.label, 1, {})
    trial.train_fold(fold, lambda: prepare(run, teacher))
    with tempfile.TemporaryDirectory() as folder:
        return write_member(
            Path(folder), teacher, [trial.weights(fold)], run.recipe.tagger, "float32"
        )


def _label(
    run: Run, name: str, key: str, passages: Sequence[Passage], load: Callable[[], Model]
) -> Scores:
    folder, model, chunks = run.folder / "labels" / key, cache(load), []
    folder.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(passages), CHUNK):
        path, chunk = folder / f"{start}.npy", passages[start : start + CHUNK]
        with run.lock(f"labels-{key}-{start}"):
            if not path.exists():
                teacher = model()
                with in_mixed_precision(best_device()), replacing(path) as scratch:
                    np.save(scratch, np.concatenate(teacher.predict(chunk)).astype(np.float32))
                run.announce(
                    f"{name} has labelled {start + len(chunk):,} of {len(passages):,} texts"
                )
        try:
            chunks.append(np.load(path).reshape(sum(map(len, chunk))))
        except (ValueError, EOFError) as error:
            raise EmphasisError(f"{path} is damaged. Delete it and run this again.") from error
    return np.concatenate(chunks)
