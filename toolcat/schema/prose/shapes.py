"""The ways in which people write a shape. Naming what a result holds, such as "the name and price", is none."""

from toolcat.schema.prose.words import (
    BULLET,
    CODE_NAME,
    FIELD_TYPE,
    KOREAN_SCALAR,
    NAME,
    OBJECT,
    SAMPLE_OBJECT,
    SCALAR,
    TRUE_AND_FALSE,
    TYPED_OBJECT,
    any_of,
)

# The line that `signature` adds to a description, unless it has only `any` to show.
SIGNATURE = any_of(
    r"""^Returns\ JSON:\ (?:.*\ where\ \S+\ =\ )?(?:\[|\{str:\ |null\ \|\ ){0,20}+
        (?:"|\{["}]|\{str:|-?\d[\d.]*+(?!\ ?[a-z])|(?:str|int|float|bool|true|false)\b|null$)"""
)

_TYPE = rf"(?:{SCALAR}|\bnumbers?\b)"
_REMARK = r"(?:\ ?\([^()\n]{0,60}\))?"
_AND = rf"{_REMARK}(?:\ ?[,/·|]\ ?(?:and\ )?|\ and\ |\ ?[와과및]\ )"
_NAMES = rf"(?:{NAME}{_AND}{NAME})"
_FIELDS = r"(?:fields?|keys?|columns?|propert(?:y|ies)|attributes|headers?)"
# A bare word that could be a field's name.
_WORD = rf"""(?!(?:the|an?|its|their|all|other|various|relevant|several|some|many|more|of|for|that|which|from|in|to
    |and|or|are|is|with|as|such|like|depend\w*|vary|you|requested|selected|custom|additional|following|these|same
    |required|optional|including)\b){NAME}"""
_LOWER_NAME = rf"""(?=[`"']?(?-i:[a-z_])){NAME}"""
_FIELD_LINE = rf"(?:\ ?(?:{BULLET}\ )?{_LOWER_NAME}(?::|\ [:(]|\ [-—–]\ )|\ ?{BULLET}\ {_LOWER_NAME}$)"
_QUOTED = r"""(?:"[^"\n]{1,40}"|'[^'\n]{1,40}'|`[^`\n]{1,40}`)"""
_VALUE = rf"(?:{_QUOTED}|-?\b\d[\d.]{{0,20}}+|(?-i:\b[A-Z_]{{2,}}+\b))"
# What comes just before the thing that is returned: "returns only a", "as an", ": ".
_LEAD = r"""(?:\b(?:as|returns?|is|are|be|yields?|gives?|back|outputs?|emits?|produces?|prints?|get|receive
    |(?:responds?|repl(?:y|ies)|answers?|resolves)(?:\ with|\ to)?)\ |:\ ?|[>→]\ ?|^\W{0,3})
    (?:(?:just|only|simply|always|either)\ )?(?:an?\ |the\ |its\ |their\ |one\ )?"""

_GENERIC_TYPE = rf"""(?:
    \b(?:list|set|tuple|array|sequence|iterable|promise|optional|vec)\ ?[\[<]\ ?{_TYPE}  # list[str]
    |\b(?:dict|record|map|mapping)\ ?[\[<]\w+,\ ?(?:\w+[\[<])?{_TYPE}  # dict[str, float]
    |{_TYPE}\[\]|(?<!\w)\[\ ?{_TYPE}\ ?[\],]  # string[] or [str]
)"""
# price (number), price: float, | price | number |
_TYPED_FIELD = rf"""[\w가-힣`"'?]\ ?(?:[(:|]\ ?|\ [-—–]\ )(?:an?\ |optional\ |nullable\ )?{FIELD_TYPE}
    (?!\ of\b|:\ (?:an?\ )?json)"""
