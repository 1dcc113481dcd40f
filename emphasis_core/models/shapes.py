"""What a token looks like and where it stands: signs that a backbone may not pass on."""

import numpy as np
from numpy.typing import NDArray

from emphasis_core.text.passage import Passage
from emphasis_core.text.words import is_punctuation

SHAPE_SIZE = 10


def word_shapes(passage: Passage) -> NDArray[np.float32]:
    """[tokens, SHAPE_SIZE], each between 0 and 1."""
    count = len(passage)
    rows = [
        (
            token[0].isupper(),
            token.isupper() and len(token) > 1,
            token[0] == "#",
            is_punctuation(token),
            not token.isalpha() and any(map(str.isdigit, token)),
            min(len(token), 15) / 15,
            position / max(count - 1, 1),
            position == 0,
            position == count - 1,
            min(count, 30) / 30,
        )
        for position, token in enumerate(passage.tokens)
    ]
    return np.array(rows, dtype=np.float32)
