"""What a run of pre-commit asks of a hook: its own arguments, and the paths that changed."""

import os
from pathlib import Path

from msgspec import Struct

from toolcat.source.git import ask, changed_paths
from toolcat.source.trees import read_file
from toolcat.source.yaml_reader import read_yaml
from toolcat.util.data import JsonObject, as_list, as_object, dig

_CONFIG = Path(".pre-commit-config.yaml")
_DEFAULT_ARGUMENTS = ["catalog"]  # As in .pre-commit-hooks.yaml.


class HookCall(Struct, frozen=True):
    arguments: list[str]
    changed: list[Path] | None  # None where pre-commit was told not to say.


def hook_call(hook_id: str, entry: str, words: list[str]) -> HookCall:
    """pre-commit puts file names straight after `args`, so only its configuration tells a catalog from a change."""
    matches = [hook for hook in _configured(hook_id, entry) if words[: len(hook["args"])] == hook["args"]]
    hook = max(matches, key=lambda hook: len(hook["args"]), default=None)
    if hook and hook.get("pass_filenames") is False:
        return HookCall(words, None)
    count = len(hook["args"]) if hook else _count_arguments(words)
    return HookCall(words[:count], [*map(Path, words[count:]), *_deleted()])


def is_committing() -> bool:
    """Whether `git commit` is the caller, and not someone running pre-commit by hand."""
    return "GIT_INDEX_FILE" in os.environ


def _configured(hook_id: str, entry: str) -> list[JsonObject]:
    data = read_yaml(str(_CONFIG), read_file(str(_CONFIG))).data if _CONFIG.is_file() else None
    hooks = []
    for repository in as_list(dig(data, "repos")):
        for hook in map(as_object, as_list(dig(repository, "hooks"))):
            if entry in str(hook.get("entry")):
                hooks.append(hook | {"args": as_list(hook.get("args"))})
            elif hook.get("id") == hook_id and "entry" not in hook:
                hooks.append(hook | {"args": as_list(hook.get("args", _DEFAULT_ARGUMENTS))})
    return hooks


def _count_arguments(words: list[str]) -> int:
    """Under `--config` or `try-repo`: the first word, and all up to the next file, link or submodule."""
    for index, word in enumerate(words[1:], 1):
        path = Path(word)
        if path.is_file() or path.is_symlink() or (path / ".git").exists():
            return index
    return len(words)


def _deleted() -> list[Path]:
    """pre-commit passes on neither a deleted file nor the old name of a renamed one."""
    old, new = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if not (old and new):
        return changed_paths(Path.cwd(), "D", "--cached")
    merge_base = ask(Path.cwd(), "merge-base", "--end-of-options", old, new)
    return changed_paths(Path.cwd(), "D", "--end-of-options", merge_base or old, new)
