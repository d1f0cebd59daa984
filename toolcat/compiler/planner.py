"""Deciding what one target gets of a catalog."""

from fnmatch import fnmatchcase

from msgspec.structs import replace

from toolcat.catalog.model import Catalog, Target, Tool
from toolcat.compiler.deferral import is_deferred, obstacle
from toolcat.facts.profiles import is_sent
from toolcat.lowering.listing import listed_arguments
from toolcat.lowering.lower import Lowered, lower
from toolcat.providers.plan import Plan, Planned, extent_of


def make_plan(catalog: Catalog, target: Target) -> Plan:
    profile = target.profile
    group_of = catalog.group_of
    if target.groups is not None:
        chosen = [catalog.groups[name] for name in sorted(target.groups, reverse=True) if name in catalog.groups]
        group_of = {member: group.name for group in chosen for member in group.tools}
    tools = [t.on(target.name) for t in catalog.tools.values() if target.groups is None or t.name in group_of]
    if target.exclude or target.effects:
        tools = [tool for tool in tools if _is_wanted(tool, target)]
    if target.strict is not None:
        tools = [_with_strictness(tool, target) for tool in tools]
    sends_strict, sends_callers = profile.strict == "yes", is_sent(profile.programmatic)
    loose = profile.dialect("openapi" if target.schema_dialect == "openapi" else "default")

    whole, planned = catalog.extents.get(target.name), []
    why_not, count = obstacle(target), whole.tools if whole else len(tools)
    for tool in tools:
        strict, programmatic = bool(tool.strict) and sends_strict, tool.programmatic and sends_callers
        if profile.is_listing:
            lowered = Lowered(listed_arguments(tool.parameters.written))
        else:
            lowered = lower(tool.parameters.normalized, profile.dialect("strict") if strict else loose, tool.name)
        deferred = is_deferred(tool, target, why_not, count, programmatic=programmatic)
        planned.append(Planned(tool, group_of.get(tool.name), lowered, deferred, strict, programmatic))
    used = {entry.group for entry in planned}
    return Plan(
        target,
        tuple(planned),
        tuple(group for group in catalog.groups.values() if group.name in used),
        whole or extent_of(planned),
    )


def _is_wanted(tool: Tool, target: Target) -> bool:
    if target.effects is not None and (tool.effect or "write") not in target.effects:
        return False
    return not any(fnmatchcase(tool.name, pattern) for pattern in target.exclude)


def _with_strictness(tool: Tool, target: Target) -> Tool:
    """A target's `strict` yields only to an override for that target, and to a tool's `strict: false`."""
    if tool.strict is False or (tool.override and "strict" in tool.override[1]):
        return tool
    return replace(tool, strict=target.strict)
