"""Find elements by their local names, so that Strict and Transitional files are read alike."""

from collections.abc import Iterator
from functools import cache
from typing import Any, TypeAlias

Element: TypeAlias = Any


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def find(element: Element | None, path: str) -> Element | None:
    return next(find_all(element, path), None)


def find_all(element: Element | None, path: str) -> Iterator[Element]:
    """`path` is the names of children, joined by slashes."""
    if element is None:
        return iter(())
    first, *rest = _steps(path)
    found: Iterator[Element] = element.iterchildren(first)
    for step in rest:
        found = _children(found, step)
    return found


def attribute(element: Element | None, path: str, name: str) -> str | None:
    """An attribute of the element at a path, or of this one if the path is empty.

    Word's attributes have a namespace, and so do references to other parts.
    """
    found = find(element, path) if path else element
    pairs = () if found is None else found.items()
    return next((str(value) for key, value in pairs if key.rpartition("}")[2] == name), None)


def is_true(value: str | None) -> bool:
    return value in ("1", "true", "on")


def switch(element: Element | None, path: str) -> bool | None:
    """A property such as `<b/>`, which is on unless its `val` says otherwise. None if absent."""
    found = find(element, path)
    return None if found is None else is_true(attribute(found, "", "val") or "1")


@cache
def _steps(path: str) -> list[str]:
    return [f"{{*}}{name}" for name in path.split("/")]


def _children(parents: Iterator[Element], step: str) -> Iterator[Element]:
    return (child for parent in parents for child in parent.iterchildren(step))
