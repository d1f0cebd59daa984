"""Two requests or tool lists compared. Their tools are read as a catalog would declare them."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from toolcat.catalog.load import load_catalog
from toolcat.catalog.model import Catalog
from toolcat.diff.change import Change, in_order
from toolcat.diff.costs import Request, target_cost
from toolcat.diff.review import Review
from toolcat.diff.settings import group_changes, payload_changes
from toolcat.diff.tools import tool_changes
from toolcat.engine.check import parse_request
from toolcat.engine.lint import lint_request
from toolcat.findings import Finding, new_findings
from toolcat.importer.sources import catalog_entry
from toolcat.providers.payload import Payload
from toolcat.providers.request import RequestOptions
from toolcat.source.trees import Tree, read_file
from toolcat.tokens.messages import read_conversation
from toolcat.util.data import JsonObject, compact
from toolcat.util.errors import UsageError
from toolcat.util.rewording import rewording, went
from toolcat.util.wording import code


class Side(Struct, frozen=True):
    request: Request
    catalog: Catalog
    findings: list[Finding]


def read_side(file: str, options: RequestOptions) -> Side:
    """Raises UsageError unless all of its tools can be read."""
    document, payload = parse_request(file, read_file(file), options)
    findings = [finding for finding in lint_request(document, payload) if finding.severity != "info"]
    if payload is None or not payload.is_legible:
        first = next(finding for finding in findings if finding.rule in ("invalid-syntax", "malformed-request"))
        raise UsageError(f"{file}:{first.line}:{first.column}: {first.message}; {first.help}")
    messages = read_conversation(payload.body).messages
    system_prompt = "\n".join(text for message in messages if message.is_system for text in message.texts)
    return Side(Request(payload, system_prompt), _as_catalog(file, payload), findings)


def _as_catalog(file: str, payload: Payload) -> Catalog:
    """A name that stands in two namespaces is two tools."""
    counts = Counter(function.name for function in payload.functions)
    tools: JsonObject = {}
    for function in payload.functions:
        name = (
            f"{function.namespace}.{function.name}"
            if counts[function.name] > 1 and function.namespace
            else function.name
        )
        if name in tools:
            raise UsageError(f"{file} has two tools named {code(name)}, so it cannot be compared")
        tools[name] = catalog_entry(function, payload) | {"defer_loading": function.deferred}
    groups = {space.name: {"description": space.description, "tools": []} for space in payload.namespaces}
    content = compact({"tools": tools, "groups": groups}).encode()
    catalog = load_catalog(Tree(file, (file,), lambda _: content))
    if causes := [violation.message for rule, violations in catalog.violations.items() for violation in violations]:
        raise UsageError(f"{file} cannot be compared: {causes[0]}; `toolcat check --api` shows where")
    return catalog


def review_requests(old: Side, new: Side) -> Review:
    was, now = old.request.payload, new.request.payload
    if not was.entries and not now.entries:
        raise UsageError("neither file has any tools, so there is nothing to compare")
    validated = set(old.catalog.tools) if was.profile.is_listing else set()
    changes = [
        *tool_changes(old.catalog, new.catalog, validated),
        *(replace(change, target=now.profile.api) for change in payload_changes(was, now, "the request")),
        *group_changes(old.catalog, new.catalog, set()),
        *_request_changes(old.request, new.request),
    ]
    cost = target_cost(now.profile.api, old.request, new.request)
    return Review(in_order(changes), [cost], new_findings(new.findings, old.findings), [])


def _request_changes(old: Request, new: Request) -> Iterator[Change]:
    if old.system_prompt != new.system_prompt:
        statement = f"the system prompt changed: {rewording(old.system_prompt, new.system_prompt)}"
        yield Change(kind="target-changed", statement=statement, before=old.system_prompt, after=new.system_prompt)
    was, now = _settings(old.payload), _settings(new.payload)
    for key in was:
        if was[key] != now[key]:
            statement = f"the {key} changed: {went(was[key], now[key])}"
            yield Change(kind="target-changed", statement=statement, before=was[key], after=now[key])


def _settings(payload: Payload) -> JsonObject:
    return {"model": payload.profile.model, "tool choice": " ".join((payload.choice.mode, *payload.choice.names))}
