"""Where shipped files lie, and where a user's own files go."""

import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries assets/ inside this package; a checkout or a Space has it at the top.
ASSETS = _PACKAGE / "_assets" if (_PACKAGE / "_assets").is_dir() else _PACKAGE.parent / "assets"


def home() -> Path:
    """The folder for the corpus, cached features and runs. `EMPHASIS_HOME` moves it."""
    named = os.environ.get("EMPHASIS_HOME")
    return Path(named).expanduser().resolve() if named else user_data_path("emphasis-studio")


def runs_folder() -> Path:
    return home() / "runs"
