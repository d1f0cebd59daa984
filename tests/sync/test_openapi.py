import copy
import json
import re

import pytest

from tests.support import found, obj, run, write
from toolcat.facts.apis import apis
from toolcat.importer.grouping import draft_description
from toolcat.importer.yaml_writer import section
from toolcat.source.document import Document
from toolcat.source.json_reader import read_json
from toolcat.source.yaml_reader import read_yaml
from toolcat.sync.openapi import read_openapi
from toolcat.util.errors import InputError

STRING, INTEGER, NULL = {"type": "string"}, {"type": "integer"}, {"type": "null"}
FILE = {"type": "string", "format": "binary"}


def read(paths, version="3.0.3", tags=(), **components):
    data = {"openapi": version, "paths": paths, "components": components, "tags": list(tags)}
    return read_openapi(read_json("api.json", json.dumps(data).encode()))


def posted(version="3.0.3", components=None, **operation):
    return read({"/pets": {"post": {"operationId": "add", **operation}}}, version, **components or {})


def content(schema, media_type="application/json", **rest):
    return {"content": {media_type: {"schema": schema}}, **rest}


def parameter(name, location="query", schema=STRING, **rest):
    return {"name": name, "in": location, "schema": schema, **rest}


def component(name, kind="schemas"):
    return {"$ref": f"#/components/{kind}/{name}"}


def shared(name):
    return {"$ref": f"#/schemas/{name}"}


def catalog(upstream):
    groups = {
        name: {"description": draft_description("shop", {tool: upstream.tools[tool] for tool in g["tools"]})} | g
        for name, g in upstream.groups.items()
    }
    if rest := [name for name in upstream.tools if name not in upstream.tags]:
        groups["rest"] = {
            "description": draft_description("shop", {tool: upstream.tools[tool] for tool in rest}),
            "tools": rest,
        }
    targets = {name: {"api": name} for name in apis()}
    return {"targets": targets, "groups": groups, "tools": upstream.tools, "schemas": upstream.schemas}


PET = obj("id", "name", "pin", id=INTEGER | {"readOnly": True}, name=STRING, pin=STRING | {"writeOnly": True})
SHOP = {
    "openapi": "3.0.3",
    "tags": [{"name": "Pet shop", "description": "Pets for sale."}],
    "paths": {
        "/pets/{id}": {
            "parameters": [parameter("id", "path"), parameter("limit"), parameter("X-Key", "header")],
            "put": {
                "operationId": "pets.update",
                "summary": "Update a pet",
                "description": "Replaces all of it.",
                "tags": ["Pet shop", "Admin"],
                "parameters": [component("Limit", "parameters")],
                "requestBody": component("Pet", "requestBodies"),
                "responses": {"200": component("Pet", "responses"), "404": content(component("Error"))},
            },
        }
    },
    "components": {
        "securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": "x-key"}},
        "parameters": {"Limit": parameter("limit", schema=INTEGER, description="At most.", required=True)},
        "requestBodies": {"Pet": content({"allOf": [component("Pet"), obj(tag=component("Tag"))]})},
        "responses": {"Pet": content(component("Pet"))},
        "schemas": {"Pet": PET, "Tag": {"anyOf": [STRING, INTEGER], "nullable": True}, "Error": obj(why=STRING)},
    },
}


def test_an_operation_becomes_a_tool():
    upstream = read_openapi(Document("api.json", data=SHOP))
    limit = INTEGER | {"description": "At most."}
    arguments = {"id": STRING, "limit": limit, "name": STRING, "pin": PET["properties"]["pin"], "tag": shared("Tag")}
    places = {"id": "path", "limit": "query", "name": "body", "pin": "body", "tag": "body"}
    assert upstream.tools == {
        "pets_update": {
            "description": "Update a pet\n\nReplaces all of it.",
            "effect": "write",
            "parameters": obj("id", "limit", "name", "pin", **arguments),
            "returns": shared("Pet_output"),
            "x-http": {
                "method": "PUT",
                "path": "/pets/{id}",
                "content_type": "application/json",
                "arguments": {name: {"in": place} for name, place in places.items()},
            },
        }
    }
    assert upstream.schemas == {
        "Pet_output": obj("id", "name", id=PET["properties"]["id"], name=STRING),
        "Tag": {"anyOf": [STRING, INTEGER, NULL]},
    }
    assert upstream.groups == {"Pet_shop": {"description": "Pets for sale.", "tools": ["pets_update"]}}
    assert upstream.tags == {"pets_update": ("Pet shop", "Admin")}
    assert upstream.defined_in == {"pets_update": "PUT /pets/{id}"}
    assert [finding.message for finding in found(catalog(upstream)) if finding.severity == "error"] == []


