"""Make and place elements, in the namespace that the file itself uses."""

from collections.abc import Collection

from emphasis_core.formats.office.xml import Element, name_of

_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def qualified(like: Element, name: str) -> str:
    """A name in an element's namespace."""
    return f"{like.tag.rpartition('}')[0]}}}{name}"


def new(like: Element, name: str, /, **attributes: str) -> Element:
    return like.makeelement(qualified(like, name), attributes)


def text_element(like: Element, text: str) -> Element:
    """Word and Excel drop the spaces at its ends unless they are told to keep them."""
    element = new(like, "t")
    element.text = text
    element.set(_XML_SPACE, "preserve")
    return element


def remove(parent: Element, names: Collection[str]) -> None:
    for child in [child for child in parent if name_of(child) in names]:
        parent.remove(child)


def put(parent: Element, child: Element, after: Collection[str]) -> None:
    """Replace any child of the same name. The schema wants it behind those named in `after`."""
    for old in parent.findall(child.tag):
        parent.remove(old)
    earlier = (
        position
        for position, other in enumerate(parent, start=1)
        if name_of(other) in after and other.tag == qualified(child, name_of(other))
    )
    parent.insert(max(earlier, default=0), child)
