"""Recognising credentials, so that they are neither committed nor printed."""

import re
from collections.abc import Iterator

from toolcat.data import Json, KeyPath

_SECRET_WORD = r"(?:authorization|authorization_?token|token|secret|password|api[-_]?key|access[-_]?key|cookie)"
_SECRET_KEY = rf"(?i)(?:.*[-_])?(?:{_SECRET_WORD}|auth|key)|.*(?-i:Token|Secret|Key)"
_PLACEHOLDER = r"(?i)(?:(?:bearer|basic|token) +)?(?:\$\{[^}]*\}|\$\w+|\{\{.*\}\}|\{\w+\}|<[^<>]*>|)"
_IN_A_URL = rf"(?i)://[^/\s:@]*:([^/\s@]+)@|[?&](?:\w*[-_])?(?:{_SECRET_WORD}|key)=([^&\s\"']+)"
_IN_A_LINE = (
    rf"""(?i)(?:{_SECRET_WORD}|[-_]key|[-_]auth)["']?: *["']?([^"'\s,{{}}\[\]][^"',{{}}\[\]]{{7,}})|{_IN_A_URL[4:]}"""
    r"|\bbearer +([\w.~+/=-]{8,})"
)


def credentials_in(value: Json, path: KeyPath = ()) -> Iterator[KeyPath]:
    """The paths of literal credentials. A placeholder such as `${TOKEN}` is not one."""
    if isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            if step not in ("parameters", "input_schema"):
                yield from credentials_in(item, (*path, step))
    elif isinstance(value, str):
        secrets = [found for match in re.findall(_IN_A_URL, value[:4000]) for found in match if found]
        is_secret_key = bool(path) and re.fullmatch(_SECRET_KEY, str(path[-1])[:200]) and path[-1] != "key"
        if is_secret_key or value.lower().startswith("bearer "):
            secrets.append(value)
        if not all(re.fullmatch(_PLACEHOLDER, secret) for secret in secrets):
            yield path


def url_without_credentials(url: str) -> str:
    """Any other text comes back as it is."""
    if not re.match(r"\w+://", url):
        return url
    address, _, query = re.sub(r"://[^/\s@]*@", "://", url, count=1).partition("?")
    kept = [pair for pair in query.split("&") if pair and not re.match(_IN_A_URL, f"&{pair}")]
    return f"{address}?{'&'.join(kept)}" if kept else address


def masked(line: str) -> str:
    """A line of source with whatever looks like a credential starred out, at the same length."""

    def mask(match: re.Match[str]) -> str:
        start, end = (position - match.start() for position in match.span(match.lastindex or 0))
        return match[0][:start] + "*" * (end - start) + match[0][end:]

    return re.sub(_IN_A_LINE, mask, line)
