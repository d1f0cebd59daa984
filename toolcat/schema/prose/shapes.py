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
    TYPED_OBJECT,
    any_of,
)

# The line that `signature` adds to a description, unless it has only `any` to show.
SIGNATURE = any_of(
    r"""^Returns\ JSON:\ (?:.*\ where\ \S+\ =\ )?(?:\[|\{str:\ |null\ \|\ ){0,20}+
        (?:"|\{["}]|\{str:|-?\d[\d.]*+(?!\ ?[a-z])|(?:str|int|float|bool|true|false)\b|null$)"""
)

_GENERIC_TYPE = rf"""
    \b(?:list|set|tuple|array|sequence|iterable|promise|optional|vec)\ ?[\[<]\ ?(?:{SCALAR}|number)  # list[str]
    |\b(?:dict|record|map|mapping)\ ?[\[<]\w+,\ ?(?:\w+[\[<])?(?:{SCALAR}|number)  # dict[str, float]
    |(?:{SCALAR}|\bnumber)\[\]|(?<!\w)\[\ ?(?:{SCALAR}|number)\ ?[\],]"""
_TYPED_FIELD = rf"""[\w가-힣`"'?]\ ?(?:\(\ ?|:\ ?|\|\ ?|\ [-—–]\ )(?:an?\ |optional\ |nullable\ )?{FIELD_TYPE}(?!\ of\b)"""
_BOOLEAN = r"""\btrue\b.{0,120}\bfalse\b|\bfalse\b.{0,120}\btrue\b|\byes\ ?(?:/|or)\ ?no\b|참.{0,60}거짓"""
_ONE_PER_LINE = r"""\bone\ (?:[\w-]+\ ){0,4}(?:per|on\ each|to\ a)\ line|\b(?:newline|comma|tab|space|pipe)[-\ ](?:separated|delimited)
    \ (?!values|file|data)|\b(?:separated|delimited|joined)\ (?:by|with)\ (?:an?\ )?(?:new\ ?line|comma|tab|space)
    |(?:한\ ?줄에|줄마다|줄당).{0,20}(?:하나|한\ ?개|씩)|(?:줄\ ?바꿈|개행|쉼표|콤마|탭|공백)\ ?(?:문자)?으?로\ (?:구분|이어|연결)"""

_ASIDE = r"(?:\ ?\([^()\n]{0,60}\))?"
_AND = r"(?:\ ?[,/·|]\ ?(?:and\ )?|\ and\ |\ ?[와과및]\ )"
_NAMES = rf"(?:{NAME}{_ASIDE}{_AND}{NAME})"
_FIELDS = r"(?:fields?|keys?|columns?|propert(?:y|ies)|attributes|headers?)"
_KOREAN_FIELDS = r"(?:필드|(?<![가-힣])[키열](?=[을를이가은는로와과:\ ])|[컬칼]럼|속성|프로퍼티|헤더)"
_NOT_A_NAME = r"""(?!(?:the|a|an|its|their|all|other|various|relevant|several|some|many|more|of|for|that|which|from|in|to|and|or
    |are|is|with|as|such|like|depend\w*|vary|you|requested|selected|custom|additional|following|these|same)\b)"""
_VALUE = r"""(?:"[^"\n]{1,40}"|'[^'\n]{1,40}'|`[^`\n]{1,40}`|-?\b\d[\d.]{0,20}+|(?-i:\b[A-Z_]{2,}+\b))"""
_ANNOUNCER = r"""(?:\b(?:as|returns?|is|are|be|yields?|gives?|back|outputs?|emits?|produces?|prints?|get|receive
    |(?:responds?|repl(?:y|ies)|answers?|resolves)\ (?:with|to))\ |:\ ?|[>→]\ ?|^\W{0,3})"""
_JUST = r"(?:(?:just|only|simply|always|either)\ )?(?:an?\ |the\ |one\ )?"

