from emphasis_app.web.services.score_cache import with_cache
from emphasis_core import Emphasizer


def test_only_a_changed_passage_is_scored_again(fast, monkeypatch):
    asked, run = [], fast._model.outputs
    monkeypatch.setattr(fast._model, "outputs", lambda new: asked.append(len(new)) or run(new))
    cached = Emphasizer(with_cache(fast._model), "fast", fast._config)
    start = "".join(f"On day {n} we rest well, rise early and walk to the sea.\n\n" for n in "123")
    documents = [cached(f"{start}Go {ending}") for ending in ("far", "farther")]
    assert asked == [3, 1]
    assert documents[-1] == fast(documents[-1].text)
    assert "early" not in repr(vars(cached._model._cache)["_scores"])
