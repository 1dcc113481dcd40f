"""Talk to the Hugging Face Hub: downloads that resume, and errors that keep their cause."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from http import HTTPStatus
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast
from urllib.parse import quote

from filelock import FileLock
from huggingface_hub import (
    constants,
    errors,
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
)
from huggingface_hub.file_download import are_symlinks_supported, http_get, repo_folder_name
from huggingface_hub.utils import (  # type: ignore[attr-defined]
    build_hf_headers,
    hf_raise_for_status,
    http_backoff,
    validate_repo_id,
)

from emphasis_core.errors import EmphasisError, brief

Progress = Callable[[int], None]
"""Is told how many bytes are here. It stops the download by raising `CancelledError`."""

_CHUNK_BYTES = 16_384
_SHA256_DIGITS = 64
_LOG_IN = "Run `hf auth login` with a token that has the rights"
_BY_ERROR: dict[type[Exception], str] = {
    errors.GatedRepoError: "it is gated. Accept its terms on huggingface.co, then run "
    "`hf auth login`",
    errors.RevisionNotFoundError: "it has no such revision. Check the revision on huggingface.co",
    errors.RepositoryNotFoundError: "there is no such repo, or it is private. Check the name, or "
    "run `hf auth login`",
    errors.HFValidationError: "that is neither a folder nor a Hub name. Write it as OWNER/NAME",
}
_BY_STATUS: dict[int, tuple[str, str]] = {
    HTTPStatus.UNAUTHORIZED: ("the Hub does not know who you are", _LOG_IN),
    HTTPStatus.FORBIDDEN: ("the Hub refused", _LOG_IN),
    HTTPStatus.PAYMENT_REQUIRED: ("this needs a paid plan", "See huggingface.co/pricing"),
    HTTPStatus.TOO_MANY_REQUESTS: ("the Hub has had too many requests", "Try again later"),
}


class CancelledError(Exception):
    """A download was stopped on purpose. What has arrived is kept."""


@contextmanager
def explaining_hub_errors(failure: str, without_paying: str | None = None) -> Iterator[None]:
    """`failure` starts the message, as in "Cannot get the backbone gpt2".

    `without_paying` is a sentence to add if the Hub asks for a paid plan.
    """
    try:
        yield
    except (EmphasisError, CancelledError):
        raise
    except Exception as error:  # The Hub client raises its own errors, httpx's and the system's.
        message = f"{failure}: {_explain(error)}."
        status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else None
        if without_paying and status == HTTPStatus.PAYMENT_REQUIRED:
            message += f" {without_paying}."
        raise EmphasisError(message) from error


def list_files(repo: str, revision: str | None) -> list[str]:
    """As `HfApi.model_info` does, but that gives up on a 429."""
    validate_repo_id(repo)
    pinned = f"/revision/{quote(revision, safe='')}" if revision else ""
    response = http_backoff(
        "GET",
        f"{constants.ENDPOINT}/api/models/{repo}{pinned}",
        headers=build_hf_headers(),
        retry_on_exceptions=(),  # Whoever is offline should hear so at once.
        retry_on_status_codes=HTTPStatus.TOO_MANY_REQUESTS,
    )
    hf_raise_for_status(response)
    return [sibling["rfilename"] for sibling in response.json()["siblings"]]


def download_resuming(repo: str, file: str, revision: str | None, progress: Progress) -> Path:
    """Fetch a file into the Hub's cache, going on from where an earlier attempt stopped.

    The Hub's client deletes a partial file, so this streams to the place where the client would
    keep the whole one, and leaves the rest of the cache's upkeep to the client.
    """
    url = hf_hub_url(repo, file, revision=revision)
    remote = get_hf_file_metadata(url, retry_on_errors=True)
    if remote.etag and remote.etag.isalnum() and remote.size:
        cache = Path(constants.HF_HUB_CACHE, repo_folder_name(repo_id=repo, repo_type="model"))
        blob = cache / "blobs" / remote.etag
        partial, whole = blob.with_suffix(".incomplete"), _place(blob, remote.commit_hash, file)
        blob.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(blob.with_suffix(".lock")):
            if not whole.exists() and not blob.exists():
                _append(url, partial, remote.size, progress)
                _check(partial, remote.size, remote.etag)
                whole.parent.mkdir(parents=True, exist_ok=True)
                partial.replace(whole)
    return Path(hf_hub_download(repo, file, revision=revision))


def _place(blob: Path, commit: str | None, file: str) -> Path:
    """With symlinks, the client links a snapshot's file to its blob. Without, it would copy it."""
    if are_symlinks_supported() or not (commit and commit.isalnum()) or Path(file).name != file:
        return blob
    return blob.parent.parent / "snapshots" / commit / file


def _append(url: str, partial: Path, size: int, progress: Progress) -> None:
    """The client retries a 429 and a dropped connection."""
    # Its own 10 MB would be the step of the progress bar, and what a dropped connection loses.
    constants.DOWNLOAD_CHUNK_SIZE = _CHUNK_BYTES
    with partial.open("ab") as file:

        def bar(**_: object) -> AbstractContextManager[object]:
            return nullcontext(SimpleNamespace(update=lambda new: progress(file.tell() + new)))

        progress(file.tell())
        if file.tell() >= size:
            return
        http_get(
            url,
            file,
            resume_size=file.tell(),
            headers=build_hf_headers(),
            expected_size=size,
            tqdm_class=cast(Any, bar),
        )


def _check(partial: Path, size: int, etag: str) -> None:
    """A large file's tag is its SHA-256."""
    with partial.open("rb") as file:
        intact = len(etag) != _SHA256_DIGITS or (
            hashlib.file_digest(file, "sha256").hexdigest() == etag
        )
    if not intact or partial.stat().st_size != size:
        partial.unlink()
        raise ConnectionError("the file arrived damaged")


def _explain(error: BaseException) -> str:
    if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
        return _explain(error.__cause__)
    if constants.HF_HUB_OFFLINE:
        return "HF_HUB_OFFLINE keeps this program offline. Unset it"
    for kind, explanation in _BY_ERROR.items():
        if isinstance(error, kind):
            return explanation
    if isinstance(error, errors.HfHubHTTPError):
        status = error.response.status_code
        is_its_fault = status >= HTTPStatus.INTERNAL_SERVER_ERROR
        remedy = "The fault is the Hub's, so try again later" if is_its_fault else "Check the name"
        cause, remedy = _BY_STATUS.get(status, (f"the Hub answered {status}", remedy))
        said = " ".join((error.server_message or "").split())[:240].rstrip(".")
        return f"{cause} ({said}). {remedy}" if said else f"{cause}. {remedy}"
    if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
        return f"{brief(error)}. Make sure that the Hub's cache is writable and has free space"
    return f"huggingface.co cannot be reached ({brief(error)}). Check whether you are offline"
