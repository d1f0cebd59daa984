"""A catalog's schemas, checked where they are written and made to stand alone."""

from collections.abc import Iterator

from toolcat.catalog.model import ToolSchema
from toolcat.findings import Violation
from toolcat.schema.drafts import modernize
from toolcat.schema.embed import embed_shared
from toolcat.schema.identifiers import DYNAMIC_REFERENCES
from toolcat.schema.invalidity import endless_reference, invalidity
from toolcat.schema.refs import MAX_REFERENCES, SHARED, overlong_chain, pointer, trace
from toolcat.schema.survey import Survey, survey
from toolcat.schema.validate import is_valid_schema
from toolcat.util.data import JsonObject, KeyPath, dig
from toolcat.util.wording import closest, code

_NO_ARGUMENTS: JsonObject = {"type": "object", "properties": {}}


class SchemaLoader:
    def __init__(
        self, sections: dict[str, JsonObject], violations: dict[str, list[Violation]], has_all_shared: bool
    ) -> None:
        self._sections, self._violations, self._has_all_shared = sections, violations, has_all_shared
        self.shared_sources: dict[str, Survey] = {}
        self._shared: JsonObject = dict(sections["schemas"])
        self._faulty = set(self._shared)
        if last := _overlong_shared_chain(self._shared):
            violations["dangling-ref"].append(endless_reference((*last, "$ref")))
        else:
            self._load_shared()

    def _load_shared(self) -> None:
        written = self._sections["schemas"]
        self.shared_sources = {name: survey(schema) for name, schema in written.items()}
        shared = {name: modernize(source, written) for name, source in self.shared_sources.items()}
        self._shared = {name: schema.root for name, schema in shared.items()}
        self._faulty = set()
        users: dict[str, list[str]] = {}
        pending = []
        for name, schema in shared.items():
            used = self._check(schema, ("schemas", name))
            if used is None:
                pending.append(name)
            for other in used or ():
                users.setdefault(other, []).append(name)
        for name in pending:
            if name not in self._faulty:
                self._faulty.add(name)
                pending += users.get(name, ())

    def no_arguments(self, name: str) -> ToolSchema:
        schema = survey(_NO_ARGUMENTS)
        return ToolSchema(name, schema, schema)

    def load(self, name: str, written: JsonObject, at: KeyPath, *, strict: bool) -> ToolSchema | None:
        """None if the schema is faulty, or uses a shared one that is."""
        source = survey(written)
        schema = modernize(source, self._sections["schemas"])
        used = self._check(schema, at)
        if used is None or not self._faulty.isdisjoint(used):
            return None
        if used:
            schema = survey(embed_shared(schema.root, self._shared, strict=strict))
        if "shape:ref-loop" in schema.distant:
            path, _ = next(schema.nodes_with("shape:ref-loop"))
            self._violations["dangling-ref"].append(endless_reference(trace(self._sections, at, (*path, "$ref"))))
            return None
        if at[-1] == "parameters" and "type" not in schema.root:
            schema = survey({"type": "object", **schema.root})
        return ToolSchema(name, schema, source)

    def _check(self, schema: Survey, at: KeyPath) -> set[str] | None:
        """The shared schemas that this one uses, or None after reporting its faults."""
        invalid = list(invalidity(schema, at, must_run=True))
        self._violations["invalid-schema"] += invalid
        used: set[str] = set()
        dangling = list(self._follow(schema, at, used)) if schema.distant else []
        if self._has_all_shared:  # A file that could not be read may hold the missing schema.
            self._violations["dangling-ref"] += dangling
        dynamic = list(_dynamic_references(schema, at))
        self._violations["dangling-ref"] += dynamic
        return None if invalid or dangling or dynamic else used

    def _follow(self, schema: Survey, at: KeyPath, used: set[str]) -> Iterator[Violation]:
        everything = {"schemas": self._shared}
        help = "define it under `schemas`, and write `#/schemas/NAME`"
        for path in schema.distant.get("shape:external-ref", ()):
            ref = dig(schema.root, *path, "$ref")
            yield Violation(f"{code(ref)} is outside the catalog, and is never fetched", (*at, *path, "$ref"), help)
        for path in schema.distant.get("shape:dangling-ref", ()):
            ref = dig(schema.root, *path, "$ref")
            target = pointer(everything, ref) if ref.startswith(SHARED) else None
            if target and (len(target) == 2 or is_valid_schema(dig(everything, *target))):
                used.add(str(target[1]))
                continue
            match = closest(ref.rpartition("/")[2], self._shared)
            advice = f"did you mean {code(SHARED + match)}?" if match else help
            yield Violation(f"{code(ref)} leads to no schema", (*at, *path, "$ref"), advice)


def _dynamic_references(schema: Survey, at: KeyPath) -> Iterator[Violation]:
    """Those that equal a plain reference have become one by now."""
    for keyword in schema.keywords.intersection(DYNAMIC_REFERENCES):
        for path, _ in schema.nodes_with(f"keyword:{keyword}"):
            message = f"a {code(keyword)} whose target depends on the way to it is not supported"
            yield Violation(message, (*at, *path, keyword), "write a `$ref` to the schema that you mean")


def _overlong_shared_chain(shared: JsonObject) -> KeyPath | None:
    """Finding it here spares checking every link of it first."""
    if len(shared) <= MAX_REFERENCES:
        return None
    seen: set[KeyPath] = set()
    chains = (overlong_chain({"schemas": shared}, ("schemas", name), seen) for name in shared)
    return next(filter(None, chains), None)
