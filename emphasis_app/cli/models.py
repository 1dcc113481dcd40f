"""List the models at hand."""

import json
from argparse import ArgumentParser, Namespace

from emphasis_core.models.catalog import list_models


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print a JSON list")


def run(options: Namespace) -> None:
    records = [
        {
            "name": entry.name,
            "kind": entry.config.kind,
            "family": ", ".join(dict.fromkeys(backbone.family for backbone in entry.backbones)),
            "backbone": ", ".join(backbone.name for backbone in entry.backbones),
            "dev_score": entry.config.dev_score,
        }
        for model in list_models()
        for entry in (model, *model.members)
    ]
    if options.json:
        print(json.dumps(records))
        return
    width = max((len(str(record["name"])) for record in records), default=0)
    print(f"{'NAME':{width}}  {'KIND':9}  DEV   FAMILY")
    for record in records:
        score = "-" if record["dev_score"] is None else f"{record['dev_score']:.1f}"
        print(f"{record['name']:{width}}  {record['kind']:9}  {score:4}  {record['family']}")
