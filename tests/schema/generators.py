"""Seeded random schemas, and values that tend to fit them."""

NAMES = ["a", "b", "title", "type", "default", "properties"]
TEXTS = ["", "a", "ab", "abc", "B", 'q"']
NUMBERS = [-1, 0, 1, 2, 3, 7, 0.5]


def root_schema(random):
    definitions = {name: {} for name in random.sample(["Node", "Leaf"], random.randint(0, 2))}
    refs = [f"#/$defs/{name}" for name in definitions]
    for name in definitions:
        definitions[name] = _object(random, 2, refs) if name == "Node" else _scalar(random)
    root = _object(random, 3, refs)
    if random.random() < 0.2:
        root = {"type": "object", random.choice(["anyOf", "oneOf", "allOf"]): [root, _object(random, 2, refs)]}
    return root | ({"$defs": definitions} if definitions else {})


def _some(random, **options):
    return {key: random.choice(values) for key, values in options.items() if random.random() < 0.25}


def _scalar(random):
    return random.choice(
        [
            {"type": "string"} | _some(random, minLength=[1], maxLength=[2], pattern=["^a", "^(?!b)", "[[a]"]),
            {"type": "integer"} | _some(random, minimum=[1], exclusiveMaximum=[3, 7], multipleOf=[2], default=[2]),
            {"type": "number"} | _some(random, maximum=[2], exclusiveMinimum=[0], title=["A"]),
            {"type": "boolean"},
            {"type": ["string", "null"]} | _some(random, enum=[["a", None], ["a", "ab"]], description=["Text."]),
            {"type": ["integer", "string"]} | _some(random, minimum=[1], minLength=[2]),
            {"enum": random.sample([*TEXTS, 1, 2], 2)},
            {"type": "string", "enum": random.sample(TEXTS, 2)},
            {"const": random.choice(["a", 1])},
        ]
    )


def _object(random, depth, refs):
    names = random.sample(NAMES, random.randint(1, 3))
    node = {"type": "object", "properties": {name: _any(random, depth - 1, refs) for name in names}}
    node |= _some(random, additionalProperties=[False], minProperties=[1], anyOf=[[{"required": [n]} for n in names]])
    return node | {"required": random.sample(names, random.randint(0, len(names)))}


def _any(random, depth, refs):
    kind = random.choice(["scalar"] * 3 + ["object", "array", "tuple", "union", "all", "ref", "not"] * (depth > 0))
    if kind == "object":
        return _object(random, depth, refs)
    if kind == "array":
        extras = _some(random, minItems=[1, 2], maxItems=[2], uniqueItems=[True])
        return {"type": "array", "items": _any(random, depth - 1, refs)} | extras
    if kind == "tuple":
        return {"type": "array", "prefixItems": [_scalar(random), _scalar(random)], "items": False}
    if kind == "union":
        branches = [_any(random, depth - 1, refs), random.choice([_any(random, depth - 1, refs), {"type": "null"}])]
        return {random.choice(["anyOf", "oneOf"]): branches} | _some(random, description=["Either."])
    if kind == "all":
        return {"allOf": [{"type": "integer", "minimum": 1}, {"maximum": 3}]}
    if kind == "ref" and refs:
        return {"$ref": random.choice(refs)} | _some(random, description=["Shared."], title=["T"])
    return _scalar(random) | ({"not": {"const": "a"}} if kind == "not" else {})


def value_for(random, node, root, depth=0):
    """Often valid, and never with a property that the schema does not declare."""
    if not isinstance(node, dict) or depth > 8:
        return None
    if "$ref" in node:
        return value_for(random, root["$defs"][node["$ref"].rpartition("/")[2]], root, depth + 1)
    if node.get("nullable") and random.random() < 0.3:
        return None
    if "const" in node or "enum" in node:
        return random.choice(node.get("enum") or [node["const"]])
    if "properties" not in node:
        if branches := node.get("anyOf") or node.get("oneOf"):
            return value_for(random, random.choice(branches), root, depth + 1)
        if parts := [value_for(random, part, root, depth + 1) for part in node.get("allOf", ())]:
            return parts[1] | parts[0] if all(isinstance(part, dict) for part in parts) else parts[0]
    kind = node.get("type", "string")
    match random.choice(kind) if isinstance(kind, list) else kind:
        case "object":
            properties = node.get("properties", {})
            chosen = [name for name in properties if name in node.get("required", ()) or random.random() < 0.6]
            return {name: value_for(random, properties[name], root, depth + 1) for name in chosen}
        case "array":
            items = node.get("prefixItems") or [node.get("items")] * random.randint(0, 3)
            return [value_for(random, item, root, depth + 1) for item in items]
        case kind:
            return random.choice({"string": TEXTS, "boolean": [True, False], "null": [None]}.get(kind, NUMBERS))


def mutated(random, value):
    """The value with one part replaced by nonsense, or by something that is right elsewhere."""
    if isinstance(value, dict | list) and value and random.random() < 0.85:
        copy = value.copy()
        step = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if isinstance(value, dict) and random.random() < 0.3:
            keys = ["$ref", "type", "items", "allOf", "oneOf", "required", "enum", "nullable", "$defs", "x-a", "name"]
            copy[random.choice(keys)] = random.choice([value[step], mutated(random, None)])
        else:
            copy[step] = mutated(random, value[step])
        return copy
    refs = [{"$ref": ref} for ref in ("#", "#/properties", "#/$defs/Node", "#/schemas/A", "#/properties/a", "x.json")]
    return random.choice([None, True, False, 0, -1.5, "", "object", "#", [], {}, [None], [{}], [True], ["a"], *refs])
