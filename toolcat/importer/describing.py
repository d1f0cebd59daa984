"""A drafted group's description: one sentence that says what each of its tools does, and to what."""

import re
from collections import defaultdict
from collections.abc import Sequence

from toolcat.importer.topics import ARTICLES, COMMON_VERBS, VERBS, Outline, Phrase, common_start, name_words, stems
from toolcat.importer.vocabulary import Vocabulary
from toolcat.search.terms import STOP_WORDS, stem, terms
from toolcat.util.wording import series

_NO_VERB = "work with"
_VERB_ORDER = {verb: rank for rank, verb in enumerate(dict.fromkeys(COMMON_VERBS.values()))}
# In a name these are mostly nouns, but a description that starts with one means the verb.
_OPENING_VERBS = VERBS.union("display echo filter geocode help log map monitor provide report type".split())  # noqa: SIM905
_VERBS_BY_FORM = {verb + ending: verb for ending in ("es", "s", "") for verb in _OPENING_VERBS}
_USUAL = COMMON_VERBS | dict.fromkeys(("display", "provide", "return"), "get")

_PREAMBLE = re.compile(
    r"(?i)\A(?:\[[^\]]*\])?\W*(?:(?:use )?(?:this|a|the) (?:tool|command|function) (?:to |for )?)?"
    r"(?:(?:batch|bulk|force|perform) (?=" + "|".join(sorted(VERBS)) + "))?"
)
_ASIDE = re.compile(r" ?\([^()]*\)|`")
_CLAUSE = re.compile(r"[A-Za-z]+(?:(?:,? | - |[-/'.])[A-Za-z0-9]+\b)+", re.ASCII)
_QUALIFIER = re.compile(
    r",? (?:using|with|by|via|based|that|which|including|stored|when|so|such|without|optionally|like|as)\b.*"
    r"|, (?:this|it|then)\b.*"
)
_PADDING = re.compile(r"\b(?:(an?) )?(?:(?:specified|specific|given|provided|existing|very|detailed) )+(?=(\w))")
_SHORTEST_CLAUSE, _LONGEST_CLAUSE = 3, 9  # In words.
_LINKS = STOP_WORDS - {"it", "them"}


def describe(source: str, tools: list[Outline], vocabulary: Vocabulary) -> str:
    """Such as "Use Okta to get, create and delete brands; and verify domains." It is ASCII, as `check` asks."""
    verbs_of: dict[Phrase, set[str]] = defaultdict(set)
    written: dict[Phrase, Phrase] = {}
    quoted: dict[Phrase, set[str]] = defaultdict(set)
    plain = {_key(tool) for tool in tools if not _is_cryptic(tool, vocabulary)}
    if len(tools) == 1 and tools[0].prefix and vocabulary.spelled(" ".join(_words(tools[0]))).istitle():
        plain = set()  # `grafana_list` has only a product's name.
    said: set[str] = set()
    for tool in sorted(tools, key=lambda tool: tool.name):
        verb, rest = _opening_clause(tool)
        if rest and _key(tool) not in plain:
            quoted[(_USUAL.get(verb, verb),)].add(rest + _alias(tool, f"{verb} {rest}", said))
            said.update(_key(tool))
        elif tool.topics or tool.verbs:
            topic = _topic(tool, vocabulary)
            if not tool.verbs and topic[0] == verb:
                topic = topic[1:]
            written.setdefault(stems(topic), topic)
            verbs_of[stems(topic)].update(_USUAL.get(word, word) for word in tool.verbs or [verb])

    alone = verbs_of.pop((), set())
    topics_of: dict[Phrase, list[Phrase]] = defaultdict(list)
    for key, verbs in sorted(verbs_of.items(), key=lambda item: (-len(item[1]), len(item[0]), item[0])):
        topics_of[_in_order(verbs)].append(written[key])
    clauses = [
        f"{_all(verbs)} {_all([*_shortened(topics_of[verbs], vocabulary), *sorted(quoted[verbs])])}"
        for verbs in dict.fromkeys([*topics_of, *sorted(quoted, key=lambda verbs: _rank(verbs[0]))])
    ]
    if alone:
        clauses.append(_all(_in_order(alone)))
    if not clauses:
        return f"Use the tools of {source}." if source else "Use the imported tools."
    sentence = _joined(clauses)
    return f"Use {source} to {sentence}." if source else f"{sentence[0].upper()}{sentence[1:]}."


def _words(tool: Outline) -> Phrase:
    return tuple(word for topic in tool.topics for word in topic)


def _key(tool: Outline) -> Phrase:
    return stems(_words(tool))


