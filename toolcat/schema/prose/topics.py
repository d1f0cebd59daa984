"""Sorting a description by what it speaks of: the result, the input, a failure, or something else.

An English verb governs what follows it, and a Korean verb what precedes it. A heading governs the lines under it.
"""

import re
from collections.abc import Iterator
from typing import Literal

from toolcat.schema.prose.words import (
    BULLET,
    CALL_OBJECT,
    CODE_NAME,
    FIELD_TYPE,
    KOREAN_SCALAR,
    NAME,
    OBJECT,
    SCALAR,
    TRUE_AND_FALSE,
    any_of,
)

Topic = Literal["result", "aside", "other"]  # An aside speaks of the input or of a failure.

_RESULT_VERB = r"""\b(?:return(?:s|ed|ing)?|rtype|responds?|replies|(?:answers|resolves)\ (?:to|with)|yields?|gives
    |provides|delivers|emits?|produces?|prints|outputs|on\ success
    |(?:gets?|give|comes?|sends?|hands?)\ back|hands\ you|you(?:'ll|\ will)?\ (?:get|receive))\b"""
# A noun is a cue as a subject or a label, but not in "to improve results".
_RESULT_NOUN = r"(?:results?|output|responses?|reply|answers?)\b"
_DETERMINER = r"(?:(?:the|an?|each|example|sample|expected|its|json|successful|typical)\ )"
_RESULT_SUBJECT = rf"""(?:^\W{{0,4}}|[;,]\ ){_DETERMINER}{{0,2}}{_RESULT_NOUN}
    |\b{_RESULT_NOUN}(?=:\ \S|\ (?:is|are|has|have|will|as|looks?|comes?|contains?|includes?)\b)
    |\b{_RESULT_NOUN}(?=\ (?:format|shape|schema|fields)\b)|\b(?:tool|it)\ answers\b
    |\beach\ (?:row|item|entry|record|element|object|line|hit|match|\w+\ is\ an?\ (?:object|dict))\b
    (?!\ (?:you|needs|must|should)\b)|\bout:"""
_KOREAN_RESULT = r"""반환|리턴|돌려|(?:돌아|내려)[오온옵와]|응답|출력|결과|회신|제공|나[온옵]|답[한합해]
    |(?:내려|알려)\s?[주준줍줘드]|성공\s?(?:시|하면)|각\s?(?:항목|행|원소|요소|객체|레코드|줄)"""
# An arrow is a cue before a type, but not between the steps of a recipe.
_RESULT_ARROW = rf"""(?:[-=]>|→)(?=\ ?`?(?:\[?{OBJECT}|{FIELD_TYPE}|\w*[\[<][^"']|(?:none|void|true|csv)\b))"""
_RESULT_CUE = rf"(?:{_RESULT_VERB}|{_RESULT_SUBJECT}|{_KOREAN_RESULT}|{_RESULT_ARROW})"
_RESULT = any_of(_RESULT_CUE)
# In Korean and in the passive, the shape comes before its cue.
_BACKWARD_CUE = any_of(
    r"[가-힣]", r"\b(?:(?:is|are|be)\ returned|comes?\ back|on\ success|is\ the\ (?:result|output))\b"
)
# A sentence that starts with one of these, or ends with its Korean twin, has the result as its object.
_READING_VERB = any_of(
    r"""\A\W{0,4}(?:get|list|fetch|read|retrieve|look|count|compute|calculate|report|show|export|search|find|check|tell)
        (?:s|es)?\b(?=.{0,200}?(?:\bas\ |:\ |\ [-—–]\ |\beach\b|\bper\ line|\ (?:fields|columns|keys)\b))""",
    r"(?:로|열을|록을)\ (?:조회|가져[오온옵]|읽|나열|계산|보여|내보[내낸냅]|받[는습아을게]|얻|[주준줍줘])",
)
# A sentence that starts so goes on about whatever the last one spoke of.
_CONTINUATION = any_of(
    r"""\A\W{0,4}(?:each|every|it|they|its|their|this\ is|one|e\.g|for\ example|examples?|sample|like|always|either
        |contains|includes|(?:the\ |all\ |top-level\ |json\ )?
        (?:shape|format|schema|structure|type|field|key|column|propertie|value|item|row|element|entrie
        |object|dict|dictionary|array|list|record|header|json|csv|payload|body|data)s?)\b""",
    r"""\A\W{0,4}(?:각|[가-힣]{1,8}마다|예[:시)를]|형[식태]|구조|타입|자료형|스키마
        |필드|키|[컬칼]럼|열|값|항목|원소|요소|객체|배열|포함|헤더)""",
    rf"\A\W{{0,4}}{OBJECT}",
)

