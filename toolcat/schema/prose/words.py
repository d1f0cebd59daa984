"""The words that several patterns share."""

import re


def any_of(*patterns: str) -> re.Pattern[str]:
    """One verbose pattern that ignores case.

    Word boundaries are ASCII ones, because Korean joins its particles to English words: `int로`. To keep a search
    linear, a pattern starts at a boundary, and any stretch that it skips has a bound.
    """
    return re.compile("|".join(f"(?:{pattern}\n)" for pattern in patterns), re.VERBOSE | re.ASCII | re.I | re.M)


# What stands for a pair of braces once it has been read. These are private-use characters.
TYPED_OBJECT = "\ue000"  # {"name": str}
SAMPLE_OBJECT = "\ue001"  # {"name": "Kim"} or {name, hours}
CALL_OBJECT = "\ue002"  # A sample whose keys are all arguments of the tool.
OPAQUE_OBJECT = "\ue003"  # An error, a placeholder, or an object that names no field.
OBJECT = f"[{TYPED_OBJECT}{SAMPLE_OBJECT}{CALL_OBJECT}]"

# A scalar type. `number` is one too, but is far more often an ordinary noun, so patterns add it where it is safe.
SCALAR = r"""(?:\b(?:str|string|u?int(?:32|64)?|integer|float(?:32|64)?|double(?!-)|decimal|bool|boolean|bigint|bytes
    |uuid|base64|whole\ number|floating[-\ ]point)s?\b)"""
KOREAN_SCALAR = r"""(?:문자열|스트링|(?<![가-힣])(?:정수|실수|소수|숫자|자연수|수치)|부동\s?소수점?
    |타임\s?스탬프|불리언|불리안|불린|부울|논리\s?값|진[리위]\s?값)"""
# What may follow a field's name as its type.
FIELD_TYPE = rf"(?:{SCALAR}|{KOREAN_SCALAR}|\b(?:numbers?|numeric|datetime|timestamp|ISO[-\ ]?(?:8601|date))\b)"

NAME = r"""(?:[`"']?\b[a-z_][\w.]{0,60}+(?:\[\])?[`"']?)"""
# A name that is plainly code: quoted, in snake_case or in camelCase.
CODE_NAME = r"""(?:[`"'][a-z_][\w.]{0,60}+[`"']|\b[a-z]++_\w++|(?-i:\b[a-z]{2,}+[A-Z]\w++))"""
TRUE_AND_FALSE = r"(?:\btrue\b.{0,120}\bfalse\b|\bfalse\b.{0,120}\btrue\b|참.{0,60}거짓)"
BULLET = r"(?:[-*•+]|\d{1,2}[.)])"
