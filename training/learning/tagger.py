"""Train the shipped part-of-speech tagger: `python -m training.learning.tagger OUTPUT`."""

import random
import sys
from collections.abc import Sequence
from pathlib import Path

import spacy
from spacy.training import Example as SpacyExample
from thinc.util import fix_random_seed

from emphasis_core.networks.tagger import TAGS, Tagger
from training.data.corpus import read_corpus
from training.data.example import Example
from training.data.shared_tasks import QUOTES


def train_tagger(examples: Sequence[Example], epochs: int = 8) -> Tagger:
    fix_random_seed(0)
    tagger = Tagger.untrained()
    encoded = [
        SpacyExample.from_dict(tagger.doc(example.passage), {"tags": list(example.tags)})
        for example in examples
    ]
    optimizer = tagger.pipeline.create_optimizer()
    optimizer.learn_rate = 0.003
    for _ in range(epochs):
        random.shuffle(encoded)
        for batch in spacy.util.minibatch(encoded, size=32):
            tagger.pipeline.update(batch, sgd=optimizer, drop=0.2)
    return tagger


def tag_accuracy(tagger: Tagger, examples: Sequence[Example]) -> float:
    predicted = [tag for tags in tagger.tag([e.passage for e in examples]) for tag in tags]
    gold = [tag for example in examples for tag in example.tags]
    return 100 * sum(TAGS[p] == g for p, g in zip(predicted, gold, strict=True)) / len(gold)


if __name__ == "__main__":
    trained = train_tagger(read_corpus(QUOTES.file("train.txt")))
    trained.save(Path(sys.argv[1]))
    print(f"Tag accuracy on dev: {tag_accuracy(trained, read_corpus(QUOTES.file('dev.txt'))):.1f}")