_SCALARS = (
    # A scalar type as a noun. "A JSON string" hides a shape, and "the connection string" is a thing.
    rf"""{_ANNOUNCER}{_JUST}(?:(?!json|serial|encoded|string|of\b|for\b|with\b|in\b)[\w`.-]++,?\ ){{0,3}}`?{SCALAR}
        (?!\ (?:of|containing|with|in)\ (?:the\ )?json|\ json)""",
    rf"\bjson\ (?!string){SCALAR}",
    rf"{_ANNOUNCER}(?:an?\ (?:[\w-]+\ )?|json\ )?(?:numbers?|numeric)\b(?!\ of\b)",
    rf",\ (?:an?\ )?(?:{SCALAR}|number)\ ?(?:[.,)]|$)",
    rf"\b(?:list|array|set|tuple|pair|sequence)s?\ of\ (?:[\w-]+\ ){{0,3}}(?:{SCALAR}|numbers)",
    rf"\b(?:map\w*|dict\w*|keyed)\b.{{0,80}}\b(?:to|values?\ (?:are|is))\ (?:[\w-]+\ ){{0,2}}(?:{SCALAR}|numbers?\b(?!\ of))",
    # Text is its own shape, and so is a value in a standard notation.
    r"\b(?:plain|raw|utf-8)[-\ ]?text\b",
    rf"(?:{_ANNOUNCER}|\bin\ ){_JUST}(?:(?:raw|clean|plain|rendered)\ )?(?:markdown|html|text(?=[.,;]|$)|unified\ diff)",
    r"\b(?:iso[-\ ]?8601|rfc\ ?3339|(?:unix|epoch)\ (?:time|second|milli)|(?:as|in)\ `?yyyy)",
    r"\breturns?:?\s{1,3}(?:nothing|none|void|null|no\ (?:value|content|output))\ ?(?:[.;]|$)|->\ ?(?:none|void)\b",
    r"\b(?:returns?|true:)\ `?true`?\ (?:if|when|on)\b",
    # A fixed set of values, or a sample.
    rf"(?:{_ANNOUNCER}{_JUST}|one\ of:?\ ){_VALUE}(?:\ (?:if|when|for)\ [^,\n]{{1,40}})?(?:,\ |,?\ or\ |\ ?\|\ ?)(?![A-Z]{{3,4}}\b){_VALUE}",
    rf"\bone\ of:?\ {_NOT_A_NAME}{NAME}(?:,|\ or|\ ?\|)\ ?{NAME}",
    rf"""\breturns?\ ["'`][\w\ ]{{1,20}}["'`]\ ?(?:[.;]|on\ success|$)|\[\ ?{_VALUE}\ ?[,\]]""",
)
_NAMED_FIELDS = (
    rf"\b{_FIELDS}(?:\ (?:are|is|include|named)|\ ?[:=(])?\s{{0,3}}(?:{BULLET}\ )?{_NOT_A_NAME}(?:{_NAMES}|{CODE_NAME})",
    rf"(?:{_NOT_A_NAME}{NAME}{_ASIDE}{_AND}{_NOT_A_NAME}{NAME}|{CODE_NAME}){_ASIDE}\ {_FIELDS}\b",
    rf"{CODE_NAME}{_ASIDE}(?:{_AND}{NAME}{_ASIDE}){{0,5}}{_AND}{CODE_NAME}",
    rf"{CODE_NAME}{_ASIDE}{_AND}{NAME}{_ASIDE}{_AND}{NAME}|{_NAMES}{_ASIDE}{_AND}{CODE_NAME}",
    # After a word for a structure, bare words are its fields.
    rf"""\b(?:json|objects?|dicts?|dictionar(?:y|ies)|csv|tsv|tuples?|each(?:\ \w+)?|every\ \w+)\b[^.\n]{{0,40}}?
        (?:\b(?:with|has|have|having|contain(?:s|ing)?|includ(?:es|ing)|holds?):?|:)\ (?:an?\ (?=\w+,))?
        (?:{_NOT_A_NAME}{NAME}{_ASIDE}{_AND}{_NOT_A_NAME}{NAME}{_ASIDE}(?:[,.;]|\ and\b|$)|(?:an?\ )?{CODE_NAME})""",
    rf"\b\w++,\w++,\w|\[\ ?{_NAMES}|\({_NAMES}[^()\n]{{0,80}}\)\ ?(?:tuple|pair|triple|row|튜플|쌍)|(?:tuples?|pairs?|list)(?:\ of)?:?\ \({_NAMES}",
    # A list or a table with a field on each line.
    rf"""^\ ?(?:{BULLET}\ )?[`"']?(?-i:[a-z_])[\w.\[\]]*+[`"']?(?:\ ?[:(]|\ [-—–]\ |$).*+\n
        \ ?(?:{BULLET}\ )?[`"']?(?-i:[a-z_])[\w.\[\]]*+[`"']?(?:\ ?[:(]|\ [-—–]\ |$)""",
    rf"^\ ?{BULLET}\ {CODE_NAME}\ ?[:(]|^\ ?\|\ ?:?---",
)
_KOREAN = (
    # A type that the sentence gives as the result, and not one that it only mentions: `정수로`, `문자열 배열`.
    rf"""(?<!json\ )(?<!json)(?<!json\ 형식의\ )(?:{KOREAN_SCALAR}|{SCALAR}|\bnumber|마크다운|markdown|\bhtml|평문|(?:일반|순수|플레인)\ 텍스트)
        [`)]?{_ASIDE}(?:\ ?(?:값|형식|형태|타입|자료형|형|하나|한\ 개))?
        (?:으?로|[을를만]?\ (?:그대로\ )?(?:반환|리턴|돌려|출력|응답)|이?다|입니다|이?[며고]|임|이?[에예]요|[이가]\ (?:반환|리턴|돌아|나[온옵])
        |들?의?\ ?(?:배열|리스트|목록|튜플)|\ ?[.,]|$)""",
    r"텍스트(?:\ 형[식태])?으?로|(?:반환|리턴)\ ?값[은이:]?\ ?없|아무것도\ (?:반환|리턴|돌려주)|yyyy[-\w:\ ]{0,20}\ 형[식태]으?로",
    r"\btrue`?[을를]?\ (?:반환|리턴|돌려)",
    rf"{_VALUE}(?:,\ |\ 또는\ |이?나\ |\ ?[|/]\ ?){_VALUE}[^.\n]{{0,40}}(?:중\ 하나|[을를]\ (?:반환|리턴|돌려))|{_NAMES}\ 중\ 하나",
    rf"면\ {_VALUE}.{{0,40}}면\ {_VALUE}",
    # Fields by name. In Korean prose, a list of English words is a list of names.
    rf"(?:{_NAMES}|{CODE_NAME}){_ASIDE}(?:\ ?[가-힣]{{1,3}}\ 개의)?\ ?{_KOREAN_FIELDS}",
    rf"{_KOREAN_FIELDS}(?:[는은:]|로는|\ 목록:|\ 구성:)?\s{{0,3}}{_NAMES}",
    rf"(?-i:(?=[a-z`])){_NAMES}{_ASIDE}\ ?(?:[을를이가]\ (?:포함|담|가[진지집]|갖|반환|돌려|들어|있)|으?로\ (?:구성|이루어)|순서)",
    rf"[가-힣],\ [가-힣]{{1,10}}\ {_KOREAN_FIELDS}",
    rf"[가-힣]\({NAME}\){_AND}[가-힣\ ]{{1,12}}\({NAME}\)",
)

