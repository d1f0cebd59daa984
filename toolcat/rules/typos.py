"""Valid schemas that do not say what their author meant. JSON Schema ignores what it does not know."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from toolcat.catalog.model import Catalog, Tool
from toolcat.comparison.emptiness import contradictory_parts
from toolcat.findings import Violation
from toolcat.providers.payload import Payload
from toolcat.rules.ruleset import RuleSet
from toolcat.schema.contradictions import inapplicable_keywords, unsatisfiable_keywords
from toolcat.schema.survey import Survey
from toolcat.schema.typos import misspelt_keywords, stray_arguments
from toolcat.util.data import KeyPath
from toolcat.util.wording import code

rules = RuleSet()

SchemaCheck = Callable[[Survey], Iterator[Violation]]


def _in_shared(catalog: Catalog, check: SchemaCheck) -> Iterator[Violation]:
    for name, schema in catalog.shared_schemas.items():
        for violation in check(schema):
            yield _located(violation, name, ("schemas", name))


def _in_tool(tool: Tool, check: SchemaCheck) -> Iterator[Violation]:
    for violation in check(tool.parameters.source):
        yield _located(violation, tool.name, tool.at("parameters"))
    if tool.returns:
        for violation in check(tool.returns.source):
            yield _located(violation, tool.name, tool.at("returns"))


def _in_request(payload: Payload, check: SchemaCheck) -> Iterator[Violation]:
    """Providers accept these, so they are warnings at most."""
    for function in payload.functions:
        for schema, path in function.schemas:
            for violation in check(schema):
                yield replace(_located(violation, function.name, path), severity="warning", fix=())


def _located(violation: Violation, owner: str, at: KeyPath) -> Violation:
    assert isinstance(violation.location, tuple)
    related = tuple((at + location, label) for location, label in violation.related if isinstance(location, tuple))
    message = f"in {code(owner)}, {violation.message}"
    return replace(
        violation,
        message=message,
        location=at + violation.location,
        related=related,
        subject=str(violation.location[-1]),
    )


@rules.tool.rule("error")
def missing_properties(tool: Tool) -> Iterator[Violation]:
    """Arguments stand in a schema with no `properties` around them.

    They are taken for unknown keywords, so the tool has no such arguments. `--fix` adds the missing level. In a
    request, this is a warning.

    Bad:

        tools:
          get_customer:
            parameters:
              customer_id: {type: string}

    Good:

        tools:
          get_customer:
            parameters:
              properties:
                customer_id: {type: string}
    """
    return _in_tool(tool, stray_arguments)


@rules.catalog.also(missing_properties)
def _stray_in_a_shared_schema(catalog: Catalog) -> Iterator[Violation]:
    return _in_shared(catalog, stray_arguments)


@rules.request.also(missing_properties)
def _stray_in_a_request(payload: Payload) -> Iterator[Violation]:
    return _in_request(payload, stray_arguments)


@rules.tool.rule("error")
def misspelt_keyword(tool: Tool) -> Iterator[Violation]:
    """A key in a schema is a near miss of a keyword, so what it asks for does not happen.

    This covers slips (`requried`), other spellings (`min_length`) and other libraries' names (`min`, `regex`),
    where the value would suit the keyword. `--fix` renames the key. Other unknown keys are left alone; start your
    own with `x-`. In a request, or beside the keyword itself, this is a warning.

    Bad:

        tools:
          list_orders:
            parameters: {properties: {limit: {type: integer, max: 50}}}

    Good:

        tools:
          list_orders:
            parameters: {properties: {limit: {type: integer, maximum: 50}}}
    """
    return _in_tool(tool, misspelt_keywords)


@rules.catalog.also(misspelt_keyword)
def _misspelt_in_a_shared_schema(catalog: Catalog) -> Iterator[Violation]:
    return _in_shared(catalog, misspelt_keywords)


@rules.request.also(misspelt_keyword)
def _misspelt_in_a_request(payload: Payload) -> Iterator[Violation]:
    return _in_request(payload, misspelt_keywords)


@rules.tool.rule("error")
def unsatisfiable_schema(tool: Tool) -> Iterator[Violation]:
    """No value can fit a schema's bounds, `enum` or `const`, or the parts that it combines.

    Every call that uses the argument is refused. It is a warning if only some values of an `enum` are ruled out,
    and in a request.

    Bad:

        tools:
          set_plan:
            parameters: {properties: {plan: {type: string, enum: [1, 2]}}}

    Good:

        tools:
          set_plan:
            parameters: {properties: {plan: {type: string, enum: ["1", "2"]}}}
    """
    return _in_tool(tool, unsatisfiable_keywords)


@rules.catalog.also(unsatisfiable_schema)
def _unsatisfiable_in_a_shared_schema(catalog: Catalog) -> Iterator[Violation]:
    return _in_shared(catalog, unsatisfiable_keywords)


@rules.catalog.also(unsatisfiable_schema, local=True)
def _contradictory_parts(catalog: Catalog) -> Iterator[Violation]:
    """A tool's parts may be shared schemas, so this needs more than the tool."""
    if not catalog.is_sound:
        return
    check = partial(contradictory_parts, shared=catalog.written["schemas"])
    yield from _in_shared(catalog, check)
    for tool in catalog.variants:
        yield from _in_tool(tool, check)


@rules.request.also(unsatisfiable_schema)
def _unsatisfiable_in_a_request(payload: Payload) -> Iterator[Violation]:
    # Gemini's OpenAPI subset writes the values of a numeric enum as text.
    functions = tuple(each for each in payload.functions if not each.dialect.openapi and not each.returns_dialect)
    for check in (unsatisfiable_keywords, _contradictory_alone):
        yield from _in_request(replace(payload, functions=functions), check)


def _contradictory_alone(schema: Survey) -> Iterator[Violation]:
    """A request's schema may be in an older draft, or have references that never end."""
    if not schema.distant and "$schema" not in schema.keywords:
        yield from contradictory_parts(schema, {})


@rules.tool.rule("warning")
def inapplicable_keyword(tool: Tool) -> Iterator[Violation]:
    """A keyword is for another type than the one beside it, so it has no effect.

    Bad:

        tools:
          set_pin:
            parameters: {properties: {pin: {type: integer, maxLength: 4}}}

    Good:

        tools:
          set_pin:
            parameters: {properties: {pin: {type: integer, maximum: 9999}}}
    """
    return _in_tool(tool, inapplicable_keywords)


@rules.catalog.also(inapplicable_keyword)
def _inapplicable_in_a_shared_schema(catalog: Catalog) -> Iterator[Violation]:
    return _in_shared(catalog, inapplicable_keywords)


@rules.request.also(inapplicable_keyword)
def _inapplicable_in_a_request(payload: Payload) -> Iterator[Violation]:
    return _in_request(payload, inapplicable_keywords)
