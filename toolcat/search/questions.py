"""Ranking a catalog's questions against what one target sends."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from msgspec import Struct

from toolcat.catalog.model import Question, Tool
from toolcat.compiler.compile import Compiled
from toolcat.search.documents import group_document, tool_document
from toolcat.search.ranking import Fields, Hit, Index
from toolcat.search.scripts import can_match

GROUP_WITHIN = 3
_MOST_LEADERS = 4


class Placing(Struct, frozen=True):
    """Where a question puts the tool that answers it, or that tool's group."""

    name: str
    hit: Hit | None
    within: int
    is_judged: bool  # False where the question is in another script than the description.
    leaders: tuple[str, ...]  # The best matches, where it is not within its bound.

    @property
    def rank(self) -> int | None:
        return self.hit.rank if self.hit else None

    @property
    def score(self) -> float:
        return self.hit.score if self.hit else 0

    def is_within(self, places: int) -> bool:
        return self.hit is not None and self.hit.rank <= places

    @property
    def fails(self) -> bool:
        return self.is_judged and not self.is_within(self.within)


class Outcome(Struct, frozen=True):
    question: Question
    tool: Placing
    group: Placing | None  # None for a tool in no group.
    needs_group: bool  # Whether the model must choose the group to see the tool.

    @property
    def passed(self) -> bool | None:
        if not self.tool.is_judged:
            return None
        return not self.tool.fails and not (self.needs_group and self.group and self.group.fails)


class Searchable(Struct, frozen=True, eq=False, dict=True):
    """A compiled target, indexed when it is first searched."""

    compiled: Compiled

    @cached_property
    def tools(self) -> Index:
        return _index(tuple(sorted((each.name, tool_document(each)) for each in self.compiled.payload.functions)))

    @cached_property
    def groups(self) -> Index:
        return _index(tuple((group.name, group_document(group)) for group in self.compiled.plan.groups))

    @cached_property
    def outcomes(self) -> list[Outcome]:
        return [self.ask(question, tool.name) for tool, question in questions_of(self.compiled)]

    @cached_property
    def _in_namespaces(self) -> set[str]:
        return {each.name for each in self.compiled.payload.functions if each.deferred and each.namespace}

    def ask(self, question: Question, name: str) -> Outcome:
        planned, text = self.compiled.planned[name], question.text
        tool = _placing(self.tools, text, name, planned.tool.description, question.within)
        if planned.group is None:
            return Outcome(question, tool, None, needs_group=False)
        description = self.compiled.catalog.groups[planned.group].description
        group = _placing(self.groups, text, planned.group, description, GROUP_WITHIN)
        return Outcome(question, tool, group, name in self._in_namespaces)


def questions_of(compiled: Compiled) -> Iterator[tuple[Tool, Question]]:
    return ((planned.tool, question) for planned in compiled.plan.tools for question in planned.tool.questions)


def overall(verdicts: Iterable[bool | None]) -> bool | None:
    """A question passes if it does so on every target."""
    distinct = set(verdicts)
    if False in distinct:
        return False
    return True if distinct == {True} else None


@lru_cache(maxsize=8)
def _index(documents: tuple[tuple[str, Fields], ...]) -> Index:
    """Targets that send the same words share an index, and so the rankings."""
    return Index(dict(documents))


@lru_cache(maxsize=1 << 16)
def _placing(index: Index, text: str, name: str, description: str | None, within: int) -> Placing:
    ranking = index.ranking(text)
    hit = ranking.hit(name)
    leaders = [] if hit and hit.rank <= within else ranking.best(_MOST_LEADERS)
    return Placing(name, hit, within, can_match(text, description or name), tuple(each.name for each in leaders))
