"""Failures that end a command with a message instead of findings."""


class UsageError(Exception):
    """A wrong call, or a path or service that cannot be used. The command line exits with 2."""


class InputError(Exception):
    """The input is wrong, in a way that has no location in a catalog. The command line exits with 1."""
