"""Reading one source, of whichever kind. This is the only place that runs or contacts what a catalog names."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from toolcat.catalog.secrets import EXPANDED, VARIABLE
from toolcat.catalog.sources import Source
from toolcat.importer.redaction import Redactor
from toolcat.source.json_reader import read_json
from toolcat.source.trees import read_file
from toolcat.source.yaml_reader import read_yaml
from toolcat.sync.environment import without_secrets
from toolcat.sync.upstream import Upstream
from toolcat.util.command_line import parse_command
from toolcat.util.errors import InputError, UsageError
from toolcat.util.wording import code


class Session(Struct, frozen=True, kw_only=True):
    """What all the sources of one run share."""

    project: Path  # The catalog's parent folder.
    variables: dict[str, str]
    timeout: float
    log: Callable[[str], None]


def project_of(catalog: Path) -> Path:
    return Path(os.path.abspath(catalog)).parent  # noqa: PTH100 (a linked catalog belongs where its link is)


def working_folder(source: Source, project: Path) -> Path:
    if "cwd" not in source.settings:
        return project
    return Path(os.path.abspath(source.path(source.settings["cwd"])))  # noqa: PTH100 (as above)


def read_upstream(source: Source, session: Session) -> Upstream:
    """Without its credentials. Raises UsageError, whose message holds none either."""
    redactor = Redactor([source.address] if source.kind in ("python", "openapi", "file") else ())
    try:
        settings = {key: _expanded(source, key, session.variables, redactor) for key in EXPANDED}
        upstream = _read(source, settings["headers"], settings["env"], session, redactor)
    except (UsageError, InputError) as error:
        raise UsageError(f"cannot read the source {code(source.name)}: {redactor.server_message(str(error))}") from None
    upstream = without_secrets(upstream, source, session.variables, working_folder(source, session.project), redactor)
    skipped = {name: redactor.message(reason) for name, reason in upstream.skipped.items()}
    return replace(upstream, skipped=skipped, notes=tuple(map(redactor.message, upstream.notes)))


def _expanded(source: Source, key: str, variables: dict[str, str], redactor: Redactor) -> dict[str, str]:
    def value(match: re.Match[str]) -> str:
        if not variables.get(match[1]):
            raise UsageError(f"its {code(key)} need the variable {code(match[1])}, which is not set")
        redactor.learn(variables[match[1]])
        return variables[match[1]]

    written = source.settings.get(key, {})
    for name, text in written.items():
        if "${" in re.sub(VARIABLE, "", text):
            raise UsageError(f"{code(name)} under {code(key)} has a `${{` that starts no variable; write `${{NAME}}`")
    return {name: re.sub(VARIABLE, value, text) for name, text in written.items()}


def _read(
    source: Source, headers: dict[str, str], env: dict[str, str], session: Session, redactor: Redactor
) -> Upstream:
    if source.kind == "openapi":
        from toolcat.sync.openapi import read_openapi

        file = str(source.path(source.address))
        return read_openapi((read_json if file.lower().endswith(".json") else read_yaml)(file, read_file(file)))
    cwd = working_folder(source, session.project)
    if "cwd" in source.settings and not cwd.is_dir():
        raise UsageError(f"its `cwd`, {code(source.settings['cwd'], 300)}, is not a folder")
    if source.kind != "python":
        return _read_listing(source, headers, env, session, redactor)
    from toolcat.sync.python import read_python

    redactor.learn_settings([*session.variables.items(), *env.items()])
    interpreter = source.settings.get("interpreter")
    if interpreter and Path(interpreter).name != interpreter:
        interpreter = os.path.abspath(source.path(interpreter))  # noqa: PTH100 (a venv's Python is a link)
    return read_python(
        source.address, cwd, interpreter, env, session.timeout, lambda line: session.log(redactor.server_message(line))
    )


def _read_listing(
    source: Source, headers: dict[str, str], env: dict[str, str], session: Session, redactor: Redactor
) -> Upstream:
    """The kinds that `import` reads too."""
    from toolcat.importer.live import is_url, parse_headers, read_command, read_url
    from toolcat.importer.sources import read_source

    if source.kind == "file":
        file = str(source.path(source.address))
        listing = read_source(source.name, read_json(file, read_file(file)), source.settings.get("api"))
    elif source.kind == "stdio":
        command = parse_command(source.address)
        command = replace(command, variables=env | command.variables)
        listing = read_command(command, session.timeout, redactor, session.log, working_folder(source, session.project))
    elif is_url(source.address):
        sent = parse_headers(f"{name}: {value}" for name, value in headers.items())
        redactor.learn_url(source.address)
        redactor.learn_headers(sent)
        listing = read_url(source.address, sent, session.timeout, redactor)
    else:
        raise UsageError("its `url` must start with `http://` or `https://`")
    return Upstream(tools=listing.tools, groups=listing.groups, targets=listing.targets, notes=listing.notes)
