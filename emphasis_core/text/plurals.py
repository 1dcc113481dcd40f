"""Numbers with their nouns, for messages."""


def counted(number: int, one: str, several: str | None = None) -> str:
    """As in "1 text" and "1,200 texts". Give `several` where more changes than a final s."""
    return f"{number:,} {plural(number, one, several)}"


def plural(number: int, one: str, several: str | None = None) -> str:
    return one if number == 1 else several or f"{one}s"
