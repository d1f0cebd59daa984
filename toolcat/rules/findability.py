"""Whether a model that searches for a tool can find it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from toolcat.findings import Violation
from toolcat.providers.payload import Function, Payload
from toolcat.rules.gists import Share, key_of
from toolcat.rules.ruleset import RuleSet
from toolcat.search.documents import argument_text
from toolcat.search.questions import Outcome, Placing, Searchable
from toolcat.search.ranking import Index
from toolcat.search.scripts import main_script
from toolcat.search.terms import words
from toolcat.util.wording import code, names, ordinal

rules = RuleSet()

_MOST_RIVALS = 3
_LONGEST_EMPTY_DESCRIPTION = 40
_EMPTY_WORDS = frozenset(
    """action add api arg args call data desc description do doc docstring exec execute fixme fn foo bar func function
    get go handle handler helper id input internal invoke main make method misc na no none op operation param params
    placeholder process run set stuff task tbd test thing things tmp todo tool use util utility value wrapper
    xxx""".split()  # noqa: SIM905
)
_UNSPACED_SCRIPTS = ("CJK", "THAI")
_LEAST_UNSPACED_BYTES = 1.3  # For each character, in UTF-8.


@rules.search.rule("error", mandatory=True)
def unfound_tool(target: Searchable) -> Iterator[Violation]:
    """A search for one of a tool's `questions` does not find the tool, or its group.

    `toolcat test` runs this rule. The tool must rank in the top 5, or `within` the question's own bound. Where the
    target sends it in a namespace, its group must rank in the top 3, by the group's name and description alone.

    Bad:

        tools:
          get_order:
            description: Get an order by its id.
            questions: ["Where is my parcel?"]

    Good:

        tools:
          get_order:
            description: Get an order by its id, and track its parcel.
            questions: ["Where is my parcel?"]
    """
    for outcome in target.outcomes:
        if outcome.passed is not False:
            continue
        if outcome.tool.fails:
            yield _unfound(target, outcome, outcome.tool, target.tools)
        if outcome.needs_group and outcome.group and outcome.group.fails:
            yield _unfound(target, outcome, outcome.group, target.groups)


def _unfound(target: Searchable, outcome: Outcome, placing: Placing, index: Index) -> Violation:
    text, tool = outcome.question.text, target.compiled.planned[outcome.tool.name].tool
    is_tool = placing is outcome.tool
    sought = code(tool.name) if is_tool else f"{code(placing.name)}, the group of {code(tool.name)},"
    rivals = [name for name in placing.leaders if name != placing.name]
    because = f"ranks it {ordinal(placing.hit.rank)}" if placing.hit else "has no word of it that matches"
    if rivals:
        because += f"; {'ahead' if len(rivals) == 1 else 'first'}: {names(rivals[:_MOST_RIVALS])}"
    if lacking := index.lacking_words(text, placing.name):
        help = (
            f"{'it' if is_tool else 'the group'} lacks {names(lacking)}; put the words that matter in its description"
        )
    elif not placing.hit:
        help = "the question has no word that a search can use; name what it is about"
    else:
        help = "it has every word, so ask for what sets it apart" + (", or raise `within`" if is_tool else "")
    return Violation(
        f"{sought} is not in the top {placing.within} for {code(text, 200)}",
        tool.at("questions", tool.questions.index(outcome.question)),
        help,
        because=because,
        subject="tool" if is_tool else "group",
    )


@rules.search.rule("warning")
def misplaced_tool(target: Searchable) -> Iterator[Violation]:
    """A tool is much closer to another group than to its own.

    A model looks for it in the group that it resembles. Closeness is by the words of names and descriptions.
    `toolcat test` runs this rule, which needs no questions.

    Bad:

        groups:
          orders: {description: Orders., tools: [list_orders, get_order]}
          quotes: {description: Quotes., tools: [list_quotes, get_quote, cancel_order]}
        tools:
          list_orders: {description: List orders.}
          get_order: {description: Get an order.}
          cancel_order: {description: Cancel an order.}
          list_quotes: {description: List quotes.}
          get_quote: {description: Get a quote.}

    Good:

        groups:
          orders: {description: Orders., tools: [list_orders, get_order, cancel_order]}
          quotes: {description: Quotes., tools: [list_quotes, get_quote]}
        tools:
          list_orders: {description: List orders.}
          get_order: {description: Get an order.}
          cancel_order: {description: Cancel an order.}
          list_quotes: {description: List quotes.}
          get_quote: {description: Get a quote.}
    """
    from toolcat.search.affinity import strays

    catalog = target.compiled.catalog
    for stray in strays(catalog):
        if stray.tool in target.compiled.planned:
            yield Violation(
                f"{code(stray.tool)} is much closer to the group {code(stray.nearer)} than to {code(stray.group)}",
                ("groups", stray.group, "tools", catalog.groups[stray.group].tools.index(stray.tool)),
                f"move it there, or say in the description of {code(stray.group)} what it does",
                subject=stray.tool,
            )


@rules.payload.rule("warning", local=True)
def unsearchable_tool(payload: Payload) -> Iterator[Violation]:
    """A deferred tool has nothing to be found by.

    Its name, description and arguments hold no word that says what it is about. Or its description is in a script
    without spaces, such as Japanese, and the search is one that was reported not to find such a tool.

    Bad, with `--api anthropic`:

        [{"type": "tool_search_tool_bm25_20251119", "name": "tool_search_tool_bm25"},
         {"name": "run_2", "description": "TODO", "input_schema": {"type": "object"}, "defer_loading": true}]

    Good, with `--api anthropic`:

        [{"type": "tool_search_tool_bm25_20251119", "name": "tool_search_tool_bm25"},
         {"name": "run_2", "description": "Run payroll.", "input_schema": {"type": "object"}, "defer_loading": true}]
    """
    if not payload.defers:
        return
    terse = (
        each for each in payload.functions if each.deferred and len(each.description) <= _LONGEST_EMPTY_DESCRIPTION
    )
    for function in filter(_says_nothing, terse):
        message = f"{code(function.name)} is deferred, and has no word that a search could find it by"
        yield Violation(message, function.at("name"), "say in its description what it does, in your users' words")


@rules.payload.also(unsearchable_tool)
def _described_without_spaces(payload: Payload) -> Iterator[Violation]:
    if not any(payload.profile.entries[entry.kind].splits_at_spaces for entry in payload.with_role("search")):
        return
    if unspaced := [each for each in payload.functions if each.deferred and _is_unspaced(each.description)]:
        yield Violation(
            f"a search by words cannot split the description of {names((each.name for each in unspaced), limit=4)}",
            unspaced[0].at("description"),
            "add an English sentence, or keywords with spaces between them",
            because="was reported not to find a tool that is described in Japanese alone",
            subject="unspaced",
        )


@rules.gist()
def _unspaced_tools(share: Share) -> list[int] | None:
    return [key_of(each.name) for each in share.functions if _is_unspaced(each.description)] or None


def _says_nothing(function: Function) -> bool:
    return not (_has_a_topic(function.description) or _has_a_topic(f"{function.name} {argument_text(function.schema)}"))


@lru_cache(maxsize=4096)
def _has_a_topic(text: str) -> bool:
    return any(map(_is_a_topic, text.split()))


def _is_a_topic(text: str) -> bool:
    # The last of a split identifier's words is the whole of it, so the identifier is split beforehand.
    spaced = re.sub(r"\d+|(?<=[a-z])(?=[A-Z])", " ", text)
    return any(word not in _EMPTY_WORDS and (len(word) > 1 or not word.isascii()) for word in words(spaced))


def _is_unspaced(text: str) -> bool:
    # A text that is mostly ASCII has only some typographic marks or a few names in another script.
    if (
        text.isascii()
        or len(text.encode()) < _LEAST_UNSPACED_BYTES * len(text)
        or main_script(text) not in _UNSPACED_SCRIPTS
    ):
        return False
    return len(text.split()) < 3 or not re.search(r"(?:\b\w{1,12} ){2}", text)
