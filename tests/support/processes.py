"""`emphasis` as a process of its own, forked from one that has imported the slow libraries."""

import multiprocessing
import os
import subprocess
import sys

from emphasis_app.cli.main import main
from tests.support.making import EMPHASIS

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        __name__,
        "emphasis_app.web.server",
        "training.pipeline",
        "spacy",
        "torch._dynamo",
        "transformers.models.bert.modeling_bert",
    ]
)


def launch(command, environment=None, cwd=None, log=None):
    """Start a command as Popen does. `log` is an open file for its standard error."""
    environment = dict(environment or os.environ)
    # The Hub client reads its settings as it is imported, which is too early for a fork.
    same_hub = all(
        environment.get(key) == os.environ.get(key) for key in ("HF_HOME", "HF_ENDPOINT")
    )
    if command[: len(EMPHASIS)] != EMPHASIS or cwd or not same_hub:
        return subprocess.Popen(command, env=environment, cwd=cwd, stderr=log)
    process = _Forked(target=_run, args=(command[len(EMPHASIS) :], environment, log and log.name))
    process.start()
    return process


def _run(arguments, environment, log):
    os.environ.clear()
    os.environ |= environment
    if log:
        os.dup2(os.open(log, os.O_WRONLY), sys.stderr.fileno())
    sys.exit(main(arguments))


class _Forked(_CONTEXT.Process):
    def poll(self):
        return self.exitcode

    def wait(self, timeout=None):
        self.join(timeout)
        return self.exitcode
