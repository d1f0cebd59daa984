"""The rules. Each module has a rule set of its own, and `RULES` is their union."""

from toolcat.rules import (
    builtins,
    choice,
    deferral,
    descriptions,
    dialects,
    features,
    findability,
    groups,
    inputs,
    models,
    naming,
    programmatic,
    prompt_cache,
    references,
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
    findability.rules,
    groups.rules,
    inputs.rules,
    models.rules,
    naming.rules,
    programmatic.rules,
    prompt_cache.rules,
    references.rules,
    result_cache.rules,
    schemas.rules,
    sources.rules,
    typos.rules,
)
