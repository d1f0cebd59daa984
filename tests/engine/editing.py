"""A catalog on disk, and random edits to it that make rules start and stop firing."""

import re
from copy import deepcopy
from pathlib import Path

from tests.schema.generators import root_schema
from tests.support import INTEGER, STRING, TARGETS, obj, run, write
from toolcat.importer.yaml_writer import to_yaml
from toolcat.rules import RULES

TOPICS = ("order", "invoice", "parcel", "ticket", "user", "quote")
TARGET_FORMS = [
    *TARGETS.values(),
    TARGETS["openai"] | {"defer": "always", "budget": 900},
    TARGETS["openai"] | {"strict": True, "exclude": ["get_order"]},
    TARGETS["claude"] | {"defer": "always"},
    TARGETS["claude"] | {"defer": "never"},
    TARGETS["claude"] | {"cache": "5m", "groups": ["order", "user"]},
    TARGETS["claude"] | {"cache": "auto", "system_prompt": "prompt.txt"},
    TARGETS["claude"] | {"strict": True, "groups": ["order", "parcel", "user"]},
    TARGETS["gemini"] | {"tool_choice": "required"},
    TARGETS["interactions"] | {"defer": "always", "budget": 1200},
    TARGETS["chat"] | {"platform": "azure"},
    TARGETS["chat"] | {"platform": "ollama", "effects": ["read"]},
]
TEXTS = [
    *("Show it.", "show it", "TODO", " ", "注文を一覧にします。", "Check it.\u202e", "Caf\u00e9 \u2014 all of it."),
    *(
        "See get_order.",
        "Use `page_token` to go on.",
        "Set `limit` to 5.",
        "Call `drop_everything`.",
        "See list_parcel.",
    ),
    *("Pass `cursor` to list_user.", 'Returns JSON: {"total": int}', "word " * 300, "Another word. " * 700),
]
PROPERTIES = [
    *(STRING, INTEGER | {"maximum": 5}, INTEGER | {"default": "ten"}, {}, True, {"type": "array"}, {"type": "str"}),
    *({"$ref": "#/schemas/Code"}, {"$ref": "#/schemas/Tree"}, {"$ref": "#/schemas/Gone"}, STRING | {"max": 3}),
    *(STRING | {"enum": [f"v{index}" for index in range(120)]}, STRING | {"pattern": r"^a\:(?!b)"}),
    obj(**dict.fromkeys("abcdefghijklmn", STRING)),
]
SETTINGS = [
    *({"strict": True}, {"allowed_callers": ["code_execution"]}, {"defer_loading": True}, {"defer_loading": False}),
    *({"effect": "read", "result_cache": {"ttl": "5m"}}, {"effect": "destructive"}, {"examples": [{"id": 1}]}),
    {"invalidates": [{"tool": "get_order", "match": {"cursor": "id"}}]},
    *({"returns": {"type": "array"}}, {"returns": obj(page_token=STRING)}, {"questions": ["Where is it?"]}),
    {"overrides": {"a": {"description": "Show it."}}},
]
SHARED = {
    "Code": STRING | {"maxLength": 8, "format": "odd", "description": "See get_invoice, or call `find_code`."},
    "Tree": obj(children={"type": "array", "items": {"$ref": "#/schemas/Tree"}}),
}


