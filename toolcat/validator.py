"""The one validator set-up, so that `check` and the runtime agree on every value. No reference is ever fetched."""

from typing import Any

import jsonschema_rs

_BOUNDED_PATTERNS = jsonschema_rs.FancyRegexOptions(backtrack_limit=100_000)


def validator(schema: Any, *, formats: bool = True) -> jsonschema_rs.Validator:
    """Raises ValueError if the schema cannot be compiled."""
    return jsonschema_rs.Draft202012Validator(
        schema, offline=True, validate_formats=formats, pattern_options=_BOUNDED_PATTERNS
    )
