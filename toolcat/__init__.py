"""A static linter and config compiler for LLM tool catalogs."""

from typing import TYPE_CHECKING

__version__ = "0.2.0"
__all__ = ["Catalog", "CatalogError", "Finding", "UsageError", "check", "compile", "load"]

if TYPE_CHECKING:
    from toolcat.api import Catalog, CatalogError, Finding, UsageError, check, compile, load
else:

    def __getattr__(name: str) -> object:
        """The API is imported on first use, so that `toolcat.runtime` loads none of the compiler."""
        if name not in __all__:
            raise AttributeError(f"module 'toolcat' has no attribute {name!r}")
        from toolcat import api

        return getattr(api, name)
