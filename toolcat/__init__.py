"""A static linter and config compiler for LLM tool catalogs."""

__version__ = "0.1.0"
