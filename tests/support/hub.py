"""A stand-in for the Hugging Face Hub that serves folders as model repos."""

import hashlib
import os
from urllib.parse import unquote, urlsplit

REVISION = "a" * 40


def hub_of(repos):
    """A `respond` function for `http_server`. `repos` maps OWNER/NAME to a folder."""

    def respond(_method, address, _body):
        path = unquote(urlsplit(address).path)
        for name, folder in repos.items():
            files = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
            if path.startswith(f"/api/models/{name}/tree/"):
                return 200, [
                    {"type": "file", "path": file, "size": p.stat().st_size, "oid": _tag(p)}
                    for file, p in files.items()
                ]
            if path.startswith(f"/api/models/{name}"):
                return 200, {
                    "id": name,
                    "sha": REVISION,
                    "siblings": [{"rfilename": f} for f in files],
                }
            if path.startswith(f"/{name}/resolve/") and (file := files.get(path.split("/", 5)[5])):
                return 200, file.read_bytes(), {"X-Repo-Commit": REVISION, "ETag": _tag(file)}
            if path.startswith(f"/{name}/resolve/"):
                return 404, {}, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": REVISION}
        return 404, {"error": "Repository not found"}, {"X-Error-Code": "RepoNotFound"}

    return respond


def _tag(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def hub_environment(address, folder):
    """For a process that takes the stand-in for the Hub, and starts with an empty cache."""
    return os.environ | {"HF_ENDPOINT": address, "HF_HUB_OFFLINE": "0", "HF_HOME": str(folder)}
