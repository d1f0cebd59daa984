"""Asking a provider itself: what it bills for a payload, and which tool its model chooses."""
