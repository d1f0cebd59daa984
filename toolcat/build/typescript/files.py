"""The TypeScript files of one build."""

import re

from toolcat.build.typescript import HEADER, TOOLS_FILE
from toolcat.build.typescript.payload_file import payload_file
from toolcat.build.typescript.tools_file import tools_file
from toolcat.catalog.model import Catalog
from toolcat.compiler.compile import Compiled
from toolcat.runtime.manifest import TargetEntry
from toolcat.util.errors import InputError
from toolcat.util.wording import code


def typescript_files(catalog: Catalog, compiled: list[Compiled], entries: dict[str, TargetEntry]) -> dict[str, bytes]:
    files = {_file_name(each.target.name): payload_file(each.payload, entries[each.target.name]) for each in compiled}
    files[TOOLS_FILE] = tools_file(catalog, compiled, entries)
    return {name: _source(statements) for name, statements in files.items()}


def _source(statements: list[str]) -> bytes:
    return ("\n\n".join([f"{HEADER}/* eslint-disable */", *statements]) + "\n").encode()


def _file_name(target: str) -> str:
    name = f"{target}.ts"
    if name.lower() == TOOLS_FILE:  # Some file systems ignore case.
        reason = f"{code(TOOLS_FILE)} holds the tools' types"
    elif re.search(r"\.d\.", name):
        reason = "TypeScript takes a file with `.d.` in its name for declarations alone"
    else:
        return name
    raise InputError(f"the target {code(target)} cannot be written to {code(name)}, since {reason}; rename the target")
