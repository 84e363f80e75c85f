"""The page is built as a tree, so users' text can only ever be text."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

Content = str | Element


def tag(name: str, /, *contents: Content, **attributes: str) -> Element:
    """A trailing underscore is dropped from an attribute's name, and others become hyphens."""
    element = Element(name, {k.rstrip("_").replace("_", "-"): v for k, v in attributes.items()})
    for content in contents:
        if not isinstance(content, str):
            element.append(content)
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + content
        else:
            element.text = (element.text or "") + content
    return element


def table(head: Iterable[Content], rows: Iterable[Iterable[Content]], kind: str) -> Element:
    return tag(
        "table",
        tag("thead", tag("tr", *(tag("th", name) for name in head))),
        tag("tbody", *(tag("tr", *(tag("td", cell) for cell in row)) for row in rows)),
        class_=kind,
    )
