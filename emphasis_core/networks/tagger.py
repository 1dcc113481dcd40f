"""Part-of-speech tags, from our small spaCy tagger or from any installed spaCy pipeline."""

import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from safetensors.numpy import load, save

from emphasis_core.errors import EmphasisError
from emphasis_core.files import write_whole
from emphasis_core.text.passage import Passage

if TYPE_CHECKING:  # spaCy takes seconds to import, and a head without tags never needs it.
    from spacy.language import Language
    from spacy.tokens import Doc

BUILT_IN = "built-in"
TAGGER_FILE = "tagger.safetensors"

# Stored heads index their embeddings by this order. Any other tag is number len(TAGS).
TAGS = tuple(
    "# $ '' , -LRB- -RRB- . : CC CD DT EX FW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ "  # noqa: SIM905
    "RB RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB ``".split()
)
_TAG_NUMBERS = {tag: number for number, tag in enumerate(TAGS)}

_ARCHITECTURE = {
    "@architectures": "spacy.Tagger.v2",
    "tok2vec": {
        "@architectures": "spacy.HashEmbedCNN.v2",
        "width": 48,
        "depth": 2,
        "embed_size": 1000,
        "window_size": 1,
        "maxout_pieces": 2,
        "subword_features": True,
        "pretrained_vectors": None,
    },
}


class Tagger:
    def __init__(self, pipeline: "Language") -> None:
        self.pipeline = pipeline
        self._lock = threading.Lock()

    @classmethod
    def untrained(cls) -> "Tagger":
        import spacy

        pipeline = spacy.blank("en")
        component: Any = pipeline.add_pipe("tagger", config={"model": _ARCHITECTURE})
        for tag in TAGS:
            component.add_label(tag)
        pipeline.initialize()
        return cls(pipeline)

    def doc(self, passage: Passage) -> "Doc":
        from spacy.tokens import Doc

        return Doc(self.pipeline.vocab, words=passage.tokens)

    def tag(self, passages: Sequence[Passage]) -> list[list[int]]:
        with self._lock, self.pipeline.memory_zone():
            docs = self.pipeline.pipe(self.doc(passage) for passage in passages)
            return [[_TAG_NUMBERS.get(token.tag_, len(TAGS)) for token in doc] for doc in docs]

    def save(self, path: Path) -> None:
        """The weights alone: spaCy's own format would also store the training texts' words."""
        weights = {
            key: node.get_param(name).astype(np.float16) for key, node, name in self._parameters()
        }
        write_whole(path, save(weights))

    def _parameters(self) -> Iterator[tuple[str, Any, str]]:
        component: Any = self.pipeline.get_pipe("tagger")
        nodes = (node for node in component.model.walk() if node.param_names)
        for number, node in enumerate(nodes):
            for name in node.param_names:
                yield f"{number}.{name}", node, name


def open_tagger(name: str, folder: Path) -> Tagger:
    """The built-in tagger's weights lie in `folder`; any other name is a spaCy pipeline's."""
    return _built_in((folder / TAGGER_FILE).read_bytes()) if name == BUILT_IN else _installed(name)


@lru_cache(maxsize=4)
def _built_in(stored: bytes) -> Tagger:
    tagger, weights = Tagger.untrained(), load(stored)
    for key, node, name in tagger._parameters():
        node.set_param(name, weights[key].astype(np.float32))
    return tagger


@lru_cache(maxsize=4)
def _installed(name: str) -> Tagger:
    import spacy

    # The name can come from a downloaded folder, and spaCy would import any package by it.
    if name not in spacy.util.get_installed_models():
        raise EmphasisError(
            f"The spaCy pipeline {name} is not installed. Run `python -m spacy download {name}`."
        )
    return Tagger(spacy.load(name))
