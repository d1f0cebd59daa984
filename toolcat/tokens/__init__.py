"""Predicting billed tokens, by rendering tools as each provider does."""

LARGE_GROUP_TOKENS = 20_000  # Beyond this, loading a group undoes much of what deferring it saved.
