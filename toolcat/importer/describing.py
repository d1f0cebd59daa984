"""A drafted group's description: one sentence that says what each of its tools does, and to what."""

import re
from collections import defaultdict

from toolcat.importer.topics import COMMON_VERBS, VERBS, Outline, Phrase, name_words, stems
from toolcat.importer.vocabulary import Vocabulary
from toolcat.search.terms import STOP_WORDS, stem, terms
from toolcat.util.wording import series

_NO_VERB = "work with"
_VERB_ORDER = {verb: rank for rank, verb in enumerate(dict.fromkeys(COMMON_VERBS.values()))}
_VERBS_BY_FORM = {form: verb for verb in sorted(VERBS) for form in (verb + "s", verb + "es")} | {v: v for v in VERBS}
_PREAMBLE = re.compile(r"(?i)\A\W*(?:\[[^\]]*\]\s*)?(?:(?:use )?(?:this|a|the) (?:tool|command|function) (?:to |will )?)?")
_ASIDE = re.compile(r" ?\([^()]*\)")
_CLAUSE = re.compile(r"[A-Za-z]+(?:(?:,? | - |[-/'])[A-Za-z0-9]+(?![\w]))*", re.ASCII)
_QUALIFIER = re.compile(
    r",? (?:using|with|by|via|based|that|which|including|stored|when|if|so|such|without|optionally|like|as)\b.*"
)
_PADDING = re.compile(r"\b(?:specified|specific|given|provided|existing|detailed) ")
_LONGEST_CLAUSE = 9
_LINKS = STOP_WORDS - {"it", "them"}


def describe(source: str, tools: list[Outline], vocabulary: Vocabulary) -> str:
    """Such as "Use Okta to read, create and delete brands; and verify domains.". It is ASCII, as `check` asks."""
    verbs_of: dict[Phrase, set[str]] = defaultdict(set)
    written: dict[Phrase, Phrase] = {}
    quoted: dict[str, set[str]] = defaultdict(set)
    for tool in sorted(tools, key=lambda tool: tool.name):
        verb, rest = _opening_clause(tool)
        if rest and _is_cryptic(tool):
            quoted[verb].add(rest)
            continue
        topic = _topic(tool, vocabulary)
        if topic or tool.verbs:
            written.setdefault(stems(topic), topic)
            verbs_of[stems(topic)].update(COMMON_VERBS.get(word, word) for word in tool.verbs or [verb])

    topics_of: dict[Phrase, list[Phrase]] = defaultdict(list)
    alone = verbs_of.pop((), set())
    for key, verbs in sorted(verbs_of.items(), key=lambda item: (-len(item[1]), len(item[0]), item[0])):
        topics_of[_in_order(verbs)].append(written[key])
    clauses = [f"{_all(verbs)} {_all(_shortened(topics, vocabulary))}" for verbs, topics in topics_of.items()]
    if alone:
        clauses.insert(0, _all(_in_order(alone)))
    clauses += [f"{verb} {_all(sorted(quoted[verb]))}" for verb in sorted(quoted, key=_rank)]
    if not clauses:
        return f"Use the tools of {source}." if source else "Use the imported tools."
    sentence = _joined(clauses)
    return f"Use {source} to {sentence}." if source else f"{sentence[0].upper()}{sentence[1:]}."


def _all(items: list[str] | Phrase) -> str:
    return series(items, limit=len(items))


def _joined(clauses: list[str]) -> str:
    if len(clauses) == 1 or not any(" and " in clause or "," in clause for clause in clauses):
        return _all(clauses)
    return f"{'; '.join(clauses[:-1])}; and {clauses[-1]}"


def _rank(verb: str) -> tuple[int, str]:
    return _VERB_ORDER.get(verb, len(_VERB_ORDER)), verb


def _in_order(verbs: set[str]) -> Phrase:
    return tuple(sorted(verbs - {_NO_VERB} or verbs, key=_rank))


def _topic(tool: Outline, vocabulary: Vocabulary) -> Phrase:
    """The name less its verb, as in `users to groups`."""
    if not tool.topics:
        return ()
    phrase = vocabulary.plural(tool.topics[0])
    for link, topic in zip(tool.links[1:], tool.topics[1:], strict=True):
        phrase += (*link, *(topic if link in (("by",), ("per",)) else vocabulary.plural(topic)))
    # `convert_to_pdf` needs its preposition, and `jira_issue_get` has none.
    return (*tool.links[0], *phrase)


def _shortened(topics: list[Phrase], vocabulary: Vocabulary) -> list[str]:
    """`issue fields` and `issue types` become `issue fields and types`."""
    topics = sorted(topics, key=stems)
    result = []
    owner: Phrase = ()
    for before, topic in zip([(), *topics], topics, strict=False):
        is_sibling = len(topic) > 1 and topic[:-1] == before[:-1] and _LINKS.isdisjoint(topic)
        owner = topic[:-1] if is_sibling else ()
        result.append(" ".join(map(vocabulary.spelled, topic[len(owner) :])))
    return result


def _is_cryptic(tool: Outline) -> bool:
    """Whether a name such as `hset`, `sma`, `get` or `pg_ps` says too little to stand for its tool."""
    said = set(terms(tool.description[:300]))
    topic = [word for topic in tool.topics for word in topic]
    if not topic:
        return all(verb in COMMON_VERBS for verb in tool.verbs)
    if tool.verbs:
        return False
    return len(topic) == 1 or stem(topic[-1]) not in said or topic[-1].endswith(("ly", "ed"))


def _opening_clause(tool: Outline) -> tuple[str, str]:
    """The verb that a tool's description starts with, and the few words after it."""
    text = _ASIDE.sub("", _PREAMBLE.sub("", tool.summary)).replace("`", "")
    match = _CLAUSE.match(text)
    if not match or not text[match.end() : match.end() + 2].isascii():
        return _NO_VERB, ""
    first, *rest = _PADDING.sub("", _QUALIFIER.sub("", match[0])).replace(" - ", " ").split()
    verb = _VERBS_BY_FORM.get(first.lower().rstrip(","), _NO_VERB)
    if verb == _NO_VERB:
        rest.insert(0, first.lower() if first.istitle() else first)
    elif first.endswith(",") or rest[:1] in (["and"], ["or"]):
        verb, rest = " ".join([first.lower(), *rest[:2]]), rest[2:]
    if len(rest) > _LONGEST_CLAUSE:
        ends = [index for index in range(2, _LONGEST_CLAUSE + 1) if rest[index] in _LINKS - {"a", "an", "the", "all"}]
        rest = rest[: max(ends, default=_LONGEST_CLAUSE)]
    while rest and rest[-1].lower() in _LINKS:
        rest.pop()
    clause = " ".join(rest).rstrip(",")
    # An abbreviation is what a user may well ask for.
    unsaid = [word for topic in tool.topics for word in topic if stem(word) not in stems(name_words(f"{verb} {clause}"))]
    if clause and unsaid:
        clause += f" ({' '.join(word for topic in tool.topics for word in topic)})"
    return "read" if COMMON_VERBS.get(verb) == "read" else verb, clause
