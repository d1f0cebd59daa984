"""Asking a provider's counting endpoint, to hold the prediction against the bill."""
