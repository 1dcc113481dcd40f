"""Look a property up in an element and its styles. `owners` are those, the nearest first."""

from collections.abc import Iterable

from emphasis_core.formats.office.xml import Element, attribute, find_all


def first_value(owners: Iterable[Element | None], path: str, name: str = "val") -> str | None:
    return next(filter(None, (attribute(owner, path, name) for owner in owners)), None)


def first_element(owners: Iterable[Element], path: str) -> Element | None:
    return next((each for owner in owners for each in find_all(owner, path)), None)
