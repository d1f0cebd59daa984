"""Telling English and Korean from the languages that toolcat cannot read."""

import re

# Quoted text and command-line flags are in no language.
_CODE = re.compile(r"""`[^`\n]{0,80}`|"[^"\n]{0,80}"|\B'[^'\n]{0,80}'|\B-\w+""")
_SENTENCE_END = re.compile(r"[.!?]\s|[。\n]")
_WORD = re.compile(r"\w+")
_HANGUL = re.compile("[가-힣]")
# A letter that is neither Latin nor Hangul.
_OTHER_SCRIPT = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024f\u1e00-\u1eff가-힣]")

# Words and endings that are common in English descriptions and rare in other languages.
_ENGLISH = re.compile(
    r"""the|of|and|or|for|with|from|by|this|that|it|its|are|be|if|when|all|an|at|not|each|your?|one|new|into|about|how
    |(?:return|get|list|read|fetch|find|create|update|delete|remove|add|set|run|show|check|send|look|count|use|make
    |write|open|close|start|stop|move|retrieve|generate|execute|search|query|result|user|file|name|hour|price|field|resource)s?
    |current|[a-z]{3,}(?:ed|ing|ly|ity|ies|ness)""",
    re.VERBOSE,
)
# Words and spellings that other languages have too. They count only where nothing is plainly foreign.
_ENGLISH_HINT = re.compile(r"^(?:a|to|in|on)$|th|sh|wh|ck|ow|ee|oo|ew|(?:ate|tion|[^aeiou]y)s?$")
# The reverse, for the most used languages that are written in Latin letters.
_FOREIGN = re.compile(
    r"""el|la|los|las|del|de|una?|unos?|para|por|con|que|y|en|devuelve|obtiene|um|uma|dos|da|em|retorna
    |le|les|des|du|une|et|pour|avec|dans|renvoie|retourne|il|di|della|gli|restituisce
    |der|die|das|den|dem|und|ein|eine[mnrs]?|mit|von|gibt|liefert|het|een|van|voor|geeft
    |yang|dan|dari|untuk|dengan|mengembalikan|zwraca|och|bir|ve|\w*[^\W\d_a-z]\w*""",
    re.VERBOSE,
)
_LONGEST_WORD = 40
# Fewer words than this may be a title with no telling word in it: "Employee timesheet data".
_WORDS_IN_A_SENTENCE = 4


def is_english_or_korean(text: str) -> bool:
    """One sentence in another language is enough to say no, since that one may give the shape."""
    prose = _CODE.sub(" ", text).lower()
    if any(map(_is_foreign, _SENTENCE_END.split(prose))):
        return False
    words = _words(prose)
    return len(words) < _WORDS_IN_A_SENTENCE or bool(_HANGUL.search(prose)) or any(map(_may_be_english, words))


def _may_be_english(word: str) -> bool:
    return bool(_ENGLISH.fullmatch(word) or _ENGLISH_HINT.search(word))


def _is_foreign(sentence: str) -> bool:
    if _HANGUL.search(sentence):
        return False
    words = _words(sentence)
    # Chinese and Japanese put no spaces between words, so letters are counted, two to a word.
    other_script = len(_OTHER_SCRIPT.findall(sentence)) // 2
    foreign = other_script + sum(1 for word in words if _FOREIGN.fullmatch(word))
    return foreign > 0 and foreign > sum(1 for word in words if _ENGLISH.fullmatch(word))


def _words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text) if word.isalpha() and len(word) <= _LONGEST_WORD]
