import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from tests.importer.support import tool, written
from tests.support import run, write
from toolcat.importer.sources import read_source
from toolcat.importer.yaml_writer import section, to_yaml
from toolcat.source.cuts import find_cuts
from toolcat.source.json_reader import read_json
from toolcat.source.yaml_reader import read_yaml

AWKWARD = [
    *("no", "1e3", "0o7", "09", "~", "<<", "=", "12:30", "2026-06-01", ".5", "-.5", "+.5e3", "-.inf", ".NaN", "1_0"),
    *("a, b", "desk #2", "?x", "? x", "&an:chor", "*a", "!a", "%a", "a: b", "a:", ":a", "- a", "---", "...", "[a]"),
    *(r"\ud83d\ude00", r"#: \ud83d\ude00", "\r" + r"\ud83d\ude00", "a?b", "a ?b", "Really?", "1,000", "1_000", "0b1"),
    *("+_", "-_1", "._"),
    *("a\x85b", "a\u2028b", "a\u2029b", "a\xa0", "\ue000😀", "word " * 40, " indented\nlines\n", "x" * 200, "😀" * 200),
]
PIECES = st.sampled_from([*"a1 \n\t#:-'\"{}[],.e|>?&*!%@`\\é😀𠀀\r\x85\u2028\x00\x7f\ufeff\ue000", "word " * 12])
TEXT = st.lists(PIECES, max_size=8).map("".join) | st.sampled_from(AWKWARD) | st.text(max_size=4)
VALUES = st.recursive(
    TEXT | st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(TEXT, st.dictionaries(TEXT, VALUES, max_size=3), min_size=1, max_size=3))
def test_written_yaml_loses_nothing(entries):
    text = section("tools", entries)
    document = read_yaml("f", text.encode())
    assert repr(document.data) == repr(yaml.safe_load(text)) == repr({"tools": entries})
    assert find_cuts(document) == []


@pytest.mark.parametrize("text", AWKWARD, ids=range(len(AWKWARD)))
def test_awkward_text_reads_the_same_in_three_parsers(text):
    value = {"block": text, text: [{"flow": text}, {text: 1}, [text, "a"]]}
    output = to_yaml(value, spread=1)
    readings = read_yaml("f", output.encode()).data, yaml.safe_load(output), YAML(typ="safe", pure=True).load(output)
    assert readings == (value, value, value)


@pytest.mark.parametrize("text", AWKWARD, ids=range(len(AWKWARD)))
def test_check_finds_no_cut_in_written_text(text):
    value = {"description": text, "a": {"description": text, "two words": text}, "b": {"default": 1, "000": None}}
    value |= {"c": {"description": text, "note": text}, "d": {"title": text, "예": text}}
    document = read_yaml("f", to_yaml(value).encode())
    assert (document.data, find_cuts(document)) == (value, [])


def test_emoji_are_written_as_themselves():
    value = {"a": "Ship it 🚀", "b": "✅ Done\n🎉 Twice\n", "c": "\r😀"}
    assert to_yaml(value, spread=1) == 'a: Ship it 🚀\nb: |\n  ✅ Done\n  🎉 Twice\nc: "\\r😀"\n'


def test_every_real_catalog_reads_back_equal(corpus, here):
    """So no text is taken for a credential, either."""
    files = sorted(corpus.glob("catalogs/*.json"))
    assert files
    for file in files:
        assert "credential" not in run("import", file, "--into", file.stem).stderr
        tools = read_source("x", read_json("x", file.read_bytes()), None).tools
        assert json.dumps(written(file.stem)["tools"]) == json.dumps(dict(sorted(tools.items()))), file.name


def test_a_catalog_that_could_not_be_read_is_not_written(here):
    source = write("a.json", [tool("find", inputSchema={"type": "object", "maxProperties": 10**400})])
    assert "would not be readable" in run("import", source, status=1).stderr
    assert not (here / "catalog").exists()
