"""Make a run's model the shipped one: `python -m training.packaging.shipping RUN NAME`."""

import shutil
import sys
from pathlib import Path

from emphasis_core.files import write_whole
from emphasis_core.locations import ASSETS
from emphasis_core.models.catalog import DEFAULT_MODEL, find_model
from emphasis_core.models.configs import CONFIG_FILE, read_config


def ship(model: Path, name: str) -> None:
    """A graph that the default model has too is stored once."""
    folder, config = ASSETS / "models" / name, read_config(model)
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(model, folder)
    if (
        name != DEFAULT_MODEL
        and config.checksums == read_config(find_model(DEFAULT_MODEL)).checksums
    ):
        for file in config.checksums:
            (folder / file).unlink()
        sharing = config.model_copy(update={"files_of": DEFAULT_MODEL})
        write_whole(folder / CONFIG_FILE, sharing.model_dump_json(indent=2) + "\n")


if __name__ == "__main__":
    ship(find_model(Path(sys.argv[1])), sys.argv[2])
