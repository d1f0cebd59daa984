import json
import subprocess
import sys

import pytest

from tests.support import ROOT, STRING, environment, found, levels, obj, payload, request_levels, spec, write
from toolcat.schema.prose import judge_result_shape
from toolcat.schema.signature import signature, states_shape

CODE = {"allowed_callers": ["code_execution"], "effect": "read"}
ERROR, WARNING = [("missing-result-shape", "error")], [("missing-result-shape", "warning")]
OBJECT, NUMBER, NULL = {"type": "object"}, {"type": "number"}, {"type": "null"}


def behind_a_ref(schema):
    return {"$ref": "#/$defs/Result", "$defs": {"Result": schema}}


BARE = [
    {},
    OBJECT,
    {"type": "array"},
    {"type": ["object", "null"]},
    {"type": "object", "properties": {}, "description": "The hours."},
    {"type": "object", "additionalProperties": True},
    {"type": "object", "additionalProperties": OBJECT},
    {"type": "array", "items": {}},
    {"type": "array", "items": {"type": "array", "items": OBJECT}},
    {"anyOf": [NULL, OBJECT]},
    {"allOf": [OBJECT]},
    behind_a_ref(OBJECT),
    behind_a_ref({"type": "array", "items": {"$ref": "#/$defs/Result"}}),
]
SHAPED = [
    NUMBER,
    NULL,
    {"enum": ["up", "down"]},
    obj(hours=NUMBER),
    {"type": "object", "required": ["hours"]},
    {"type": "object", "additionalProperties": False},
    {"type": "object", "additionalProperties": NUMBER},
    {"type": "object", "patternProperties": {"^E": NUMBER}},
    {"type": "array", "items": STRING},
    {"type": "array", "prefixItems": [STRING, NUMBER]},
    {"anyOf": [NULL, obj(hours=NUMBER)]},
    behind_a_ref(obj(hours=NUMBER)),
]


def findings(**tool):
    return found(spec({"hours": CODE | {"description": "Returns the hours."} | tool}, "openai"))


def misjudged(name):
    lines = (ROOT / f"tests/data/result-shapes/{name}.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    wrong = [row for row in rows if (judge_result_shape(row["description"]) == "stated") != row["gives_shape"]]
    return [row["description"] for row in wrong], len(rows)


@pytest.mark.parametrize(("language", "known"), [("en", ["Gets today's steps. e.g. returns 8412"]), ("ko", [])])
def test_the_model_labelled_descriptions_that_the_patterns_were_tuned_on(language, known):
    wrong, _ = misjudged(language)
    assert wrong == known


@pytest.mark.parametrize("language", ["en", "ko"])
def test_model_labelled_descriptions_that_were_held_out(language):
    """Do not tune the patterns on these. To mend one, move it to the other set and write a new one."""
    wrong, total = misjudged(f"held-out-{language}")
    assert len(wrong) <= 0.1 * total, wrong


@pytest.mark.parametrize("returns", BARE, ids=json.dumps)
def test_a_schema_with_nothing_inside_is_no_shape(returns):
    assert levels(findings(returns=returns)) == ERROR
    assert findings(returns=returns, description="Returns {name, hours}.") == []
    assert judge_result_shape(signature(returns)) == "missing"


@pytest.mark.parametrize("returns", SHAPED, ids=json.dumps)
def test_a_shape_passes_in_the_catalog_and_in_its_payloads(returns):
    tools = {"hours": CODE | {"description": "Returns the hours.", "returns": returns}}
    for target, api, model in [("claude", "anthropic", "claude-sonnet-5"), ("openai", "openai-responses", None)]:
        assert WARNING[0] not in request_levels(payload(spec(tools, target)), api, model)


def test_a_bare_schema_may_give_the_shape_in_its_own_description():
    returns = OBJECT | {"description": "The keys are name and hours."}
    assert findings(returns=returns) == []
    assert judge_result_shape(signature(returns)) == "stated"


def test_a_bare_schema_is_pointed_at():
    (finding,) = findings(returns=OBJECT)
    assert finding.help.startswith("give `returns` its `properties` or `items`")
    assert len(finding.spans) == 2


@pytest.mark.parametrize("schema", [None, 3, [], {"$ref": 3}, {"$ref": "#"}, {"anyOf": 1, "type": {}, "items": [2]}])
def test_a_malformed_schema_states_no_shape(schema):
    assert not states_shape(schema)


def test_an_example_that_repeats_the_arguments_is_a_call():
    description = 'Returns the forecast. Example: {"city": "Oslo"}'
    assert levels(findings(description=description, parameters=obj(city=STRING))) == ERROR
    assert findings(description=description, parameters=obj(code=STRING)) == []


@pytest.mark.parametrize(
    "description",
    [
        "勤務時間を整数で返します。",
        "返回员工的工时。",
        '传入 {"team": "core"} 查询工时。',
        '失敗すると {"error": str} を返す。',
        "Возвращает часы сотрудника.",
        "Devuelve las horas como un entero.",
        "Gibt die Stunden als Zahl zurück.",
        "Renvoie les heures.",
        "Palauttaa tunnit kokonaislukuna aina.",
        "Get the hours. 結果は整数です。",
    ],
)
def test_another_language_is_a_warning_that_says_so(description):
    (finding,) = findings(description=description)
    assert finding.severity == "warning"
    assert "reads English and Korean" in finding.message


@pytest.mark.parametrize(
    "description",
    [
        '勤務時間を {"name": str, "hours": float} の形で返す。',
        '返回 {"name": "张三", "hours": 8}',
        "Возвращает list[str].",
        "Devuelve un objeto con name (string) y hours (number).",
    ],
)
def test_a_plain_shape_passes_in_any_language(description):
    assert findings(description=description) == []


@pytest.mark.parametrize(
    "description",
    ["Returns the café's hours.", 'Returns the hours of "東京".', "Merge a pull request", "Lists files.\nls [-la]"],
)
def test_a_foreign_name_or_a_terse_title_is_still_english(description):
    assert levels(findings(description=description)) == ERROR


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, WARNING),
        ({"output_schema": OBJECT}, WARNING),
        ({"output_schema": behind_a_ref({"type": "array"})}, WARNING),
        ({"description": "返回工时。"}, WARNING),
        ({"output_schema": obj(hours=NUMBER)}, []),
        ({"description": "근무 시간을 정수로 반환한다."}, []),
    ],
)
def test_a_request_gets_a_warning_at_most(fields, expected):
    request = payload(spec({"hours": CODE | {"description": "Returns the hours.", "returns": NUMBER}}, "openai"))
    (tool,) = (tool for tool in request["tools"] if tool["type"] == "function")
    del tool["output_schema"]
    tool.update(fields)
    assert request_levels(request, "openai-responses") == expected


