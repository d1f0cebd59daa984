"""All that is known about one model on one API and platform."""

from fnmatch import fnmatchcase
from typing import Literal, TypeAlias

from msgspec import Struct

from toolcat.facts.dialects import dialects
from toolcat.findings import Limit, Severity
from toolcat.lowering.dialect import Dialect, NameRule

# From most to least capable. `absent` means that the API has no such thing at all.
Support: TypeAlias = Literal["yes", "disputed", "unknown", "no", "absent"]
Certainty: TypeAlias = Literal["documented", "sdk", "recorded"]
# Which of its dialects a function is in: `implicit` leaves `strict` out where that matters.
Mode: TypeAlias = Literal["default", "strict", "implicit", "openapi"]
LimitName: TypeAlias = Literal[
    "name_length", "description_length", "tools", "loaded_tools", "deferred_tools", "cache_markers",
    "strict_tools", "optional_parameters", "union_parameters",
]  # fmt: skip
# A combination that some API minds.
Conflict: TypeAlias = Literal[
    "all-deferred", "deferred-marker", "deferred-search", "deferred-with-client-search", "deferred-without-search",
    "search-without-deferred", "repeated-search", "summary-not-deferred",
    "client-search-undescribed", "client-search-unnamed", "server-search-described",
    "callers-without-code-tool", "code-tool-without-callers",
    "programmatic-async", "programmatic-recursive", "programmatic-serial", "programmatic-strict",
    "forced-code-only", "forced-hidden", "forced-while-thinking", "repeated-builtin",
]  # fmt: skip

_UNKNOWN_CACHE_MINIMUM = 1024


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
    splits_at_spaces: bool = False  # A search that cannot find the words of a script without spaces.
    grammar_at: tuple[str, ...] = ()  # Where a free-form tool has its grammar.


class RiskyNames(Struct, frozen=True, forbid_unknown_fields=True):
    pattern: str
    why: str


class Profile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    api: str
    platform: str
    model: str | None  # As the user wrote it.
    entry: str | None  # The id in the model table, if it is there.
    source: str
    date: str
    certainty: Certainty
    retires: str | None = None
    names_deployments: bool = False  # `model` is a name that the user chose, so it only suggests the model.

    is_listing: bool = False  # It lists tools for a client, as they are written, and is no request to a model.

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
    long_cache: Support = "absent"
    no_calls: Support = "absent"
    serial_calls: Support = "absent"
    reasoning_effort: Support = "absent"
    tools_need: Literal["effort-none", "no-reasoning", "disputed"] | None = None

    dialects: dict[Mode, str]
    names: NameRule
    risky_names: RiskyNames | None = None
    reserved_namespaces: dict[Severity, tuple[str, ...]] = {}
    reserved_functions: dict[Severity, tuple[str, ...]] = {}
    limits: dict[LimitName, Limit]
    entries: dict[str, EntryKind]
    lacks: tuple[str, ...] = ()  # Entry kinds that the platform does not have.
    refuses: tuple[str, ...] = ()  # Entry kinds that the model does not take.
    uncountable: tuple[str, ...] = ()  # Entry kinds that the counting endpoint refuses.
    conflicts: dict[Conflict, Severity] = {}
    duplicates: Severity = "error"
    unknown_fields: Severity = "error"
    unknown_entries: Severity = "warning"
    search_tool: str | None = None
    callers: tuple[str, ...] = ()  # The values that `allowed_callers` may have.
    hides_groups: bool = False  # The model sees nothing of a deferred tool, and so needs the system hint.
    betas: dict[str, str] = {}  # By the field that needs the header.

    cache_ends_at_marker: bool = False  # Whether a marker on the tools caches them without what follows.
    cache_skips_deferred: bool = False
    choice_outdates_cache: bool = False

    price_lists: tuple[str, ...] = ()  # The providers in genai-prices to try. `*` is the one that the model's id names.
    cache_write: float = 1  # A cache write's price over that of plain input, where none is listed.
    hour_cache_write: float | None = None  # The same for a `1h` marker, where there is such a price.

    meter: str
    tool_frame: Literal["chat", "responses"] = "chat"  # For OpenAI's meters.
    measured: bool = True  # Whether recordings confirm the meter for this model.
    overhead: tuple[int, int] = (0, 0)  # Claude's tool-use prompt: free choice, forced choice.
    serial_saving: int = 0  # Off the overhead, for a forced choice with parallel calls off.
    longer_frame: int = 0  # On top of each request's usual frame.
    escapes_tools: bool = False  # Whether what is not ASCII in a definition is billed as `\uXXXX`.
    escaping_assumed: bool = False  # The model is older or newer than every recording that shows which it does.
    cache_minimum: int | None = None
    long_cache_write: float | None = None  # A 12-hour write's price over a 30-minute one's.

    @property
    def least_cached(self) -> int:
        return _UNKNOWN_CACHE_MINIMUM if self.cache_minimum is None else self.cache_minimum

    def can_count(self, kind: str) -> bool:
        return not any(fnmatchcase(kind, pattern) for pattern in self.uncountable)

    def dialect(self, mode: Mode) -> Dialect:
        return dialects()[self.dialects.get(mode) or self.dialects["default"]]


def is_sent(support: Support) -> bool:
    """Whether a request for a feature goes into the payload. A known `no` does, so that it is reported."""
    return support not in ("absent", "unknown")
