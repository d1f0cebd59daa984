"""The operations of an OpenAPI 3.0 or 3.1 document, as tools."""

import re
from collections import defaultdict

from msgspec import Struct

from toolcat.importer.grouping import group_name, unique
from toolcat.source.document import Document
from toolcat.sync.openapi_arguments import (
    PATH_VARIABLE,
    Body,
    Key,
    client_parameters,
    named,
    parameters_schema,
    placement,
    read_body,
    read_parameters,
)
from toolcat.sync.openapi_content import download, result_schema, success_contents
from toolcat.sync.openapi_schemas import Schemas
from toolcat.sync.openapi_spec import Part, Unusable, legal_name, prose, values_of, with_hash
from toolcat.sync.upstream import Upstream
from toolcat.util.data import JsonObject, as_list, as_object, as_text, dig, present
from toolcat.util.errors import InputError
from toolcat.util.wording import code, plural

_EFFECTS = {
    **dict.fromkeys(("get", "head", "options"), "read"),
    **dict.fromkeys(("post", "put", "patch", "trace"), "write"),
    "delete": "destructive",
}


class Operation(Struct, frozen=True):
    method: str
    path: str
    part: Part
    path_parameters: Part | None

    @property
    def label(self) -> str:
        return f"{self.method.upper()} {self.path}"

    @property
    def tags(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(as_text, as_list(dig(self.part.value, "tags")))))


def read_openapi(document: Document) -> Upstream:
    """A fault of the whole document is an `InputError`. One within an operation only skips that operation."""
    root = _checked(document)
    try:
        left_out = client_parameters(root)
    except Unusable as error:
        problem = f"credentials cannot be told from arguments, since {error}"
        offset = document.position(("components", "securitySchemes")).offset
        raise _refusal(document, offset, problem, "mend the security scheme") from None
    found, skipped = _operations(root)
    if not found and not skipped:
        offset = document.position(("paths",)).offset
        raise _refusal(document, offset, "the document has no operations", "list them under `paths`")
    operations, notes = _by_name(found)
    schemas = Schemas(root)
    tools: dict[str, JsonObject] = {}
    for name, operation in operations.items():
        try:
            tools[name], unread_result = _tool(operation, left_out, schemas)
        except Unusable as error:
            skipped[name] = str(error)
        except RecursionError:
            skipped[name] = "its schemas include each other without end"
        else:
            notes += [f"{code(name)} has no `returns`: {unread_result}"] if unread_result else []
    if webhooks := as_object(root.get("webhooks")):
        notes.append(f"left out {plural(len(webhooks), 'webhook')}, which the API calls and a model cannot")
    used = schemas.used_by([tool[key] for tool in tools.values() for key in ("parameters", "returns") if key in tool])
    tags = {name: operation.tags for name, operation in operations.items() if operation.tags}
    return Upstream(
        tools=tools,
        schemas=dict(sorted(used.items())),
        groups=_groups(root, {name: tags[name][0] for name in tools if name in tags}),
        tags=tags,
        defined_in={name: operation.label for name, operation in operations.items()},
        skipped=dict(sorted(skipped.items())),
        notes=tuple(notes),
    )


def _refusal(document: Document, offset: int, problem: str, help: str) -> InputError:
    span = document.span(offset)
    return InputError(f"{document.name}:{span.line}:{span.column}: {problem}; {help}")


def _checked(document: Document) -> JsonObject:
    def refuse(key: str, problem: str, help: str) -> InputError:
        return _refusal(document, document.position((key,)).offset, problem, help)

    if error := document.error:
        raise _refusal(document, error.offset, error.message, error.help)
    if document.repeats:
        key, *offsets = document.repeats[0]
        raise _refusal(document, max(offsets), f"the key {code(key)} is written twice", "remove or rename one")
    root = as_object(document.data)
    if "openapi" not in root:
        if "swagger" in root:
            raise refuse("swagger", "this is Swagger 2", "convert it to OpenAPI 3, as `swagger2openapi` does")
        help = "name an OpenAPI 3.0 or 3.1 document, or use a `file` source for a list of tools"
        raise refuse("openapi", "this is not OpenAPI, since it has no `openapi` key", help)
    if not re.fullmatch(r"3\.[01](\..*)?", str(root["openapi"])):
        raise refuse("openapi", f"OpenAPI {code(root['openapi'])} is not supported", "convert it to 3.0 or 3.1")
    if type(root.get("paths", {})) is not dict:
        raise refuse("paths", "`paths` is not a mapping", "key each path's operations by the path, such as `/pets`")
    return root


