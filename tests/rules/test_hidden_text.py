import pytest

from tests.support import STRING, found, levels, obj, request_levels, spec

TAGS = "".join(chr(0xE0000 + ord(letter)) for letter in "gbsct\x7f")


@pytest.mark.parametrize(
    ("text", "is_hidden"),
    [
        *(
            (text, True)
            for text in ("a\u200bb", "a\u202eb", "a\u200db", f"a{TAGS}", "😀\ufe00\ufe01\ufe02", "a\x1b[2K", "가\u3164")
        ),
        *(
            (text, False)
            for text in (
                "👩\u200d💻 ❤\ufe0f 1\ufe0f\u20e3",
                f"🏴{TAGS}",
                "می\u200cخواهم",
                "שלום\u200f",
                "a\tb\r\n",
                "葛\U000e0100",
            )
        ),
    ],
)
def test_only_characters_that_shape_nothing_are_hidden_text(text, is_hidden):
    expected, parameters = [("hidden-text", "warning")] * is_hidden, obj(a=STRING | {"description": text})
    assert levels(found(spec({"t": {"parameters": parameters}}, "claude"))) == expected
    assert request_levels([{"name": "t", "input_schema": parameters}], "anthropic") == expected
