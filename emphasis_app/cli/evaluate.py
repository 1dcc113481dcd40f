"""Score a model or a prediction file with the leaderboard's metric."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from emphasis_app.cli.options import MODEL_HELP
from emphasis_core import EmphasisError, Emphasizer
from emphasis_core.models.catalog import find_model
from emphasis_core.models.loading import open_model
from training.data.corpus import read_corpus, read_predictions
from training.data.typed import FORMS, predict_typed
from training.metric import Matches


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gold", type=Path, metavar="GOLD_FILE", help="a labelled corpus file")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--model", help=MODEL_HELP)
    source.add_argument("--predictions", type=Path, metavar="FILE")
    parser.add_argument(
        "--form", choices=FORMS, help="give the model the texts as a person types them"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(options: Namespace) -> None:
    if options.form and options.predictions:
        raise EmphasisError("--form changes what a model reads. Use it with --model.")
    examples = read_corpus(options.gold)
    if options.predictions:
        scores = read_predictions(options.predictions, examples)
    elif options.form:
        scores = predict_typed(Emphasizer.load(options.model), examples, options.form)
    else:
        scores = open_model(find_model(options.model)).predict([e.passage for e in examples])
    summary = Matches.of([example.shares for example in examples], scores).summary()
    lines = (f"{name:8} {value:.3f}" for name, value in summary.items())
    print(json.dumps(summary) if options.json else "\n".join(lines))
