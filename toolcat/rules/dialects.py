"""Schemas against the part of JSON Schema that each provider takes."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from toolcat.compiler.compile import Compiled
from toolcat.findings import InSchema, Severity, Violation, exceeded
from toolcat.lowering.constructs import CONSTRUCTS, construct_in
from toolcat.lowering.dialect import Dialect, objections
from toolcat.lowering.lower import Moved
from toolcat.providers.payload import Function, Payload
from toolcat.providers.plan import Planned
from toolcat.rules.ruleset import RuleSet
from toolcat.schema.inline import MAX_INLINED_NODES
from toolcat.schema.keywords import CONSTRAINTS, SCHEMA_KEYWORDS
from toolcat.schema.sizes import sizes
from toolcat.schema.survey import survey
from toolcat.schema.walk import keywords_along
from toolcat.util.wording import code, names

rules = RuleSet()

_HAVE_OWN_RULES = frozenset(name for name, construct in CONSTRUCTS.items() if construct.has_own_rule)
_OUTCOMES: dict[str, tuple[Severity, str]] = {
    "error": ("error", "rejects this"),
    "warning": ("warning", "is reported to reject or mishandle this"),
    "ignored": ("warning", "silently ignores this"),
    "info": ("info", "may mishandle this"),
}


@lru_cache(maxsize=4096)
def _reportable(dialect: Dialect, constructs: frozenset[str]) -> tuple[str, ...]:
    return tuple(
        construct
        for construct in objections(dialect, constructs)
        if construct not in _HAVE_OWN_RULES and dialect.verdict(construct) != "lower"
    )


@rules.payload.rule("error", local=True)
def unsupported_schema(payload: Payload) -> Iterator[Violation]:
    """A schema uses something that the provider rejects, ignores or mishandles.

    `build` rewrites most such constructs, so in a catalog this reports only what no rewrite can carry, such as
    a free-form map in a strict tool. docs/providers.md lists what each provider takes.

    Bad:

        tools:
          tag_order:
            strict: true
            parameters:
              type: object
              properties: {tags: {type: object, additionalProperties: {type: string}}}

    Good:

        tools:
          tag_order:
            strict: true
            parameters:
              type: object
              properties: {tags: {type: array, items: {type: string}}}
    """
    for function in payload.functions:
        if function.schema and (constructs := _reportable(function.dialect, function.schema.constructs)):
            yield from _constructs(function, constructs, is_compiled=payload.target is not None)
        if dialect := function.returns_dialect:
            schema = survey(function.returns)
            result = replace(function, schema=schema, schema_path=function.returns_path, dialect=dialect)
            constructs = tuple(
                construct for construct in _reportable(dialect, schema.constructs) if "root" not in construct
            )
            yield from _constructs(result, constructs, is_compiled=False)


def _constructs(function: Function, constructs: tuple[str, ...], *, is_compiled: bool) -> Iterator[Violation]:
    dialect, seen = function.dialect, set()
    assert function.schema
    for construct in sorted(constructs, key=lambda construct: dialect.verdict(construct) != "error"):
        level, outcome = _OUTCOMES[dialect.verdict(construct)]
        for path, node in function.schema.nodes_with(construct):
            found = construct_in(construct, node)
            keyword, help = found.keyword, found.help
            location = (*path, keyword) if keyword in node else path
            if dialect.untouched_below in keywords_along(path) or (location in seen and keyword in node):
                continue
            seen.add(location)
            yield Violation(
                f"{code(function.name)} has {found.wording}",
                function.schema_path + location,
                f"{help}; or drop `strict`" if function.strict and is_compiled else help,
                because=f"{outcome} in a strict tool" if function.strict else outcome,
                severity=level,
                subject=construct,
            )


@rules.payload.rule("error", local=True)
def schema_too_large(payload: Payload) -> Iterator[Violation]:
    """A schema is past a provider's limit on properties, nesting or enum values.

    OpenAI's strict mode takes 5,000 properties, 10 levels of objects and 1,000 enum values. Azure documents
    100 properties and 5 levels. A schema whose references expand past toolcat's own limits is reported here too.

    Bad:

        targets:
          azure: {api: openai-chat, platform: azure}
        tools:
          dig:
            strict: true
            parameters:
              properties: {a: {properties: {b: {properties: {c: {properties: {d: {properties:
                {e: {properties: {f: {type: string}}}}}}}}}}}}

    Good:

        targets:
          azure: {api: openai-chat, platform: azure}
        tools:
          dig:
            strict: true
            parameters:
              properties: {path: {type: array, items: {type: string}}}
    """
    for function in payload.functions:
        if not function.dialect.limits or not function.schema:
            continue
        for key, (size, unit) in sizes(function.schema).items():
            if over := exceeded(function.dialect.limits.get(key), size):
                verb = "takes" if over.severity == "error" else "is documented to take"
                yield Violation(
                    f"the schema of {code(function.name)} has {size:,} {unit}",
                    function.schema_path,
                    "simplify it" + (", or drop `strict`" if function.strict else ""),
                    because=f"{verb} at most {over.bound:,}",
                    severity=over.severity,
                )


@rules.target.rule("error", mandatory=True, local=True)
def reference_explosion(compiled: Compiled) -> Iterator[Violation]:
    """A target needs references written out, and they expand without bound.

    The limits are 20,000 schema nodes, and 100 levels, for one tool.

    Bad:

        targets:
          local: {api: openai-chat, platform: ollama}
        schemas:
          A: {properties: &a {a: &b {$ref: "#/schemas/B"}, b: *b, c: *b, d: *b, e: *b, f: *b, g: *b, h: *b}}
          B: {properties: {a: &c {$ref: "#/schemas/C"}, b: *c, c: *c, d: *c, e: *c, f: *c, g: *c, h: *c}}
          C: {properties: {a: &d {$ref: "#/schemas/D"}, b: *d, c: *d, d: *d, e: *d, f: *d, g: *d, h: *d}}
          D: {properties: {a: &e {$ref: "#/schemas/E"}, b: *e, c: *e, d: *e, e: *e, f: *e, g: *e, h: *e}}
          E: {properties: {a: &f {type: string}, b: *f, c: *f, d: *f, e: *f, f: *f, g: *f, h: *f}}
        tools:
          fill: {parameters: {$ref: "#/schemas/A"}}

    Good:

        targets:
          local: {api: openai-chat, platform: ollama}
        schemas:
          A: {properties: {a: {type: string}}}
        tools:
          fill: {parameters: {$ref: "#/schemas/A"}}
    """
    for planned in compiled.plan.tools:
        if planned.lowered.too_large:
            yield Violation(
                f"the references of {code(planned.name)} expand past {MAX_INLINED_NODES:,} nodes or 100 levels",
                planned.tool.at("parameters"),
                "simplify the schema, or override it for this target",
                because="needs them written out",
            )


@rules.target.rule("warning", local=True)
def moved_constraint(compiled: Compiled) -> Iterator[Violation]:
    """A target cannot carry a constraint, so it is sent as words in the description.

    The provider will not enforce it; `toolcat.runtime` still does. This is a warning where `strict` promised
    it, or where a union is merged into one object, and otherwise info.

    Bad:

        tools:
          list_marks:
            strict: true
            parameters: {type: object, properties: {limit: {type: integer, maximum: 50}}}

    Good:

        tools:
          list_marks:
            strict: true
            parameters: {type: object, properties: {limit: {type: integer, enum: [10, 25, 50]}}}
    """
    for planned in compiled.plan.tools:
        if not planned.lowered.moved:
            continue
        moved = [item for item in planned.lowered.moved if not item.is_union]
        if unions := [item for item in planned.lowered.moved if item.is_union]:
            yield replace(_moved(compiled, planned, unions, "a union"), because="needs one object there")
        # A key that is no keyword constrained nothing. `misspelt-keyword` reports the ones that were meant to.
        constraints = [item for item in moved if item.keyword in CONSTRAINTS]
        if items := constraints or [item for item in moved if item.keyword in SCHEMA_KEYWORDS]:
            yield replace(
                _moved(compiled, planned, items, names(dict.fromkeys(item.keyword for item in items))),
                because="cannot enforce it in a strict tool" if planned.strict else "cannot enforce it",
                severity=None if planned.strict and constraints else "info",
            )


def _moved(compiled: Compiled, planned: Planned, items: list[Moved], what: str) -> Violation:
    paths = [(*item.path, item.keyword) for item in items[:4]]
    locations = [InSchema(planned.tool.at("parameters"), path) for path in paths]
    first, *others = {compiled.catalog.locate(each).path: each for each in locations}.values()
    return Violation(
        f"in {code(planned.name)}, {what} will be sent only as words in a description",
        first,
        "validate arguments when they arrive, as `toolcat.runtime` does",
        related=tuple((location, "") for location in others),
    )


@rules.target.rule("warning", local=True)
def narrowed_schema(compiled: Compiled) -> Iterator[Violation]:
    """A target's form of a schema refuses arguments that the schema declares and takes.

    Strict mode closes every object, so open alternatives of an `anyOf` can no longer be mixed. It is an error if
    the schema can demand a property that closing forbids. It is info where a missing `type` is taken from
    `properties` or `items`, and where further items after a tuple are given up.

    Bad:

        tools:
          notify:
            strict: true
            parameters:
              properties:
                to:
                  anyOf:
                    - {type: object, properties: {email: {type: string}}, required: [email]}
                    - {type: object, properties: {phone: {type: string}}, required: [phone]}

    Good:

        tools:
          notify:
            strict: true
            parameters:
              properties:
                to: {type: object, properties: {email: {type: string}, phone: {type: string}}}
    """
    for planned in compiled.plan.tools:
        for loss in planned.lowered.narrowed:
            yield Violation(
                f"in {code(planned.name)}, {loss.message}",
                InSchema(planned.tool.at("parameters"), loss.path),
                loss.help,
                because="takes only what a strict tool declares" if planned.strict else "needs a type on every value",
                severity=loss.severity,
            )


@rules.request.rule("warning")
def implicit_strict(payload: Payload) -> Iterator[Violation]:
    """A Responses function with optional arguments leaves `strict` out.

    The server then rewrites the schema into strict form, which makes every argument required, and the model
    invents values for them. `build` always writes `strict`.

    Bad, with `--api openai-responses`:

        [{"type": "function", "name": "find",
          "parameters": {"type": "object", "properties": {"author": {"type": "string"}}}}]

    Good, with `--api openai-responses`:

        [{"type": "function", "name": "find", "strict": false,
          "parameters": {"type": "object", "properties": {"author": {"type": "string"}}}}]
    """
    for function in payload.functions:
        constructs = function.schema.constructs if function.schema else ()
        if function.dialect.requires_all and "shape:optional-property" in constructs:
            message = f"{code(function.name)} leaves `strict` out, so its optional arguments become required"
            yield Violation(message, function.at("name"), 'write `"strict": false`')
