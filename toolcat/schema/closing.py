"""Strict mode's demands on objects: no undeclared property, and on OpenAI no optional one."""

from collections.abc import Callable
from itertools import combinations

from toolcat.data import Json, JsonObject, as_object, distinct
from toolcat.schema.algebra import admits_null, are_exclusive, or_null
from toolcat.schema.marks import optional_properties
from toolcat.schema.site import MERGED_UNION, Site
from toolcat.schema.walk import DESCRIBING, parts_of, spelled_out
from toolcat.wording import code, names

_MOST_BRANCHES_COMPARED = 50


def close_object(node: JsonObject, site: Site) -> JsonObject:
    """A property that only a condition declares becomes an optional one, or closing would forbid it."""
    properties = dict(node.get("properties", {}))
    parts = _conditional_parts(node, site)
    for name in distinct(name for part in parts for name in part.get("properties", ()) if name not in properties):
        declared = (part["properties"][name] for part in parts if name in part.get("properties", ()))
        if forms := distinct(spelled_out(form) for form in declared if form is not False):
            properties[name] = forms[0] if len(forms) == 1 else {"anyOf": forms}
    _report_undeclared_demands(node, parts, properties, site)
    return {**node, "properties": properties, "additionalProperties": False}


def _conditional_parts(node: JsonObject, site: Site) -> list[JsonObject]:
    """The other schemas that may apply to this same object, with those that are only words by now."""
    outlines = [outline for key, value in site.moved.items() if key.endswith(MERGED_UNION) for outline in value]
    return parts_of([node, site.moved, *outlines], site.resolve, DESCRIBING)[2:]


def _report_undeclared_demands(node: JsonObject, parts: list[JsonObject], properties: JsonObject, site: Site) -> None:
    demanded = [name for part in parts for name in part.get("required", ())]
    for part in (node, *parts):
        for trigger, needs in part.get("dependentRequired", {}).items():
            demanded += needs if trigger in properties else []
    if undeclared := distinct(name for name in demanded if name not in properties):
        message = f"{names(undeclared)} can be required, but would be forbidden as undeclared"
        site.narrow("properties", message, "declare it under `properties`, or drop `strict`", "error")
    if node.get("minProperties", 0) > len(properties):
        message = "`minProperties` demands more properties than are declared, and no others would be allowed"
        site.narrow("minProperties", message, "declare them under `properties`, or drop `strict`", "error")


def report_closed_branches(node: JsonObject, site: Site) -> None:
    """Open branches of an `anyOf` take each other's properties. Once each is closed, a mixture fits none."""
    branches = [as_object(branch) for branch in node["anyOf"][:_MOST_BRANCHES_COMPARED]]
    branches = [as_object(site.resolve(branch["$ref"])) | branch if "$ref" in branch else branch for branch in branches]
    open_objects = [branch for branch in branches if branch.get("properties") and "additionalProperties" not in branch]
    for first, second in combinations(open_objects, 2):
        ours = [name for name in first["properties"] if name not in second["properties"]]
        theirs = [name for name in second["properties"] if name not in first["properties"]]
        if ours and theirs and not are_exclusive([first | {"type": "object"}, second], site.resolve):
            message = f"{code(ours[0])} and {code(theirs[0])} could no longer be given together"
            help = (
                "if that is meant, add `additionalProperties: false` to each alternative; if not, make them one object"
            )
            site.narrow("anyOf", message, help, "warning")
            return


def optional_to_nullable(node: JsonObject, resolve: Callable[[str], Json]) -> JsonObject:
    """The model sends null for what it leaves out; the runtime takes that null away again."""
    optional = optional_properties(node)
    if not optional:
        return node
    properties = dict(node["properties"])
    for name in optional:
        if not admits_null(properties[name], resolve):
            properties[name] = or_null(spelled_out(properties[name]))
    return {**node, "properties": properties, "required": distinct([*properties, *node.get("required", ())])}
