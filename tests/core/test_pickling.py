import os
import pickle
import shutil
import subprocess
import sys

from emphasis_core import Emphasizer
from emphasis_core.locations import ASSETS
from tests.support.making import ROOT

TEXT = "Don't quit your daydream"


def test_a_pickle_names_a_shipped_model_and_holds_no_path_or_weights(fast):
    pickled = pickle.dumps(fast)
    assert len(pickled) < 500
    assert str(ASSETS).encode() not in pickled
    assert pickle.loads(pickled)(TEXT) == fast(TEXT)


def test_a_model_from_a_relative_path_is_found_from_another_folder(tmp_path, monkeypatch):
    shutil.copytree(ASSETS / "models" / "fast", tmp_path / "mine")
    monkeypatch.chdir(tmp_path)
    mine = Emphasizer.load("mine")
    monkeypatch.chdir(ASSETS)
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(mine))))
    assert (copy.name, copy(TEXT)) == ("mine", mine(TEXT))


def test_spacy_finds_the_component_by_its_entry_point_and_spawns_it(fast, tmp_path, monkeypatch):
    (tmp_path / "torch.py").write_text("raise ImportError")  # spaCy would import it three times.
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), str(ROOT)]))
    code = f"""
import multiprocessing, spacy
multiprocessing.set_start_method("spawn")
nlp = spacy.blank("en")
nlp.add_pipe("emphasis", config={{"top": 1}})
for doc in nlp.pipe([{TEXT!r}] * 2, n_process=2, batch_size=1):
    print(doc[-1]._.emphasis_score, "".join(t.text for t in doc if t._.emphasised), *doc.spans)
"""
    expected = fast(TEXT, top=1)
    line = (
        f"{expected.words[-1].score} {''.join(word.text for word in expected.selection)} emphasis"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True, timeout=300)
    assert printed.splitlines() == [line, line]
