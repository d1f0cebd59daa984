"""JSON Schema: walking, surveying, validating, lowering and comparing it."""