def test_a_shape_is_found_anywhere_in_a_long_description():
    filler = "Look up the stored record by its key. " * 1000
    assert judge_result_shape(f"Returns a float. {filler}") == "stated"
    assert judge_result_shape(f"{filler}{'{' * 10_000}") == "missing"


def test_the_patterns_are_not_loaded_for_a_catalog_that_needs_none(here):
    write("catalog/tools.yaml", spec({"hours": {"description": "Returns the hours."}}, "openai"))
    program = "import sys, toolcat; toolcat.check('catalog'); sys.exit('toolcat.schema.prose' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], env=environment(), check=False).returncode == 0


@pytest.mark.parametrize(
    "description",
    [
        "Returns the report for the given `start_date` and `end_date`.",
        "Returns the trades between start_date and end_date.",
        "Returns the user whose id is given as an integer.",
        "Returns the orders for the ids passed as a list of strings.",
        'Returns 404 with {"detail": str} for unknown ids.',
        'Responds with 403 and {"reason": str} to guests.',
        '{"status": "open"} 같은 필터에 맞는 주문을 반환한다.',
        "start_date, end_date 사이의 거래 내역을 반환한다.",
        "user_id와 team_id에 해당하는 권한을 반환한다.",
        "id, name 필드로 정렬한 목록을 반환한다.",
        "id, name 필드를 기준으로 묶은 목록을 반환한다.",
        '모르는 id에는 404와 {"detail": str}를 반환한다.',
    ],
)
def test_an_input_or_an_error_is_no_result_and_hides_none(description):
    assert levels(findings(description=description)) == ERROR
    assert findings(description=f"{description} Returns a list of strings.") == []


@pytest.mark.parametrize(
    "description",
    [
        "Returns the total for the given `start_date` and `end_date` as a float.",
        "Returns the price, which is given as a float.",
        "Returns 500 rows with `id` and `name`.",
        'Returns {"id": int}, or 404 with {"detail": str}.',
        "start_date, end_date 사이의 거래 건수를 정수로 반환한다.",
        "id, name 필드로 구성된 목록을 반환한다.",
    ],
)
def test_a_shape_beside_an_input_is_still_read(description):
    assert findings(description=description) == []
