"""The page that leads to several reports."""

from collections.abc import Mapping
from dataclasses import replace

from ..document import Block, Document, Glance, Link, Note, Section

_INDEX_FINDINGS = 4


def index_page(pages: Mapping[str, Document], command: str) -> Document:
    sections = []
    for number, (name, page) in enumerate(pages.items(), 1):
        blocks: list[Block] = [Note(page.subtitle), *(block for block in page.opening if isinstance(block, Glance))]
        blocks += [replace(finding, section="") for finding in page.findings[:_INDEX_FINDINGS]]
        sections.append(Section(f"report-{number}", page.title, [*blocks, Link("Read the whole report", name)]))
    return Document("Balance reports", f"The first verdicts of {len(pages)} reports", [], sections, command)
