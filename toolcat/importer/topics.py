"""What a tool does, and to what, read from its name and the start of its description."""

import re
from itertools import groupby, takewhile

from msgspec import Struct
from msgspec.structs import replace

from toolcat.search.terms import STOP_WORDS, stem
from toolcat.util.data import JsonObject, as_object, as_text

Phrase = tuple[str, ...]

# Verbs that go with any topic, under the word that a drafted description has for them.
_SYNONYMS = {
    "get": "get list fetch retrieve show view describe lookup load",
    "read": "read",
    "search": "search",
    "find": "find",
    "create": "create new",
    "add": "add",
    "update": "update edit modify patch put",
    "set": "set",
    "write": "write",
    "manage": "manage",
    "delete": "delete del destroy",
    "remove": "remove",
}
COMMON_VERBS = {verb: usual for usual, verbs in _SYNONYMS.items() for verb in verbs.split()}
VERBS = frozenset(COMMON_VERBS) | frozenset(
    """abort accept acknowledge activate aggregate analyze append apply approve archive ask assert assign attach
    authenticate book boot browse build calculate call cancel capture change check clean clear click clone close commit
    cleanup collect enumerate explore overwrite peek predict rerank scroll simulate suggest
    compare complete compute configure confirm connect convert copy count crawl customize deactivate deploy detach
    detect diagnose disable disconnect discover dismiss display download drag drop enable end estimate evaluate exec
    execute expect explain export extract fill fork format generate give go grant handle hover import insert inspect
    install interact invite invoke kill launch link lock make mark merge move navigate open optimize parse pause perform
    play poll populate post press promote protect publish purge push query rebase recognize recommend reconnect record
    recover refresh register reject rename reopen reorder reparse replace reply reprioritize request rerun reset resize
    resolve restart restore resume retry return revoke run save scale scan scrape select send share star start stop
    store submit subscribe summarize switch sync synthesize take terminate test toggle transfer transition translate
    trigger unarchive unassign uninstall unlink unlock unmerge unpause unprotect unpublish unresolve unstar unsubscribe
    upgrade upload upsert use validate verify wait""".split()  # noqa: SIM905
)
_MOSTLY_NOUNS = frozenset({"build", "change", "commit", "link", "record", "request", "test"})
ARTICLES = frozenset({"a", "an", "the"})
# They stand before a verb, and are neither the verb nor a topic.
_MANNERS = frozenset({"batch", "bulk", "auto", "force", "confirm"})
VAGUE = frozenset("all api available batch detail details info mcp more multiple tool tools".split())  # noqa: SIM905
_JOINERS = (STOP_WORDS | {"via", "per"}) - VAGUE - ARTICLES
_PARTICLES = frozenset({"in", "on", "off", "out", "up"})
_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]?[a-z][a-z0-9]*|[A-Z][A-Z0-9]*(?![a-z])")
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|\n\s*\n|\n\s*[-*A-Z]|\u3002")
_MODIFIERS = frozenset(
    """between complex current custom default different digital global historical latest local many
    multiple new one pending real recent simple sign single sub through visible""".split()  # noqa: SIM905
)
_MOST_PREFIXES = 3
_LONGEST_SUMMARY, _LONGEST_DESCRIPTION = 300, 600


class Outline(Struct, frozen=True):
    """`jira_add_user_to_group`, of a source whose names all start with `jira`, has `add`, `user` and `group`."""

    name: str
    prefixes: Phrase  # The words before its verb. With no verb, all but the last.
    verbs: Phrase
    topics: tuple[Phrase, ...]
    links: tuple[Phrase, ...]  # The prepositions before each topic.
    summary: str  # The first sentence of its description.
    description: str  # Only its start.
    arguments: tuple[str, ...]

    @property
    def prefix(self) -> str:
        return self.prefixes[0] if self.prefixes else ""


def name_words(text: str) -> Phrase:
    """ASCII words in small letters. Unlike search terms, they keep the prepositions between topics."""
    return tuple(word.lower() for word in _WORD.findall(text))


def stems(phrase: Phrase) -> Phrase:
    return tuple(map(stem, phrase))


def common_start(phrases: list[Phrase]) -> Phrase:
    columns = takewhile(lambda column: len(set(column)) == 1, zip(*phrases, strict=False))
    return tuple(column[0] for column in columns)


