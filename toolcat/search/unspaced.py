"""Terms in the scripts that put no spaces between words, or that join endings to them.

Without a dictionary, a word is found by its overlapping pairs of characters. What every sentence has is left out.
"""

import re
from collections.abc import Callable

_KOREAN_ENDING = (
    "(?:(?:합|됩|입|습|줍|봅|옵)니[다까]|하십시오|(?:해|하여)?주(?:세요|십시오|실래요)|해?줘요?|[하되](?:세요|나요|는|고|여|면|며|기)"
    "|해요|[한된]다|인가요|이에요|예요|에서는?|에게|한테|으로|부터|까지|이랑|[을를은는])$"
)
_KOREAN_PARTICLES = "이가의에로와과도만"  # These also end nouns, so they cannot be taken off.
_KOREAN_STOP_WORDS = frozenset("나 내 제 저 그 이 좀 수 것 등 및 때 뭐 뭐야 있 있어 있다 없 또 어떻게 해 할 한".split())  # noqa: SIM905
_HAN_STOP_WORDS = "的了吗嗎呢吧啊我你您他她它们們是在和与與或请請把被这這那个個么麼什怎私何"
_HIRAGANA_STOP_WORDS = "(?:この|その|あの|これ|それ|どこ|ください|お願い|します|して|です|ます|[はがをにのでとかも]$)+"


def _pairs(run: str) -> list[str]:
    return [run[index : index + 2] for index in range(len(run) - 1)]


def _korean(word: str) -> list[str]:
    stem = re.sub(_KOREAN_ENDING, "", word)
    found = _pairs(stem) or [stem]
    if len(stem) == 2 and stem[1] in _KOREAN_PARTICLES:
        found.append(stem[0])
    return [] if stem in _KOREAN_STOP_WORDS else [each for each in found if each and each not in _KOREAN_STOP_WORDS]


def _han(run: str) -> list[str]:
    """One character is often a word."""
    return [term for term in (*_pairs(run), *run) if term.strip(_HAN_STOP_WORDS)]


def _hiragana(run: str) -> list[str]:
    return [pair for part in re.split(_HIRAGANA_STOP_WORDS, run) for pair in _pairs(part)]


SPLITTERS: dict[str, Callable[[str], list[str]]] = {
    "korean": _korean,
    "han": _han,
    "paired": _pairs,
    "hiragana": _hiragana,
}