_DELIMITED = r"""\bone\ (?:[\w-]+\ ){0,4}(?:per|on\ each|to\ a)\ line
    |\b(?:newline|comma|tab|space|pipe)[-\ ](?:separated|delimited)\b(?!\ (?:values|file|data))
    |\b(?:separated|delimited|joined)\ (?:by|with)\ (?:an?\ )?(?:new\ ?line|comma|tab|space)
    |(?:한\ ?줄에|줄마다|줄당).{0,20}(?:하나|한\ ?개|씩)
    |(?:줄\ ?바꿈|개행|쉼표|콤마|탭|공백)\ ?(?:문자)?으?로\ (?:구분|이어|연결)"""

_SCALARS = (
    # Any mention of a scalar type, since talk of the input is gone. A JSON string only hides a shape.
    rf"""(?<!json\ )(?<!json-)(?<!json-encoded\ )(?<!json-formatted\ )(?<!serialized\ )(?<![\[<])(?<!-){SCALAR}
        (?!\ (?:of|containing|with|in)\ (?:the\ )?json|:?\ (?:an?\ )?json)""",
    rf"\bjson\ (?!string){SCALAR}",
    # as a number, but not: the number of shares
    rf"{_LEAD}(?<!the\ )(?:[\w-]+\ (?<!the\ )(?=number\ ?(?:[.,:(]|between|from|$)))?(?:numbers?|numeric)\b(?!\ of\b)",
    # the balance, a number such as 3.5
    rf",\ (?:(?:an?|both|all|each)\ {_TYPE}(?!\ of\b)|{_TYPE}\ ?(?:[.)]|$))",
    # an array of strings; maps each code to a float
    rf"\b(?:list|array|set|tuple|pair|sequence)s?\ of\ (?:[\w-]+\ ){{0,3}}(?:{_TYPE}(?!\ of\b)|iso\b)",
    rf"\b(?:map\w*|dict\w*|keyed)\b.{{0,80}}\b(?:to|values?\ (?:are|is))\ (?:[\w-]+\ ){{0,2}}{_TYPE}(?!\ of\b)",
    # Text is its own shape, and so is a value in a standard notation.
    r"\b(?:plain|raw|utf-8|human-readable)[-\ ]?text\b",
    rf"(?:{_LEAD}|\bin\ )(?:(?:raw|clean|plain|rendered)\ )?(?:markdown|html|text(?=[.,;]|$|\ summary)|unified\ diff)",
    r"\b(?:iso[-\ ]?8601|rfc\ ?3339|(?:unix|epoch)\ (?:time|second|milli)|(?:as|in)\ `?yyyy|dates\ \(yyyy)",
    # returns nothing; does not return anything
    r"\breturns?:?\s{1,3}(?:nothing|anything|none|void|null|(?:no|a|any)\ (?:value|content|output))\ ?(?:[.;]|$)",
    r"->\ ?(?:none|void)\b",
    # returns true if it exists; returns "ok"; yes or no
    rf"\breturns?:?\s{{1,3}}(?:`?true`?|{_QUOTED}|[01]\b)\ ?(?:[.;]|(?:if|when|on|once)\b|$)",
    r"\byes\ ?(?:/|or)\ ?no\b",
    # "up" or "down", but not: JSON or CSV
    rf"""(?:{_LEAD}|one\ of:?\ ){_VALUE}(?:\ (?:if|when|for)\ [^,\n]{{1,40}})?(?:,\ |,?\ or\ |\ ?\|\ ?)
        (?![A-Z]{{3,4}}\b){_VALUE}""",
    rf"{_QUOTED}(?:,?\ or\ |\ ?\|\ ?|\ 또는\ |이?나\ ){_QUOTED}",
    rf"\bone\ of:?\ {_WORD}(?:,|\ or|\ ?\|)\ ?{NAME}",
    # ["main", "dev"]
    rf"""\[\ ?(?=["'\d]){_VALUE}\ ?[,\]]""",
)
_NAMED_FIELDS = (
    # the columns date, open; name and hours fields; a "holidays" array
    rf"""\b{_FIELDS}(?:\ (?:are|is|include|named)|\ ?[:=(])?\s{{0,3}}(?:{BULLET}\ )?
        (?:{_WORD}{_AND}{NAME}|{CODE_NAME})""",
    rf"(?:{_WORD}{_AND}{_WORD}|{CODE_NAME}){_REMARK}\ {_FIELDS}\b|{_QUOTED}\ (?:array|list)\b",
    rf"{_WORD}\ (?:field|key|필드){_AND}(?:an?\ )?{_WORD}\ (?:field|key|필드)",
    # order_id and created_at; order_id, status, eta
    rf"(?<!\ by\ )(?:{CODE_NAME}{_AND}(?:{CODE_NAME}|{_NAMES})|{_NAMES}{_AND}{CODE_NAME})",
    # objects with id and title. After a word for a structure, bare words are its fields.
    rf"""\b(?:json|objects?|dicts?|dictionar(?:y|ies)|csv|tsv|tuples?|each|every)\b[^.\n]{{0,50}}?
        (?:\b(?:with|has|have|having|contain(?:s|ing)?|includ(?:es|ing)|holds?):?|:)\ (?:an?\ )?
        (?:{_WORD}{_AND}(?:an?\ )?{_WORD}{_REMARK}(?:[,.;]|\ and\b|\ {_FIELDS}|$)|{CODE_NAME})""",
    # user objects (id, name); an object where `total` is the count; <id> and <title>
    rf"(?:\b(?:json|objects?|dicts?|records?|rows?|csv|tuples?)|객체|레코드|딕셔너리|튜플|행)\ ?\({_WORD}{_AND}{NAME}",
    rf"(?:\b(?:json|objects?|dicts?|dictionary)\b|객체|딕셔너리)[^.\n]{{0,30}}?(?<!\ by\ )(?<!\ the\ ){CODE_NAME}",
    r"<\w++/?>[^\n]{0,40}</?\w++>",
    # date,open,close; [time, value]; a (latitude, longitude) pair
    rf"\b\w++,\w++,\w|(?<!\w)\[\ ?{_NAMES}",
    rf"\({_NAMES}[^()\n]{{0,80}}\)\ ?(?:tuple|pair|triple|row|튜플|쌍)|(?:tuples?|pairs?|list)(?:\ of)?:?\ \({_NAMES}",
    # A list or a table with a field on each line.
    rf"^{_FIELD_LINE}.*+\n{_FIELD_LINE}|^\ ?{BULLET}\ {CODE_NAME}\ ?[:(]|^\ ?\|\ ?:?---",
)

