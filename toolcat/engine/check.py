"""From a path to findings: the steps that every command starts with."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from toolcat.catalog.load import load_catalog
from toolcat.catalog.model import Catalog
from toolcat.compiler.compile import Compiled, compile_targets
from toolcat.engine.lint import lint_catalog
from toolcat.engine.snapshot import Snapshot
from toolcat.findings import Finding
from toolcat.providers.payload import Payload
from toolcat.providers.recognize import AUTO, api_of_request, wrapper_path
from toolcat.providers.request import RequestOptions, read_request
from toolcat.source.document import Document
from toolcat.source.trees import disk_tree
from toolcat.util.data import as_text, dig
from toolcat.util.wording import plural


class Checked(Struct, frozen=True):
    catalog: Catalog
    compiled: list[Compiled]
    findings: list[Finding]
    snapshot: Snapshot | None = None  # Where it was checked through the cache.

    @property
    def subject(self) -> str:
        return subject_of(self.catalog, self.compiled)


def subject_of(catalog: Catalog, compiled: list[Compiled]) -> str:
    kind = "target" if catalog.targets else "assumed target"
    return f"{plural(len(catalog.tools), 'tool')} for {plural(len(compiled), kind)}"


def check_catalog(catalog: Catalog, only: tuple[str, ...] = ()) -> Checked:
    compiled = compile_targets(catalog, only)
    return Checked(catalog, compiled, lint_catalog(catalog, compiled))


def open_catalog(path: Path) -> Catalog:
    return load_catalog(disk_tree(path))


def parse_request(name: str, content: bytes, options: RequestOptions) -> tuple[Document, Payload | None]:
    """The payload is None where the content cannot be parsed, or its API cannot be told."""
    from toolcat.source.json_reader import read_json

    document, api = find_request(read_json(name, content), options.api)
    if api is None:
        return document, None
    profile = options.profile(document.data, api)
    if document.error:
        return document, None
    return document, replace(read_request(document.data, profile), audience=options.audience)


def find_request(document: Document, api: str) -> tuple[Document, str | None]:
    """The request, out of any wrapper, and its API. That is None where `auto` cannot tell it."""
    url = as_text(dig(document.data, "url"))
    if path := wrapper_path(document.data):
        document = document.inside(path)
    return document, api_of_request(document.data, url) if api == AUTO else api
