"""The public endpoints. Their docstrings are what the API page shows."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import gradio as gr
from anyio.to_thread import run_sync

from emphasis_app.web.api import tasks
from emphasis_app.web.gradio_files import store
from emphasis_app.web.gradio_posts import endpoint_error
from emphasis_app.web.markup import without_paths
from emphasis_app.web.services.failures import ServerError, explaining_system_errors
from emphasis_app.web.services.model_cache import ModelCache
from emphasis_app.web.services.worker_models import default_model_bytes, model_bytes
from emphasis_app.web.services.workers import WORKERS, Limits, Workers
from emphasis_core import EmphasisError
from emphasis_core.comparison import scoring
from emphasis_core.comparison.ensemble import Ensemble
from emphasis_core.comparison.rows import compare_scores
from emphasis_core.comparison.scoring import MAX_COMPARED_CHARACTERS
from emphasis_core.comparison.stored import stored_findings
from emphasis_core.exports.record import to_record
from emphasis_core.models.catalog import DEFAULT_MODEL, LARGE_ENSEMBLE
from emphasis_core.poster.canvas import DEFAULT_SHAPE
from emphasis_core.poster.looks import DEFAULT_LOOK
from emphasis_core.reading.reader import split_by_role

MAX_TEXTS = 1000
MAX_CHARACTERS_IN_ALL = 50_000

_KINDS: dict[type, str] = {str: "a string", int: "a whole number", list: "a list of strings"}


def add_endpoints(model_cache: ModelCache, workers: Workers) -> None:
    def suggest(text: str, model: str = "", top: int = 0) -> dict[str, Any]:
        """Score the words of a text, and select the `top` best; at 0, those that stand out."""
        with _checked(text=(text, str), model=(model, str), top=(top, int)):
            emphasizer = model_cache.emphasizer(model or DEFAULT_MODEL, is_default=not model)
            return to_record(emphasizer(text, top=top or None))

    async def suggest_many(texts: list[str], model: str = "", top: int = 0) -> list[dict[str, Any]]:
        """What `suggest` gives for each text of a list, in order."""
        with _checked(texts=(texts, list), model=(model, str), top=(top, int)):
            _check_texts(texts)
            needed = model_bytes(model_cache.entry(model)) if model else default_model_bytes()
            limits = Limits(model_bytes=needed)
            return await workers.run(tasks.suggest_many, texts, model, top or None, limits=limits)

    async def poster(
        text: str, look: str = DEFAULT_LOOK, shape: str = DEFAULT_SHAPE
    ) -> gr.FileData:
        """Set a text as a PNG poster. `shape` is a name, or a size such as 1200x630."""
        with (
            _checked(text=(text, str), look=(look, str), shape=(shape, str)),
            TemporaryDirectory() as scratch,
        ):
            png = Path(scratch, "poster.png")
            limits = Limits(model_bytes=default_model_bytes())
            await workers.run(tasks.write_poster, text, look, shape, png, limits=limits)
            stored = await run_sync(store().add, png)
            return gr.FileData(path=str(stored), orig_name=png.name, mime_type="image/png")

    def compare(text: str, model: str = LARGE_ENSEMBLE, backbones: str = "") -> dict[str, Any]:
        """Give each backbone's scores and weight, and the fusion's. Commas separate `backbones`."""
        with _checked(text=(text, str), model=(model, str), backbones=(backbones, str)):
            if len(text) > MAX_COMPARED_CHARACTERS:
                raise EmphasisError(
                    f"This endpoint compares {MAX_COMPARED_CHARACTERS:,} characters at most. "
                    "Send a shorter text, or use `emphasis compare`."
                )
            ensemble, names = Ensemble.of(model_cache.entry(model)), backbones or None
            if not (stored := stored_findings(ensemble.entry, text)):
                return scoring.compare(ensemble, text, names, model_cache.model).to_record()
            scores = {name: own for row in stored.values() for name, own in row.arrays.items()}
            groups = ensemble.choose(names)
            passages, structure = split_by_role(text, ensemble.config.passages)
            return compare_scores(ensemble, groups, text, passages, scores, structure).to_record()

    # Outside the queue, an endpoint also answers one plain POST.
    api = gr.api  # type: ignore[attr-defined]
    api(suggest, api_name="suggest", queue=False)
    api(compare, api_name="compare", concurrency_limit=2)
    api(suggest_many, api_name="suggest_many", queue=False, concurrency_limit=WORKERS)
    api(poster, api_name="poster", queue=False, concurrency_limit=WORKERS)


def _check_texts(texts: list[Any]) -> None:
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise EmphasisError(f"`texts[{index}]` has the wrong type. Send a string.")
    if len(texts) > MAX_TEXTS or sum(map(len, texts)) > MAX_CHARACTERS_IN_ALL:
        raise EmphasisError(
            f"This endpoint takes {MAX_TEXTS:,} texts and {MAX_CHARACTERS_IN_ALL:,} characters at "
            "a time. Send them in several requests, or use `emphasis batch`."
        )


@contextmanager
def _checked(**arguments: tuple[object, type]) -> Iterator[None]:
    """Gradio passes on whatever JSON it is sent."""
    try:
        for name, (value, kind) in arguments.items():
            if not isinstance(value, kind):
                raise EmphasisError(
                    f"`{name}` is missing or has the wrong type. Send {_KINDS[kind]}."
                )
        with explaining_system_errors():
            yield
    except EmphasisError as error:
        status = error.status if isinstance(error, ServerError) else HTTPStatus.BAD_REQUEST
        raise endpoint_error(status, without_paths(str(error))) from None