# Headings, as in a docstring or in Markdown: `Returns:`, `## Output`, `[반환값]`, `:param`.
_HEADING_END = r"(?:\ ?\([^)\n]{0,30}\))?\ ?(?:[:\]]|$)"
_RESULT_HEADING = any_of(
    r"\W{0,5}(?:returns?|rtype|yields)\b",
    rf"\W{{0,5}}(?:\w+\ )?(?-i:Output|Response|Result|OUTPUT|RESPONSE|RESULT)s?(?:\ \w+)?{_HEADING_END}",
    rf"\W{{0,5}}(?:반환|리턴|응답|출력|결과)\ ?(?:값|형식|형태|타입|구조|필드|예시?|데이터)?{_HEADING_END}",
)
_ASIDE_HEADING = any_of(
    rf"""\W{{0,5}}(?:(?:example|sample|required|optional|possible|query|keyword)\ )?
        (?:args|arguments?|param(?:eter)?s?|inputs?|options|optional|required|filters?|request|usage|call
        |raises|throws|exceptions?|errors?|failures?)
        (?:\ (?:example|format|schema|body|response|shape|code|field|handling|result|output)s?)?{_HEADING_END}""",
    rf"""\W{{0,5}}(?:매개\s?변수|파라미터|인자|인수|입력|요청|옵션|사용|호출|오류|에러|예외|실패)
        \ ?(?:값|형식|예시?|법|본문|응답|코드|필드|파라미터|시)?{_HEADING_END}""",
    r"\ ?[@:](?:param|arg|type|raises?|throws)\b",
    # Several examples are ways to call the tool. One may be of its result.
    rf"\W{{0,5}}(?:usage\ )?examples{_HEADING_END}",
)
# A line that belongs to the one above: a bullet, a table row, or a name with its type or meaning.
_ITEM = any_of(rf"""\ ?(?:{BULLET}\ |\||[`"']?(?-i:[a-z_])[\w.]*+[`"']?\??\ ?[:(]|\[|{OBJECT})""")
_OPENS_A_BLOCK = any_of(r":\ ?$", r"\b(?:following|below|follows)\b", r"아래|다음과")
# A line break in the middle of a sentence.
_WRAP = re.compile(r"(?<=[a-z,을를와과로는의]) ?\n ?(?=(?:[a-z]++|[가-힣]++)[ ,.](?![:(-]))")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\.\.\.)(?<!\d\.) ")