OF_A_RESULT = any_of(OBJECT, _GENERIC_TYPE, _TYPED_FIELD, _BOOLEAN, _ONE_PER_LINE, *_SCALARS, *_NAMED_FIELDS, *_KOREAN)

# What is the result even in a sentence with no word for one.
UNANNOUNCED = any_of(
    TYPED_OBJECT,
    rf"(?:json|objects?|array\ of|list\ of|형[식태]|구조)\W{{0,3}}{SAMPLE_OBJECT}|{SAMPLE_OBJECT}\]?\ (?:objects|배열|목록|리스트)",
    rf"^(?:{_GENERIC_TYPE}\n)",
    rf"^`?true`?\ (?:if|when)\b|면\ (?:true|참).{{0,60}}(?:false|거짓)|(?:whether|여부).{{0,80}}(?:{_BOOLEAN}|{SCALAR})",
    rf"(?:,\ |\bas\ |\ \()(?:an?\ )?(?:{SCALAR}|{KOREAN_SCALAR})\)?\.?\Z",
    rf"^(?:an?\ )?(?:json\ )?(?:array|list)\ of\ {SCALAR}|\b(?:csv|tsv)\W{{1,3}}\w++,\ ?\w++,",
    rf"^{_FIELDS}:\ {_NAMES}|^{_KOREAN_FIELDS}:\ {_NAMES}",
    _ONE_PER_LINE,
)

# "Returns" in the most used other languages. It tells a sample of the result from a sample of the input.
_FOREIGN_RETURNS = r"""(?:返回|返[すしり却]|戻り値|出力|输出|輸出|[Вв]озвращает|trả\ về
    |\b(?:devuelve|retorna|renvoie|retourne|restituisce|gibt|liefert|geeft|zwraca|mengembalikan)\b)"""
IN_ANY_LANGUAGE = any_of(
    TYPED_OBJECT,
    _GENERIC_TYPE,
    rf"{_FOREIGN_RETURNS}[^.。]{{0,80}}(?:{SAMPLE_OBJECT}|{_TYPED_FIELD}|{_BOOLEAN})|{SAMPLE_OBJECT}[^.。、]{{0,12}}返",
)
