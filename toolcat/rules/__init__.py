"""The rules. Importing this package registers them all."""

from toolcat.rules import (  # noqa: F401
    builtins,
    choice,
    deferral,
    descriptions,
    dialects,
    features,
    groups,
    inputs,
    models,
    naming,
    programmatic,
    prompt_cache,
    result_cache,
    schemas,
    typos,
)
