"""Files of a public GitHub repository at one commit, fetched once with git."""

import hashlib
import os
import subprocess
from pathlib import Path

from pydantic import Field

from emphasis_core.errors import EmphasisError
from emphasis_core.files import replacing
from emphasis_core.locations import home
from emphasis_core.strict_model import StrictModel


class Repository(StrictModel):
    repository: str = Field(pattern=r"^[\w-]+/[\w.-]+$")
    commit: str = Field(pattern=r"^[0-9a-f]{40}$")
    licence: str
    files: tuple[str, ...] = Field(min_length=1)
    """Patterns, written as in a .gitignore file, for the files to fetch."""

    @property
    def folder(self) -> Path:
        digest = hashlib.sha256("\n".join((self.commit, *self.files)).encode()).hexdigest()
        return home() / "sources" / f"{self.repository.replace('/', '+')}-{digest[:8]}"

    def checkout(self) -> Path:
        """The folder that has the files. They are fetched if it is missing."""
        if not self.folder.is_dir():
            with replacing(self.folder) as scratch:
                scratch.mkdir(parents=True)
                url = f"https://github.com/{self.repository}.git"
                self._git(scratch, "init")
                self._git(scratch, "remote", "add", "origin", url)
                self._git(scratch, "sparse-checkout", "set", "--no-cone", "--", *self.files)
                self._git(
                    scratch, "fetch", "--depth=1", "--filter=blob:none", "origin", self.commit
                )
                self._git(scratch, "checkout", self.commit)
        return self.folder

    def _git(self, folder: Path, *arguments: str) -> None:
        command = ["git", "-C", str(folder), "-c", "core.longpaths=true", *arguments]
        environment = {**os.environ, "GIT_TERMINAL_PROMPT": "0"}
        try:
            subprocess.run(command, check=True, capture_output=True, env=environment)
        except FileNotFoundError as error:
            raise EmphasisError(f"Fetching {self.repository} needs git. Install it.") from error
        except subprocess.CalledProcessError as error:
            cause = error.stderr.decode(errors="replace").strip().partition("\n")[0].rstrip(".")
            raise EmphasisError(
                f"Cannot fetch {self.repository} at {self.commit[:7]}: {cause}. Check your "
                "connection to github.com and that git is version 2.35 or later, then try again."
            ) from error
