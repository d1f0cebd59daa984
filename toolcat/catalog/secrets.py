"""Telling a credential that is written into a source's settings from a variable that stands for one."""

import re
from collections.abc import Iterator

from toolcat.util.credentials import credential_ranges, credentials_in, is_credential, is_like_a_path, is_random
from toolcat.util.data import JsonObject, KeyPath
from toolcat.util.errors import UsageError

VARIABLE = r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}"
EXPANDED = ("headers", "env")  # The settings in which variables are expanded.


def is_literal_secret(section: str, name: str, value: str) -> bool:
    """Of one entry of `headers` or `env`."""
    if section not in EXPANDED:
        return False
    if re.search(VARIABLE, value):
        return is_random(re.sub(VARIABLE, " ", value))
    return is_credential(name, value) or bool(credential_ranges(value)) or (section == "headers" and is_random(value))


def literal_secrets(settings: JsonObject) -> Iterator[tuple[KeyPath, bool]]:
    """Their paths in a source's settings, each with whether it is certain."""
    for section in EXPANDED:
        for name, value in settings.get(section, {}).items():
            if is_literal_secret(section, name, value):
                yield (section, name), is_credential(name, value) or bool(credential_ranges(value))
    if "stdio" in settings and (found := list(secrets_in_command(settings["stdio"]).values())):
        yield ("stdio",), any(found)
    if "url" in settings:
        yield from credentials_in({"url": settings["url"]})


def secrets_in_command(line: str) -> dict[str, bool]:
    """Each with whether it is certain. A value that only looks generated counts if an option names it."""
    from toolcat.util.command_line import parse_command

    found = {line[start:end]: True for start, end in credential_ranges(line)}
    try:
        settings = parse_command(line).settings()
    except UsageError:  # `sync` says what is wrong with it.
        return found
    for name, value in settings:
        if not name or value.startswith("-") or is_like_a_path(value):
            continue
        if is_credential(name, value):
            found[value] = True
        elif re.fullmatch(r"[\w+=-]{16,}", value) and is_random(value):
            found.setdefault(value, False)
    return found