# Where a sentence turns from one outcome to another.
_CLAUSE_END = any_of(
    r";\ ",
    r"\b(?=otherwise\b|else\b|but\b)",
    r"[,(]\ ?(?=on\ success\b)",
    r"(?:,|\ and|\ or)\ (?=(?:an?\ )?\S{1,20}\ (?:on\ success|if\ found|otherwise)\b)",
    r"(?=성공\s?(?:시|하면|한|할|이면)|정상[일이적\ ]|(?<=,\ )있으면|그\ 외|아니면|그렇지\ 않)",
)
# A condition or a verb that makes its clause speak of a failure, or of what is not returned.
_FAILURE = any_of(
    r"\b(?:on|upon|for|in\ case\ of)\ (?:an?\ |any\ )?(?:\w+\ )?(?:errors?|failures?|timeout)\b",
    r"\b(?:failed|invalid|unauthori[sz]ed|rate-limited|throttled)\ (?:calls?|requests?)\b",
    r"\b(?:an?|on|http)\ [45]\d\d\ |\b[45]\d\d(?:일\ 때|이면|인\ 경우|[와과]\ |\ ?(?:오류|에러|응답|상태))",
    r"""\b(?:returns?|(?:responds?|replies)(?:\ with)?|gives)\ (?:status\ (?:code\ )?)?[45]\d\d
        (?:\ (?:with|and|if|when|for|on|not|bad|forbidden|unauthori[sz]ed|conflict)\b|:|\ \W)""",
    r"""\b(?:if|when)\b[^,]{0,60}?\b(?:fails?|failed|errors?|wrong|invalid|unknown|missing|not\ found|denied|exceeded
        |(?:not|n't)\ exist|cannot|can't|limited)\b""",
    r"\b(?:raises?|throws?|fails\ with)\b",
    r"""\b(?:errors?|failures?)
        \ (?:are|is|come|look|return|give|yield|have|has|use|responses?|objects?|shape|body|results?)\b""",
    r"\b(?:or|returns?)\ an\ error\b",
    r"(?:\bnot|n't|\bnever|\bno\ longer)\ (?:return|include|output)\b(?!\ any(?:thing|\ value)|\ a\ value)",
    r"""(?:실패|오류|에러|예외|타임아웃)
        (?:[가이]\ (?:[나날난]|발생|생기|있으)|\ ?(?:시(?!각|간)|발생|응답|[하한할했일인]|의\ 경우)|[는은]\ )""",
    r"초과\ ?(?:시|[하되]면|[한된]\ 경우)|한도를\ 넘|잘못(?:된|되면)|유효하지\ 않",
    r"찾지\ 못|없으면|없는\ 경우|없을\ 때|(?<!그렇지\ )않으면",
)
# Where the talk of a failure starts, if its clause also gives the normal result.
_JOINT = any_of(r",\ |\(|\ (?:or|and)\ |[며고되]\ |거나\ |또는\ ")
# In "true if it exists, false if it is missing", the failure is half of the shape.
_BOTH_OUTCOMES = any_of(TRUE_AND_FALSE)

_INPUT_CUE = rf"""(?:\b(?:takes|accepts?|expects?|requires?|needs|pass(?:ing)?|supply|specify|provide|submit
    |imports?|uploads?|call\ (?:it\ )?with|inputs?|args|arguments?|param(?:eter)?s?|must\ be
    |filter(?:ed|s)?\ (?:by|with|like|such)|(?:a|the)\ filter)\b(?![,:]\ ?{FIELD_TYPE})
    |\A(?:given|send|set|use)\b(?!\ back)|\bin:|\bmatch(?:es|ing)?\ (?:`|{OBJECT}))"""