def is_modifier(word: str) -> bool:
    """Whether it is an adjective or the like, which can neither be counted nor end a title."""
    return word in _MODIFIERS or bool(re.search(r"..(?:[^e]ed|ing|[^pb]ly)\Z", word))


def outline(name: str, tool: JsonObject, product: Phrase) -> Outline:
    """`product` is what most of the source's names start with."""
    parts = name_words(name)
    if parts[: len(product)] == product:
        parts = parts[len(product) :]
    if parts[:1] in (("get",), ("post",)) and parts[-1] in ("get", "search") and len(parts) > 1:
        parts = parts[1:]  # In `post_search`, the first is only the HTTP method.
    description = as_text(tool.get("description")).strip()[:_LONGEST_DESCRIPTION]
    summary = _SENTENCE_END.split(description[:_LONGEST_SUMMARY], maxsplit=1)[0]
    start, end = _verb_span(parts, name_words(summary)[:2])
    verbs = parts[start:end] if end - start == 1 else tuple(word for word in parts[start:end] if word in VERBS)
    if len(verbs) > 1:
        verbs = tuple(verb for verb in verbs if verb not in _MANNERS)
    prefixes = (parts[:start] if verbs else parts[:-1])[:_MOST_PREFIXES]
    arguments = tuple(sorted(map(str, as_object(as_object(tool.get("parameters")).get("properties")))))
    topics, links = _topics([*parts[:start], *parts[end:]])
    return Outline(name, prefixes, verbs, topics, links, summary, description, arguments)


def without_prefix(tool: Outline) -> Outline:
    if not tool.topics or tool.topics[0][0] != tool.prefix:
        return replace(tool, prefixes=tool.prefixes[1:])
    if rest := tool.topics[0][1:]:
        return replace(tool, prefixes=tool.prefixes[1:], topics=(rest, *tool.topics[1:]))
    return replace(tool, prefixes=tool.prefixes[1:], topics=tool.topics[1:], links=tool.links[1:])


def _verb_span(parts: Phrase, summary: Phrase) -> tuple[int, int]:
    """Many verbs are nouns too, as in `get_dag_run` and `search_index_get`, so only one place counts."""
    opening = stems(summary[:1])
    if stems(parts[:1]) == opening and not ARTICLES.isdisjoint(summary[1:]) and parts[0] not in VERBS | _MANNERS:
        return 0, 1  # No list has every verb, but "Snooze an alert" shows one.
    places = [index for index, word in enumerate(parts) if word in VERBS]
    if len(parts) > 1 and parts[-1] in _MOSTLY_NOUNS and (stem(parts[-1]),) != opening:
        places.pop()
    if not places:
        return 0, 0

    def likelihood(index: int) -> tuple[bool, ...]:
        is_plain = parts[index] in COMMON_VERBS and parts[index] != "search"
        is_first, is_last = index == 0, index == len(parts) - 1
        return (
            is_plain and is_first,
            (stem(parts[index]),) == opening,
            is_plain and is_last,
            is_first,
            is_plain,
            is_last,
        )

    start = end = max(places, key=likelihood)
    while start > 1 and parts[start - 1] in ("and", "or") and parts[start - 2] in VERBS:
        start -= 2
    if start and parts[start - 1] in _MANNERS:
        start -= 1
    if parts[end] in _MANNERS and end + 1 in places:
        end += 1
    while end + 2 in places and parts[end + 1] in ("and", "or"):
        end += 2
    return start, end + 1


def _topics(parts: list[str]) -> tuple[tuple[Phrase, ...], tuple[Phrase, ...]]:
    """The runs of telling words, and the prepositions before each."""

    def is_joiner(index: int) -> bool:
        is_compound = index > 0 and parts[index - 1] in ("sign", "log", "opt") and parts[index] in _PARTICLES
        return parts[index] in _JOINERS and not is_compound

    telling = [index for index, word in enumerate(parts) if word not in VAGUE and word not in ARTICLES]
    topics, links = [], []
    link: Phrase = ()
    for is_link, run in groupby(telling, is_joiner):
        phrase = tuple(parts[index] for index in run)
        if is_link:
            link = phrase
        else:
            topics.append(phrase)
            links.append(link)
    return tuple(topics), tuple(links)
