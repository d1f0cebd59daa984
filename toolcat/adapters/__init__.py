"""A toolbox's tools in the form that an agent framework takes. Each framework has a module, and an extra."""

from toolcat.adapters.losses import NotCarriedWarning

__all__ = ["NotCarriedWarning"]
