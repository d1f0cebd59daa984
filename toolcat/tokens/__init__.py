"""Predicting billed tokens, by rendering tools as each provider does."""
