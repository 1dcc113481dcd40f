from dataclasses import replace

import pytest

from emphasis_core.models.settings import SelectionRule
from emphasis_core.selection.amount import select
from emphasis_core.selection.choices import Choices
from tests.support.making import bold, document

RULE = SelectionRule(floor=0.5, literal=True, own_joins=True)


@pytest.mark.parametrize(
    ("messages", "joins", "expected"),
    [
        ([0.1, 0.9, 0.4, 0.9, 0.1], [0, 0.1, 0.9, 0.9, 0.1], ["Oak & Iron"]),
        ([0.1, 0.9, 0.1, 0.9, 0.1], [0, 0.1, 0.1, 0.1, 0.1], ["Oak", "Iron"]),
        ([0.1, 0.2, 0.1, 0.3, 0.1], [0, 0.9, 0.9, 0.9, 0.9], []),
    ],
)
def test_a_styles_own_joins_decide_what_is_bold_together(messages, joins, expected):
    plain = document("Our Oak & Iron shelf", scores=messages)
    words = tuple(replace(word, join=join) for word, join in zip(plain.words, joins, strict=True))
    assert bold(select(replace(plain, words=words), RULE, Choices())) == expected
