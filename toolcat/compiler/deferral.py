"""Which tools a target defers. Nothing else decides this."""

from typing import Literal, TypeAlias

from toolcat.catalog.model import Target, Tool

MOST_LOADED_TOOLS = 20

Obstacle: TypeAlias = Literal["unsupported", "never", "marker"]


def is_deferred(tool: Tool, target: Target, why_not: Obstacle | None, count: int, *, programmatic: bool) -> bool:
    """`why_not` is the target's `obstacle`, and `count` is the number of its tools."""
    if why_not in ("unsupported", "never") or tool.name == target.forced_tool:
        return False
    if tool.defer_loading is not None:
        return tool.defer_loading
    return target.defer == "always" or defers_unasked(count, programmatic=programmatic, has_marker=why_not == "marker")


def defers_unasked(count: int, *, programmatic: bool, has_marker: bool) -> bool:
    """What `defer: auto` does. A running script cannot search, and deferred tools are outside a cached prefix."""
    return count > MOST_LOADED_TOOLS and not programmatic and not has_marker


def obstacle(target: Target) -> Obstacle | None:
    """What keeps a target from deferring by itself."""
    if not can_defer(target):
        return "unsupported"
    if target.defer == "never":
        return "never"
    return "marker" if target.marks_tools else None


def can_defer(target: Target) -> bool:
    """Disputed support is enough only for a target that asks outright."""
    support = target.profile.tool_search
    return support == "yes" or (support == "disputed" and target.defer == "always")