def test_methods_give_effects_and_names_where_there_is_no_id():
    methods = {method: {} for method in ("get", "head", "options", "post", "put", "patch", "delete")}
    tools = read({"/pets/{id}": methods}).tools
    assert {name.removesuffix("_pets_by_id"): tool["effect"] for name, tool in tools.items()} == {
        "get": "read",
        "head": "read",
        "options": "read",
        "delete": "destructive",
        "post": "write",
        "put": "write",
        "patch": "write",
    }
    assert tools["get_pets_by_id"]["parameters"] == obj("id", id=STRING)


def test_names_are_legal_distinct_and_independent_of_order():
    ids = ["a_b", "a.b", "a/b", "same", "same", "9lives", "조회", "x" * 70 + "1", "x" * 70 + "2", 7]
    paths = {f"/{index}": {"get": {"operationId": name}} for index, name in enumerate(ids)}
    upstream = read(paths)
    assert len(upstream.tools) == len(ids)
    assert all(re.fullmatch(r"[A-Za-z][\w-]{0,63}", name, re.ASCII) for name in upstream.tools)
    assert upstream.defined_in["a_b"] == "GET /0"
    assert repr(read(dict(reversed(paths.items())))) == repr(upstream)
    more = read({"/new": {"get": {"operationId": "a b"}}, "/other": {"get": {"operationId": "same"}}} | paths)
    assert upstream.defined_in.items() < more.defined_in.items()


@pytest.mark.parametrize(
    ("operation", "description"),
    [
        ({"summary": "List pets.", "description": "List pets by age."}, "List pets by age."),
        ({"summary": "List", "description": "Listing is slow."}, "List\n\nListing is slow."),
        ({"summary": "List pets", "description": ""}, "List pets"),
        ({"description": "Old. ", "deprecated": True}, "Old.\n\nDeprecated."),
        ({}, None),
    ],
)
def test_descriptions(operation, description):
    assert posted(**operation).tools["add"].get("description") == description


def test_clashing_and_illegal_argument_names_keep_their_place():
    parameters = [parameter("id"), parameter("id", "path"), parameter("page[size]", style="form", explode=False)]
    parameters += [parameter("$top"), parameter("top"), parameter("sid", "cookie")]
    parameters += [{"name": "where", "in": "query", **content(obj(a=STRING))}]
    operation = {"operationId": "a", "parameters": parameters, "requestBody": content(obj(id=INTEGER))}
    tool = read({"/{id}": {"post": operation}}).tools["a"]
    assert tool["x-http"]["arguments"] == {
        "id": {"in": "path"},
        "query_id": {"in": "query", "name": "id"},
        "page_size": {"in": "query", "name": "page[size]", "style": "form", "explode": False},
        "query_top": {"in": "query", "name": "$top"},
        "top": {"in": "query"},
        "sid": {"in": "cookie"},
        "where": {"in": "query", "content_type": "application/json"},
        "body_id": {"in": "body", "name": "id"},
    }
    assert tool["parameters"]["properties"]["body_id"] == INTEGER


def test_credentials_and_the_clients_headers_are_no_arguments():
    schemes = {"q": {"type": "apiKey", "in": "query", "name": "key"}, "r": component("q", "securitySchemes")}
    headers = [parameter(name, "header") for name in ("Authorization", "accept", "Content-Type", "X-Trace")]
    upstream = posted(components={"securitySchemes": schemes}, parameters=[parameter("key"), *headers])
    assert upstream.tools["add"]["parameters"] == obj(**{"X-Trace": STRING})


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "array", "items": STRING},
        {"oneOf": [obj("a", a=STRING), obj("b", b=STRING)]},
        obj(a=STRING) | {"additionalProperties": STRING},
        obj(a=STRING) | {"minProperties": 1},
        obj("undeclared", a=STRING),
        {"type": "object"},
    ],
)
def test_a_body_that_is_no_plain_object_is_one_argument(schema):
    tool = posted(requestBody=content(schema, required=True)).tools["add"]
    assert tool["parameters"] == obj("body", body=schema)
    assert tool["x-http"]["arguments"] == {"body": {"in": "body", "whole": True}}


def test_an_optional_body_with_required_properties_stays_optional():
    body = obj("a", a=STRING)
    assert posted(requestBody=content(body, required=False)).tools["add"]["parameters"] == obj(body=body)


@pytest.mark.parametrize("media_type", ["application/x-www-form-urlencoded", "multipart/form-data", "a/b+json; v=1"])
def test_forms_are_flattened_and_stay_closed(media_type):
    body = obj("a", a=STRING) | {"additionalProperties": False}
    tool = posted(requestBody=content(body, media_type)).tools["add"]
    assert (tool["parameters"], tool["x-http"]["content_type"]) == (body, media_type)


KEYWORD_NAMES = obj(nullable=STRING, example=STRING, xml=STRING, readOnly=STRING, **{"$ref": STRING, "x-id": STRING})


