"""`emphasis` as a process of its own, forked from one that has already imported torch."""

import multiprocessing
import sys

from emphasis_app.cli.main import main
from tests.support.making import EMPHASIS

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        __name__,
        "training.pipeline",
        "spacy",
        "torch._dynamo",
        "transformers.models.bert.modeling_bert",
    ]
)


def _run(arguments):
    sys.exit(main(arguments))


class Forked(_CONTEXT.Process):
    def __init__(self, command):
        super().__init__(target=_run, args=(command[len(EMPHASIS) :],))

    def wait(self, timeout=None):
        self.join(timeout)
        return self.exitcode
