"""OpenAI bills functions as TypeScript-like declarations, with descriptions and titles as comments."""

import json

from toolcat.providers.payload import Entry, Function, Namespace, Payload
from toolcat.schema.refs import resolve
from toolcat.schema.walk import literals_of, types_of, union_keyword
from toolcat.tokens.messages import Conversation
from toolcat.tokens.meter import Features, Meter, TokenCounter
from toolcat.util.data import Json, JsonObject, as_list, as_object, as_text, compact

_CONSTRAINTS = (
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "pattern", "format"),
    *("minLength", "maxLength", "minItems", "maxItems"),
)
_MOST_EXPANSIONS = 500
_DEEPEST_EXPANSION = 12


def _comment(text: Json) -> str:
    lines = as_text(text).split("\n")
    return "".join([f"// {stripped}\n" for line in lines if (stripped := line.strip())])


class _Types:
    """Renders the schemas of one function."""

    def __init__(self, root: Json, *, shows_constraints: bool, all_required: bool) -> None:
        self._root = root
        self._remarks = ("default", *_CONSTRAINTS) if shows_constraints else ("default",)
        self._all_required = all_required
        self._expansions = _MOST_EXPANSIONS

    def of(self, schema: Json, active: tuple[str, ...] = ()) -> str:
        node = as_object(schema)
        if ref := as_text(node.get("$ref")):
            self._expansions -= 1
            if ref in active or self._expansions < 0 or len(active) > _DEEPEST_EXPANSION:
                return "any"
            return self.of(resolve(self._root, ref), (*active, ref))
        if values := literals_of(node):
            return " | ".join(map(compact, values))
        if (keyword := union_keyword(node)) and "properties" not in node:
            return " | ".join([self.of(branch, active) for branch in as_list(node[keyword])])
        if "allOf" in node and "properties" not in node:
            return " & ".join([self.of(part, active) for part in as_list(node["allOf"])])
        types = types_of(node) or ["object" if "properties" in node else "any"]
        return " | ".join([self._typed(node, name, active) for name in dict.fromkeys(types)])

    def _typed(self, node: JsonObject, name: str, active: tuple[str, ...]) -> str:
        if name == "array":
            return self.of(node.get("items"), active) + "[]"
        if name != "object" or not as_object(node.get("properties")):
            return "number" if name == "integer" else name
        required = as_list(node.get("required"))
        lines = ["{\n"]
        for key, schema in node["properties"].items():
            field = as_object(schema)
            optional = "" if self._all_required or key in required else "?"
            remarks = [f"{k}: {v if type(v := field[k]) is str else compact(v)}" for k in self._remarks if k in field]
            remark = f" // {', '.join(remarks)}" if remarks else ""
            target = as_object(resolve(self._root, field["$ref"])) if "$ref" in field else {}
            lines.append(f"{_heading(target | field)}{key}{optional}:{self._field_type(field, active)},{remark}\n")
        return "".join(lines) + "}"

    def _field_type(self, field: JsonObject, active: tuple[str, ...]) -> str:
        """A list of types is billed as a line for each, with the description repeated."""
        if type(field.get("type")) is not list:
            return " " + self.of(field, active)
        comment = _heading(field) or "\n"
        forms = [self.of({**field, "type": name}, active) for name in dict.fromkeys(types_of(field))]
        return "\n" + "".join([f" | {form} {comment}" for form in forms])


def _heading(node: JsonObject) -> str:
    title, description = _comment(node.get("title")), _comment(node.get("description"))
    return f"{title}//\n{description}" if title and description else title + description


def render(function: Function, *, shows_constraints: bool) -> str:
    root = as_object(function.schema.root if function.schema else None)
    all_required = function.dialect.requires_all
    types = _Types(root, shows_constraints=shows_constraints, all_required=all_required)
    heading = _comment(root.get("title")) + _comment(root.get("description"))
    arguments = f"_: {heading}{types.of(root)}" if root.get("properties") else ""
    result = _Types(function.returns, shows_constraints=shows_constraints, all_required=False).of(function.returns)
    return f"{_comment(function.description)}type {function.name} = ({arguments}) => {result};\n\n"


def escaped(text: str) -> str:
    """A namespace's description, as it appears to be billed: with `\\uXXXX` for all that is not ASCII."""
    return text if text.isascii() else json.dumps(text)[1:-1]


def namespace(entry: Namespace, tokens_in: TokenCounter) -> Features:
    unescaped = tokens_in(entry.description)
    features: Features = {"text": tokens_in(entry.name) + unescaped, "namespace": 1}
    if entry.description.isascii():
        return features
    escaping = tokens_in(escaped(entry.description)) - unescaped
    return features | {"escaping": escaping, "if_namespace_is_unescaped": -escaping}


def described(entry: Entry, tokens_in: TokenCounter) -> Features:
    """A free-form tool, or a search that the client runs: billed much like a function."""
    schema = entry.fields.get("parameters")
    arguments = _Types(schema, shows_constraints=True, all_required=False).of(schema) if schema else ""
    form = as_object(entry.fields.get("format"))
    grammar = as_text(as_object(form.get("grammar", form)).get("definition"))
    text = f"{_comment(entry.fields.get('description'))}type {entry.title} = ({arguments}) => any;\n\n{grammar}"
    return {"text": tokens_in(text), "client_search" if entry.role == "search" else "free_form": 1}


def _definition(function: Function, payload: Payload, tokens_in: TokenCounter) -> Features:
    return {"text": tokens_in(render(function, shows_constraints=payload.profile.meter == "gpt-5")), "tool": 1}


def _summary(function: Function, tokens_in: TokenCounter) -> Features:
    if function.namespace is not None:
        return {}
    return {"text": tokens_in(function.name) + tokens_in(function.description), "deferred_tool": 1}


def _tool_frame(payload: Payload, conversation: Conversation, tokens_in: TokenCounter) -> Features:
    api, choice = payload.profile.tool_frame, payload.choice
    if not payload.functions and not any(entry.kind in ("custom", "tool_search") for entry in payload.builtins):
        return {}
    features: Features = {f"{api}_tools": 1, f"{api}_tools_beside_system": conversation.has_system}
    if payload.serial and choice.mode != "named":
        features[f"{api}_serial"] = 1
    # Requiring the only tool is billed as naming it.
    only = [function.name for function in payload.functions[:2]]
    if choice.mode == "named" or (choice.mode == "required" and len(only) == 1 and api == "responses"):
        name = choice.names[0] if choice.mode == "named" else only[0]
        features |= {f"{api}_named": 1, f"{api}_named_text": tokens_in(name)}
    return features


def _conversation(_payload: Payload, conversation: Conversation, tokens_in: TokenCounter) -> Features:
    texts = [text for message in conversation.messages for text in message.texts]
    return {"request": 1, "fixed": 4 * len(conversation.messages), "text": sum(map(tokens_in, texts))}


METER = Meter(_definition, _summary, _tool_frame, _conversation)
