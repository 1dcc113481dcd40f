"""Remember passages' scores, so that a keystroke rescores only the passage that it changed."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Sequence

from emphasis_core.models.protocol import Model, Scores
from emphasis_core.text.passage import Passage

# A passage's scores take a few hundred bytes, however long its words are.
_MOST_PASSAGES = 10_000


class RememberingModel(Model):
    """It keeps digests and numbers, and none of the text."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._scores: OrderedDict[bytes, Scores] = OrderedDict()
        self._lock = threading.Lock()

    def predict(self, passages: Sequence[Passage]) -> list[Scores]:
        keys = list(map(_digest, passages))
        with self._lock:
            known = {key: self._scores[key] for key in keys if key in self._scores}
        new = {key: each for key, each in zip(keys, passages, strict=True) if key not in known}
        scored = self._model.predict(list(new.values()))
        known |= {key: scores.copy() for key, scores in zip(new, scored, strict=True)}
        with self._lock:
            for key, scores in known.items():
                self._scores[key] = scores
                self._scores.move_to_end(key)
            while len(self._scores) > _MOST_PASSAGES:
                self._scores.popitem(last=False)
        return [known[key] for key in keys]


def _digest(passage: Passage) -> bytes:
    ends = [span.end for span in passage.spans]
    return hashlib.sha256(ascii((passage.text, ends, passage.place)).encode()).digest()
