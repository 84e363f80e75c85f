"""The page is built as a tree, so users' text can only ever be text."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, tostring

Content = str | Element
_MARKUP = "markup"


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


def markup(name: str, parts: Iterable[str]) -> Element:
    """An element whose content is escaped already, for what would be millions of elements."""
    return tag(name, tag(_MARKUP, "".join(parts)))


def document(page: Element) -> str:
    held = [(element, element.text or "") for element in page.iter(_MARKUP)]
    for element, _ in held:
        element.text = None
    text = tostring(page, encoding="unicode", method="html")
    for _, content in held:
        text = text.replace(f"<{_MARKUP}></{_MARKUP}>", content, 1)
    return f"<!DOCTYPE html>\n{text}\n"
