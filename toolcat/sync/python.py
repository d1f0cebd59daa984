"""Reading the tools that Python code defines, in a child process of the project's own interpreter."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from toolcat.sync.python_report import Failure, Report, Variable
from toolcat.sync.upstream import Upstream
from toolcat.util.errors import UsageError
from toolcat.util.wording import code, suggest

_SCRIPT = Path(__file__).parent / "child" / "start.py"
_SHORTEST_MASKED = 4
_MOST_OUTPUT_BYTES = 20_000
# The order of a set can reach a schema, and the locale's encoding a description that is read from a file.
_FIXED = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "PYTHONDONTWRITEBYTECODE": "1", "PYTHONIOENCODING": "utf-8"}
_LOCATIONS = "PATH|HOME|USERBASE|NOUSERSITE|PLATLIBDIR|PYCACHEPREFIX|TZPATH|EXECUTABLE"
_GUARD = 'put what the module does when it starts under `if __name__ == "__main__":`'


def read_python(
    ref: str, cwd: Path, interpreter: str | None, env: dict[str, str], timeout: float, log: Callable[[str], None]
) -> Upstream:
    """`log` gets the last lines that the module printed, and the traceback of a failure."""
    location, attributes = _split(ref)
    cwd = cwd.absolute()
    if not cwd.is_dir():
        raise UsageError(f"the folder {code(str(cwd), 200)} does not exist; correct the source's `cwd`")
    environment = {name: value for name, value in os.environ.items() if not _is_switch(name)} | env | _FIXED
    python = _find_interpreter(interpreter, cwd, environment.get("PATH"))
    with tempfile.TemporaryDirectory(prefix="toolcat-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        command = [python, "-u", str(_SCRIPT), name, location, attributes, str(timeout)]
        with _started(command, cwd, environment, folder / "output") as child:
            from toolcat.sync.python_tools import to_upstream  # Imported while the child works.

            try:
                status = child.wait(timeout)
            except subprocess.TimeoutExpired:
                status = None
        variables = [tuple(json.loads(line)) for line in _contents(folder / "variables").split(b"\n")[:-1]]
        output, written = _contents(folder / "output"), _contents(folder / "report")

    mask = _masker(environment, [*env.items(), *variables], [str(cwd), python])
    if len(output) > _MOST_OUTPUT_BYTES:
        output = output[-_MOST_OUTPUT_BYTES:].partition(b"\n")[2]
    for line in mask(output.decode(errors="replace")).splitlines():
        log(line)
    if status is None:
        raise UsageError(f"{code(ref)} was not read within {timeout:g} seconds; {_GUARD}, or allow more time")
    if status or not written:
        raise UsageError(
            f"{code(python, 200)} ended with status {status} before {code(ref)} was read; "
            "see that it is Python 3.10 or later, and that it can import the module"
        )
    report = _decoded(ref, written)
    if report.failure:
        for line in mask(report.failure.traceback).splitlines():
            log(line)
        raise UsageError(_explain(report.failure, ref, python, mask))
    return to_upstream(ref, report, variables)


def _is_switch(name: str) -> bool:
    """Whether it changes how Python runs, as PYTHONOPTIMIZE strips docstrings, rather than where it finds things."""
    return bool(re.fullmatch(rf"PYTHON(?!(?:{_LOCATIONS})$)[A-Z0-9]+|PYTHON_LAZY_IMPORTS", name))


def _split(ref: str) -> tuple[str, str]:
    match = re.fullmatch(r"([^\0]+\.py|[\w-]+(?:\.[\w-]+)*)(?:::?(\w+(?:\.\w+)*(?:\(\))?))?", ref)
    if not match:
        forms = "`module`, `module:object`, `module:factory()` or `file.py:object`"
        raise UsageError(f"{code(ref)} names no Python object; write {forms}")
    return match[1], match[2] or ""


def _find_interpreter(interpreter: str | None, cwd: Path, path: str | None) -> str:
    """Links are not followed, since a virtual environment's Python is one."""
    if interpreter:
        candidates = [cwd / Path(interpreter).expanduser(), interpreter] if interpreter.isprintable() else []
        problem = f"the interpreter {code(interpreter, 200)} was not found"
    elif (cwd / ".venv").is_dir():
        candidates = [cwd / ".venv/bin/python", cwd / ".venv/Scripts/python.exe"]
        problem = "`.venv` holds no Python that works"
    else:
        candidates = ["python", "python3"]
        problem = "there is no `.venv`, and no `python` on the PATH"
    for candidate in candidates:
        is_misplaced = isinstance(candidate, str) and Path(candidate).name != candidate  # Relative to toolcat's folder.
        if not is_misplaced and (found := shutil.which(str(candidate), path=path)):
            return str(Path(found).absolute())
    raise UsageError(f"{problem}; set the source's `interpreter` to the project's Python")