_MORE_NAMES = rf"(?:(?:,?\ (?:and|or|to)\ |,\ |\ ?[와과및~]\ ?){NAME}){{0,5}}"
_INPUT = any_of(
    # From a word for the input to the next word for the result.
    rf"{_INPUT_CUE}(?:(?!{_RESULT_CUE}|,\ as\ |\ as\ an?\ (?:json|list|array)).)*+",
    rf"""(?:입력|인자|인수|매개\s?변수|파라미터|필터|요청)(?:\ ?(?:값|형식|예시?))?(?:[은는:]|으?로\ )
        (?:(?!{_RESULT_CUE}|[며고],?\ ).)*+""",
    # An argument that is named in passing: the given string; by id (int); between start and end, both dates.
    rf"\b(?:given|specified|provided|supplied)\ (?:(?:list|array)\ of\ )?(?:{SCALAR}|{OBJECT})",
    rf"\b(?:by|for|given)\ (?:[\w`]+\ ){{0,3}}`?\w{{0,30}}(?:id|name|code|key)`?\ \((?:an?\ )?{SCALAR}\)",
    rf"\b(?:by|for|from)\ (?:an?\ |its\ |the\ )?(?:{SCALAR}|{OBJECT})",
    rf"\b(?:for|between|from|within|using|matching|given|specified|provided|supplied)\ (?:the\ )?{CODE_NAME}"
    rf"(?:(?:,?\ (?:and|or|to)|,)\ {CODE_NAME}){{1,5}}",
    r"""\b(?:whose\ [^.,;:]{1,40}\ (?:given|provided)|passed(?:\ in)?|supplied|specified|entered)
        \ as\ (?:an?\ )?(?:(?:list|array)\ of\ )?\S++""",
    rf"""(?:{NAME}{_MORE_NAMES}|{OBJECT})\ ?(?:[와과]\ )?(?:같은\ |형[식태]의\ |등의\ )?
        (?:사이|범위|기간|구간|필터|조건|쿼리|질의|인자|파라미터|매개\s?변수|(?:값|필드)?에\ (?:해당|맞는))""",
    r"\b(?:query|search|connection|filter|format)\ strings?\b",
    rf"\b(?:query|filter|request|pattern)\ (?:such\ as|like)\ {OBJECT}",
    # Names that say how the result is ordered, or where it goes next.
    r"\b(?:(?:sorted|ordered|grouped)\ by|passed\ to)\ [^.;:]{0,60}?(?=[.;:]|,?\ (?:as|with|each)\b|$)",
    rf"""{NAME}{_MORE_NAMES}\ ?(?:필드|[컬칼]럼|키|값)?
        (?:[을를]?\ ?(?:순으로|기준으로)|으?로\ (?:정렬|필터|검색|조회|지정|그룹|거른|걸러|찾))""",
    r"\b(?:between|since|from)\ [^.;:]{0,60},\ both\ .*",
    rf"{KOREAN_SCALAR}\)?(?:에\ (?:해당|대한|맞는)|에서|[와과]\ 일치|[을를]\ (?:기준|사용|이용|검색|찾|분석))",
    # An argument with what it does: limit (int) caps; limit은 정수이며; true이면.
    rf"{NAME}\ \({SCALAR}[^()]{{0,30}}\)\ (?:caps|limits|sets|controls|selects|filters|specifies|must|defaults)\b",
    rf"{NAME}[은는]\ {KOREAN_SCALAR}이?[며고](?=,?\ [가-힣])",
    r"\b(?:true|false)`?(?:이?면|[일인]\ (?:때|경우)|로\ (?:설정|지정|하면))",
    # The arguments in a signature or in a call.
    rf"\b[a-z]\w*+\((?:[^()]{{0,200}}(?=\)\ ?(?:[-=]>|→|:))|[^()]{{0,60}}{OBJECT})",
)
# Where no result has been mentioned, these are things that the caller sends.
_INPUT_SUBJECT = any_of(
    r"(?:the\ )?(?:request|body|query|payload|config|options|criteria)\b\ ?(?:is|has|should|looks|body|:)"
)
# Korean: a verb that takes the input as its object. The clause up to here is about the input.
_KOREAN_INPUT_VERB = any_of(
    r"(?<!돌려)(?<!반환)(?:받아서?|받고|받으면|받으며)[,\ ]",
    r"(?:입력|지정|설정|업로드|요청|호출)(?:받|하[면고여세며]|[한합]|해)|전달(?:하면|받|해야|하세)",
    r"넘[기겨긴깁]|넣[으어는습]|(?<![가-힣])주면|보내면|올리면|[이여]어?야\ ",
    r"로\ [^,]{0,12}?(?:찾아|\ 정해|검색[해하]|조회[해하][여고서\ ])",
    # A first step with an object of its own: `질의(문자열)를 실행하고 행을 반환한다`.
    r"(?<!포함|구성|변환|계산|정리|.로)(?<=[가-힣])(?:하고|하여|해서|한\ [뒤후]),?\ (?=[^,]{0,30}[을를]\ |결과)",
)


