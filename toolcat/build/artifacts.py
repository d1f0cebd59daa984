"""Each target's payload, and the manifest. Their bytes depend on the catalog's meaning alone."""

from toolcat.catalog.model import Catalog, Tool
from toolcat.compiler.compile import Compiled
from toolcat.providers.payload import Payload
from toolcat.runtime.manifest import (
    FILE_NAME,
    FORMAT_VERSION,
    CachePolicy,
    Invalidates,
    Manifest,
    TargetEntry,
    ToolEntry,
    Upstream,
    digest,
)
from toolcat.util.data import pretty


def artifacts(catalog: Catalog, compiled: list[Compiled]) -> dict[str, bytes]:
    """By file name, with the manifest last."""
    entities: dict[str, set[str]] = {}
    for tool in catalog.variants:
        for outdated in tool.invalidates or ():
            entities.setdefault(outdated.tool, set()).update(outdated.match)

    def entry(tool: Tool) -> ToolEntry:
        return _tool_entry(tool, catalog.group_of.get(tool.name), tuple(sorted(entities.get(tool.name, ()))))

    targets = {
        each.target.name: target_entry(each, {p.name: entry(p.tool) for p in each.plan.tools if p.tool.override})
        for each in compiled
    }
    manifest = Manifest(FORMAT_VERSION, targets, {name: entry(tool) for name, tool in catalog.tools.items()})
    payloads = {targets[each.target.name].file: pretty(each.payload.body) for each in compiled}
    return payloads | {FILE_NAME: pretty(manifest)}


def beta_headers(payload: Payload) -> tuple[str, ...]:
    profile = payload.profile
    needed = {kind.beta for entry in payload.builtins if (kind := profile.entries.get(entry.kind)) and kind.beta}
    needed |= {beta for field, beta in profile.betas.items() if any(f.fields.get(field) for f in payload.functions)}
    return tuple(sorted(needed))


def target_entry(compiled: Compiled, overrides: dict[str, ToolEntry]) -> TargetEntry:
    profile, plan = compiled.target.profile, compiled.plan
    nulls_optionals = profile.dialect("strict").verdict("shape:optional-property") != "ok"
    return TargetEntry(
        api=profile.api,
        platform=profile.platform,
        model=profile.model,
        file=f"{compiled.target.name}.json",
        sha256=digest(compiled.payload.body),
        betas=beta_headers(compiled.payload),
        system_hint=plan.system_hint,
        tools=tuple(planned.name for planned in plan.tools),
        null_means_omitted=tuple(planned.name for planned in plan.tools if planned.strict and nulls_optionals),
        overrides=overrides,
    )


def _tool_entry(tool: Tool, group: str | None, entities: tuple[str, ...]) -> ToolEntry:
    cache, parameters = tool.result_cache, tool.parameters.normalized.root
    policy = None
    if cache and cache.seconds:
        policy = CachePolicy(float(cache.seconds), cache.scope, int(cache.max_bytes), entities)
    returns = tool.returns.written.root if tool.returns else None
    invalidates = None if tool.invalidates is None else tuple(Invalidates(i.tool, i.match) for i in tool.invalidates)
    return ToolEntry(
        definition=digest([tool.name, tool.description, parameters, returns, tool.effect, policy])[:32],
        group=group,
        effect=tool.effect,
        result_cache=policy,
        invalidates=invalidates,
        upstream=Upstream(tool.origin.source, tool.origin.name, tool.http) if tool.origin else None,
        hidden=tool.origin.hidden if tool.origin else (),
        parameters=parameters,
    )
