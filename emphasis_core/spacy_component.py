"""`nlp.add_pipe("emphasis")`. spaCy finds this module through the package's entry points."""

from spacy.language import Language
from spacy.tokens import Doc, Token

from emphasis_core.emphasizer import Emphasizer

SPANS_KEY = "emphasis"


class EmphasisComponent:
    """Gives each token its word's `_.emphasis_score` and `_.emphasised`, and fills `doc.spans`."""

    def __init__(self, emphasizer: Emphasizer, top: int | None) -> None:
        self._emphasizer, self._top = emphasizer, top
        Token.set_extension("emphasis_score", default=0.0, force=True)
        Token.set_extension("emphasised", default=False, force=True)

    def __reduce__(self) -> tuple[object, ...]:
        """A process that unpickles it needs the extensions too."""
        return type(self), (self._emphasizer, self._top)

    def __call__(self, doc: Doc) -> Doc:
        document = self._emphasizer(doc.text, top=self._top)
        for word in document.words:
            for token in doc.char_span(word.start, word.end, alignment_mode="expand") or ():
                token._.emphasis_score = max(token._.emphasis_score, word.score)
                token._.emphasised |= word.selected
        spans = (doc.char_span(p.start, p.end, alignment_mode="expand") for p in document.phrases)
        doc.spans[SPANS_KEY] = [span for span in spans if span]
        return doc


@Language.factory("emphasis", default_config={"model": None, "top": None})
def make_component(
    nlp: Language, name: str, model: str | None, top: int | None
) -> EmphasisComponent:
    return EmphasisComponent(Emphasizer.load(model), top)
