"""What the child process reports about a `python` source."""

from msgspec import Struct

from toolcat.util.data import JsonObject

Variable = tuple[str, str]  # A name and a value. A name may have several, as from `.env` and the environment.
Verdicts = dict[str, bool | None]  # By name: whether its default is constant, or None where the source gives none.


class ReportedTool(Struct, frozen=True):
    name: str
    description: str | None
    docstring: str | None
    parameters: JsonObject
    is_signature: bool  # Whether the root of `parameters` was generated from a function's signature.
    returns: JsonObject | None
    effect: str | None
    mcp: JsonObject
    tags: tuple[str, ...]
    group: tuple[str, str] | None
    notes: tuple[str, ...]
    defined_in: str
    signature: Verdicts
    classes: list[Verdicts]


class Failure(Struct, frozen=True):
    kind: str
    subject: str
    options: list[str] = []
    traceback: str = ""


class Report(Struct, frozen=True):
    failure: Failure | None = None
    tools: list[ReportedTool] = []
    skipped: dict[str, str] = {}
    computed: frozenset[str] = frozenset()  # Names with a computed default in a schema that is written out.
    echoed: list[Variable] = []  # Variables whose value is in some tool, and nowhere in the project's code.
