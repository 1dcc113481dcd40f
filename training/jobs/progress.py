"""How far a run has come, worked out from its events."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

from training.recipes.recipe import Recipe
from training.runs.events import Event


@dataclass(frozen=True)
class Cell:
    """One backbone and fold. A trial that was pruned before this fold counts as settled."""

    settled: int
    trials: int
    score: float | None
    """Of the best complete trial or, before there is one, of the first."""
    active: bool


def fold_grid(recipe: Recipe, events: Sequence[Event]) -> dict[str, list[Cell]]:
    latest = events[-1] if events and events[-1].kind == "epoch" else None
    grid = {}
    for part in recipe.trained:
        own = [event for event in events if event.backbone == part.label]
        ended = {event.trial for event in own if event.kind == "trial"}
        complete = [event for event in own if event.kind == "trial" and event.message == "complete"]
        kept = max(complete, key=lambda event: event.match or 0).trial if complete else 1
        grid[part.label] = [
            Cell(
                settled=len(ended | {event.trial for event in done}),
                trials=recipe.trials_of(part),
                score=next((event.match for event in done if event.trial == kept), None),
                active=latest is not None and (latest.backbone, latest.fold) == (part.label, fold),
            )
            for fold in range(1, recipe.folds_trained + 1)
            for done in [[event for event in own if event.kind == "fold" and event.fold == fold]]
        ]
    return grid


def seconds_left(recipe: Recipe, events: Sequence[Event], estimate: float | None) -> float | None:
    """At the pace of the folds so far, with no more pruning; before any, the first estimate."""
    folds = [event for event in events if event.kind == "fold" and event.seconds is not None]
    if not folds:
        return estimate
    total = 0.0
    for part, cells in zip(recipe.trained, fold_grid(recipe, events).values(), strict=True):
        own = [event for event in folds if event.backbone == part.label]
        refitted = sum(event.fold is None for event in own)
        refits = recipe.sets_kept(part) - refitted if recipe.serving(part) == "refit" else 0
        remaining = refits + sum(cell.trials - cell.settled for cell in cells)
        total += remaining * mean(event.seconds or 0 for event in own or folds)
    return total
