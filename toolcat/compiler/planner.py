"""Deciding what one target gets of a catalog."""

from toolcat.catalog.model import Catalog, Target
from toolcat.compiler.deferral import is_deferred
from toolcat.facts.profiles import is_sent
from toolcat.lowering.lower import Lowered, lower
from toolcat.providers.plan import Plan, Planned


def make_plan(catalog: Catalog, target: Target) -> Plan:
    profile = target.profile
    group_of = catalog.group_of
    if target.groups is not None:
        chosen = [catalog.groups[name] for name in sorted(target.groups, reverse=True) if name in catalog.groups]
        group_of = {member: group.name for group in chosen for member in group.tools}
    tools = [t.on(target.name) for t in catalog.tools.values() if target.groups is None or t.name in group_of]
    sends_strict, sends_callers = profile.strict == "yes", is_sent(profile.programmatic)
    loose = profile.dialect("openapi" if target.schema_dialect == "openapi" else "default")

    planned = []
    for tool in tools:
        strict, programmatic = tool.strict and sends_strict, tool.programmatic and sends_callers
        if profile.is_listing:
            lowered = Lowered(tool.parameters.written)
        else:
            lowered = lower(tool.parameters.normalized, profile.dialect("strict") if strict else loose, tool.name)
        deferred = is_deferred(tool, target, len(tools), programmatic=programmatic)
        planned.append(Planned(tool, group_of.get(tool.name), lowered, deferred, strict, programmatic))
    used = {entry.group for entry in planned}
    return Plan(
        target,
        tuple(planned),
        tuple(group for group in catalog.groups.values() if group.name in used),
        defers=any(entry.deferred for entry in planned),
        runs_code=any(entry.programmatic for entry in planned),
    )