def _alias(tool: Outline, clause: str, said: set[str]) -> str:
    """The words of its name that a clause lacks, since a user may well ask for `sma`."""
    own = [*(verb for verb in tool.verbs if verb not in _USUAL), *_words(tool)]
    known = {*said, *stems(name_words(clause)), *stems(name_words(clause.replace("-", "")))}
    unsaid = [word for word in own if stem(word) not in known]
    return f" ({' '.join(unsaid)})" if unsaid else ""


def _all(items: Sequence[str]) -> str:
    return series(items, limit=len(items))


def _joined(clauses: list[str]) -> str:
    if len(clauses) == 1 or not any(" and " in clause or "," in clause for clause in clauses):
        return _all(clauses)
    return f"{'; '.join(clauses[:-1])}; and {clauses[-1]}"


def _rank(verb: str) -> tuple[int, str]:
    return _VERB_ORDER.get(verb, len(_VERB_ORDER)), verb


def _in_order(verbs: set[str]) -> Phrase:
    if "post" in verbs and not verbs.isdisjoint(("get", "delete")):  # It is the HTTP method.
        verbs = verbs - {"post"} | {"create"}
    if "read" in verbs:
        verbs = verbs - {"get"}
    return tuple(sorted(verbs - {_NO_VERB} or verbs, key=_rank))


def _topic(tool: Outline, vocabulary: Vocabulary) -> Phrase:
    """The name less its verb, as in `users to groups`."""
    phrase: Phrase = ()
    for link, topic in zip(tool.links, tool.topics, strict=True):
        phrase += (*link, *(topic if link in (("by",), ("per",), ("as",)) else vocabulary.plural(topic)))
    return phrase


def _shortened(topics: list[Phrase], vocabulary: Vocabulary) -> list[str]:
    """`issue fields` and `issue types` become `issue fields and types`."""
    topics = sorted(topics, key=stems)
    owner = common_start([topic[:-1] for topic in topics])
    if any(not _LINKS.isdisjoint(topic) for topic in topics):
        owner = ()
    return [" ".join(map(vocabulary.spelled, topic)) for topic in (*topics[:1], *(t[len(owner) :] for t in topics[1:]))]


def _is_cryptic(tool: Outline, vocabulary: Vocabulary) -> bool:
    """Whether a name such as `hset`, `sma`, `close` or `ps_list` says too little to stand for its tool."""
    topic = vocabulary.expanded(_words(tool))
    if not topic or (len(topic) == 1 and not tool.verbs):
        return True
    said = {*terms(tool.description), *terms(tool.summary.replace("-", ""))}
    if tool.verbs:
        return said.isdisjoint(terms(" ".join(map(vocabulary.spelled, topic))))
    return said.isdisjoint(terms(vocabulary.spelled(topic[-1])))


def _opening_clause(tool: Outline) -> tuple[str, str]:
    """The verb that a tool's description starts with, and the few words after it."""
    text = _ASIDE.sub("", _PREAMBLE.sub("", tool.summary))
    match = _CLAUSE.match(text)
    if not match or match[0].isupper() or not text[match.end() : match.end() + 2].isascii():
        return _NO_VERB, ""
    first, *rest = _PADDING.sub(_article, _QUALIFIER.sub("", match[0])).replace(" - ", " ").split()
    first = first.partition("/")[0]  # As in "List/show".
    verb = _VERBS_BY_FORM.get(first.lower().rstrip(","), _NO_VERB)
    if verb == _NO_VERB and rest[:1] in (["a"], ["an"], ["the"], ["all"]):
        verb = re.sub(r"(?:(?<=ss|sh|ch)e|(?<=[^s]))s\Z", "", first.lower())
    elif verb == _NO_VERB:
        rest.insert(0, first.lower() if first.istitle() else first)
    elif first.endswith(",") or rest[:1] in (["and"], ["or"]):
        verb, rest = " ".join([verb + ("," if first.endswith(",") else ""), *rest[:2]]), rest[2:]
    return verb, _trimmed(rest)


def _article(padding: re.Match[str]) -> str:
    if not padding[1]:
        return ""
    return "an " if padding[2] in "aeio" else "a "


def _trimmed(clause: list[str]) -> str:
    """A long clause is cut before a preposition."""
    end = len(clause)
    if end > _LONGEST_CLAUSE:
        breaks = _LINKS - ARTICLES - {"all", "of", "and", "or"}
        end = max(
            (index for index in range(_SHORTEST_CLAUSE, _LONGEST_CLAUSE + 1) if clause[index] in breaks),
            default=_LONGEST_CLAUSE,
        )
    while end and clause[end - 1].lower() in _LINKS:
        end -= 1
    return re.sub(r"(?: and (?:returns?|get back)\b.*|,[^,]* it|,)\Z", "", " ".join(clause[:end]))
