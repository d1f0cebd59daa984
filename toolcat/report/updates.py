"""What `sync` found, for a terminal."""

from msgspec import UNSET

from toolcat.report.inert import printable
from toolcat.sync.locking import Update
from toolcat.util.wording import code, literal, plural

_PROBLEMS = {"missing": "is missing", "damaged": "is damaged", "other-settings": "was made for other settings"}


def update_text(update: Update, *, is_written: bool) -> str:
    lines = [f"{update.source.name}: {_outcome(update, is_written)}"]
    for change in update.changes:
        lines.append(f"  - {'breaking: ' if change.breaking else ''}{change.message}")
        if change.witness is not UNSET:
            lines.append(f"    {change.witness_is}: {code(literal(change.witness), 400)}")
    return "\n".join(map(printable, lines))


def _outcome(update: Update, is_written: bool) -> str:
    lock, tools = update.source.lock_file, plural(update.tools, "tool")
    if is_written and update.text:
        return f"wrote {lock}, with {tools}" + (":" if update.changes else ".")
    if update.problem:
        return f"{lock} {_PROBLEMS[update.problem]}" + (":" if update.changes else ".")
    return f"it has drifted from {lock}:" if update.changes else f"{tools} in step."
