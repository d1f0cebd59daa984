"""What the providers' readers share: collecting entries, and noting all that is not in the API's shape."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any, Literal

from msgspec import Struct

from toolcat.facts.hosts import hosts_of
from toolcat.facts.profiles import EntryKind, Mode, Profile
from toolcat.findings import Severity, Violation
from toolcat.providers.payload import Choice, Entry, Function, Marker, Namespace, Payload, Requirement, Thinking
from toolcat.schema.survey import Survey, survey
from toolcat.schema.validate import kind_of
from toolcat.util.data import Json, JsonObject, KeyPath, as_list, as_object, as_text, dig
from toolcat.util.wording import closest, code, names, suggest


class _FieldType(Struct, frozen=True):
    python_type: type
    wording: str


_TEXT, _FLAG = _FieldType(str, "text"), _FieldType(bool, "true or false")
_LIST, _MAPPING = _FieldType(list, "a list"), _FieldType(dict, "a mapping")
_FIELD_TYPES = {
    **dict.fromkeys(("name", "description", "short_description", "server_label", "mcp_server_name"), _TEXT),
    **dict.fromkeys(("strict", "defer_loading", "async", "eager_input_streaming"), _FLAG),
    **dict.fromkeys(("tools", "allowed_callers", "input_examples", "allowed_domains", "blocked_domains"), _LIST),
    **dict.fromkeys(("cache_control", "configs", "annotations", "inputSchema", "outputSchema"), _MAPPING),
}
_ANY_KIND = EntryKind()


@cache
def _fields_of(spec: EntryKind) -> frozenset[str] | None:
    if spec.takes is None:
        return None
    fields = {"type", *spec.needs, *spec.takes}
    if spec.name:
        fields.add("name")
    return frozenset(fields)


class Reader:
    def __init__(
        self,
        profile: Profile,
        request: Json,
        surveys: Mapping[str, Survey],
        api_of_tool: Callable[[JsonObject], str | None],
        memo: dict[object, Any],
    ) -> None:
        """`surveys` holds, by tool, those that were made already. A `memo` serves one profile."""
        self.profile = profile
        self.request = request
        self.body = as_object(request)
        self.model_path: KeyPath = ("model",)
        self.tools_path: KeyPath = ()
        self.entries: list[Entry] = []
        self.markers: list[Marker] = []
        self.choice = Choice()
        self.serial: KeyPath | None = None
        self.thinking: Thinking | None = None
        self.malformed: list[Violation] = []
        self.unreadable: list[Violation] = []
        self.requirements: list[Requirement] = []
        self.option_errors: list[Violation] = []
        self._surveys, self._api_of_tool, self._memo = surveys, api_of_tool, memo
        self._faultless_shapes: set[tuple[object, ...]] = set()
        self._dialect = cache(profile.dialect)

    def payload(self) -> Payload:
        return Payload(
            profile=self.profile,
            request=self.request,
            body=self.body,
            model_path=self.model_path,
            tools_path=self.tools_path,
            entries=tuple(self.entries),
            functions=tuple(entry for entry in self.entries if isinstance(entry, Function)),
            namespaces=tuple(entry for entry in self.entries if isinstance(entry, Namespace)),
            builtins=tuple(entry for entry in self.entries if type(entry) is Entry),
            markers=tuple(self.markers),
            choice=self.choice,
            serial=self.serial,
            thinking=self.thinking,
            malformed=tuple(self.malformed),
            unreadable=tuple(self.unreadable),
            requirements=tuple(self.requirements),
            option_errors=tuple(self.option_errors),
            memo=self._memo,
        )

    def refuse(self, path: KeyPath, message: str, help: str) -> None:
        """Report something that cannot be read."""
        self.unreadable.append(Violation(message, path, help))
        self.malformed.append(self.unreadable[-1])

    def complain(self, path: KeyPath, message: str, help: str, severity: Severity) -> None:
        """Report something that is wrong, and leaves the request legible."""
        self.malformed.append(Violation(message, path, help, severity=severity))

    def tools(self, *path: str) -> Iterator[tuple[KeyPath, JsonObject]]:
        """The request's tool list, which may also be the whole file.

        For a list that was read before, this yields nothing, and notes again all that the caller noted then.
        """
        self.tools_path = () if type(self.request) is list else path
        items = dig(self.request, *self.tools_path)
        notes: list[list[Any]] = [each for each in vars(self).values() if type(each) is list and each is not items]
        earlier_items, earlier_notes = self._memo.get(("tools", self.tools_path), (None, None))
        if items and items is earlier_items:
            for own, earlier in zip(notes, earlier_notes, strict=True):
                own += earlier
            return
        starts = list(map(len, notes))
        yield from self.objects(items, self.tools_path)
        self._memo["tools", self.tools_path] = items, [own[start:] for own, start in zip(notes, starts, strict=True)]

    def objects(self, items: Json, path: KeyPath) -> Iterator[tuple[KeyPath, JsonObject]]:
        if items is not None and type(items) is not list:
            self.refuse(path, f"{code(path[-1])} must be a list, but is {kind_of(items)}", "put it in `[ ]`")
        for index, item in enumerate(as_list(items)):
            if type(item) is dict:
                yield (*path, index), item
            else:
                self.refuse((*path, index), f"a tool must be a mapping, but this is {kind_of(item)}", "remove it")

    def foreign(self, path: KeyPath, raw: JsonObject, problem: str, help: str) -> None:
        """Report a tool that cannot be read, and name the API whose shape it has."""
        api = self.profile.api
        message = f"this tool is not in the shape of {code(api)}: {problem}"
        if (other := self._api_of_tool(raw)) not in (None, api):
            help = f"it has the shape of {code(other)}: pass `--api {other}`, or {help}"
        self.refuse(path, message, help)

    def function(
        self,
        path: KeyPath,
        fields: JsonObject,
        schema: Json,
        schema_steps: KeyPath,
        *,
        mode: Mode = "default",
        returns: Json = None,
        returns_key: str = "",
        returns_mode: Mode | None = None,
        namespace: str | None = None,
        other_schema_keys: tuple[str, ...] = (),
    ) -> None:
        if not self._is_usable("function", path, fields):
            return
        strict = fields.get("strict") is True
        self.entries.append(
            Function(
                *self._common("function", path, fields),
                description=as_text(fields.get("description")),
                schema=None if schema is None else self._survey(fields["name"], schema),
                schema_path=path + schema_steps,
                dialect=self._dialect("strict" if strict else mode),
                strict=strict,
                returns=returns,
                returns_path=(*path, returns_key),
                returns_dialect=self._dialect(returns_mode) if returns_mode else None,
                namespace=namespace,
                schema_keys=(str(schema_steps[0]), returns_key, *other_schema_keys),
            )
        )

    def namespace(self, path: KeyPath, fields: JsonObject) -> None:
        if self._is_usable("namespace", path, fields):
            self.entries.append(Namespace(*self._common("namespace", path, fields), fields["description"]))

    def builtin(self, kind: Json, path: KeyPath, fields: JsonObject) -> None:
        known = self.profile.entries
        if type(kind) is not str:
            self.foreign(path, fields, "it has no `type`", 'add `"type": "function"`')
            return
        if kind not in known and (host := _host_with(kind, self.profile)):
            help = f"if the request goes there, name that platform: `--platform {host}`"
            self.complain((*path, "type"), f"the tool type {code(kind)} is {host}'s own", help, "warning")
        elif kind not in known:
            is_foreign = kind == "function" or self._api_of_tool(fields) not in (None, self.profile.api)
            if is_foreign or self.profile.unknown_entries == "error":
                self.foreign(path, fields, f"there is no tool type {code(kind)}", _other_type(kind, known))
                return
            help = suggest(kind, known, "if it is newer than this release, ignore this")
            self.complain((*path, "type"), f"the tool type {code(kind)} is not known", help, "warning")
        if self._is_usable(kind, path, fields):
            self.entries.append(Entry(*self._common(kind, path, fields)))

    def marker(
        self, path: KeyPath, fields: Json, on: Literal["tools", "system", "messages", "request"], kind: str
    ) -> None:
        if type(fields) is not dict:
            return
        if fields.get("type") != kind:
            self.refuse((*path, "type"), f"a cache marker's `type` must be {code(kind)}", f"write {code(kind)}")
        if fields.get("ttl") not in (None, "5m", "1h"):
            self.refuse((*path, "ttl"), f"a cache marker cannot last {code(fields['ttl'])}", "use `5m` or `1h`")
        self.markers.append(Marker(path, as_text(fields.get("ttl")) or None, on, len(self.entries)))

    def later_markers(self, key: str, kind: str) -> None:
        """The markers under `key` in the system prompt's and the messages' blocks."""
        for index, block in enumerate(as_list(self.body.get("system"))):
            self.marker(("system", index, key), dig(block, key), "system", kind)
        for path, block in self.message_blocks():
            self.marker((*path, key), dig(block, key), "messages", kind)

    def message_blocks(self) -> Iterator[tuple[KeyPath, Json]]:
        """Each content block, after the blocks inside it, as a tool result has."""
        for turn, message in enumerate(as_list(self.body.get("messages"))):
            for index, block in enumerate(as_list(dig(message, "content"))):
                path = ("messages", turn, "content", index)
                yield from (((*path, "content", i), inner) for i, inner in enumerate(as_list(dig(block, "content"))))
                yield path, block

    def bad_choice(self, path: KeyPath, forms: str) -> None:
        self.refuse(path, f"this tool choice is not in the shape of {code(self.profile.api)}", f"use {forms}")

    def note_thinking(self, *path: str) -> None:
        if setting := as_text(dig(self.body, *path)):
            self.thinking = Thinking(path, setting)

    def _survey(self, name: str, schema: Json) -> Survey:
        known = self._surveys.get(name)
        return known if known and known.root is schema else survey(schema)

    def _common(
        self, kind: str, path: KeyPath, fields: JsonObject
    ) -> tuple[str, KeyPath, JsonObject, str, str | None, bool, bool, bool]:
        """The fields of `Entry`, in order, which its subclasses start with too."""
        role = self.profile.entries.get(kind, _ANY_KIND).role
        direct, programmatic = role != "runs-code", role == "runs-code"
        if callers := fields.get("allowed_callers"):
            direct, programmatic = "direct" in callers, any(caller != "direct" for caller in callers)
        deferred = fields.get("defer_loading") is True
        return kind, path, fields, fields.get("name") or "", role, deferred, direct, programmatic

    def _is_usable(self, kind: str, path: KeyPath, fields: JsonObject) -> bool:
        """Check an entry's fields against its kind's. False if it cannot be read any further."""
        # A function's verdict depends on its keys and their types alone, and most functions have the same ones.
        shape = (kind, *fields, *map(type, fields.values()))
        if shape in self._faultless_shapes:
            return True
        violations = len(self.malformed)
        is_usable = self._check_fields(kind, path, fields)
        if kind == "function" and len(self.malformed) == violations:
            self._faultless_shapes.add(shape)
        return is_usable

    def _refuse_field(self, kind: str, path: KeyPath) -> None:
        message = f"{code(kind)} takes no {code(path[-1])}"
        if self.profile.presumed_host:
            self.complain(path, f"{message} on {self.profile.presumed_host}", "remove it", "warning")
        else:
            self.refuse(path, message, "remove it")

    def _check_fields(self, kind: str, path: KeyPath, fields: JsonObject) -> bool:
        spec = self.profile.entries.get(kind, _ANY_KIND)
        if None in map(fields.get, spec.needs):
            missing = [key for key in spec.needs if fields.get(key) is None]
            self.foreign(path, fields, f"it lacks {names(missing)}", f"add {names(missing)}")
            return False
        is_usable = True
        known = _fields_of(spec)
        for key, value in fields.items():
            if value is None:
                continue
            wanted = _FIELD_TYPES.get(key)
            if wanted and type(value) is not wanted.python_type:
                message = f"{code(key)} must be {wanted.wording}, but is {kind_of(value)}"
                self.refuse((*path, key), message, "write it as the API defines it")
                is_usable = False
            elif key in spec.refuses:
                self._refuse_field(kind, (*path, key))
            elif known is not None and key not in known and key not in spec.needs_one:
                # A built-in tool may have gained the field since this release.
                level = self.profile.unknown_fields if kind == "function" or spec.role == "toolset" else "warning"
                help = suggest(key, known, "remove it")
                self.complain((*path, key), f"{code(self.profile.api)} has no field {code(key)} here", help, level)
        if spec.name and fields.get("name") != spec.name:
            self.refuse((*path, "name"), f"{code(kind)} must be named {code(spec.name)}", "set `name` to that")
        if spec.needs_one and not any(fields.get(key) for key in spec.needs_one):
            self.refuse(path, f"{code(kind)} needs {names(spec.needs_one, 'or')}", "add one of them")
        return is_usable


def _host_with(kind: str, profile: Profile) -> str | None:
    """A host that has this kind of tool, unless the platform is given or the model is the vendor's own."""
    if profile.platform != "direct" or not profile.model or (profile.entry and "/" not in profile.model):
        return None
    return next((name for name, host in hosts_of(profile.api).items() if kind in host.facts.get("entries", ())), None)


def _other_type(kind: str, known: Iterable[str]) -> str:
    """Advice that can follow other advice in one sentence."""
    match = closest(kind, known)
    return f"did you mean {code(match)}" if match else f"use {names(known, 'or', limit=20)}"