@pytest.mark.parametrize(
    ("version", "written", "converted"),
    [
        ("3.0.3", STRING | {"nullable": True}, {"type": ["string", "null"]}),
        ("3.0.3", STRING | {"nullable": False, "x-go": 1, "xml": {}}, STRING),
        ("3.0.3", {"enum": ["a"], "nullable": True}, {"enum": ["a", None]}),
        ("3.0.3", {"anyOf": [component("A"), {"nullable": True}]}, {"anyOf": [shared("A"), NULL]}),
        ("3.0.3", {"nullable": True}, {}),
        ("3.0.3", component("A") | {"nullable": True}, {"anyOf": [shared("A"), NULL]}),
        ("3.0.3", {"minimum": 1, "exclusiveMinimum": True, "exclusiveMaximum": False}, {"exclusiveMinimum": 1}),
        ("3.0.3", {"example": {"$ref": "a", "nullable": True}}, {"examples": [{"$ref": "a", "nullable": True}]}),
        ("3.0.3", component("A") | {"maxLength": 1, "title": "T"}, shared("A") | {"title": "T"}),
        ("3.1.0", component("A") | {"maxLength": 1}, shared("A") | {"maxLength": 1}),
        ("3.1.0", True, {}),
        ("3.0.3", KEYWORD_NAMES, KEYWORD_NAMES),
    ],
)
def test_schemas_become_2020_12(version, written, converted):
    upstream = posted(version, {"schemas": {"A": STRING}}, parameters=[parameter("a", schema=written)])
    assert upstream.tools["add"]["parameters"]["properties"]["a"] == converted


def test_references_to_any_place_become_shared_schemas():
    schemas = {"A": obj(b=INTEGER), "List«A»": {"items": {"$ref": "#/$defs/Own"}, "$defs": {"Own": STRING}}}
    body = obj(deep=component("A/properties/b"), odd=component("List%C2%ABA%C2%BB"))
    upstream = posted("3.1.0", {"schemas": schemas}, requestBody=content(body))

    def target(node):
        return upstream.schemas[node["$ref"].removeprefix("#/schemas/")]

    arguments = upstream.tools["add"]["parameters"]["properties"]
    assert (target(arguments["deep"]), target(target(arguments["odd"])["items"])) == (INTEGER, STRING)


def test_read_only_properties_are_no_arguments_at_any_depth():
    schemas = {
        "Id": INTEGER | {"readOnly": True},
        "Node": obj("id", id=component("Id"), next=component("Node")),
        "Tree": obj(root=component("Node")),
        "Needs": {"required": ["id", "next"]},
    }
    body = obj(tree=component("Tree"), both={"allOf": [component("Node"), component("Needs")]})
    upstream = posted(
        components={"schemas": schemas}, requestBody=content(body), responses={"200": content(component("Tree"))}
    )
    both = {"allOf": [shared("Node_input"), {"allOf": [{"required": ["next"]}]}]}
    assert upstream.tools["add"]["parameters"] == obj(tree=shared("Tree_input"), both=both)
    assert upstream.schemas["Tree_input"] == obj(root=shared("Node_input"))
    assert upstream.schemas["Node_input"] == obj(next=shared("Node_input"))
    assert upstream.schemas["Node"] == obj("id", id=shared("Id"), next=shared("Node"))


@pytest.mark.parametrize(
    ("responses", "returns"),
    [
        ({"200": content(STRING), "201": content(STRING), "default": content(INTEGER)}, STRING),
        ({"2XX": content(STRING), "204": {}}, {"anyOf": [NULL, STRING]}),
        ({"200": content(obj()), "202": content(obj(a=STRING))}, {"type": "object", "anyOf": [obj(), obj(a=STRING)]}),
        ({"200": content(STRING), "202": content({})}, None),
        ({"200": content({}, "text/csv")}, STRING),
        ({"default": content(INTEGER)}, INTEGER),
        ({"204": {}, "default": content(INTEGER)}, None),
    ],
)
def test_success_responses_give_returns(responses, returns):
    assert posted(responses=responses).tools["add"].get("returns") == returns


def test_an_unreadable_result_leaves_a_tool_and_a_note():
    upstream = posted(responses={"200": content(component("Gone"))})
    assert "returns" not in upstream.tools["add"]
    assert upstream.notes == ("`add` has no `returns`: the reference `#/components/schemas/Gone` leads nowhere",)


