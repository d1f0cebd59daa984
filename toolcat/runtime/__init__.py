"""Keeps a catalog's promises while an application runs. It reads only the built files."""

from toolcat.runtime.errors import IdentityError, IncompleteResponseError, ToolboxError, ToolCallError
from toolcat.runtime.guard import aguard_answer, foreign_words, guard_answer
from toolcat.runtime.handlers import Call, current_call
from toolcat.runtime.loops import anext_request, input_total, next_request, other_calls
from toolcat.runtime.redis_store import RedisStore
from toolcat.runtime.stores import MemoryStore
from toolcat.runtime.toolbox import Toolbox

__all__ = [
    "Call",
    "IdentityError",
    "IncompleteResponseError",
    "MemoryStore",
    "RedisStore",
    "ToolCallError",
    "Toolbox",
    "ToolboxError",
    "aguard_answer",
    "anext_request",
    "current_call",
    "foreign_words",
    "guard_answer",
    "input_total",
    "next_request",
    "other_calls",
]
