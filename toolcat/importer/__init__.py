"""Turning existing tool definitions into a catalog."""
