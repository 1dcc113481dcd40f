"""From a recipe to a model folder. Every step can be interrupted, resumed, and shared."""

import shutil
import time
from collections.abc import Callable
from pathlib import Path

from emphasis_core.files import replacing
from emphasis_core.models.catalog import find_model
from emphasis_core.models.checkpoints import fetch
from emphasis_core.models.configs import read_config
from emphasis_core.models.families import family_of
from emphasis_core.networks.architecture import text_model_config
from training.distillation.sources import find_source
from training.distillation.teachers import label_ahead
from training.distillation.unlabelled import unlabelled_texts
from training.evaluation.report import read_report
from training.packaging.assembly import assemble
from training.packaging.onnx_export import check_exportable
from training.recipes.recipe import Recipe
from training.runs.run import Run
from training.search.storage import HEARTBEAT_SECONDS, open_storage
from training.search.study import Search


def train(run: Run, storage_url: str | None = None) -> Path:
    """Work on a run until its model exists. Other workers may be doing the same."""
    if run.model_folder.exists():
        return run.model_folder
    check_recipe(run.recipe)
    run.begin()
    # A fault in a file of texts, or in the storage, should show before any long work.
    unlabelled = unlabelled_texts(run) if run.recipe.is_distilled else None
    if unlabelled:
        unlabelled.check_apart_from(run.data.dev or [])
    storage = open_storage(run, storage_url)
    for warning in run.data.warnings:
        run.announce(warning)
    if unlabelled:
        label_ahead(run, unlabelled.passages)
    searches = [Search(run, part, storage) for part in run.recipe.parts]
    while True:
        for search in searches:
            search.work()
        if all(search.is_finished for search in searches):
            break
        time.sleep(HEARTBEAT_SECONDS)  # Other workers hold the last trials, and may yet die.
    with run.lock("model"):
        if not run.model_folder.exists():
            for leftover in run.folder.glob(".*.partial"):
                shutil.rmtree(leftover)
            for search in searches:
                if run.recipe.serving(search.part) == "refit":
                    _refit(search)
            run.announce("writing and scoring the model")
            with replacing(run.model_folder) as scratch:
                assemble(run, searches, scratch)
            if (report := read_report(run.model_folder)) and report.verdict:
                for contestant in report.verdict.contestants:
                    run.announce(str(contestant))
                run.announce(str(report.verdict))
                for result in report.phrases:
                    figures = (f"{name.lower()} {v:.0f}%" for name, v in result.figures.items())
                    run.announce(f"held-out {result.corpus}: {', '.join(figures)}")
            run.announce("finished")
    return run.model_folder


def _family(backbone: str, revision: str | None) -> str:
    return family_of(text_model_config(fetch(backbone, revision), backbone).model_type).name


def check_recipe(recipe: Recipe, family: Callable[[str, str | None], str] = _family) -> None:
    """A wrong name should fail now, not hours in. Backbones come last, since they download.

    `family` gives a backbone's family from its name and revision.
    """
    for name in recipe.outside_teachers:
        read_config(find_model(name))
    for source in recipe.unlabelled.sources if recipe.is_distilled else ():
        find_source(source)
    for part in recipe.trained:
        found = family(part.backbone, part.revision)
        if recipe.export == "onnx" and part in recipe.parts:
            check_exportable(found)


def _refit(search: Search) -> None:
    learners = search.learners()
    for trial in search.best():
        trial.train_fold(None, learners)
