"""Catalogs that are hard to write as TypeScript."""

from functools import reduce
from random import Random

from tests.schema.generators import root_schema
from tests.support import INTEGER, STRING, TARGETS, many, obj, spec

NASTY = (
    'End */ throw 1; /* `${x}` \\ "q" </script>\u2028throw 2;\u2029\r\n// @ts-nocheck\n@internal {@link x} '
    "\u202eright\u2066 \u200f \U000e0041 한글 😀\n@ts-expect-error"
)
QUIET = dict.fromkeys(("missing-description", "hidden-text"), "ignore")
NODE = {"$ref": "#/$defs/Node"}


def tree(leaf, name="Node"):
    ref = {"$ref": f"#/$defs/{name}"}
    node = obj("value", value=leaf, children={"type": "array", "items": ref}) | {"description": NASTY}
    return {"parameters": obj("root", root=ref) | {"$defs": {name: node}}}


def odd_names():
    keys = ("__proto__", "constructor", "class", "new", "0", "a-b", "", "名前", NASTY)
    fields = {key: STRING | {"description": NASTY, "default": NASTY} for key in keys}
    tools = {
        name: {"description": NASTY, "parameters": obj("__proto__", **fields), "returns": obj(a={"enum": [NASTY]})}
        for name in ("__proto__", "constructor", "toString", "default", "delete", "1", "Arguments", "a.b")
    }
    tools |= {"get_tree": tree(STRING), "getTree": tree(INTEGER), "get-tree": tree(STRING, "class")}
    tools |= {"3d": tree(STRING, "나무"), "_": tree(STRING, "_"), "날씨": tree(STRING, "Array")}
    tools["listed"] = {"mcp": {"icons": [{"src": "https://example.com/a.png"}], "_meta": {"__proto__": {"a": 1}}}}
    targets = [(name, TARGETS["mcp"]) for name in ("__proto__", "class", "1.x-y", "payload")]
    rules = QUIET | {"invalid-name": "ignore"}
    return spec(tools, *targets, rules=rules)


def shapes():
    properties = {
        "tuple": {"type": "array", "prefixItems": [STRING, {"type": ["integer", "null"]}], "minItems": 1},
        "pair": {"type": "array", "prefixItems": [STRING, INTEGER], "items": False, "minItems": 2},
        "either": {"type": "array", "items": {"anyOf": [STRING, INTEGER]}},
        "map": {"type": "object", "additionalProperties": INTEGER},
        "mixed": obj("a", a=STRING) | {"additionalProperties": INTEGER},
        "patterned": {"type": "object", "patternProperties": {"^x": INTEGER}, "additionalProperties": False},
        "literals": {"enum": [-1.5, 1e21, 2**63, True, None, [1], {"__proto__": 1}]},
        "one_of_two": obj(a=STRING, b=INTEGER) | {"anyOf": [{"required": ["a"]}, {"required": ["b"]}]},
        "nullable": {"type": ["object", "null"], "properties": {"a": STRING}, "allOf": [{"properties": {"b": STRING}}]},
        "formats": {"type": "string", "anyOf": [{"format": "date"}, {"format": "email"}]},
        "forbidden": False,
        "anything": True,
        "negated": {"not": NODE},
        "deep": reduce(lambda inner, _: {"type": "object", "additionalProperties": inner}, range(90), STRING),
        "pairs": {"type": "object", "allOf": [{"anyOf": [obj(f"a{n}"), obj(f"b{n}")]} for n in range(18)]},
    }
    tools = {
        "shapes": {"parameters": obj(**properties) | {"$defs": {"Node": obj(next=NODE)}}},
        "nested": {"parameters": obj(name=STRING, inner={"$ref": "#"}), "returns": obj(a=STRING)},
    }
    return spec(tools, "mcp")


def settings():
    """Every API, with each setting that adds to a payload."""
    find = {"description": NASTY, "parameters": obj("q", q=STRING, limit=INTEGER), "examples": [{"q": "a"}]}
    on_chat = {"parameters": obj("q", q=INTEGER), "returns": INTEGER, "examples": []}
    tools = {
        "find": find | {"strict": True, "overrides": {"chat": on_chat}},
        "total": {"allowed_callers": ["direct", "code_execution"], "returns": obj("sum", sum=INTEGER)},
        "wipe": {"effect": "destructive", "title": "Wipe", "defer_loading": True},
    }
    forced, serial = {"tool_choice": {"tool": "find"}}, {"parallel_tool_calls": False}
    search = {"type": "web_search_20250305", "name": "web_search", "max_uses": 2, "allowed_domains": ["example.com"]}
    return spec(
        tools,
        ("openai", forced | serial | {"reasoning_effort": "low", "builtin_tools": [{"type": "web_search"}]}),
        ("chat", forced | serial | {"reasoning_effort": "none", "exclude": ["wipe"]}),
        ("claude", {"tool_choice": "auto", "cache": "1h", "builtin_tools": [search]}),
        ("automatic", TARGETS["claude"] | serial | {"cache": "auto", "exclude": ["total"]}),
        ("gemini", forced | {"builtin_tools": [{"googleSearch": {}}]}),
        ("openapi", TARGETS["gemini"] | {"schema_dialect": "openapi", "tool_choice": "required"}),
        ("interactions", forced),
        ("bedrock", forced | {"cache": "5m"}),
        "mcp",
        rules=QUIET | {"cache-prefix-too-short": "ignore"},
    )


def large():
    """TypeScript gives up on an array of more than a thousand objects, if their types differ."""
    tools = {name: {"parameters": obj(**{name: STRING})} for name in many(1200)}
    choices = [obj(**{name: STRING}) for name in tools]
    return spec(tools | {"wide": {"parameters": obj(choice={"anyOf": choices})}}, "mcp")


def generated(count=60):
    return {f"tool_{seed}": {"parameters": root_schema(Random(seed))} for seed in range(count)}
