"""Text that YAML ends early."""

import pytest

from tests.support import found, levels, run, write

HEAD = "groups: {g: {description: Things., tools: [t]}}\ntools:\n  t:\n    description: Do it.\n    parameters:\n"


def catalog(argument):
    return f"{HEAD}      properties:\n        a: {argument}\n"


@pytest.mark.parametrize(
    ("written", "quoted"),
    [
        ("{type: number, description: The amount, in cents.}", '{type: number, description: "The amount, in cents."}'),
        ("{description: Red, green, or blue, type: string}", '{description: "Red, green, or blue", type: string}'),
        (
            "{type: string, description: Day, such as: Monday}",
            '{type: string, description: "Day, such as: Monday"}',
        ),
        ("{type: string, description: 금액, 원 단위}", '{type: string, description: "금액, 원 단위"}'),
        ("{type: string, description: Sort key, e.g.: name}", '{type: string, description: "Sort key, e.g.: name"}'),
        (
            "{description: 시작일, 예: 2024-01-01, type: string}",
            '{description: "시작일, 예: 2024-01-01", type: string}',
        ),
        ("{type: string, description: Sum, note: in cents}", '{type: string, description: "Sum, note: in cents"}'),
        ("{type: string, description: Key, e.g.: 'id'}", """{type: string, description: "Key, e.g.: 'id'"}"""),
        ("{type: string, default: a,b}", '{type: string, default: "a,b"}'),
    ],
)
def test_a_comma_is_one_error_that_fix_mends(here, written, quoted):
    assert levels(found(catalog(written))) == [("cut-text", "error")]
    path = write("catalog/c.yaml", catalog(written))
    run("check", "--fix")
    assert path.read_text("utf-8") == catalog(quoted)


@pytest.mark.parametrize(
    "whole",
    [
        "desk #2, by the door",
        "Max # of rows to return",
        "Total # of rows",
        "Channel name without the # in front",
        "Order # to look up",
        "Invoice #",
        "채널 이름, # 없이 입력",
    ],
)
def test_a_hash_is_a_warning_that_fix_mends(whole, here):
    text = catalog(f"\n          type: string\n          description: {whole}")
    assert levels(found(text)) == [("cut-text", "warning")]
    path = write("catalog/c.yaml", text)
    run("check", "--fix", "--fail-on", "warning")
    assert f'description: "{whole}"' in path.read_text("utf-8")


def test_a_number_with_commas_is_told_to_drop_them():
    (finding,) = found(catalog("{type: integer, maximum: 10,000}"))
    assert (finding.rule, finding.help) == ("cut-text", "write `10000`")


@pytest.mark.parametrize(
    "written",
    [
        '{type: string, description: "Red, or blue"}',
        "\n          type: string\n          description: Red, or blue  # a comment",
        "\n          type: string\n          description: Red #TODO say more",
        "{type: string, enum: [a, b]}",
        "\n          type: string\n          description: The rows. # of course, keep this short",
        "\n          type: string\n          description: User id # from the database",
        "\n          type: string\n          description: Max  # of the two",
        "\n          type: string\n          description: Max # TODO say more",
        "\n          type: string\n          description: 시작일 # 나중에 수정",
        "{type: string, description: A day, example: Monday, x-note: ours, unit: days}",
        '{type: string, description: "A day", note: ours}',
        "{type: object, default: {title: 회의, 장소: 서울, note: soon}}",
    ],
)
def test_whole_text_is_quiet(written):
    assert found(catalog(written)) == []
