"""From a path to findings: the steps that every command starts with."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from toolcat.catalog.load import load_catalog
from toolcat.catalog.model import Catalog
from toolcat.compiler.compile import Compiled, compile_targets
from toolcat.engine.lint import lint_catalog
from toolcat.facts.clients import Audience
from toolcat.findings import Finding, new_findings
from toolcat.providers.payload import Payload
from toolcat.providers.request import read_request, request_profile
from toolcat.rules import RULES
from toolcat.source.document import Document
from toolcat.source.trees import disk_tree, read_file
from toolcat.util.wording import plural


class Checked(Struct, frozen=True):
    catalog: Catalog
    compiled: list[Compiled]
    findings: list[Finding]

    @property
    def subject(self) -> str:
        kind = "target" if self.catalog.targets else "assumed target"
        return f"{plural(len(self.catalog.tools), 'tool')} for {plural(len(self.compiled), kind)}"


def check_catalog(catalog: Catalog, only: tuple[str, ...] = ()) -> Checked:
    compiled = compile_targets(catalog, only)
    return Checked(catalog, compiled, lint_catalog(catalog, compiled))


def open_catalog(path: Path) -> Catalog:
    return load_catalog(disk_tree(path))


def open_request(
    file: str, api: str, model: str | None, platform: str | None, audience: Audience | None = None
) -> tuple[Document, Payload | None]:
    """The payload is None where the file cannot be parsed."""
    from toolcat.source.json_reader import read_json

    document = read_json(file, read_file(file))
    profile = request_profile(document.data, api, model, platform)
    if document.error:
        return document, None
    return document, replace(read_request(document.data, profile), audience=audience or Audience())


def findings_since(findings: list[Finding], base: Catalog, compiled: list[Compiled]) -> list[Finding]:
    """The findings that the base lacks. One of a mandatory rule is never excused, since it may hide others."""
    if not findings:
        return []
    return new_findings(findings, (old for old in lint_catalog(base, compiled) if not RULES[old.rule].is_mandatory))
