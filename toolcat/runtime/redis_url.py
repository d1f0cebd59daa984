"""Turns a Redis URL into connection options, and refuses one that could only fail later.

No message quotes any part of the URL: a password with an unescaped `/`, `?` or `#` spills into the other parts.
"""

import math
import re
import ssl
from typing import Any
from urllib.parse import parse_qs, urlsplit

from redis import Connection, RedisError
from redis.connection import parse_url

from toolcat.runtime.errors import ToolboxError

_COMMON = ("db", "username", "password", "client_name", "socket_timeout", "socket_connect_timeout")
_TCP = (*_COMMON, "socket_keepalive")
_TLS = (
    *_TCP,
    *("ssl_ca_certs", "ssl_ca_path", "ssl_ca_data", "ssl_cert_reqs", "ssl_check_hostname"),
    *("ssl_certfile", "ssl_keyfile", "ssl_password", "ssl_ciphers", "ssl_min_version"),
    *("ssl_include_verify_flags", "ssl_exclude_verify_flags"),
)
_OPTIONS = {"redis": _TCP, "rediss": _TLS, "unix": _COMMON}
# An application often has one URL for all its clients, so these options are accepted, but the store sets its own.
_IGNORED = (
    *("decode_responses", "encoding", "encoding_errors", "legacy_responses", "protocol", "socket_read_size"),
    *("health_check_interval", "max_connections", "retry_on_error", "retry_on_timeout", "lib_name", "lib_version"),
)
_ESCAPE = "percent-encode any `/`, `?`, `#` or bracket in its password"


def connection_options(url: str, timeout: float) -> dict[str, Any]:
    """The `connection_class`, and the keyword arguments for it."""
    try:
        _check_form(url)
        given: dict[str, Any] = parse_url(url)  # type: ignore[no-untyped-call]
    except ValueError:
        raise ToolboxError(f"the Redis URL has a bad host, port or option value; {_ESCAPE}") from None
    options = {"connection_class": Connection, "socket_timeout": timeout, "socket_connect_timeout": timeout}
    options["db"] = 0
    if not url.startswith("unix://"):  # Spelt out, so that two URLs of one database give equal options.
        options |= {"host": "localhost", "port": 6379}
    options |= {name: value for name, value in given.items() if name not in _IGNORED}
    _check_values(options)
    return options | {"protocol": 2}


def _check_form(url: str) -> None:
    if not isinstance(url, str) or not url.startswith(("redis://", "rediss://", "unix://")):
        raise ToolboxError("`store` must be a redis://, rediss:// or unix:// URL, or a store")
    parts = urlsplit(url)
    if parts.fragment:
        raise ToolboxError(f"the Redis URL has a `#`; {_ESCAPE}")
    known = _OPTIONS[parts.scheme]
    if not set(parse_qs(parts.query, keep_blank_values=True)) <= {*known, *_IGNORED}:
        raise ToolboxError(f"the Redis URL has an unknown option; a {parts.scheme}:// URL takes {', '.join(known)}")
    if parts.scheme == "unix":
        if parts.hostname or not parts.path:
            raise ToolboxError("a unix:// URL needs the full path of a socket, as in unix:///run/redis.sock")
        return
    if not re.fullmatch(r"/?[0-9]*/?", parts.path):
        raise ToolboxError(f"the path of the Redis URL must be a database number; {_ESCAPE}")
    (parts.hostname or "").encode("idna")  # Fails now on a host name that the resolver would refuse.
    if parts.port == 0:
        raise ToolboxError("the Redis URL's port must be from 1 to 65535")


def _check_values(options: dict[str, Any]) -> None:
    if not all(0 < options[name] < math.inf for name in ("socket_timeout", "socket_connect_timeout")):
        raise ToolboxError("a Redis timeout must be a positive number of seconds")
    if options["db"] < 0:
        raise ToolboxError("the Redis URL's `db` must not be negative")
    if not re.fullmatch(r"[!-~]*", options.get("client_name", "")):
        raise ToolboxError("the Redis URL's `client_name` must be ASCII without spaces")
    if any(name.startswith("ssl_") for name in options):
        _check_tls(options)


def _check_tls(options: dict[str, Any]) -> None:
    """redis-py reads most of these only once it has reached a server."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    authorities = [options.get(name) for name in ("ssl_ca_certs", "ssl_ca_path", "ssl_ca_data")]
    try:
        # Making a connection contacts no server, and refuses the options that this release of redis-py lacks.
        options["connection_class"](**{name: value for name, value in options.items() if name.startswith("ssl_")})
        if any(authorities):
            context.load_verify_locations(*authorities)
        if "ssl_certfile" in options or "ssl_keyfile" in options:
            password = options.get("ssl_password", "")  # With None, OpenSSL would prompt for one.
            context.load_cert_chain(options.get("ssl_certfile", ""), options.get("ssl_keyfile"), password)
        if "ssl_ciphers" in options:
            context.set_ciphers(options["ssl_ciphers"])
        if "ssl_min_version" in options:
            context.minimum_version = options["ssl_min_version"]
    except (RedisError, OSError, TypeError, ValueError) as error:
        raise ToolboxError(f"the Redis URL's `ssl_` options cannot be used ({type(error).__name__})") from None
