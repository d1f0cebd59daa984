"""Plain functions and models, the child process, and what must stay out of a lock."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import INTEGER, ROOT, STRING, found, obj, spec, write
from tests.sync.apps import PLAIN
from toolcat.sync.docstrings import Docstring, read_docstring
from toolcat.sync.python import read_python
from toolcat.sync.python_schemas import stable
from toolcat.util.errors import UsageError

REFUND_PARAMETERS = obj(
    "order_id",
    "amount",
    order_id=STRING | {"description": "The order's number."},
    amount=INTEGER | {"description": "How much, in cents."},
    reason=STRING | {"default": "none", "description": "Why it is refunded."},
)


@pytest.fixture
def printed():
    return []


@pytest.fixture
def read(tmp_path, printed):
    def read(code, ref="shop", *, interpreter=sys.executable, timeout=60, **env):
        write(tmp_path / "shop.py", code)
        return read_python(ref, tmp_path, interpreter, env, timeout, printed.append)

    return read


@pytest.fixture
def refusal(read):
    def refusal(*arguments, **options):
        with pytest.raises(UsageError) as caught:
            read(*arguments, **options)
        return str(caught.value)

    return refusal


def defaults(schema):
    return {name: child["default"] for name, child in schema["properties"].items() if "default" in child}


@pytest.mark.parametrize("folder", ["", "src/"])
@pytest.mark.parametrize("ref", [PLAIN.ref, "app.tools", "{}app/tools.py:refund_order"])
def test_a_function(tmp_path, read, folder, ref):
    PLAIN.write(tmp_path / folder)
    upstream = read("", ref.format(folder))
    tool = {"description": "Refund an order.", "parameters": REFUND_PARAMETERS, "returns": STRING}
    assert upstream.tools == {"refund_order": tool}
    assert upstream.defined_in == {"refund_order": f"{folder}app/tools.py::refund_order"}
    assert found(spec(upstream.tools, "claude")) == []
    assert not list(tmp_path.rglob("*.pyc"))


def test_a_module_gives_its_own_public_functions_and_says_what_it_skips(read):
    upstream = read("""
        from __future__ import annotations
        import functools, socket
        from os.path import join

        def _private(): ...
        async def ping(): ...
        @functools.cache
        def cached(key: str, /, **rest): ...
        def send(text: str, over: socket.socket): ...
        def total(*numbers: int): ...
        def typed(value: Missing): ...
        """)
    assert upstream.tools == {"ping": {}, "cached": {"parameters": obj("key", key=STRING)}}
    assert [reason.split("`")[1] for reason in upstream.skipped.values()] == ["over", "*numbers", "value"]


def test_a_list_of_models_methods_and_partials(read):
    code = '''
        from functools import partial
        from typing import Annotated
        from pydantic import BaseModel, Field

        class Tree(BaseModel):
            """Plant a tree."""
            title: str = Field(title="Its name")
            branches: list["Tree"] = []

        class Shop:
            def open(self, hour: Annotated[int, "From 0."]): ...

        def query(text: str, key: str): ...

        class all:
            tools = [Tree, Shop().open, partial(query, key="hush"), 3]
        '''
    upstream = read(code, "shop:all.tools")
    assert upstream.defined_in == {"Tree": "shop.py::Tree", "open": "shop.py::Shop.open", "query": "shop.py::query"}
    assert upstream.tools["Tree"]["description"] == "Plant a tree."
    assert upstream.tools["Tree"]["parameters"]["properties"]["title"] == STRING | {"title": "Its name"}
    assert upstream.tools["open"]["parameters"] == obj("hour", hour=INTEGER | {"description": "From 0."})
    assert upstream.tools["query"]["parameters"] == obj("text", text=STRING)
    assert list(upstream.skipped) == ["int"]


def test_output_threads_and_other_processes_do_no_harm(read, printed):
    upstream = read("""
        import argparse, atexit, os, subprocess, sys, threading, time
        argparse.ArgumentParser().parse_args()
        print("{", sys.stdin.read())
        os.write(1, b"\\xff\\n")
        threading.Thread(target=time.sleep, args=(600,)).start()
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        atexit.register(time.sleep, 600)
        sys.stdout.close()
        os.chdir("..")
        def ping(): ...
        """)
    assert upstream.defined_in == {"ping": "shop.py::ping"}
    assert printed == ["{ ", "\ufffd"]


def test_a_failed_import_logs_only_the_users_frames(refusal, printed):
    message = refusal("def connect():\n    import not_installed\nconnect()")
    assert [line for line in printed if "File" in line] == [
        '  File "shop.py", line 3, in <module>',
        '  File "shop.py", line 2, in connect',
    ]
    assert printed[-1] == "ModuleNotFoundError: No module named 'not_installed'"
    assert message.endswith(
        f": {printed[-1]}; mend that, or set the source's `interpreter` or `env` "
        "(an agent may need a dummy API key there)"
    )


@pytest.mark.parametrize(
    ("code", "ref", "message"),
    [
        ("def f(:", "shop", "`: SyntaxError"),
        ("raise OSError('No key.\\nSee the manual.')", "shop", ": OSError: No key; mend that"),
        ("import sys; sys.exit(0)", "shop", "exited while it was imported"),
        ("import os; os._exit(0)", "shop", "ended with status 0"),
        ("", "shopp", "there is no module `shopp`; did you mean `shop`?"),
        ("def ping(): ...", "shop.ping", "write `shop:ping`"),
        ("", "shopp.py:f", "there is no file `shopp.py`; did you mean `shop.py`?"),
        ("def ping(): ...", "shop:pnig", "did you mean `ping`?"),
        ("", "shop:make(1)", "names no Python object"),
        ("", "shop()", "names no Python object"),
        ("def make(key): ...", "shop:make()", "needs arguments"),
        ("def make(): ...", "shop:make()", "is of type `NoneType`"),
        ("tools = []", "shop:tools()", "leave out the `()`"),
        ("def f(): ...\ndef make(): return [f]", "shop:make", "write `shop:make()`"),
        ("size = 3", "shop:size", "is of type `int`"),
        ("", "shop", "no tools were found"),
        ("def f(*x): ...", "shop", "`f` was skipped"),
        ("def f(): ...\ng = f\ndef f(x: int): ...\nall = [f, g]", "shop:all", "two different tools are named `f`"),
        ("import sys; sys.modules['pydantic'] = None\ndef f(): ...", "shop", "-m pip install pydantic"),
    ],
)
def test_a_failure_has_its_cause(refusal, code, ref, message):
    [line] = refusal(code, ref).splitlines()
    assert message in line


def test_a_hang_is_ended(refusal):
    assert "within 0.5 seconds" in refusal("import time; time.sleep(600)", timeout=0.5)


def test_the_projects_own_interpreter_is_used(tmp_path, read, refusal, printed):
    assert "`bin/python` was not found" in refusal("", interpreter="bin/python")
    assert "no `python` on the PATH" in refusal("", interpreter=None, PATH=str(tmp_path))
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / ".venv"], check=True)
    for interpreter in (None, ".venv/bin/python"):
        message = refusal("def f(): ...", interpreter=interpreter, PYTHONPATH="")
        assert f"{tmp_path}/.venv/bin/python -m pip install pydantic" in message


def test_the_child_stands_alone(read, printed):
    read("import sys; print([path for path in sys.path if path.endswith('child')])\ndef f(): ...")
    assert printed == ["[]"]
    for path in (ROOT / "toolcat/sync/child").glob("*.py"):
        nodes = list(ast.walk(ast.parse(Path(path).read_text(), feature_version=(3, 10))))
        modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
        modules += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
        assert {module.partition(".")[0] for module in modules} <= {*sys.stdlib_module_names, "pydantic"}


def test_only_constant_defaults_are_kept(tmp_path, read):
    write(tmp_path / "config.py", 'import os\nSIZE = 2 * 10\nZONE = os.getenv("ZONE", "eu")')
    code = """
        import dataclasses, enum, os, time
        from typing import Annotated
        from pydantic import BaseModel, Field
        import config
        from config import SIZE, ZONE

        class Speed(enum.Enum):
            FAST = "fast"

        class Settings:
            zone = ZONE
            size = 5

        @dataclasses.dataclass
        class Inner:
            zone: str = ZONE
            depth: int = 1

        class Base(BaseModel):
            zone: str = Field(ZONE, alias="Zone")

        class Outer(Base):
            inner: Inner | None = None

        MODE = "loud"
        if os.getenv("ZONE"):
            MODE = "quiet"
        ZONES = []
        ZONES.append(ZONE)
        Zone = Annotated[str, Field(default=ZONE)]

        def make(SIZE):
            def find(
                outer: Outer, aliased: Zone,
                literal: int = -1, constant: int = config.SIZE, speed: Speed = Speed.FAST, size: int = Settings.size,
                field: int = Field(3, description="Three."), tags: set[str] = {"b", "c", "a"},
                direct: str = os.getenv("ZONE"), imported: str = ZONE, setting: str = Settings().zone,
                attribute: str = Settings.zone, mode: str = MODE, zones: list[str] = ZONES, closed: str = SIZE,
                url: str = f"https://{ZONE}.example", now: float = time.time(), wrapped: str = Field(default=ZONE),
            ) -> Outer: ...
            return find

        find = make(ZONE)
        """
    upstream = read(code, "shop:find")
    assert upstream == read(code, "shop:find", ZONE="fast") == read(code, "shop:find", ZONE="")
    parameters = upstream.tools["find"]["parameters"]
    kept = {"literal": -1, "constant": 20, "speed": "fast", "size": 5, "field": 3, "tags": ["a", "b", "c"]}
    assert (defaults(parameters), parameters["required"]) == (kept, ["outer"])
    assert defaults(parameters["$defs"]["Inner"]) == {"depth": 1}
    assert defaults(parameters["$defs"]["Outer"]) == defaults(upstream.tools["find"]["returns"]) == {"inner": None}
    assert len(upstream.notes) == 1


def test_a_model_made_by_a_call_loses_its_computed_default(read):
    code = """
        import os, pydantic
        Find = pydantic.create_model("Find", zone=(str, os.getenv("ZONE", "eu")), size=(int, 1))
        """
    assert defaults(read(code, "shop:Find").tools["Find"]["parameters"]) == {"size": 1}


def test_a_variable_reaches_no_text(read, refusal, printed):
    code = """
        import os
        from typing import Literal
        print(os.environ["STORE"], os.environ["MODEL"])
        def find(model: Literal["gpt-5.1"]): ...
        find.__doc__ = f"Looks in {os.environ['STORE']} with {object()}."
        """
    tool = read(code, STORE="db7.internal:5432", MODEL="gpt-5.1").tools["find"]
    assert tool["description"] == "Looks in ${STORE} with <object object>."
    assert tool["parameters"]["properties"]["model"]["const"] == "gpt-5.1"
    assert printed == ["${STORE} ${MODEL}"]
    message = refusal('import os\nos.environ["PORT"] = "ysterces"[::-1]\nint(os.environ["PORT"])')
    assert "invalid literal for int() with base 10: '${PORT}';" in message
    assert printed[-1].endswith("'${PORT}'")


@pytest.mark.parametrize(
    "sections",
    [
        "Args:\n    key (str): Its key.\n\nReturns:\n    The row.\n\nRaises:\n    KeyError: Never.\n\n{}",
        ":param key: Its key.\n:type key: str\n:returns: The row.\n\n{}",
        "{}\n\nParameters\n----------\nkey : str\n    Its key.\n\nReturns\n-------\ndict\n    The row.",
    ],
)
def test_a_docstring_loses_no_prose(sections):
    text = "Find a row.\n\n" + sections.format("Note: it is slow.")
    expected = Docstring("Find a row.\n\nNote: it is slow.", {"key": "Its key."}, "The row.")
    assert read_docstring(text, {"key": STRING}, STRING, is_sent=False) == expected
    assert read_docstring(text.replace("\n", "\n    "), {"key": STRING}, STRING, is_sent=False) == expected
    assert "The row." in read_docstring(text, {"key": STRING}, {}, is_sent=False).description
    sent = read_docstring(text, {"key": STRING}, STRING, is_sent=True).description
    assert sent.replace("Raises:\n    KeyError: Never.\n\n", "") == expected.description


def test_versions_of_pydantic_agree():
    old = obj(a={"allOf": [{"$ref": "#/$defs/A"}]}, b={"const": 1, "enum": [1], "title": "B"}, c={"type": "object"})
    new = obj(a={"$ref": "#/$defs/A"}, b={"const": 1}, c={"type": "object", "additionalProperties": True})
    assert stable(old) == stable(new)


def test_arguments_that_a_model_or_json_could_not_hold(read):
    upstream = read('def find(_id: str, model_config: int, json: int = 1, most: float = float("inf")): ...')
    properties = {"_id": STRING, "model_config": INTEGER, "json": INTEGER | {"default": 1}, "most": {"type": "number"}}
    assert upstream.tools["find"]["parameters"] == obj("_id", "model_config", **properties)


def test_a_variable_that_is_removed_once_read_reaches_no_text(read):
    code = "import os\ndef find(): ...\nfind.__doc__ = os.environ.pop('STORE')"
    assert read(code, STORE="db7.internal").tools["find"] == {"description": "${STORE}"}


@pytest.mark.parametrize("keyword", ["def", "async def"])
def test_a_factory_is_called(read, keyword):
    upstream = read(f"{keyword} make(debug=False):\n    def find(key: str): ...\n    return [find]", "shop.py:make()")
    assert upstream.tools == {"find": {"parameters": obj("key", key=STRING)}}
    assert upstream.defined_in == {"find": "shop.py::make.find"}


@pytest.mark.parametrize(
    "section",
    [
        "Raises:\n    KeyError: If it is locked.",
        ":raises KeyError: If it is locked.",
        "Args:\n    described: Never above 100.",
        "Args:\n    key: Its key.\n    absent: Never pass this.",
        "Args:\n    key: Its key.\n    key: In capitals.",
        "Args:\n    key (never a name): Its key.",
        "Returns:\n    At most one row.",
    ],
)
def test_a_section_that_is_sent_and_has_no_other_place_stays(section):
    text, described = f"Find a row.\n\n{section}", STRING | {"description": "Other words."}
    assert read_docstring(text, {"key": STRING, "described": described}, described, is_sent=True).description == text


def test_pythons_switches_are_not_inherited(tmp_path, read, monkeypatch):
    write(tmp_path / "lib/helper.py", "")
    variables = {"PYTHONOPTIMIZE": "2", "PYTHONWARNINGS": "error", "PYTHONPATH": "lib", "PYTHON_SHOP": "open"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    code = "import helper, os, warnings\nwarnings.warn(os.environ['PYTHON_SHOP'])\ndef ping(): 'Ping.'"
    assert read(code).tools == {"ping": {"description": "Ping."}}


def test_the_keys_of_a_dict_are_strings(read):
    code = """
        import enum, typing
        Size = enum.IntEnum("Size", "S M")
        def count(sizes: dict[Size, int], names: dict[typing.Literal["a", "b"], int], ids: dict[int, int]): ...
        """
    counts = {"type": "object", "additionalProperties": INTEGER}
    assert read(code).tools["count"]["parameters"] == obj(
        "sizes",
        "names",
        "ids",
        sizes=counts | {"propertyNames": {"enum": ["1", "2"]}},
        names=counts | {"propertyNames": {"enum": ["a", "b"]}},
        ids=counts,
    )
