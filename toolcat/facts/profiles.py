"""All that is known about one model on one API and platform."""

import re
from fnmatch import fnmatchcase
from typing import Literal, TypeAlias, get_args

import msgspec
from msgspec import Struct

from toolcat.facts import Limit, table
from toolcat.facts.dialects import Dialect, NameRule, dialect_named
from toolcat.findings import Severity
from toolcat.util.data import JsonObject, without

# From most to least capable. `absent` means that the API has no such thing at all.
Support: TypeAlias = Literal["yes", "disputed", "unknown", "no", "absent"]
_SUPPORT_ORDER = get_args(Support)

_UNKNOWN_CACHE_MINIMUM = 1024
_PLATFORM_PREFIX = r"^(?:.*/)?(?:(?:us|eu|apac|jp|au|ca|in|global|us-gov)\.)?(?:(?:anthropic|amazon|openai)\.)?"
_VERSION_SUFFIX = r"(?:[-@]\d{8}|-\d{4}-\d\d-\d\d|-latest)?(?:-v\d+)?(?::\d+)?$"


class EntryKind(Struct, frozen=True, forbid_unknown_fields=True):
    """One kind of element of `tools`."""

    role: Literal["search", "code", "old-code", "runs-code", "toolset"] | None = None
    name: str | None = None  # The only name that it may have.
    claims: str | None = None  # A name that no other tool may have.
    needs: tuple[str, ...] = ()
    needs_one: tuple[str, ...] = ()
    takes: tuple[str, ...] | None = None
    refuses: tuple[str, ...] = ()
    repeats: bool = False
    beta: str | None = None


class RiskyNames(Struct, frozen=True):
    pattern: str
    why: str


class Profile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    api: str
    platform: str
    model: str | None  # As the user wrote it.
    entry: str | None  # The id in the model table, if it is there.
    source: str
    date: str
    certainty: Literal["documented", "sdk", "recorded"]
    retires: str | None = None
    names_deployments: bool = False  # `model` is a name that the user chose, so it only suggests the model.

    function_tools: Support = "yes"
    tool_choice: Support = "yes"
    forced_choice: Support = "yes"
    mixed_tools: Support = "yes"  # Built-in tools or JSON output beside functions.
    tool_search: Support = "absent"
    namespaces: Support = "absent"
    programmatic: Support = "absent"
    strict: Support = "absent"
    async_tools: Support = "absent"
    examples: Support = "absent"
    cache_marker: Support = "absent"
    cache_ttl: Support = "absent"
    auto_cache: Support = "absent"
    no_calls: Support = "absent"
    serial_calls: Support = "absent"
    reasoning_effort: Support = "absent"
    tools_need: Literal["effort-none", "no-reasoning", "disputed"] | None = None

    dialects: dict[str, str]
    names: NameRule
    risky_names: RiskyNames | None = None
    reserved_namespaces: dict[Severity, tuple[str, ...]] = {}
    reserved_functions: dict[Severity, tuple[str, ...]] = {}
    limits: dict[str, Limit]
    entries: dict[str, EntryKind]
    lacks: tuple[str, ...] = ()  # Entry kinds that the platform does not have.
    refuses: tuple[str, ...] = ()  # Entry kinds that the model does not take.
    uncountable: tuple[str, ...] = ()  # Entry kinds that the counting endpoint refuses.
    conflicts: dict[str, Severity] = {}
    duplicates: Severity = "error"
    unknown_fields: Severity = "error"
    unknown_entries: Severity = "warning"
    search_tool: str | None = None
    betas: dict[str, str] = {}  # By the field that needs the header.

    meter: str
    measured: bool = True  # Whether recordings confirm the meter for this model.
    overhead: tuple[int, int] = (0, 0)  # Claude's tool-use prompt: free choice, forced choice.
    serial_saving: int = 0  # Off the overhead, for a forced choice with parallel calls off.
    longer_frame: int = 0  # On top of each request's usual frame.
    escapes_tools: bool = False  # Whether what is not ASCII in a definition is billed as `\uXXXX`.
    escaping_assumed: bool = False  # The model is older or newer than every recording that shows which it does.
    cache_minimum: int | None = None
    long_cache_write: float | None = None  # A 12-hour write's price over a 30-minute one's.

    @property
    def is_claude(self) -> bool:
        return self.meter.startswith("claude")

    @property
    def least_cached(self) -> int:
        return _UNKNOWN_CACHE_MINIMUM if self.cache_minimum is None else self.cache_minimum

    def dialect(self, mode: str) -> Dialect:
        return dialect_named(self.dialects.get(mode) or self.dialects["default"])


def is_sent(support: Support) -> bool:
    """Whether a request for a feature goes into the payload. A known `no` does, so that it is reported."""
    return support not in ("absent", "unknown")


def platforms_of(api: str) -> list[str]:
    return list({"direct": None} | table("apis")[api].get("platforms", {}))


def models_of(api: str) -> dict[str, JsonObject]:
    return {id: entry for vendor in table("apis")[api]["vendors"] for id, entry in table("models")[vendor].items()}


def model_ids(api: str) -> list[str]:
    return [id for id, entry in models_of(api).items() if "matches" not in entry]


def bare_id(model: str) -> str:
    """A model id less its platform's prefix and its date."""
    return re.sub(_VERSION_SUFFIX, "", re.sub(_PLATFORM_PREFIX, "", model.strip()), count=1)


def profile_for(
    api: str, model: str | None = None, platform: str = "direct", capabilities: JsonObject | None = None
) -> Profile:
    """Lay the API, the model, the platform and the user's corrections over each other."""
    corrections = {key: value for key, value in (capabilities or {}).items() if not key.startswith("x-")}
    base = table("apis")[api]
    like = corrections.pop("like", model)
    id, entry = _find_model(api, like) if like else (None, {})
    if like and not entry:
        entry = {**base.get("unknown_model", {}), "measured": False}
    differences = entry.get("on", {})

    facts = without(base, "vendors", "features", "platforms", "unknown_model")
    facts |= dict.fromkeys(base["features"], "yes")
    for layer in (
        without(entry, "on", "aliases", "matches", "fallback"),
        base.get("platforms", {}).get(platform, {}),
        differences.get(api, {}),
        differences.get(platform, {}),
    ):
        for key, value in layer.items():
            facts[key] = _overlay(key, facts, value)
    for key, value in corrections.items():
        if key == "cache_minimum":
            facts[key] = int(value)
        elif _current(key, facts) != "absent":
            facts[key] = "yes" if value else "no"
    if like != model or not like:
        facts |= {"measured": False, "retires": None}
    return msgspec.convert({**facts, "api": api, "platform": platform, "model": model, "entry": id}, Profile)


def _current(key: str, facts: JsonObject) -> object:
    always = ("function_tools", "tool_choice", "forced_choice", "mixed_tools")
    return facts.get(key, "yes" if key in always else "absent")


def _overlay(key: str, facts: JsonObject, value: object) -> object:
    """Tables merge, and a later layer can only take support away."""
    if key in ("limits", "dialects"):
        return facts[key] | value
    if value in _SUPPORT_ORDER and key != "tools_need":
        return max(_current(key, facts), value, key=_SUPPORT_ORDER.index)
    return value


def _find_model(api: str, model: str) -> tuple[str | None, JsonObject]:
    bare = bare_id(model)
    models = models_of(api)
    for id, entry in models.items():
        if bare == id or bare in entry.get("aliases", ()):
            return id, entry
    for id, entry in models.items():
        if any(fnmatchcase(bare, pattern) for pattern in entry.get("matches", ())):
            return None if entry.get("fallback") else id, entry
    return None, {}
