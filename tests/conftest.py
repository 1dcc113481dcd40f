import gc
import os

# Set before torch or the Hub client is imported: no test reaches the network or a user's own files.
os.environ |= {"OMP_NUM_THREADS": "1", "HF_HUB_OFFLINE": "1", "GRADIO_ANALYTICS_ENABLED": "False"}
os.environ["EMPHASIS_FLOAT32"] = "1"  # The same digits on every processor.
for variable in ("EMPHASIS_PASSWORD", "EMPHASIS_STORAGE", "SPACE_ID", "HF_TOKEN", "NO_COLOR"):
    os.environ.pop(variable, None)

from contextlib import contextmanager  # noqa: E402

import pytest  # noqa: E402
from filelock import FileLock  # noqa: E402
from huggingface_hub import constants  # noqa: E402
from hypothesis import HealthCheck, settings  # noqa: E402

from emphasis_app.cli.main import main  # noqa: E402
from emphasis_core import Emphasizer  # noqa: E402
from tests.support import making  # noqa: E402
from tests.support.making import CORPUS, SLIDES_FOLDER  # noqa: E402
from training.data.sources import SAMPLE  # noqa: E402

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """torch and Gradio leave a million objects, which no garbage collection need walk through."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    os.environ |= {"EMPHASIS_HOME": str(folder), "HF_HOME": str(folder / "hub")}
    return folder


@pytest.fixture(autouse=True)
def empty_hub_cache(request, home, monkeypatch):
    """What this machine has downloaded must not decide, say, whether `multilingual` steps in."""
    if not request.node.get_closest_marker("backbones"):
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(home / "hub" / "hub"))


@pytest.fixture(scope="session")
def corpus():
    if not (CORPUS / "dev.txt").is_file():
        making.missing("the corpus: run `emphasis data` or set EMPHASIS_CORPUS")
    return CORPUS


@pytest.fixture(scope="session")
def slides():
    if not (SLIDES_FOLDER / "train-p1.txt").is_file():
        making.missing("the slides: run `emphasis data slides` or set EMPHASIS_SLIDES")
    return SLIDES_FOLDER


@pytest.fixture(scope="session")
def prose():
    return Emphasizer.load("prose")


@pytest.fixture(scope="session")
def fast():
    return Emphasizer.load()


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    """Holds a named folder that all of pytest's workers share. The first to come fills it."""
    own = tmp_path_factory.getbasetemp()
    root = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own

    @contextmanager
    def holding(name):
        with FileLock(root / f"{name.replace('/', '-')}.lock"):
            yield root / name

    return holding


@pytest.fixture(scope="session")
def tiny(built_once):
    """Gives the folder of a family's tiny checkpoint."""
    from tests.support.tiny import build_checkpoint

    def checkpoint(family):
        with built_once(f"backbones/{family}") as folder:
            if not folder.exists():
                build_checkpoint(family, folder)
        return folder

    return checkpoint


@pytest.fixture(scope="session")
def fused_run(tiny, built_once):
    """A finished DistFuse run over every family."""
    from tests.support.tiny import FAMILIES
    from training.pipeline import train

    search = {
        "trials": 2,
        "keep": 2,
        "ranges": {"head_lr": [0.003, 0.03], "attention_lr": [0.01, 0.1]},
    }
    recipe = making.recipe(*map(tiny, FAMILIES), search=search)
    with built_once("fused") as folder:
        train(run := making.open_run(folder, recipe, texts=SAMPLE))
    return run


@pytest.fixture(scope="session")
def two_stage_run(tiny, built_once):
    from training.pipeline import train

    stages = {
        "backbone": str(tiny("roberta")),
        "first_lr": 0.01,
        "ranker": {"hidden_sizes": [16, 8]},
    }
    recipe = making.recipe(system="two-stage", two_stage=stages)
    with built_once("two-stage") as folder:
        train(run := making.open_run(folder, recipe, texts=SAMPLE))
    return run


@pytest.fixture
def cli(capsys):
    """Runs `emphasis` and gives its standard output."""

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        captured = capsys.readouterr()
        assert code == 0, captured.err
        return captured.out

    return run


@pytest.fixture
def refusal(capsys):
    """Runs `emphasis`, expects it to refuse in one line, and gives that line."""

    def run(*arguments):
        assert main([str(argument) for argument in arguments]) == 2
        captured = capsys.readouterr()
        assert captured.out == ""
        (line,) = captured.err.splitlines()
        return line

    return run
