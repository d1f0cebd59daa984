"""The rules. Each module has a rule set of its own, and `RULES` is their union."""

from toolcat.rules import (
    builtins,
    choice,
    deferral,
    descriptions,
    dialects,
    features,
    groups,
    inputs,
    logs,
    models,
    naming,
    programmatic,
    prompt_cache,
    result_cache,
    schemas,
    sources,
    typos,
)
from toolcat.rules.ruleset import RuleSet

RULES = RuleSet.union(
    builtins.rules,
    choice.rules,
    deferral.rules,
    descriptions.rules,
    dialects.rules,
    features.rules,
    groups.rules,
    inputs.rules,
    logs.rules,
    models.rules,
    naming.rules,
    programmatic.rules,
    prompt_cache.rules,
    result_cache.rules,
    schemas.rules,
    sources.rules,
    typos.rules,
)