@contextmanager
def _started(
    command: list[str], cwd: Path, environment: dict[str, str], output: Path
) -> Iterator[subprocess.Popen[bytes]]:
    """Output goes to a file, since a process that the module starts could hold a pipe open."""
    try:
        with output.open("wb") as file:
            child = subprocess.Popen(
                command,
                cwd=cwd,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
                start_new_session=True,
            )
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise UsageError(f"cannot run {code(command[0], 200)}: {reason}; check `interpreter` and `env`") from None
    try:
        yield child
    finally:
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
        child.kill()
        child.wait()


def _contents(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _decoded(ref: str, written: bytes) -> Report:
    try:
        return msgspec.json.decode(written, type=Report)
    except msgspec.DecodeError as error:
        raise UsageError(f"a tool in {code(ref)} is not valid JSON: {error}; correct its definition") from None


def _masker(environment: dict[str, str], given: list[Variable], paths: list[str]) -> Callable[[str], str]:
    """Hides credentials, and the value of each variable that the source was given or read."""

    def mask(text: str) -> str:
        if not text:
            return text
        from toolcat.importer.redaction import REDACTED, Redactor

        for name, value in sorted(given, key=lambda item: (-len(item[1]), item[0])):
            if len(value) >= _SHORTEST_MASKED and not any(value in path for path in paths):
                placeholder = f"${{{name}}}".replace("\\", r"\\")
                text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", placeholder, text)
        # A settings class quotes what it refuses, cut short so that it matches no variable.
        text = re.sub(r"(?<=input_value=).*(?=, input_type=)", REDACTED, text)
        redactor = Redactor(paths)
        redactor.learn_settings([*environment.items(), *given])
        return redactor.server_message(text)

    return mask


def _explain_factory(failure: Failure, ref: str) -> str:
    name = ref.removesuffix("()")
    if failure.kind == "factory":
        return f"{code(name)} makes tools and is none; to read them, write {code(f'{name}()', 200)}, quoted in a shell"
    if failure.kind == "not-callable":
        return f"{code(name)} is of type {code(failure.subject)}, and no factory; leave out the `()`"
    return f"{code(name)} needs arguments; call it in a function that needs none, and name that with `()`"


def _explain(failure: Failure, ref: str, python: str, mask: Callable[[str], str]) -> str:
    subject, options = failure.subject, failure.options
    elsewhere = f"correct `cwd`, or set `interpreter` to a Python that has it instead of {code(python, 200)}"
    match failure.kind:
        case "no-module":
            package, _, name = ref.rpartition(".")
            is_object = subject == ref and package and not options
            advice = f"for an object, write {code(f'{package}:{name}')}" if is_object else elsewhere
            return f"there is no module {code(subject)}; {suggest(subject, options, advice)}"
        case "no-file":
            return f"there is no file {code(subject)}; {suggest(subject, options, 'correct the path or `cwd`')}"
        case "no-attribute":
            advice = suggest(subject, options) if options else "name an object that the module defines"
            return f"{code(subject)} of {code(ref)} does not exist; {advice}"
        case "not-tools":
            return f"{code(ref)} is of type {code(subject)}; name a function, a model, a list, an agent or a server"
        case "factory" | "not-callable" | "needs-arguments":
            return _explain_factory(failure, ref)
        case "not-json":
            return f"a tool in {code(ref)} holds a value of type {code(subject)}; give its schema only JSON values"
        case "pydantic":
            return (
                f"reading a function needs pydantic 2; install it with {code(f'{python} -m pip install pydantic', 300)}"
            )
        case "exit":
            return f"{code(ref)} exited while it was imported: {_first_line(mask(subject))}; {_GUARD}"
        case _:
            return (
                f"{code(ref)} could not be read with {code(python, 200)}: {_first_line(mask(subject))}; "
                "mend that, or set the source's `interpreter` or `env` (an agent may need a dummy API key there)"
            )


def _first_line(text: str) -> str:
    return text.splitlines()[0].rstrip(" .:")
