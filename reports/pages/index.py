"""The page that leads to several reports."""

from collections.abc import Mapping

from ..render.document import Block, Document, KeyFigures, Link, Note, Notice, Section

_INDEX_FINDINGS = 4


def _summary(number: int, file: str, page: Document) -> Section:
    findings = page.top_findings[:_INDEX_FINDINGS]
    blocks: list[Block] = [Note(page.subtitle), *(one for one in page.opening if isinstance(one, KeyFigures | Notice))]
    blocks += [*findings, Link("Read the whole report", file)]
    links = {finding.section: file for finding in findings} | {one.name: f"{file}#{one.name}" for one in page.sections}
    return Section(f"report-{number}", page.title, blocks, links)


def index_page(pages: Mapping[str, Document], command: str) -> Document:
    sections = [_summary(number, file, page) for number, (file, page) in enumerate(pages.items(), 1)]
    return Document("Balance reports", f"The first verdicts of {len(pages)} reports", [], sections, command)
