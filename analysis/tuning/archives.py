"""A workbook as a zip of XML parts, of which only those that were opened are written anew."""

import io
import zipfile
from typing import Any

from defusedxml.minidom import parseString


class Archive:
    """minidom keeps each namespace's prefix, and those declared but unused. Excel refuses a file without them."""

    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._changed: dict[str, Any] = {}
        self.names = self._zip.namelist()

    def read(self, name: str) -> bytes:
        return self._zip.read(name)

    def parse(self, name: str) -> Any:
        return parseString(self.read(name))

    def edit(self, name: str) -> Any:
        if name not in self._changed:
            self._changed[name] = self.parse(name)
        return self._changed[name]

    def to_bytes(self) -> bytes:
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as copy:
            for name in self.names:
                content = self._changed[name].toxml("UTF-8") if name in self._changed else self.read(name)
                copy.writestr(_name_and_date(self._zip.getinfo(name)), content)
        return output.getvalue()


def _name_and_date(member: zipfile.ZipInfo) -> zipfile.ZipInfo:
    """Writing a member changes its record, which the original still needs."""
    copy = zipfile.ZipInfo(member.filename, member.date_time)
    copy.compress_type = member.compress_type
    return copy


def found(parent: Any, name: str) -> list[Any]:
    """The elements of this name at any depth, in any namespace."""
    return list(parent.getElementsByTagNameNS("*", name))


def children(parent: Any, *names: str) -> list[Any]:
    return [child for child in parent.childNodes if child.localName in names]


def remove(node: Any) -> None:
    node.parentNode.removeChild(node)


def unset(element: Any, *attributes: str) -> None:
    for attribute in filter(element.hasAttribute, attributes):
        element.removeAttribute(attribute)


def text_in(element: Any) -> str:
    return "".join(child.data for child in element.childNodes if child.nodeType == child.TEXT_NODE)


def set_text(element: Any, text: str) -> None:
    for child in list(element.childNodes):
        remove(child)
    element.appendChild(element.ownerDocument.createTextNode(text))