class Editor:
    """Each file is kept as data, with the comments that stand at the ends of some of its lines."""

    def __init__(self, random):
        self.random = random
        self.files, self.comments = {}, {}
        for topic in TOPICS:
            tools = {f"{verb}_{topic}": self._tool(verb, topic) for verb in ("get", "list", "delete", "update")}
            self.files[topic] = {
                "groups": {topic: {"description": f"Each {topic}.", "tools": list(tools)}},
                "tools": tools,
            }
        self.files["order"]["tools"]["get_order"] |= SETTINGS[4]
        self.files["shared"] = {
            "targets": dict(zip("abc", random.sample(TARGET_FORMS, 3), strict=True)),
            "schemas": SHARED,
        }
        write("catalog/prompt.txt", "Be brief.")
        if random.random() < 0.3:
            self._add_source()
        for _ in range(12):
            random.choice((self.reword, self.set_key, self.reword_argument))()
        self.save()

    def _tool(self, verb, topic):
        return {"description": f"{verb.title()} one {topic} by its id.", "parameters": obj("id", id=dict(STRING))}

    def _add_source(self):
        listed = {"name": "ping", "description": "Use `dry_run`.", "inputSchema": obj(dry_run=PROPERTIES[2])}
        write("tools.json", [listed])
        self.files["shared"] |= {"sources": {"it": {"file": "../tools.json"}}}
        self.files["pings"] = {"groups": {"pings": {"description": "Pings.", "tools": ["ping"]}}}
        self.files["pings"]["tools"] = {"ping": {"from": "it"}}
        self.save()
        run("sync")

    def save(self):
        for path in Path("catalog").glob("*.yaml"):
            if path.stem not in self.files:
                path.unlink()
        for name, data in self.files.items():
            text = to_yaml(data)
            for key, comment in self.comments.get(name, {}).items():
                text = re.sub(rf"(?m)^( *{key}:)$", rf"\1  {comment}", text, count=1) if key else f"{comment}\n{text}"
            write(f"catalog/{name}.yaml", text.encode())

    def edit(self):
        """Most edits are to a text or a schema, as most real ones are. One that breaks the catalog is soon undone."""
        small = (self.reword, self.reword_argument, self.change_argument, self.describe_group, self.comment)
        large = (self.set_key, self.move, self.delete, self.retarget, self.change_prompt, self.replace_schema)
        self.random.choice(small if self.random.random() < 0.75 else large)()
        self.save()

    def state(self):
        return deepcopy((self.files, self.comments))

    def restore(self, state):
        self.files, self.comments = state
        self.save()

    def _some_tool(self):
        places = [(file, name) for file, data in self.files.items() for name in data.get("tools", ())]
        file, name = self.random.choice(places)
        return file, name, self.files[file]["tools"][name]

    def _own_tool(self):
        while "from" in (tool := self._some_tool()[2]):
            pass
        tool["parameters"] = deepcopy(tool["parameters"])
        return tool

    def _text(self):
        return self.random.choice(TEXTS) if self.random.random() < 0.6 else f"Does thing {self.random.random()}."

    def reword(self):
        self._some_tool()[2]["description"] = self._text()

    def reword_argument(self):
        self._own_tool()["parameters"].setdefault("properties", {})["id"] = STRING | {"description": self._text()}

    def change_argument(self):
        properties = self._own_tool()["parameters"].setdefault("properties", {})
        name = self.random.choice(("limit", "cursor", "page_token", "odd name"))
        if properties.pop(name, None) is None:
            properties[name] = self.random.choice(PROPERTIES)

    def replace_schema(self):
        self._own_tool()["parameters"] = root_schema(self.random)

    def describe_group(self):
        groups = [group for data in self.files.values() for group in data.get("groups", {}).values()]
        self.random.choice(groups)["description"] = self._text()

    def comment(self):
        file, name, _ = self._some_tool()
        file = self.random.choice((file, file, "shared"))
        key = self.random.choice(("", name, "tools", "groups", "parameters", "Code", "a", "it"))
        likely = ("moved-constraint", "duplicate-description", "dangling-mention", "invalid-default", "hidden-text")
        rule = self.random.choice((*likely, self.random.choice(sorted(RULES))))
        comments = self.comments.setdefault(file, {})
        if comments.pop(key, None) is None:
            comments[key] = self.random.choice((f"# toolcat: ignore[{rule}] why", "# A remark."))

    def set_key(self):
        self._own_tool().update(deepcopy(self.random.choice(SETTINGS)))

    def move(self):
        file, name, _ = self._some_tool()
        other = self.files.setdefault(self.random.choice((*TOPICS, "extra", "shared")), {})
        tool = self.files[file]["tools"].pop(name)
        other.setdefault("tools", {})[name] = tool

    def delete(self):
        file, name, _ = self._some_tool()
        if self.random.random() < 0.2 and file != "shared":
            del self.files[file]
            return
        del self.files[file]["tools"][name]
        for data in self.files.values():
            for group in data.get("groups", {}).values():
                group["tools"] = [member for member in group["tools"] if member != name]

    def retarget(self):
        self.files["shared"]["targets"][self.random.choice("abc")] = self.random.choice(TARGET_FORMS)
        self.files["shared"]["rules"] = {self.random.choice(("moved-constraint", "duplicate-description")): "ignore"}

    def change_prompt(self):
        write("catalog/prompt.txt", self._text() * self.random.choice((1, 200)))
