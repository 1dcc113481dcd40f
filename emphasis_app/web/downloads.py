"""Download backbones after the user has agreed to, and show how far that has come."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from tqdm import tqdm

from emphasis_app.web.shelf import describe_download
from emphasis_app.web.views.markup import notice, progress_bar
from emphasis_core import EmphasisError
from emphasis_core.models.checkpoints import fetch
from emphasis_core.models.settings import Checkpoint


def ask_to_download(backbones: list[Checkpoint]) -> str:
    if not backbones:
        return ""
    return notice(
        f"This needs a first download from huggingface.co: {describe_download(backbones)}."
    )


def download(backbones: Sequence[Checkpoint]) -> Iterator[str]:
    """Yield markup as the work goes on. The last names the backbones that failed, if any did."""
    failures = ""
    for backbone in backbones:
        try:
            for done in _fetch_counting_bytes(backbone):
                amount = f"{done / 1e6:,.0f} of {backbone.download_bytes / 1e6:,.0f} MB"
                label = f"Downloading {backbone.short_name}: {amount}"
                yield failures + progress_bar(label, done, backbone.download_bytes)
        except EmphasisError as error:
            failures += notice(str(error), problem=True)
    yield failures


def _fetch_counting_bytes(backbone: Checkpoint) -> Iterator[int]:
    bars: list[Any] = []

    class SilentBar(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **{**options, "disable": False})
            if self.unit == "B":
                bars.append(self)

        def display(self, *_: Any, **__: Any) -> None:
            """The page shows the progress, so the server's terminal need not."""

    with ThreadPoolExecutor(1) as pool:
        fetching = pool.submit(fetch, backbone.name, backbone.revision, SilentBar)
        while not fetching.done():
            yield max((bar.n for bar in bars), default=0)
            wait([fetching], timeout=0.3)
        fetching.result()