_KOREAN_FIELDS = r"(?:필드|(?<![가-힣])[키열](?=[을를이가은는로와과:\ ])|[컬칼]럼|속성|프로퍼티|헤더)"
_KOREAN_RETURNS = r"(?:반환|리턴|돌려|출력|응답)"
_KOREAN = (
    # Any mention of a scalar type, as in English. 실수로 also means "by mistake", and 소수 "a minority".
    rf"""(?<!json\ )(?<!json)(?<!json\ 형식의\ )(?!실수로\ [가-힣]{{1,4}}[한된운진낸]\ |소수[의\ ]|정수[기장])
        (?:{KOREAN_SCALAR}|마크다운|평문|(?:일반|순수|플레인)\ 텍스트|\b(?:number|markdown|html)[`)]?\ ?[가-힣])""",
    # 텍스트로; YYYY-MM-DD 형식으로
    r"텍스트(?:\ 형[식태])?으?로|yyyy[-\w:\ ]{0,20}\ 형[식태](?:으?로|의?\ 날짜[의\ ])",
    # 반환값 없음; true를 반환
    rf"(?:반환|리턴)\ ?값[은이:]?\ ?없|아무것도\ {_KOREAN_RETURNS}|(?:\btrue`?|{_QUOTED})[을를]?\ {_KOREAN_RETURNS}",
    # "open" 또는 "closed"; 있으면 1, 없으면 0
    rf"{_VALUE}(?:,\ |\ 또는\ |이?나\ |\ ?[|/]\ ?){_VALUE}[^.\n]{{0,40}}(?:중\ 하나|[을를]\ {_KOREAN_RETURNS})",
    rf"{_NAMES}\ 중\ 하나|면\ {_VALUE}.{{0,40}}면\ {_VALUE}",
    # min, max 두 필드; 필드: id, name; 일자, 종가 컬럼
    rf"(?:{_NAMES}|{CODE_NAME}){_REMARK}(?:\ ?[가-힣\d]{{1,3}}(?:\ ?(?:개|가지)의?)?)?\ ?{_KOREAN_FIELDS}",
    rf"{_KOREAN_FIELDS}(?:[는은이가:]|로는|\ 목록:|\ 구성:)?\s{{0,3}}{_NAMES}",
    rf"[가-힣],\ [가-힣]{{1,10}}\ {_KOREAN_FIELDS}",
    # id와 label을 가진다. In Korean prose, a list of English words is a list of names.
    rf"""{_LOWER_NAME}{_AND}{NAME}{_REMARK}\ ?
        (?:[을를이가]\ (?:포함|담|가[진지집]|갖|반환|돌려|들어|있)|으?로\ (?:구성|이루어)|순서)""",
    # 이름(name), 부서(team); [시각, 값]
    rf"[가-힣]\({NAME}\)(?:{_AND}|\n\ ?{BULLET})[가-힣\ ]{{1,12}}\({NAME}\)",
    r"\[[가-힣\ ]{1,12},[가-힣,\ ]{1,60}\]|\([가-힣\ ]{1,12},[가-힣,\ ]{1,60}\)\ ?(?:튜플|쌍|형태|순서)",
)

