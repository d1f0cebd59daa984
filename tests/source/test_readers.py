import json

import pytest

from toolcat.source.json_reader import read_json
from toolcat.source.yaml_reader import read_yaml

BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{i}: &a{i} [{f'*a{i - 1}, ' * 10}]\n" for i in range(1, 12)
)
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{i}: &a{i} [*a{i - 1}]\n" for i in range(1, 200))


def yaml(text):
    return read_yaml("f", text if isinstance(text, bytes) else text.encode())


def position(document, offset):
    span = document.span(offset)
    return span.line, span.column


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[(text, text) for text in ("no", "on", "yes", "2026-06-01", "12:30", "1_000", "0b1", "1.2.3", "=", "٣")],
        *[("true", True), ("FALSE", False), ("~", None), ("", None), ("010", 10), ("0o17", 15), ("0x1F", 31)],
        *[("1e3", 1000.0), ("-.5", -0.5), ("'1'", "1"), ("!!str 1", "1"), (str(10**30), 10**30)],
    ],
)
def test_scalars_are_yaml_1_2(text, value):
    read = yaml(f"a: {text}").data["a"]
    assert (read, type(read)) == (value, type(value))


def test_keys_are_text_as_written():
    assert yaml("200: a\nnull: b\ntrue: c\n1.10: d\n'<<': e").data == {
        "200": "a",
        "null": "b",
        "true": "c",
        "1.10": "d",
        "<<": "e",
    }


def test_merge_keys_keep_their_place_and_yield_to_own_keys():
    document = yaml("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  w: 0\n  <<: [*a, *b]\n  x: 3\n")
    assert list(document.data["c"].items()) == [("w", 0), ("x", 3), ("y", 1), ("z", 2)]
    assert position(document, document.position(("c", "z")).offset) == (2, 14)
    assert document.repeats == ()


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text + "...\n---\n# nothing more\n",
    ],
)
def test_a_file_as_people_save_it(save):
    document = yaml(save("a:\n  설명😀: |\n    one\n    two\n  b: [한글, x]\n"))
    assert document.data == {"a": {"설명😀": "one\ntwo\n", "b": ["한글", "x"]}}
    assert position(document, document.position(("a", "b", 1)).offset) == (5, 11)


@pytest.mark.parametrize(
    ("text", "says", "line"),
    [
        ("a:\n\tb: 1", "tab", 2),
        ("a: 1\n---\nb: 2", "more than one YAML document", 3),
        ("a: .nan", "no number", 1),
        ("a: 1e999", "no number", 1),
        ("a: " + "9" * 5000, "no number", 1),
        ("\n[a]: 1", "key must be text", 2),
        ("a: *nowhere", "no finished anchor", 1),
        ("a: &a [*a]", "no finished anchor", 1),
        ("a: !!python/object:os.system x", "tag", 1),
        ('a: "\\ud800"', "not a whole character", 1),
        ("é: 1\nb: \x1b", "U+001B", 2),
        ("```yaml\na: 1\n```", "code fence", 1),
        ("a:\u00a01\nb: 2", "no-break", 1),
        ("a: {<<: 1}", "merges only mappings", 1),
        ("a: 1\n<<<<<<< HEAD\nb: 1\n=======\n", "merge conflict", 2),
        ("a: 1\nb: caf\xe9".encode("latin-1"), "not UTF-8", 2),
        ("a: 1".encode("utf-16"), "not UTF-8", 1),
        pytest.param("a: " + "[" * 100_000, "nested more than 100", 1, id="deep"),
        pytest.param(BOMB, "aliases expand", 6, id="bomb"),
        pytest.param(CHAIN, "nested more than 100", 100, id="chain"),
    ],
)
def test_unreadable_yaml_names_the_cause(text, says, line):
    document = yaml(text)
    assert says in document.error.message
    assert document.line_at(document.error.offset) == line


def test_json_positions():
    document = read_json("f", '\ufeff{"a": "}\\"", \r\n "é": [1, {"b": ["x"], "c": 2}]}'.encode())
    assert position(document, document.position(("é", 1, "c")).offset) == (2, 24)
    assert position(document, document.position(("é", 1, "missing")).offset) == (2, 11)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "empty"),
        ("[1,]", "trailing comma"),
        ("// note\n[]", "comments"),
        ("[]\n[]", "more than one"),
        ("[NaN]", "no number"),
        ('["\\ud800"]', "surrogate"),
        ('{"\\udc00": 1}', "surrogate"),
        ('{"a": 1, "a": 2}', "twice"),
        pytest.param("[" * 200 + "]" * 200, "nested", id="deep"),
        pytest.param("[" * 100_000, "nested", id="deeper"),
    ],
)
def test_unreadable_json_names_the_cause(text, says):
    assert says in read_json("f", text.encode()).error.message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("enum: [?x, a]", "starts with `?`"),
        ("key: &an:chor value", "the anchor `&an:chor`"),
        ("a: b".encode("utf-16"), "it is UTF-16"),
    ],
)
def test_what_would_be_misread_is_refused_by_name(content, cause):
    assert cause in yaml(content).error.message


def test_a_backslash_in_double_quotes_is_told_to_use_single_ones():
    assert "single quotes" in yaml(r'pattern: "^cus_\d+$"').error.help


@pytest.mark.parametrize("text", ["a 😀 b", "a\u2028b", "a\x85b", "\\ud83d\\ude00", "?x"])
def test_what_json_writes_is_read_as_json_reads_it(text):
    for is_ascii in (True, False):
        assert yaml(json.dumps({"a": [text]}, ensure_ascii=is_ascii)).data == {"a": [text]}
