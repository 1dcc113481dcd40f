"""The one error that users of the library are meant to catch."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from pydantic import ValidationError

_IN_THE_TORCH_EXTRA = (
    *("torch", "transformers", "peft", "onnx"),
    *("spacy", "optuna", "sentencepiece", "sacremoses"),
)


class EmphasisError(ValueError):
    """Bad input. The message is one line that names the cause and the remedy."""


def brief(error: BaseException) -> str:
    """Another library's error as a phrase that fits inside one of our messages."""
    if isinstance(error, ValidationError):
        problem = error.errors()[0]
        place = ".".join(str(part) for part in problem["loc"])
        message = problem["msg"].removeprefix("Value error, ")
        return f"{place}: {message}" if place else message
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    lines = str(error).strip().splitlines()
    return lines[0][:240].rstrip(". ") if lines else type(error).__name__


def unreadable(error: Exception) -> str:
    """Why a file that we wrote cannot be read. A validator's own words would help nobody here."""
    if not isinstance(error, ValidationError):
        return brief(error)
    place = ".".join(str(part) for part in error.errors()[0]["loc"])
    return f"{place} is missing or wrong" if place else "it is not what it should be"


def has_torch() -> bool:
    """Whether the extra `torch` is installed. Asking imports nothing."""
    return all(map(find_spec, ("torch", "transformers")))


def needs_extra(feature: str, extra: str = "torch") -> str:
    """`feature` starts the message, as in "Training"."""
    return f'{feature} needs the extra `{extra}`. Run: pip install "emphasis-studio[{extra}]"'


@contextmanager
def explaining_missing_packages(feature: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        module = (error.name or "").partition(".")[0]
        if module in _IN_THE_TORCH_EXTRA:
            raise EmphasisError(needs_extra(feature)) from error
        raise EmphasisError(
            f"{feature} needs {module}, which is not installed. "
            "Install Emphasis Studio again, with its dependencies."
        ) from error
