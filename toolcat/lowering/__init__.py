"""Rewriting a schema into the part of JSON Schema that one provider takes."""
