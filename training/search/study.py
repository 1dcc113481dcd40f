"""One backbone's search, shared by any number of workers that may die at any moment.

The search is a row of numbered places. A worker takes the first place with no finished or living
trial; if a dead trial stood there, it takes over that trial's parameters and finished folds.
Everything is derived from the stored trials, so there is no queue that a crash could leave wrong.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cache

import optuna
from filelock import Timeout
from optuna.distributions import FloatDistribution
from optuna.exceptions import UpdateFinishedTrialError
from optuna.storages import BaseStorage, RDBStorage
from optuna.trial import FrozenTrial, TrialState

from emphasis_core.errors import EmphasisError
from training.evaluation.report import TrialRecord
from training.learning.loop import DivergedError, LearnerMaker
from training.recipes.parts import Part
from training.runs.events import Event
from training.runs.record import run_identity
from training.runs.run import Run
from training.runs.trial import Trial
from training.search.learners import prepare_learners

_PLACE = "place"
_FINISHED = (TrialState.COMPLETE, TrialState.PRUNED)


class Search:
    def __init__(self, run: Run, part: Part, storage: BaseStorage) -> None:
        self.run, self.part = run, part
        self._places, self._kept = run.recipe.trials_of(part), run.recipe.sets_kept(part)
        self._has_heartbeat = isinstance(storage, RDBStorage)
        # Nothing is pruned until there are enough whole trials to keep.
        pruner = optuna.pruners.MedianPruner(n_startup_trials=max(self._kept, 2))
        with run.lock("search"):
            self._study = optuna.create_study(
                study_name=f"{run_identity(run.folder)}-{part.label}",
                storage=storage,
                direction="maximize",
                pruner=pruner if run.recipe.search.prune else optuna.pruners.NopPruner(),
                load_if_exists=True,
            )

    @property
    def is_finished(self) -> bool:
        return len(self._trials(*_FINISHED)) == self._places

    def learners(self) -> Callable[[], LearnerMaker]:
        """Loads the backbone on first use, and lets go of it when the caller does."""
        return cache(lambda: prepare_learners(self.run, self.part))

    def work(self) -> None:
        """Run trials until every place is finished or in a living worker's hands."""
        learners = self.learners()
        while self._run_one(learners):
            finished = self._trials(*_FINISHED)  # Read first: others may finish a trial meanwhile.
            kept = {stored.number for stored in self._ranked()[: self._kept]}
            for stored in finished.values():
                if stored.number not in kept:
                    self._trial(stored).discard_weights()

    def best(self) -> list[Trial]:
        if not self._ranked():
            raise EmphasisError(
                f"Every trial of {self.part.label} diverged. Lower its learning rates."
            )
        return [self._trial(stored) for stored in self._ranked()[: self._kept]]

    def records(self) -> list[TrialRecord]:
        return [
            TrialRecord(
                backbone=self.part.label,
                number=place,
                parameters=stored.params,
                folds=len(stored.intermediate_values),
                pruned=stored.state == TrialState.PRUNED,
                score=stored.intermediate_values.get(len(stored.intermediate_values)),
            )
            for place, stored in sorted(self._trials(*_FINISHED).items())
        ]

    def adopt(self, records: Sequence[TrialRecord]) -> None:
        """The inverse of `records`, for a search that was made elsewhere."""
        self._study.add_trials(
            optuna.trial.create_trial(
                state=TrialState.PRUNED if record.pruned else TrialState.COMPLETE,
                value=record.score,
                params=record.parameters,
                distributions={n: FloatDistribution(v, v) for n, v in record.parameters.items()},
                intermediate_values=dict.fromkeys(range(1, record.folds + 1), record.score or 0),
                user_attrs={_PLACE: record.number},
            )
            for record in records
        )

    def _run_one(self, learners: Callable[[], LearnerMaker]) -> bool:
        with ExitStack() as gate:
            gate.enter_context(self.run.lock("search"))
            self._fail_abandoned_trials()
            taken = self._trials(*_FINISHED, TrialState.RUNNING)
            place = next((n for n in range(1, self._places + 1) if n not in taken), None)
            if place is None:
                return False
            self._study.sampler = self._sampler(place)

            def objective(stored: optuna.Trial) -> float:
                trial = Trial(self.run, self.part.label, place, self._suggest(stored))
                stored.set_user_attr(_PLACE, place)
                gate.close()  # The place is visibly taken, so other workers may choose theirs.
                return self._cross_validate(trial, stored, learners)

            with ExitStack() as living:
                if not self._has_heartbeat:
                    living.enter_context(self.run.lock(f"{self.part.label}-{place}"))
                self._optimize(objective)
        return True

    def _optimize(self, objective: Callable[[optuna.Trial], float]) -> None:
        """A worker that missed its heartbeats was given up for dead, and its trial with it.

        Optuna then refuses its results. The folds are on disk, so whoever retries picks them up.
        """
        try:
            self._study.optimize(objective, n_trials=1)
        except (ValueError, UpdateFinishedTrialError, AssertionError) as error:
            refusals = (
                isinstance(each, UpdateFinishedTrialError) or "Cannot tell a FAIL" in str(each)
                for each in (error, error.__context__)
            )
            if not any(refusals):
                raise

    def _cross_validate(
        self, trial: Trial, stored: optuna.Trial, learners: Callable[[], LearnerMaker]
    ) -> float:
        folds, outcome, score = len(self.run.splits), "complete", None
        for fold in range(1, folds + 1):
            try:
                trial.train_fold(fold, learners)
            except DivergedError:
                outcome = "diverged"
                break
            score = trial.score(fold)
            stored.report(score, fold)
            if fold < folds and stored.should_prune():
                outcome = "pruned"
                break
        self.run.log(
            Event(
                kind="trial",
                backbone=trial.backbone,
                trial=trial.number,
                message=outcome,
                match=score,
                parameters=trial.parameters,
            )
        )
        if outcome != "complete" or score is None:
            raise optuna.TrialPruned
        return score

    def _sampler(self, place: int) -> optuna.samplers.BaseSampler:
        """Seeded by place, so that a resumed search draws what an unbroken one would."""
        sampler = optuna.samplers.TPESampler(
            seed=self.run.seed(self.part.label, place),
            n_startup_trials=min(10, max(3, self._places // 2)),
        )
        dead = self._trials(TrialState.FAIL).get(place)
        return optuna.samplers.PartialFixedSampler(dead.params, sampler) if dead else sampler

    def _suggest(self, stored: optuna.Trial) -> dict[str, float]:
        search = self.run.recipe.search
        if self._places == 1:
            return {}
        return {
            name: stored.suggest_float(name, low, high, log=name.endswith("_lr"))
            for name, (low, high) in sorted(search.ranges.items())
            if self.part.can_search(name)
        }

    def _fail_abandoned_trials(self) -> None:
        """A worker is dead when its heartbeat stops or, with a journal, when its lock is free."""
        optuna.storages.fail_stale_trials(self._study)
        for stored in self._study.get_trials(deepcopy=False, states=[TrialState.RUNNING]):
            place = stored.user_attrs.get(_PLACE)
            if place is None or not (self._has_heartbeat or self._is_locked(place)):
                self._study.tell(stored.number, state=TrialState.FAIL, skip_if_finished=True)

    def _is_locked(self, place: int) -> bool:
        try:
            with self.run.lock(f"{self.part.label}-{place}").acquire(blocking=False):
                return False
        except Timeout:
            return True

    def _trials(self, *states: TrialState) -> dict[int, FrozenTrial]:
        trials = self._study.get_trials(deepcopy=False, states=states)
        return {
            stored.user_attrs[_PLACE]: stored for stored in trials if _PLACE in stored.user_attrs
        }

    def _ranked(self) -> list[FrozenTrial]:
        complete = sorted(self._trials(TrialState.COMPLETE).items())
        return sorted((stored for _, stored in complete), key=lambda stored: -(stored.value or 0))

    def _trial(self, stored: FrozenTrial) -> Trial:
        return Trial(self.run, self.part.label, stored.user_attrs[_PLACE], stored.params)