def _operations(root: JsonObject) -> tuple[list[Operation], dict[str, str]]:
    """Also the paths that cannot be read, whose operations have no known names."""
    operations: list[Operation] = []
    skipped: dict[str, str] = {}
    for path in root.get("paths", ()):
        if path.startswith("x-"):
            continue
        try:
            fields = Part(root, ("paths", path)).fields()
        except Unusable as error:
            skipped[path] = str(error)
            continue
        methods = [method for method in _EFFECTS if method in fields]
        operations += [Operation(method, path, fields[method], fields.get("parameters")) for method in methods]
    return operations, skipped


def _by_name(operations: list[Operation]) -> tuple[dict[str, Operation], list[str]]:
    """No name depends on the document's order, so none passes from one operation to another when that changes."""
    rivals: dict[str, list[Operation]] = defaultdict(list)
    for operation in operations:
        rivals[_wanted_name(operation)].append(operation)
    chosen: dict[str, Operation] = {}
    notes = []
    for name, group in sorted(rivals.items()):
        owners = [operation for operation in group if dig(operation.part.value, "operationId") == name]
        for operation in sorted(group, key=lambda operation: operation.label):
            if len(group) == 1 or (len(owners) == 1 and owners[0] is operation):
                chosen[name] = operation
                continue
            distinct_name = unique(with_hash(name, operation.label), {*rivals, *chosen})
            chosen[distinct_name] = operation
            notes.append(f"{code(operation.label)} is {code(distinct_name)}, since {code(name)} would name two tools")
    return dict(sorted(chosen.items())), notes


def _wanted_name(operation: Operation) -> str:
    identifier = as_text(dig(operation.part.value, "operationId"))
    if not re.search("[A-Za-z]", identifier):
        return legal_name(f"{operation.method} " + PATH_VARIABLE.sub(r" by \1 ", operation.path))
    name = legal_name(identifier)
    return name if re.match("[A-Za-z_]", name) else legal_name(f"{operation.method} {identifier}")


def _tool(operation: Operation, left_out: set[Key], schemas: Schemas) -> tuple[JsonObject, str | None]:
    """Also why its result could not be read, which leaves a tool that can still be called."""
    fields = operation.part.fields()
    lists = filter(None, (operation.path_parameters, fields.get("parameters")))
    parameters = read_parameters(operation.path, [item for part in lists for item in part.items()], left_out, schemas)
    body = read_body(fields["requestBody"], schemas) if "requestBody" in fields else Body()
    arguments = named(parameters + body.arguments)
    returns, unread_result, file = None, None, None
    try:
        contents = success_contents(fields["responses"]) if "responses" in fields else []
        file, returns = download(contents), result_schema(contents, schemas)
    except Unusable as error:
        unread_result = str(error)
    if file:
        raise Unusable(file)
    http = {
        "method": operation.method.upper(),
        "path": operation.path,
        "content_type": body.content_type,
        "arguments": {name: placement(name, argument) for name, argument in arguments.items()} or None,
    }
    tool = {
        "description": _description(values_of(fields)),
        "effect": _EFFECTS[operation.method],
        "parameters": parameters_schema(arguments, is_closed=body.is_closed),
        "returns": returns,
        "x-http": present(http),
    }
    # A variant is made when it is first used, and a failure to make it must skip only this operation.
    schemas.used_by([returns or {}, *(argument.schema for argument in arguments.values())])
    return present(tool), unread_result


def _description(operation: JsonObject) -> str | None:
    summary, details = prose(operation.get("summary")), prose(operation.get("description"))
    is_repeated = re.match(rf"{re.escape(summary.rstrip('.'))}(?!\w)", details, re.IGNORECASE)
    paragraphs = [details] if details and is_repeated else [summary, details]
    if operation.get("deprecated") is True and "deprecated" not in (summary + details).lower():
        paragraphs.append("Deprecated.")
    return "\n\n".join(filter(None, paragraphs)) or None


def _groups(root: JsonObject, first_tags: dict[str, str]) -> dict[str, JsonObject]:
    descriptions = {as_text(dig(tag, "name")): prose(dig(tag, "description")) for tag in as_list(root.get("tags"))}
    groups: dict[str, JsonObject] = {}
    for tag in sorted(set(first_tags.values()), key=lambda tag: (group_name(tag) != tag, tag)):
        members = [name for name, first in first_tags.items() if first == tag]
        group = {"description": descriptions.get(tag) or None, "tools": members}
        groups[unique(group_name(tag), set(groups))] = present(group)
    return dict(sorted(groups.items()))
