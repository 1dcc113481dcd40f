"""run.json: the recipe and the data that a run's folder is tied to."""

import hashlib
import json
from pathlib import Path

from emphasis_core.errors import EmphasisError
from emphasis_core.files import write_whole
from emphasis_core.models.configs import FORMAT_VERSION
from emphasis_core.strict_model import StrictModel
from training.migrations.runs import RUN_FILE, upgrade_record
from training.recipes.recipe import Recipe


class RunRecord(StrictModel):
    format_version: int = FORMAT_VERSION
    data: str
    """The fingerprint of the training texts."""
    recipe: Recipe
    always_by_match: bool = False

    @classmethod
    def read(cls, folder: Path) -> "RunRecord | None":
        """None until work in the folder has begun."""
        if not (folder / RUN_FILE).exists():
            return None
        try:
            fields = json.loads((folder / RUN_FILE).read_bytes())
            if fields["format_version"] <= FORMAT_VERSION:
                return cls.model_validate(upgrade_record(fields))
        except (ValueError, KeyError, TypeError) as error:
            raise EmphasisError(
                f"{folder / RUN_FILE} is damaged. Restore it, or train into a new folder."
            ) from error
        raise EmphasisError(f"{folder} is from a newer release. Upgrade emphasis-studio.")

    def write(self, folder: Path) -> None:
        write_whole(folder / RUN_FILE, self.model_dump_json(indent=2))


def run_identity(folder: Path) -> str:
    """The same for every worker on a run, and different for any other recipe or data."""
    return hashlib.sha256((folder / RUN_FILE).read_bytes()).hexdigest()[:12]
