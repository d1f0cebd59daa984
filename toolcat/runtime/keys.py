"""Cache keys. A value is private to one catalog, one handler, and the user or session that its scope names."""

import inspect
import os
from functools import partial
from hashlib import sha256
from types import CodeType
from typing import Any

import msgspec

from toolcat.runtime.errors import IdentityError
from toolcat.runtime.manifest import CachePolicy, Manifest, ToolEntry, digest

_CONSTANTS = (str, int, float, bool, type(None))


def catalog_digest(manifest: Manifest) -> str:
    return digest({name: entry.definition for name, entry in manifest.tools.items()})


def key_prefix(catalog: str, entry: ToolEntry, function: Any, *, is_namespaced: bool) -> bytes:
    """What all keys of one tool start with.

    Bound state may be a tenant or a connection, and nothing shows whether another toolbox has the same. A store's
    namespace is the application's word that it has.
    """
    private = os.urandom(16).hex() if _has_bound_state(function) and not is_namespaced else ""
    return digest([catalog, entry.definition, _names(function), private]).encode()


def key(prefix: bytes, tool: str, policy: CachePolicy, user: str | None, session: str | None, arguments: Any) -> bytes:
    """A call that does not say whose it is gets refused, never shared."""
    owner = {"global": (), "user": (user,), "session": (user, session)}[policy.scope]
    if owner and owner[-1] in (None, ""):
        raise IdentityError(f"{tool} caches results by {policy.scope}, so the call needs `{policy.scope}=`")
    return prefix + msgspec.json.encode((owner, arguments))


def _has_bound_state(function: Any) -> bool:
    if not inspect.isfunction(function):
        return True
    return bool(function.__closure__) or not all(type(default) in _CONSTANTS for default in _defaults(function))


def _defaults(function: Any) -> list[Any]:
    return [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]


def _names(function: Any) -> list[str]:
    """The qualified name, and the code as well: every lambda has one name, and every script is `__main__`."""
    function = inspect.unwrap(function)
    if isinstance(function, partial):
        return _names(function.func)
    if inspect.ismethod(function):
        owner = function.__self__
        return [_qualified(owner if inspect.isclass(owner) else type(owner)), *_names(function.__func__)]
    if not inspect.isfunction(function):
        return [_qualified(function if hasattr(function, "__qualname__") else type(function))]
    constants = [default for default in _defaults(function) if type(default) in _CONSTANTS]
    return [_qualified(function), _code_digest(function.__code__), ascii(constants)]


def _qualified(named: Any) -> str:
    # A worker that multiprocessing spawns knows the script under another name.
    module = "__main__" if named.__module__ == "__mp_main__" else named.__module__
    return f"{module}:{named.__qualname__}"


def _code_digest(code: CodeType) -> str:
    def spelled(constant: Any) -> Any:
        if isinstance(constant, frozenset):  # Its order differs between processes.
            return sorted(map(ascii, constant))
        return _code_digest(constant) if isinstance(constant, CodeType) else constant

    return sha256(ascii([code.co_code, code.co_names, list(map(spelled, code.co_consts))]).encode()).hexdigest()