def passages(text: str) -> dict[Topic, str]:
    """All that the text says on each topic, a sentence to a line."""
    said: dict[Topic, list[str]] = {"result": [], "aside": [], "other": []}
    for topic, sentence in _by_topic(_WRAP.sub(" ", text)):
        said[topic].append(sentence)
    return {topic: "\n".join(sentences) for topic, sentences in said.items()}


def _by_topic(text: str) -> Iterator[tuple[Topic, str]]:
    last: Topic = "other"  # The topic of the last sentence outside any block.
    is_block_open = has_body = False
    for line in text.split("\n"):
        if not line.strip():
            is_block_open = is_block_open and not has_body
        elif last != "other" and _is_subordinate(line, last, is_block_open):
            has_body = True
            yield last, _without_failures(line)
        else:
            for sentence in _SENTENCE_END.split(line.strip()):
                last, kept = _read_sentence(sentence, last)
                yield last, kept
            is_heading = _RESULT_HEADING.fullmatch(line.rstrip()) or _ASIDE_HEADING.fullmatch(line.rstrip())
            is_block_open, has_body = bool(is_heading or _OPENS_A_BLOCK.search(line)), False


def _is_subordinate(line: str, topic: Topic, is_block_open: bool) -> bool:
    """Whether the line takes its topic from the lines above it."""
    if _RESULT_HEADING.match(line):
        return False
    if _ITEM.match(line):
        return topic == "result" or is_block_open or not _RESULT.search(line)
    if _ASIDE_HEADING.match(line):
        return False
    return is_block_open and (topic == "result" or not _RESULT.search(line))


def _read_sentence(sentence: str, last: Topic) -> tuple[Topic, str]:
    """The sentence's topic, and the part of it that is on that topic."""
    if _ASIDE_HEADING.match(sentence):
        # `Input: an id; output: a float` goes on to the result, and `Error: returns a code` does not.
        rest = re.split(r"[;,/|] |(?=[-=]>|→)", sentence, maxsplit=1)[1:]
        if not (rest and (cue := _RESULT.search(rest[0]))):
            return "aside", ""
        sentence = rest[0][cue.start() :]
    normal = _without_failures(sentence)
    kept = _without_inputs(normal)
    if cue := _RESULT.search(kept):
        return "result", kept if _BACKWARD_CUE.search(kept) else kept[cue.start() :]
    # In Korean, one verb may serve both outcomes, and so be cut off with the failure.
    lost_its_verb = not kept.isascii() and _RESULT.search(sentence, len(normal))
    if lost_its_verb or _READING_VERB.search(kept):
        return "result", kept
    if kept != sentence:
        return ("other", kept) if normal != sentence and kept.strip() else ("aside", "")
    if last != "other" and _CONTINUATION.match(sentence):
        return last, sentence.replace(CALL_OBJECT, "")
    return ("aside", "") if _INPUT_SUBJECT.match(sentence) else ("other", sentence)


def _without_failures(sentence: str) -> str:
    if _BOTH_OUTCOMES.search(sentence) or not _FAILURE.search(sentence):
        return sentence
    return "; ".join(map(_before_the_failure, _CLAUSE_END.split(sentence))).strip("; ")


def _before_the_failure(clause: str) -> str:
    failure = _FAILURE.search(clause)
    if not failure:
        return clause
    joints = [joint.end() for joint in _JOINT.finditer(clause, 0, failure.end()) if joint.start() <= failure.start()]
    return clause[: joints[-1]] if joints else ""


def _without_inputs(sentence: str) -> str:
    clauses = []
    for clause in sentence.split("; "):
        result = _RESULT.search(clause)
        verbs = list(_KOREAN_INPUT_VERB.finditer(clause, 0, result.start() if result else len(clause)))
        clauses.append(_INPUT.sub("", clause[verbs[-1].end() :] if verbs else clause))
    return "; ".join(clauses)
