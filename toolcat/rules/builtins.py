"""Provider-defined tools."""

import re
from collections.abc import Iterator
from itertools import product

from toolcat.catalog.model import Catalog
from toolcat.catalog.secrets import literal_secrets
from toolcat.compiler.compile import Compiled
from toolcat.findings import Violation
from toolcat.providers.payload import Entry, Payload
from toolcat.rules.ruleset import RuleSet
from toolcat.schema.patterns import features
from toolcat.util.credentials import credentials_in
from toolcat.util.data import as_list, as_object, as_text, dig
from toolcat.util.wording import code, names

rules = RuleSet()

_LARK_EXTRAS = r"(?m)^\s*(?:%declare\b|%import\s+(?!common\b)|[A-Z_0-9]+\.-?\d+\s*:|\w+\{[\w\s,]+\}\s*:)"


@rules.target.rule("error")
def literal_credential(compiled: Compiled) -> Iterator[Violation]:
    """A built-in tool or a source holds a credential.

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


@rules.catalog.also(literal_credential)
def _in_a_source(catalog: Catalog) -> Iterator[Violation]:
    for name, source in catalog.sources.items():
        for path, is_certain in literal_secrets(source.settings):
            yield Violation(
                f"{code(path[-1])} {'holds' if is_certain else 'seems to hold'} a credential",
                ("sources", name, *path),
                "write `${NAME}` under `headers` or `env`, and set that variable; revoke it if it was ever committed",
                severity=None if is_certain else "warning",
                is_secret=True,
            )


@rules.payload.rule("error")
def invalid_tool_option(payload: Payload) -> Iterator[Violation]:
    """A tool's options contradict each other, or the rest of the request.

    This covers `allowed_callers`, the domains of web tools, MCP toolsets and their servers, computer and browser
    toolsets, grammars, and a built-in tool given twice.

    Bad, with `--api anthropic`:

        [{"type": "web_search_20250305", "name": "web_search", "allowed_domains": ["https://example.com"]}]

    Good, with `--api anthropic`:

        [{"type": "web_search_20250305", "name": "web_search", "allowed_domains": ["example.com"]}]
    """
    yield from payload.option_errors


@rules.payload.also(invalid_tool_option)
def _unknown_callers(payload: Payload) -> Iterator[Violation]:
    valid = payload.profile.callers
    if not valid:
        return
    for entry in payload.entries:
        callers = entry.fields.get("allowed_callers")
        if callers is not None and not (callers and all(caller in valid for caller in callers)):
            message = f"{code(entry.title)} cannot have the callers {code(callers)}"
            yield Violation(message, entry.at("allowed_callers"), f"list one or more of {names(valid)}")


@rules.payload.also(invalid_tool_option)
def _repeated_built_ins(payload: Payload) -> Iterator[Violation]:
    level, seen = payload.profile.conflicts.get("repeated-builtin"), set()
    for entry in payload.builtins:
        kind = payload.profile.entries.get(entry.kind)
        is_repeat = entry.kind in seen and not entry.may_redefine
        if level and kind and is_repeat and not (kind.repeats or entry.name or entry.role == "search"):
            yield Violation(f"{code(entry.kind)} is given twice", entry.path, "keep one", severity=level)
        seen.add(entry.kind)


@rules.payload.also(invalid_tool_option)
def _settings_of_built_ins(payload: Payload) -> Iterator[Violation]:
    for entry in payload.builtins:
        kind = payload.profile.entries.get(entry.kind)
        yield from _grammar(entry, kind.grammar_at) if kind and kind.grammar_at else _domains(entry)
        if entry.role == "toolset":
            yield from _toolset(entry)
        if kind and kind.most_domains:
            yield from _too_many_domains(entry, kind.most_domains)


@rules.payload.also(invalid_tool_option)
def _clashing_code_execution(payload: Payload) -> Iterator[Violation]:
    if not any(entry.programmatic for entry in payload.with_role("runs-code")):
        return
    for entry in payload.with_role("old-code"):
        message = f"{code(entry.kind)} clashes with the code execution that newer web tools bring"
        yield Violation(message, entry.at("type"), "use `code_execution_20260120`")


def _domains(entry: Entry) -> Iterator[Violation]:
    for key in ("blocked_domains", "excluded_domains"):
        if entry.fields.get("allowed_domains") and entry.fields.get(key):
            yield Violation("domains are both allowed and blocked", entry.at(key), "keep one of the lists")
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


def _too_many_domains(entry: Entry, most: int) -> Iterator[Violation]:
    for start, key in product(((), ("filters",)), ("allowed_domains", "excluded_domains")):
        location = (*start, key)
        if (count := len(as_list(dig(entry.fields, *location)))) > most:
            because = f"is documented to take at most {most}"
            yield Violation(
                f"{count:,} domains are listed", entry.at(*location), "list fewer", because=because, severity="warning"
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


def _grammar(entry: Entry, path: tuple[str, ...]) -> Iterator[Violation]:
    if dig(entry.fields, "format", "type") != "grammar":
        return
    grammar = as_object(dig(entry.fields, *path))
    text = as_text(grammar.get("definition"))
    if grammar.get("syntax") not in ("lark", "regex") or not text:
        problem = f"needs a `definition` and a `syntax` of `lark` or `regex`, under `{'.'.join(path)}`"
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
