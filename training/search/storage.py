"""Where workers keep the search that they share: a journal file, or PostgreSQL."""

import warnings
from importlib.util import find_spec

import optuna
from optuna.storages import BaseStorage, JournalStorage, RDBStorage

from emphasis_core.errors import EmphasisError, brief, needs_extra
from emphasis_core.files import write_whole
from training.runs.run import Run
from training.search.journal import MendingJournal

HEARTBEAT_SECONDS = 3
_GRACE_SECONDS = 15


def open_storage(run: Run, url: str | None) -> BaseStorage:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    warnings.filterwarnings("ignore", category=optuna.exceptions.ExperimentalWarning)
    journal, marker = run.folder / "search.journal", run.folder / "search.postgresql"
    with run.lock("run"):
        if (journal if url else marker).exists():
            raise EmphasisError(
                f"The search in {run.folder} was started {'without' if url else 'with'} --storage. "
                "Resume it the same way."
            )
        if url:
            storage = _connect(url)
            write_whole(marker, "This run's search is kept in PostgreSQL.\n")
            return storage
        return JournalStorage(MendingJournal(journal, run.lock("journal")))


def _connect(url: str) -> RDBStorage:
    scheme, _, address = url.partition("://")
    if scheme.split("+")[0] not in ("postgres", "postgresql"):
        raise EmphasisError(
            "--storage is not a PostgreSQL address. Use postgresql://USER@HOST/DATABASE."
        )
    if not find_spec("psycopg"):
        raise EmphasisError(needs_extra("--storage", "postgres"))
    try:
        return RDBStorage(
            f"postgresql+psycopg://{address}",
            heartbeat_interval=HEARTBEAT_SECONDS,
            grace_period=_GRACE_SECONDS,
        )
    except Exception as error:  # SQLAlchemy, psycopg and Optuna each have their own.
        raise EmphasisError(
            f"Cannot use the database: {brief(error)}. "
            "Check --storage and that the server is running."
        ) from error