OF_A_RESULT = any_of(
    OBJECT, _GENERIC_TYPE, _TYPED_FIELD, TRUE_AND_FALSE, _DELIMITED, *_SCALARS, *_NAMED_FIELDS, *_KOREAN
)

# What is the result even in a sentence with no word for one.
UNANNOUNCED = any_of(
    TYPED_OBJECT,
    _DELIMITED,
    # JSON {temp, wind}; {sku, qty} objects
    rf"(?:\b(?:json|objects?|array\ of|list\ of|form|shape|as)|형[식태]|구조)\W{{0,3}}{SAMPLE_OBJECT}",
    rf"{SAMPLE_OBJECT}\]?\ (?:objects|배열|목록|리스트)",
    # True if it exists; whether it exists, as a boolean
    r"^`?true`?\ (?:if|when)\b|면\ (?:true|참).{0,60}(?:false|거짓)",
    rf"(?:whether|여부).{{0,80}}(?:{TRUE_AND_FALSE}|{SCALAR})",
    # Open PR count, integer
    rf"(?:^|,\ |\bas\ |\ \()(?:an?\ )?(?:{SCALAR}|{KOREAN_SCALAR})\)?\.?\Z",
    # A sentence that is only a type or a list of fields.
    rf"^(?:{_GENERIC_TYPE}|(?:an?\ )?(?:json\ )?(?:array|list)\ of\ {SCALAR})",
    rf"^(?:{_FIELDS}|{_KOREAN_FIELDS}):\ {_NAMES}|\b(?:csv|tsv)[:(\ ]{{1,3}}\w++,\ ?\w++,",
)

# "Returns" in the most used other languages. It tells a sample of the result from a sample of the input.
_FOREIGN_RETURNS = r"""(?:返回|返[すしり却]|戻り値|出力|输出|輸出|[Вв]озвращает|trả\ về
    |\b(?:devuelve|retorna|renvoie|retourne|restituisce|gibt|liefert|geeft|zwraca|mengembalikan)\b)"""
IN_ANY_LANGUAGE = any_of(
    TYPED_OBJECT,
    _GENERIC_TYPE,
    rf"{_FOREIGN_RETURNS}[^.。]{{0,80}}(?:{SAMPLE_OBJECT}|{_TYPED_FIELD}|{TRUE_AND_FALSE})",
    rf"{SAMPLE_OBJECT}[^.。、]{{0,12}}返",
)
