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
from training.analysis.leaderboard import Leaderboard


class Request(StrictModel):
    model: str
    against: str | None = None
    texts: TextChoices = TextChoices()


def server_functions(model_cache: ModelCache) -> list[Callable[[Any], Answer]]:
    """What answers.js calls. Each gives markup, by the part of the tab that it fills."""

    def leaderboard_of(name: str) -> Leaderboard:
        subject, others = measured(model_cache.entry(name)), []
        for entry in model_cache.entries:
            if entry.name != name:
                with suppress(EmphasisError):  # A damaged report says so when its model is chosen.
                    others.append(measured(entry))
        return Leaderboard(subject, others)

    def ranking(request: Request, _key: str | None) -> Answer:
        model_cache.refresh()
        leaderboard = leaderboard_of(request.model)
        parts = {"subject": subject_section(leaderboard.subject)}
        return {"parts": parts | {"ranking": ranking_section(leaderboard, request.against)}}

    def fusion(request: Request, _key: str | None) -> Answer:
        leaderboard = leaderboard_of(request.model)
        return {"parts": {"alike": alike_section(leaderboard), "gain": gain_section(leaderboard)}}

    def texts(request: Request, _key: str | None) -> Answer:
        return {"parts": texts_section(leaderboard_of(request.model), request.texts)}

    return [server_function(each, Request) for each in (ranking, fusion, texts)]
