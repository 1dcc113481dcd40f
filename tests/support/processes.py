"""`emphasis` as a process of its own, forked from one that has imported the slow libraries."""

import importlib
import multiprocessing
import os
import subprocess
import sys

import huggingface_hub.constants
import pytest

from emphasis_app.cli.main import main
from tests.support.making import EMPHASIS

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["tests.support.preloaded", __name__])


def launch(command, environment=None, cwd=None, log=None, constants=None):
    """Start a command as Popen does. `log` is an open file for its standard error.

    `constants` gives other values to some of our modules' constants, by their dotted names.
    """
    environment = dict(environment or os.environ)
    if command[: len(EMPHASIS)] != EMPHASIS or cwd:
        return subprocess.Popen(command, env=environment, cwd=cwd, stderr=log)
    arguments = (command[len(EMPHASIS) :], environment, log and log.name, constants or {})
    process = _Forked(target=_run, args=arguments)
    process.start()
    return process


def _run(arguments, environment, log, constants):
    os.environ.clear()
    os.environ |= environment
    importlib.reload(huggingface_hub.constants)  # It read the environment as it was imported.
    for name, value in constants.items():
        pytest.MonkeyPatch().setattr(name, value)
    if log:
        os.dup2(os.open(log, os.O_WRONLY), sys.stderr.fileno())
    sys.exit(main(arguments))


class _Forked(_CONTEXT.Process):
    def poll(self):
        return self.exitcode

    def wait(self, timeout=None):
        self.join(timeout)
        return self.exitcode
