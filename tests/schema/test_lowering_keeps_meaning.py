"""What the source takes can be said in the lowered schema; and the reverse, but for what was reported as moved."""

from random import Random

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.schema_suite import from_openapi, with_nulls
from tests.schema.generators import root_schema, value_for
from tests.support import checked, spec
from toolcat.runtime.arguments import Arguments
from toolcat.runtime.errors import ToolCallError
from toolcat.schema.algebra import LOWER_BOUNDS, UPPER_BOUNDS
from toolcat.schema.walk import ANNOTATIONS, rewrite
from toolcat.util.data import without

pytestmark = pytest.mark.filterwarnings("ignore:Possible nested set")

DIALECTS = {
    "openai": ("openai", False),
    "openai-strict": ("openai", True),
    "anthropic": ("claude", False),
    "anthropic-strict": ("claude", True),
    "bedrock-strict": ("bedrock", True),
    "gemini": ("gemini", False),
    "gemini-interactions": ("interactions", False),
    "gemini-openapi": (("gemini", {"schema_dialect": "openapi"}), False),
    "vertex-openapi": (("gemini", {"schema_dialect": "openapi", "platform": "vertex"}), False),
    "ollama": (("chat", {"platform": "ollama"}), False),
    **{host: (("chat", {"platform": host}), False) for host in ("groq", "moonshot", "llama-cpp")},
    "nova": (("bedrock", {"model": "amazon.nova-pro-v1:0"}), False),
}
SIMPLE_CONSTRAINTS = {*LOWER_BOUNDS, *UPPER_BOUNDS, "multipleOf", "pattern", "uniqueItems", "not"}
IMPOSSIBLE = (
    "recursive `$ref`",
    "strict schemas have",
    "free-form map",
    "not among the properties",
    "no value can fit",
)


def valid(schema, value):
    return jsonschema.Draft202012Validator(schema).is_valid(value)


def declared_only(source):
    """Lowering keeps the arguments that a schema declares, not those that an open object merely tolerates."""
    branches = source.get("anyOf", source.get("oneOf", []))
    closed = [branch | {"additionalProperties": False} for branch in branches if "properties" in branch]
    return {"$defs": source.get("$defs", {}), "anyOf": closed or [True]}


def lowered_for(source, dialect):
    target, strict = DIALECTS[dialect]
    result = checked(spec({"t": {"parameters": source, "strict": strict}}, target))
    errors = [finding.message for finding in result.findings if finding.severity == "error"]
    assert [message for message in errors if not any(construct in message for construct in IMPOSSIBLE)] == []
    return None if errors else (result, result.compiled[0].plan.tools[0])


@pytest.mark.parametrize("dialect", DIALECTS)
@given(seed=st.integers(0, 2**32))
def test_lowering_keeps_meaning(dialect, seed):
    random = Random(seed)
    source = root_schema(random)
    if not (outcome := lowered_for(source, dialect)):
        return
    result, planned = outcome
    lowered = rewrite(planned.schema, from_openapi)
    nulls = dialect == "openai-strict"
    for value in (value_for(random, source, source) for _ in range(8)):
        if valid(source, value) and valid(declared_only(source), value):
            assert valid(lowered, with_nulls(value, lowered, lowered) if nulls else value), (source, lowered, value)

    moved = {item.keyword for item in planned.lowered.moved}
    assert bool(moved) == any(finding.rule == "moved-constraint" for finding in result.findings)
    # A moved constraint is taken out of the source; one that changes its structure leaves nothing to compare.
    binding = moved - ANNOTATIONS
    if binding <= SIMPLE_CONSTRAINTS and not (binding and ("oneOf" in str(source) or "prefixItems" in str(source))):
        relaxed = rewrite(planned.tool.parameters.normalized.root, lambda node, _: without(node, *moved))
        runtime = Arguments("t", relaxed, null_means_omitted=nulls)
        for value in (value_for(random, planned.schema, planned.schema) for _ in range(8)):
            if valid(lowered, value):
                try:
                    runtime.checked(value)
                except ToolCallError as error:
                    pytest.fail(f"{error}\n{source}\n{lowered}\n{value}")
