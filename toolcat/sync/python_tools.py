"""The child's report as catalog entries."""

import re

from toolcat.importer.sources import read_source
from toolcat.source.json_reader import read_json
from toolcat.sync.docstrings import cleaned, read_docstring
from toolcat.sync.python_report import Report, ReportedTool, Variable
from toolcat.sync.python_schemas import stable, without_computed_defaults
from toolcat.sync.upstream import Upstream
from toolcat.util.credentials import is_credential, is_wordy
from toolcat.util.data import Json, JsonObject, as_object, canonical, compact, present, without
from toolcat.util.errors import InputError, UsageError
from toolcat.util.wording import code, names

_SHORTEST_SECRET, _SHORTEST_CREDENTIAL = 6, 4


def to_upstream(ref: str, report: Report, variables: list[Variable]) -> Upstream:
    """`variables` are those that the project read."""
    if not report.tools:
        reasons = "".join(f"; {code(name)} was skipped: {reason}" for name, reason in report.skipped.items())
        raise UsageError(f"no tools were found in {code(ref)}; name a function, a list, an agent or a server{reasons}")
    secrets = [
        (name, value)
        for name, value in sorted(report.echoed, key=lambda item: (-len(item[1]), item[0]))
        if (len(value) >= _SHORTEST_CREDENTIAL and is_credential(name, value))
        or (len(value) >= _SHORTEST_SECRET and (name, value) in variables and not is_wordy(value))
    ]
    listing: dict[str, JsonObject] = {}
    firsts: dict[str, ReportedTool] = {}
    notes: list[str] = []
    for tool in report.tools:
        listed, remarks = _listed(tool, report, variables)
        listed = _scrubbed(listed, secrets)
        first = firsts.setdefault(tool.name, tool)
        if canonical(listing.setdefault(tool.name, listed)) != canonical(listed) or first.defined_in != tool.defined_in:
            places = names(dict.fromkeys([first.defined_in, tool.defined_in]))
            raise UsageError(
                f"two different tools are named {code(tool.name)}, in {places}; "
                "rename one, or make a source of each agent or server and give one a `prefix`"
            )
        notes += [f"{code(tool.name)}: {remark}" for remark in remarks]
    try:
        document = read_json(ref, compact({"tools": list(listing.values())}).encode())
        entries = read_source(ref, document, "mcp", is_live=True).tools
    except InputError as error:
        raise UsageError(str(error)) from None
    effects = {tool.name: tool.effect for tool in report.tools if tool.effect}
    return Upstream(
        tools={name: entry | present({"effect": effects.get(name)}) for name, entry in entries.items()},
        groups=_groups(report.tools),
        tags={name: tool.tags for name, tool in firsts.items() if tool.tags},
        defined_in={name: tool.defined_in for name, tool in firsts.items()},
        skipped=report.skipped,
        notes=tuple(dict.fromkeys(notes)),
    )


def _listed(tool: ReportedTool, report: Report, variables: list[Variable]) -> tuple[JsonObject, list[str]]:
    """The tool as an MCP server would list it, and the notes on it."""
    values = {value for name, value in report.echoed if (name, value) in variables}
    parameters, left_out = without_computed_defaults(tool.parameters, tool, report.computed, values)
    returns, _ = without_computed_defaults(tool.returns or {}, tool, report.computed, values)
    parameters, returns = stable(parameters), stable(returns)
    if tool.is_signature and parameters.get("additionalProperties") is False:
        del parameters["additionalProperties"]

    description = cleaned(tool.description or "")
    is_sent = description.split() == (tool.docstring or "").split()
    docstring = read_docstring(tool.docstring or "", as_object(parameters.get("properties")), returns, is_sent=is_sent)
    if is_sent or not description:
        description = docstring.description
    if parameters.get("description") == tool.description:
        parameters = without(parameters, "description")
    properties = {
        name: _described(schema, docstring.arguments.get(name))
        for name, schema in as_object(parameters.get("properties")).items()
    }
    if properties:
        parameters["properties"] = properties
    elif without(parameters, "properties") == {"type": "object"}:
        parameters = {"type": "object", "properties": {}}

    notes = list(tool.notes)
    if left_out:
        notes.append(
            f"the default of {names(dict.fromkeys(left_out))} is left out, "
            "since it is computed and may come from the environment; write a constant to keep it"
        )
    fields = {"name": tool.name, "description": description or None, "inputSchema": parameters}
    return present(fields | {"outputSchema": _described(returns, docstring.returns) or None} | tool.mcp), notes


def _described(schema: Json, description: str | None) -> Json:
    if not description or not isinstance(schema, dict) or schema.get("description"):
        return schema
    return schema | {"description": description}


def _scrubbed(value: Json, secrets: list[Variable]) -> Json:
    """An f-string can put a variable, or an object's address, into any text."""
    if isinstance(value, list):
        return [_scrubbed(item, secrets) for item in value]
    if isinstance(value, dict):
        default = value.get("default")
        if isinstance(default, str) and any(secret in default for _, secret in secrets):
            value = without(value, "default")
        # A setting may well be one of a library's public choices.
        credentials = [(name, secret) for name, secret in secrets if is_credential(name, secret)]
        return {key: _scrubbed(item, credentials if key == "enum" else secrets) for key, item in value.items()}
    if not isinstance(value, str):
        return value
    for name, secret in secrets:
        pattern = re.escape(secret)
        if len(secret) < _SHORTEST_SECRET:  # It may well be part of another word.
            pattern = rf"(?<![A-Za-z0-9]){pattern}(?![A-Za-z0-9])"
        value = f"${{{name}}}".join(re.split(pattern, value))
    return re.sub(r" at 0x[0-9a-fA-F]{6,}>", ">", value)


def _groups(tools: list[ReportedTool]) -> dict[str, JsonObject]:
    groups: dict[str, JsonObject] = {}
    for tool, (name, description) in {tool.name: tool.group for tool in tools if tool.group}.items():
        groups.setdefault(name, {"description": description, "tools": []})["tools"].append(tool)
    return groups
