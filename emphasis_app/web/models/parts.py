"""Markup that the tab's sections share."""

import json
from typing import Any

from emphasis_app.web.markup import escape, heading
from training.analysis.ranking import Kind
from training.evaluation.metric import Estimate

KINDS: dict[Kind, str] = {
    "shipped": "model",
    "run": "your run",
    "backbone": "backbone",
    "baseline": "baseline",
    "published": "",
}


def question(title: str, conclusion: str) -> str:
    return f'{heading(title)}<p class="conclusion">{escape(conclusion)}</p>'


def folded(title: str, markup: str) -> str:
    return f"<details><summary>{escape(title)}</summary>{markup}</details>"


def subheading(title: str) -> str:
    return f'<h3 class="subheading">{escape(title)}</h3>'


def caveat(text: str) -> str:
    return f'<p class="hint caveat">{escape(text)}</p>' if text else ""


def order_for(gain: Estimate) -> str:
    """The order of texts that explains a difference: its gains first, or its losses."""
    return "gain" if gain.value >= 0 else "loss"


def to_texts(label: str, about: str, style: str = "link", **choices: Any) -> str:
    """A button that leads from a number to the texts behind it. `choices` are the list's."""
    return (
        f'<button class="{style}" data-texts="{escape(json.dumps(choices))}" '
        f'title="{escape(about)}">{escape(label)}</button>'
    )
