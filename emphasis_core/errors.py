"""The one error that users of the library are meant to catch."""

from pydantic import ValidationError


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
