"""Rewrite the report and the card of a model that was trained on the quotes, without training it.

`python -m training.packaging.refresh FOLDER…` measures the selection on dev again. It runs the
model only if the folder has no analysis.json, and then writes one.
"""

import sys
from pathlib import Path

from emphasis_core.errors import EmphasisError
from emphasis_core.models.catalog import Entry
from training.analysis.measuring import analyse_again, analyse_model
from training.analysis.stored import read_analysis
from training.data.example import fingerprint
from training.data.sources import read_corpora
from training.evaluation.report import read_report
from training.evaluation.selection import SelectionTask
from training.packaging.card import write_report_and_card
from training.recipes.caveats import caveats_of
from training.recipes.loading import parse_recipe


def refresh(folder: Path) -> None:
    report, data = read_report(folder), read_corpora(["quotes"])
    if not report or not data.dev or report.dev_fingerprint != fingerprint(data.dev):
        raise EmphasisError(f"{folder} was not scored on the quotes' dev set. Train it again.")
    recipe, entry = parse_recipe(report.recipe, str(folder)), Entry.read(folder.name, folder)
    stored = read_analysis(folder)
    analysis = analyse_again(entry, stored, data.dev) if stored else analyse_model(entry, data.dev)
    f1 = SelectionTask.of(data.dev, analysis.system.scores).compare(entry.config.selection)
    changes = {
        "caveats": caveats_of(recipe, has_quotes_dev=True),
        "selection_f1": report.selection_f1 | {"dev": f1},
    }
    analysis.write(folder)
    write_report_and_card(folder, report.model_copy(update=changes), recipe, entry.config)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        refresh(Path(name))
