"""Provider-defined tools."""

import re
from collections.abc import Iterator

from toolcat.compiler.compile import Compiled
from toolcat.findings import Violation
from toolcat.providers.payload import Entry, Payload
from toolcat.rules.ruleset import rule
from toolcat.schema.patterns import features
from toolcat.util.credentials import credentials_in
from toolcat.util.data import as_list, as_object, as_text, dig
from toolcat.util.wording import code, names

_CALLERS = {
    "anthropic": ("direct", "code_execution_20250825", "code_execution_20260120", "code_execution_20260521"),
    "openai-responses": ("direct", "programmatic"),
}
_LARK_EXTRAS = r"(?m)^\s*(?:%declare\b|%import\s+(?!common\b)|[A-Z_0-9]+\.-?\d+\s*:|\w+\{[\w\s,]+\}\s*:)"


@rule("target", "error")
def literal_credential(compiled: Compiled) -> Iterator[Violation]:
    """A built-in tool holds a credential.

    Catalogs and payloads get committed. A placeholder such as `${TOKEN}` passes, and is written out as it is. A
    value in a URL or a header that only looks generated is a warning.

    Bad:

        targets:
          openai:
            api: openai-responses
            builtin_tools:
              - {type: mcp, server_label: wiki, server_url: "https://wiki.example", authorization: not-a-real-one}
        tools:
          ping: {description: Check the line.}

    Good:

        targets:
          openai:
            api: openai-responses
            builtin_tools:
              - {type: mcp, server_label: wiki, server_url: "https://wiki.example"}
        tools:
          ping: {description: Check the line.}
    """
    for path, is_certain in credentials_in(list(compiled.target.builtin_tools)):
        holds = "holds" if is_certain else "seems to hold"
        yield Violation(
            f"{code(path[-1])} {holds} a credential, which would be written into the payload",
            compiled.target.at("builtin_tools", *path),
            "leave it out, and add it to the payload at run time; revoke it if it was ever committed",
            severity=None if is_certain else "warning",
            is_secret=True,
        )


@rule("payload", "error")
def invalid_tool_option(payload: Payload) -> Iterator[Violation]:
    """A tool's options contradict each other, or the rest of the request.

    This covers `allowed_callers`, the domains of web tools, MCP toolsets and their servers, computer and browser
    toolsets, grammars, and a built-in tool given twice.

    Bad, with `--api anthropic`:

        [{"type": "web_search_20250305", "name": "web_search", "allowed_domains": ["https://example.com"]}]

    Good, with `--api anthropic`:

        [{"type": "web_search_20250305", "name": "web_search", "allowed_domains": ["example.com"]}]
    """
    valid = _CALLERS.get(payload.profile.api)
    for entry in payload.entries if valid else ():
        callers = entry.fields.get("allowed_callers")
        if valid and callers is not None and not (callers and all(caller in valid for caller in callers)):
            message = f"{code(entry.title)} cannot have the callers {code(callers)}"
            yield Violation(message, entry.at("allowed_callers"), f"list one or more of {names(valid)}")
    seen = set()
    for entry in payload.builtins:
        kind = payload.profile.entries.get(entry.kind)
        level = payload.profile.conflicts.get("repeated-builtin")
        if level and kind and entry.kind in seen and not (kind.repeats or entry.name or entry.role == "search"):
            yield Violation(f"{code(entry.kind)} is given twice", entry.path, "keep one", severity=level)
        seen.add(entry.kind)
        yield from (
            _grammar(entry, is_nested=payload.profile.api == "openai-chat")
            if entry.kind == "custom"
            else _domains(entry)
        )
        if entry.role == "toolset":
            yield from _toolset(entry)
    if payload.with_role("runs-code") and any(entry.programmatic for entry in payload.with_role("runs-code")):
        for entry in payload.with_role("old-code"):
            message = f"{code(entry.kind)} clashes with the code execution that newer web tools bring"
            yield Violation(message, entry.at("type"), "use `code_execution_20260120`")
    yield from _mcp_servers(payload)


def _domains(entry: Entry) -> Iterator[Violation]:
    if entry.fields.get("allowed_domains") and entry.fields.get("blocked_domains"):
        yield Violation("domains are both allowed and blocked", entry.at("blocked_domains"), "keep one of the lists")
    for key in ("allowed_domains", "blocked_domains"):
        for index, domain in enumerate(map(as_text, as_list(entry.fields.get(key)))):
            host, _, path = domain.partition("/")
            if "://" in domain or "*" in host or not host:
                help = "write it without a scheme, with `*` only in the path"
                yield Violation(f"{code(domain)} is not a valid domain", entry.at(key, index), help)
            elif path and entry.name == "web_fetch":
                yield Violation(
                    f"{code(domain)} has a path, so it never matches", entry.at(key, index), "give the host alone"
                )


def _toolset(entry: Entry) -> Iterator[Violation]:
    if entry.programmatic:
        yield Violation(f"code cannot call {code(entry.kind)}", entry.at("allowed_callers"), "remove `allowed_callers`")
    members = [
        m for m in map(as_object, as_object(entry.fields.get("configs")).values()) if m.get("enabled") is not False
    ]
    if {member.get("defer_loading") is True for member in members} == {True, False}:
        yield Violation(
            f"only some members of {code(entry.kind)} are deferred", entry.at("configs"), "defer all or none"
        )


def _grammar(entry: Entry, *, is_nested: bool) -> Iterator[Violation]:
    form = as_object(entry.fields.get("format"))
    grammar = as_object(form.get("grammar")) if is_nested else form
    text = as_text(grammar.get("definition"))
    if form.get("type") != "grammar":
        return
    if grammar.get("syntax") not in ("lark", "regex") or not text:
        problem = f"needs a `definition` and a `syntax` of `lark` or `regex`, under `format{'.grammar' * is_nested}`"
    elif grammar["syntax"] == "lark":
        problem = "uses priorities, templates, `%declare` or an `%import`" if re.search(_LARK_EXTRAS, text) else ""
    else:
        is_lazy = re.search(r"[*+?]\?", re.sub(r"\\.|\[[^\]]*\]|\(\?", "x", text))
        is_beyond = is_lazy or "lookaround" in features(text) or "\n" in text.strip()
        problem = "uses lookaround, a lazy quantifier or several lines" if is_beyond else ""
    if problem:
        yield Violation(
            f"the grammar of {code(entry.title)} {problem}", entry.at("format"), "keep to the supported syntax"
        )


def _mcp_servers(payload: Payload) -> Iterator[Violation]:
    """Only a whole request shows its servers."""
    if payload.profile.api != "anthropic" or payload.body.keys().isdisjoint(("mcp_servers", "messages")):
        return
    servers = [as_text(dig(server, "name")) for server in as_list(payload.body.get("mcp_servers"))]
    toolsets = [entry for entry in payload.builtins if entry.kind == "mcp_toolset"]
    used = [entry.fields["mcp_server_name"] for entry in toolsets]
    for index, (entry, name) in enumerate(zip(toolsets, used, strict=True)):
        if name not in servers or name in used[:index]:
            problem = "has a toolset already" if name in servers else "is not in `mcp_servers`"
            yield Violation(
                f"the server {code(name)} {problem}", entry.at("mcp_server_name"), "give each server one toolset"
            )
    for index, name in enumerate(servers):
        if name not in used:  # An older beta needs no toolset.
            message = f"the server {code(name)} has no toolset"
            yield Violation(
                message, ("mcp_servers", index), "add an `mcp_toolset` for it", severity=None if used else "warning"
            )