@pytest.mark.parametrize(
    ("operation", "reason"),
    [
        ({"requestBody": content(FILE, "application/octet-stream")}, "it uploads `application/octet-stream`"),
        ({"requestBody": content(FILE, "*/*")}, "it uploads `*/*`"),
        ({"requestBody": content(obj(a={"items": FILE}), "multipart/form-data")}, "it uploads `multipart/form-data`"),
        ({"requestBody": content(obj(a={}), "multipart/form-data")}, "it uploads `multipart/form-data`"),
        ({"responses": {"200": content(FILE, "image/png")}}, "it downloads `image/png`"),
        ({"requestBody": content(component("Far"))}, "it refers to `pet.yaml`, outside the document"),
        ({"parameters": [component("Gone", "parameters")]}, "`#/components/parameters/Gone` leads nowhere"),
        ({"parameters": [component("Loop", "parameters")]}, "refers to itself"),
        ({"parameters": [{"name": "a", "in": "formData"}]}, "`#/paths/~1pets/post/parameters/0` needs a `name`"),
        ({"parameters": {"a": STRING}}, "`#/paths/~1pets/post/parameters` is not a list"),
    ],
)
def test_what_cannot_be_a_tool_is_skipped_with_its_reason(operation, reason):
    components = {
        "schemas": {"Far": obj(a={"$ref": "../models/pet.yaml?token=secret#/Pet"})},
        "parameters": {"Loop": component("Loop", "parameters")},
    }
    upstream = posted(components=components, tags=["Pets"], **operation)
    assert (upstream.tools, upstream.schemas, upstream.groups) == ({}, {}, {})
    assert reason in upstream.skipped["add"]
    assert (upstream.tags, upstream.defined_in) == ({"add": ("Pets",)}, {"add": "POST /pets"})


def test_path_items_may_be_references():
    paths = {"/a": component("A", "pathItems") | {"delete": {}}, "/b": {"$ref": "b.yaml"}, "x-note": 1}
    upstream = read(paths, "3.1.0", pathItems={"A": {"get": {"tags": ["Things"]}}})
    assert (list(upstream.tools), list(upstream.skipped)) == (["delete_a", "get_a"], ["/b"])
    assert upstream.groups == {"Things": {"tools": ["get_a"]}}


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("info: {}\nswagger: '2.0'", "api.yaml:2:1: this is Swagger 2; convert it"),
        ("- name: a", "api.yaml:1:1: this is not OpenAPI"),
        ("", "api.yaml:1:1: this is not OpenAPI"),
        ("openapi: 3.10.0", "api.yaml:1:1: OpenAPI `3.10.0` is not supported"),
        ("openapi: 3.0\npaths: []", "api.yaml:2:1: `paths` is not a mapping"),
        ("openapi: 3.1.0\npaths: {}", "api.yaml:2:1: the document has no operations"),
        ("openapi: 3.1.0\npaths:\n  /a: {}\n  /a: {}", "api.yaml:4:3: the key `/a` is written twice"),
        ("openapi: 3.1.0\ncomponents:\n  securitySchemes: {a: {$ref: b}}", "api.yaml:3:3: credentials cannot be"),
        ("openapi: 3.1.0\npaths: a: b", "api.yaml:2:"),
    ],
)
def test_an_unusable_document_is_refused_with_its_place(text, start):
    with pytest.raises(InputError, match=f"^{re.escape(start)}"):
        read_openapi(read_yaml("api.yaml", text.encode()))


def places_in(value, path=()):
    if isinstance(value, dict | list):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield (*path, step)
            yield from places_in(value[step], (*path, step))


@pytest.mark.parametrize(
    "wrong",
    [
        *(None, True, 1, "", "a", [], [[]], [{}], {}, {"a": []}, {"$ref": 1}, {"$ref": "#"}, {"$ref": "#/paths"}),
        *(component("Pet"), {"anyOf": 1, "nullable": True}, {"type": {}, "enum": 1, "nullable": True}),
        {"allOf": [component("Pet")], "required": [{}], "properties": []},
    ],
    ids=str,
)
def test_a_wrong_value_anywhere_gives_no_traceback_and_loses_no_operation_silently(wrong):
    for path in places_in(SHOP):
        parent = data = json.loads(json.dumps(SHOP))
        for step in path[:-1]:
            parent = parent[step]
        parent[path[-1]] = copy.deepcopy(wrong)
        try:
            upstream = read_openapi(read_json("api.json", json.dumps(data).encode()))
        except InputError:
            continue
        assert upstream.tools or upstream.skipped


@pytest.mark.parametrize(("name", "tools", "skipped"), [("notion-3.1", 24, 0), ("qdrant-3.0", 63, 6)])
def test_real_documents_build_for_every_api(corpus, here, name, tools, skipped):
    text = (corpus / "openapi" / f"{name}.json").read_bytes()
    upstream = read_openapi(read_json(name, text))
    assert (len(upstream.tools), len(upstream.skipped)) == (tools, skipped)
    assert len((section("tools", upstream.tools) + section("schemas", upstream.schemas)).encode()) < 0.75 * len(text)
    write("catalog/all.yaml", catalog(upstream))
    run("build")
    assert len(list(here.glob("payloads/*.json"))) == len(apis()) + 1
