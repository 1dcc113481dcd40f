"""Fetch a public corpus from its organisers."""

from pathlib import Path

from emphasis_core.errors import EmphasisError, brief
from emphasis_core.models.configs import sha256
from training.data.shared_tasks import PinnedFile, SharedTask


def download_corpus(corpus: SharedTask) -> Path:
    """Fetch what is missing and check every hash. A file that is there is never replaced."""
    for name, release in corpus.files.items():
        path = corpus.folder / name
        if not path.exists():
            _fetch(corpus, release, path)
        elif sha256(path) != release.sha256:
            raise EmphasisError(
                f"{path} differs from the organisers' file. "
                "Move it away and run `emphasis data` again."
            )
    return corpus.folder


def _fetch(corpus: SharedTask, release: PinnedFile, path: Path) -> None:
    import pooch

    url = f"{corpus.source}/{release.path}"
    pooch.get_logger().disabled = True
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        pooch.retrieve(url, release.sha256, path.name, path.parent)
    except OSError as error:
        raise EmphasisError(
            f"Cannot download {url}: {brief(error)}. Check your connection, or set "
            f"{corpus.variable} to a folder that has the corpus."
        ) from error
    except ValueError as error:
        raise EmphasisError(
            f"{url} does not match its known hash, and was not saved. Try again later."
        ) from error
