"""A catalog's schemas, checked where they are written and made to stand alone."""

from collections.abc import Iterator

from toolcat.catalog.model import ToolSchema
from toolcat.data import JsonObject, KeyPath, dig
from toolcat.findings import Fault
from toolcat.schema.drafts import modernize
from toolcat.schema.embed import embed_shared
from toolcat.schema.faults import invalidity
from toolcat.schema.refs import SHARED, pointer, trace
from toolcat.schema.survey import MAX_REFERENCES_IN_PLACE, Survey, survey
from toolcat.schema.validate import is_valid_schema
from toolcat.wording import code, suggest

_NO_ARGUMENTS: JsonObject = {"type": "object", "properties": {}}


class SchemaLoader:
    def __init__(self, sections: dict[str, JsonObject], faults: dict[str, list[Fault]], has_all_shared: bool) -> None:
        self._sections, self._faults, self._has_all_shared = sections, faults, has_all_shared
        shared = {name: modernize(survey(schema)) for name, schema in sections["schemas"].items()}
        self._shared = {name: schema.root for name, schema in shared.items()}
        self._faulty: set[str] = set()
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
        return ToolSchema(name, survey(_NO_ARGUMENTS))

    def load(self, name: str, written: JsonObject, at: KeyPath, *, strict: bool) -> ToolSchema | None:
        """None if the schema is faulty, or uses a shared one that is."""
        schema = modernize(survey(written))
        used = self._check(schema, at)
        if used is None or not self._faulty.isdisjoint(used):
            return None
        if used:
            schema = survey(embed_shared(schema.root, self._shared, strict=strict))
        for path, _ in schema.sites("shape:ref-loop") if "shape:ref-loop" in schema.distant else ():
            place = trace(self._sections, at, (*path, "$ref"))
            message = f"this reference leads back to itself, or through more than {MAX_REFERENCES_IN_PLACE:,} others"
            help = "point it at a schema that says what the value is"
            self._faults["dangling-ref"].append(Fault(message, place, help))
            return None
        if at[-1] == "parameters" and "type" not in schema.root:
            schema = survey({"type": "object", **schema.root})
        return ToolSchema(name, schema)

    def _check(self, schema: Survey, at: KeyPath) -> set[str] | None:
        """The shared schemas that this one uses, or None after reporting its faults."""
        invalid = list(invalidity(schema, at))
        self._faults["invalid-schema"] += invalid
        used: set[str] = set()
        dangling = list(self._follow(schema, at, used)) if schema.distant else []
        # A file that could not be read may hold the missing schema.
        self._faults["dangling-ref"] += dangling if self._has_all_shared else []
        return None if invalid or dangling else used

    def _follow(self, schema: Survey, at: KeyPath, used: set[str]) -> Iterator[Fault]:
        everything = {"schemas": self._shared}
        for mark in ("shape:dangling-ref", "shape:external-ref"):
            for path, node in schema.sites(mark) if mark in schema.distant else ():
                ref = node["$ref"]
                target = pointer(everything, ref) if ref.startswith(SHARED) else None
                if target and (len(target) == 2 or is_valid_schema(dig(everything, *target))):
                    used.add(str(target[1]))
                    continue
                help = "define it under `schemas`, and write `#/schemas/NAME`"
                if mark == "shape:external-ref":
                    message = f"{code(ref)} is outside the catalog, and is never fetched"
                else:
                    message = f"{code(ref)} leads to no schema"
                    help = suggest(ref.rpartition("/")[2], self._shared, help).replace("mean `", f"mean `{SHARED}")
                yield Fault(message, (*at, *path, "$ref"), help)
