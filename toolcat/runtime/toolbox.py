"""Running tool calls as the catalog declares them."""

import inspect
import os
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Self

import msgspec

from toolcat.runtime import keys
from toolcat.runtime.cache import InThread, Read, ResultCache
from toolcat.runtime.errors import ToolboxError, ToolCallError
from toolcat.runtime.handlers import Call, Handler
from toolcat.runtime.invalidation import Invalidation
from toolcat.runtime.manifest import Manifest, TargetEntry, ToolEntry, read_manifest, read_payload
from toolcat.runtime.redis_store import RedisStore
from toolcat.runtime.stores import MemoryStore, Store
from toolcat.runtime.tasks import uncancelled
from toolcat.runtime.values import Codec


class Toolbox:
    """A built catalog with its handlers. Make one with `load`; threads and tasks may share it."""

    def __init__(
        self,
        manifest: Manifest,
        payloads: dict[str, bytes],
        handlers: dict[str, Handler],
        store: Store,
        target: str | None,
    ) -> None:
        self.target = target
        self._manifest, self._payloads, self._handlers = manifest, payloads, handlers
        self._store, self._cache = store, ResultCache(store)
        self._invalidation = Invalidation(manifest)
        catalog = keys.catalog_digest(manifest)
        cached = [handler for handler in handlers.values() if handler.entry.result_cache]
        self._codecs = {handler.name: Codec() for handler in cached}
        self._key_prefixes = {
            handler.name: keys.key_prefix(catalog, handler.entry, handler.function, is_namespaced=bool(store.namespace))
            for handler in cached
        }

    @classmethod
    def load(
        cls,
        folder: str | os.PathLike[str],
        handlers: Mapping[str, Callable[..., Any]],
        *,
        target: str | None = None,
        store: str | Store | None = None,
    ) -> Self:
        """Raises ToolboxError if the built files are missing or damaged, or the handlers do not fit them."""
        manifest = read_manifest(Path(folder))
        targets = manifest.targets if target is None else {target: _target_in(manifest, target)}
        bound = _bound(manifest, handlers, target)
        if isinstance(store, str):
            store = RedisStore(store)
        payloads = {name: read_payload(Path(folder), entry) for name, entry in targets.items()}
        return cls(manifest, payloads, bound, store or MemoryStore(), target)

    @property
    def targets(self) -> dict[str, TargetEntry]:
        """Those that it was loaded for, by name."""
        return {name: self._manifest.targets[name] for name in self._payloads}

    def for_target(self, target: str | None = None) -> Self:
        """As if it had been loaded with `target=`. The two share their result cache and their `stats`."""
        name = self._named(target)
        if name == self.target:
            return self
        functions = {tool: handler.function for tool, handler in self._handlers.items()}
        bound = _bound(self._manifest, functions, name)
        box = type(self)(self._manifest, {name: self._payloads[name]}, bound, self._store, name)
        box._cache = self._cache
        box._codecs |= self._codecs
        return box

    def entry(self, name: str) -> ToolEntry | None:
        """What the manifest says of a tool that this toolbox can call."""
        return self._handlers[name].entry if name in self._handlers else None

    def about(self, target: str | None = None) -> TargetEntry:
        """A target's `api`, `model`, `platform` and `betas`, the beta headers that its payload needs."""
        return self._manifest.targets[self._named(target)]

    def payload(self, target: str | None = None) -> dict[str, Any]:
        """The part of a request that concerns tools. Each call gives a fresh copy."""
        return msgspec.json.decode(self._payloads[self._named(target)], type=dict[str, Any])

    def system_hint(self, target: str | None = None) -> str:
        """The groups and their descriptions, for the system prompt."""
        return self.about(target).system_hint

    def stats(self) -> dict[str, dict[str, int]]:
        """By tool: `hits`, `misses`, and `skips`, which are results that were not stored."""
        return {name: self._cache.counts(name) for name in self._handlers}

    def call(
        self,
        name: str,
        arguments: Any = None,
        *,
        user: str | None = None,
        session: str | None = None,
        run_async: Callable[[Coroutine[Any, Any, Any]], Any] | None = None,
    ) -> Any:
        """Validate and run one call. `arguments` is a dict, or JSON text. Raises ToolCallError for the model.

        An async handler needs `run_async`, a function such as `asyncio.run` that runs a coroutine to its end.
        """
        handler, call = self._handler(name), Call(name, user, session)
        checked, read = self._prepare(handler, call, arguments)

        def run() -> Any:
            counters = self._invalidation.write_counters(handler.entry, checked)
            result = self._run(handler, call, handler.converted(checked), counters)
            if not inspect.isawaitable(result):
                return result
            if run_async:
                return run_async(self._arun(handler, call, lambda: result, counters))
            if inspect.iscoroutine(result):
                result.close()
            raise ToolboxError(f"the handler of {name} is async; use `await box.acall(...)`")

        return self._cache.read(read, run) if read else run()

    async def acall(
        self, name: str, arguments: Any = None, *, user: str | None = None, session: str | None = None
    ) -> Any:
        """As `call`. A handler that is not async runs in a thread. Cancelling does not stop a write that has begun."""
        import asyncio

        handler, call = self._handler(name), Call(name, user, session)
        checked, read = self._prepare(handler, call, arguments)
        counters = self._invalidation.write_counters(handler.entry, checked)

        async def run(in_thread: InThread) -> Any:
            converted = handler.converted(checked)
            if handler.is_async:
                return await self._arun(handler, call, partial(handler.run, call, converted), counters)
            result = await in_thread(partial(self._run, handler, call, converted, counters))
            if inspect.isawaitable(result):  # As from a lambda around an async function.
                return await self._arun(handler, call, lambda: result, counters)
            return result

        if read:
            return await self._cache.aread(read, run)
        if not counters:
            return await run(asyncio.to_thread)
        try:
            # What a write has sent may land after a cancellation, and only its end says when to invalidate.
            return await uncancelled(asyncio.ensure_future(run(asyncio.to_thread)))
        except asyncio.CancelledError:
            await self._cache.ainvalidate(counters)
            raise

    def _run(self, handler: Handler, call: Call, arguments: dict[str, Any], counters: tuple[str, ...]) -> Any:
        self._cache.invalidate(counters)  # Before as well, in case the process dies midway.
        try:
            return handler.run(call, arguments)
        finally:
            self._cache.invalidate(counters)

    async def _arun(
        self, handler: Handler, call: Call, start: Callable[[], Awaitable[Any]], counters: tuple[str, ...]
    ) -> Any:
        await self._cache.ainvalidate(counters)
        try:
            return await handler.finish(call, start())
        finally:
            await self._cache.ainvalidate(counters)

    def _prepare(self, handler: Handler, call: Call, given: Any) -> tuple[dict[str, Any], Read | None]:
        """The valid arguments, and for a cached tool how to look it up in the cache."""
        arguments, policy = handler.checked(given), handler.entry.result_cache
        if policy is None:
            self._cache.count(call.tool, "skips")
            return arguments, None
        arguments = handler.canonical(arguments)  # The handler gets exactly what the key holds.
        key = keys.key(self._key_prefixes[call.tool], call.tool, policy, call.user, call.session, arguments)
        counters = self._invalidation.read_counters(call.tool, policy, arguments)
        return arguments, Read(call.tool, key, counters, policy, self._codecs[call.tool])

    def _handler(self, name: str) -> Handler:
        if name in self._handlers:
            return self._handlers[name]
        import difflib

        near = difflib.get_close_matches(str(name)[:200], self._handlers, 3)
        advice = f"Did you mean {' or '.join(near)}?" if near else "Use one of the tools that you were given."
        raise ToolCallError(f"There is no tool named {str(name)[:200]!r}. {advice}")

    def _named(self, target: str | None) -> str:
        name = target or self.target
        if name is None and len(self._payloads) == 1:
            (name,) = self._payloads
        if name is None:
            built = ", ".join(self._payloads) or "none"
            raise ToolboxError(f"name a target with `target=`, here or in `Toolbox.load`; the build has {built}")
        _target_in(self._manifest, name)
        if name not in self._payloads:
            raise ToolboxError(f"this toolbox was loaded for the target {self.target!r}, not {name!r}")
        return name


def _bound(manifest: Manifest, functions: Mapping[str, Callable[..., Any]], target: str | None) -> dict[str, Handler]:
    tools, targets = manifest.tools, list(manifest.targets.values())
    if target is not None:
        own = manifest.targets[target]
        tools, targets = {name: tools[name] for name in own.tools} | own.overrides, [own]
    lowered = {name for entry in targets for name in entry.null_means_omitted}
    bound = {
        name: Handler(name, entry, functions[name], null_means_omitted=name in lowered)
        for name, entry in tools.items()
        if name in functions
    }
    problems = [f"{name} has no handler" for name in tools if name not in functions]
    problems += [f"the handler {name} has no tool" for name in functions if name not in manifest.tools]
    problems += [problem for handler in bound.values() for problem in handler.disagreements()]
    if problems:
        raise ToolboxError("the handlers and the catalog disagree: " + "; ".join(problems))
    return bound


def _target_in(manifest: Manifest, name: str) -> TargetEntry:
    if name not in manifest.targets:
        raise ToolboxError(f"there is no target {name!r}; the manifest has {', '.join(manifest.targets)}")
    return manifest.targets[name]
