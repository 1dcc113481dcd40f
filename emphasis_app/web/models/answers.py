"""The server's side of the tab's questions. The browser keeps what was chosen, and sends it."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from emphasis_app.web.gradio_events import Answer, server_function
from emphasis_app.web.models.fusion import alike_section, gain_section
from emphasis_app.web.models.ranking import ranking_section
from emphasis_app.web.models.subject import subject_section
from emphasis_app.web.models.texts import TextChoices, texts_section
from emphasis_app.web.services.measurements import measured
from emphasis_app.web.services.model_cache import ModelCache
from emphasis_core.errors import EmphasisError
from emphasis_core.strict_model import StrictModel
from training.analysis.bench import Bench


class Request(StrictModel):
    model: str
    against: str | None = None
    texts: TextChoices = TextChoices()


def server_functions(model_cache: ModelCache) -> list[Callable[[Any], Answer]]:
    """What answers.js calls. Each gives markup, by the part of the tab that it fills."""

    def bench_of(name: str) -> Bench:
        subject, others = measured(model_cache.entry(name)), []
        for entry in model_cache.entries:
            if entry.name != name:
                with suppress(EmphasisError):  # A damaged report says so when its model is chosen.
                    others.append(measured(entry))
        return Bench(subject, others)

    def ranking(request: Request, _key: str | None) -> Answer:
        model_cache.refresh()
        bench = bench_of(request.model)
        parts = {"subject": subject_section(bench.subject)}
        return {"parts": parts | {"ranking": ranking_section(bench, request.against)}}

    def fusion(request: Request, _key: str | None) -> Answer:
        bench = bench_of(request.model)
        return {"parts": {"alike": alike_section(bench), "gain": gain_section(bench)}}

    def texts(request: Request, _key: str | None) -> Answer:
        return {"parts": texts_section(bench_of(request.model), request.texts)}

    return [server_function(each, Request) for each in (ranking, fusion, texts)]
