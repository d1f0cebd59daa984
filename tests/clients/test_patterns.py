"""Our reading of JavaScript's patterns, against Node's."""

import random
import re

import pytest

from tests.clients.official import in_node
from toolcat.schema.javascript import compiles_in_javascript, for_javascript

PIECES = r"""
    a b z 1 - - : , & _ ^ $ . | * + ? { } [ ] [ ] [^ ( ) ( ) (?: (?= (?<! (?<n> {2} {1,2} {2,1} {,2} é / ~
    \: \- \_ \& \~ \, \/ \. \\ \] \[ \^ \{ \é \d \w \s \b \B \n \0 \1 \k<n> \x41 \u0041 \cA \c \e \x \u \k
"""
# These mean something else without the flag.
UNICODE = r"\p{L} \p{Han} \p{Script=Han} \P{Lu} \p{Emoji} \p \u{1F600} \u{110000} \uD83D\uDE00 \uD83D\uDE4F - a +"
TEXTS = ["", *"abzA1-:,&_^$.{}[]é/~\\ \n", "aa", "ab", "a:", "a-", "a{", "a}", "a]", "a{,2}", "a{2}", "-a", "1,", "&&"]
SCRIPT = """
const { patterns, texts } = JSON.parse(require("fs").readFileSync(0, "utf8"));
const matches = (pattern, flags) => {
  try { const regex = new RegExp(pattern, flags); return texts.map((text) => regex.exec(text)?.[0] ?? 0); }
  catch { return null; }
};
const results = patterns.map(([old, mended]) => [matches(old, "u"), matches(old, ""), matches(mended, "u")]);
console.log(JSON.stringify(results));
"""


def test_node_agrees_on_what_compiles_and_on_what_a_respelling_matches():
    chance = random.Random(0)

    def drawn(pieces, count):
        texts = ["".join(chance.choices(pieces.split(), k=chance.randint(1, 6))) for _ in range(count)]
        return [f"[{text}]" if index % 3 == 0 else text for index, text in enumerate(texts)]

    patterns = [(each, for_javascript(each)) for each in drawn(PIECES, 6000) + drawn(UNICODE, 600)]
    results = in_node(["--input-type=commonjs", "-e", SCRIPT], {"patterns": patterns, "texts": TEXTS})
    respelt = 0
    for (pattern, mended), (strict, lenient, after) in zip(patterns, results, strict=True):
        assert compiles_in_javascript(pattern) == (strict is not None), pattern
        if mended != pattern:
            respelt += 1
            assert after is not None, pattern
            assert lenient in (None, after) or re.search(r"\\[pP]|\\u[{D]", pattern), pattern
    assert respelt > 500


@pytest.mark.parametrize(
    ("pattern", "mended"),
    [
        (r"^https\:\/\/", r"^https:\/\/"),
        (r"\A(?P<year>\d{4})\z", r"^(\d{4})$"),
        (r"\pL\x{41}", r"\p{L}\u0041"),
        (r"[\w-.\&\&]", r"[\w\-.\x26\x26]"),
        (r"a{1\,2}", r"a\{1,2\}"),
    ],
)
def test_respellings(pattern, mended):
    assert for_javascript(pattern) == mended


@pytest.mark.parametrize("pattern", [r"[[:alpha:]]\:", r"[]a]", "a{,3}", r"(?x)a\ b", r"\p{Han}", "a++", r"\b{start}"])
def test_what_engines_read_differently_is_left_alone(pattern):
    assert (for_javascript(pattern), compiles_in_javascript(pattern)) == (pattern, False)
