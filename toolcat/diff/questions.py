"""Whether a change makes a tool harder to find."""

from collections.abc import Iterator

from toolcat.catalog.model import Catalog, Question
from toolcat.compiler.compile import Compiled
from toolcat.diff.change import Change
from toolcat.search.questions import Outcome, Placing, Searchable
from toolcat.search.ranking import Index
from toolcat.util.wording import code, names, ordinal

# Ranks shift a little with every new tool, so a fall counts only if it goes this far past the bound.
_MARGIN = 3
_LEAST_KEPT_SCORE = 0.75
_MOST_RIVALS = 3


def search_changes(base: dict[str, Compiled], head: dict[str, Compiled]) -> Iterator[Change]:
    """One change for each question and ranking: the worst among the targets."""
    worst: dict[tuple[str, str, bool], Change] = {}
    for name in sorted(base.keys() & head.keys()):
        old, new = Searchable(base[name]), Searchable(head[name])
        for tool, question in _questions(base[name], head[name]):
            before, after = old.ask(question, tool), new.ask(question, tool)
            changes = _fall(before, after, old, new, of_group=False), _fall(before, after, old, new, of_group=True)
            if after.passed is False and not any(changes) and question not in base[name].planned[tool].tool.questions:
                changes = _failing_addition(after), None
            for is_of_group, change in enumerate(changes):
                key = tool, question.text, bool(is_of_group)
                if change and (key not in worst or change.breaking > worst[key].breaking):
                    worst[key] = change
    yield from worst.values()


def question_changes(base: Catalog, head: Catalog) -> Iterator[Change]:
    """What lets `test` pass more easily."""
    for name, tool in base.tools.items():
        if not tool.questions or name not in head.tools:
            continue
        bounds = {question.text: question.within for question in head.tools[name].questions}
        for question in tool.questions:
            text, within = code(question.text, 200), bounds.get(question.text)
            if within is None:
                statement = f"the question {text} was removed"
                yield Change(tool=name, kind="question-relaxed", statement=statement, before=question.text)
            elif within > question.within:
                statement = f"`within` of the question {text} was raised from {question.within} to {within}"
                yield Change(
                    tool=name, kind="question-relaxed", statement=statement, before=question.within, after=within
                )


def _questions(old: Compiled, new: Compiled) -> Iterator[tuple[str, Question]]:
    """Both sides' questions. Users go on asking one that a change removes."""
    for name, planned in new.planned.items():
        if name in old.planned:
            both = {each.text: each for each in (*old.planned[name].tool.questions, *planned.tool.questions)}
            yield from ((name, question) for question in both.values())


def _fall(before: Outcome, after: Outcome, old: Searchable, new: Searchable, *, of_group: bool) -> Change | None:
    was, now = (before.group, after.group) if of_group else (before.tool, after.tool)
    plan = new.compiled.plan
    if not was or not now or not was.is_judged or not was.hit or (of_group and not plan.defers):
        return None
    if now.rank == was.rank and now.score >= was.score:
        return None
    text, within = after.question.text, after.question.within
    earlier, index = (old.groups, new.groups) if of_group else (old.tools, new.tools)
    kept = index.matching_words(text, now.name)
    vanished = [word for word in earlier.matching_words(text, was.name) if word not in kept]
    # Words cannot judge a description that was translated.
    is_lost = now.is_judged and was.is_within(within) and not now.is_within(within + _MARGIN)
    # A score also falls when other tools take up its words, which does no harm while the rank holds.
    is_weaker = now.score <= _LEAST_KEPT_SCORE * was.score and (vanished or not now.is_within(was.hit.rank))
    if not is_lost and not is_weaker:
        return None
    breaks = is_lost and (not of_group or after.needs_group)
    subject = f"its group {code(now.name)}" if of_group else "it"
    return Change(
        tool=after.tool.name,
        kind="question-lost" if breaks else "question-weakened",
        statement=f"for {code(text, 200)}, {subject} {_went(was, now)}{_cause(vanished, index, text, now)}",
        breaking=breaks,
        before=_standing(was, text),
        after=_standing(now, text) | {"vanished_words": vanished},
    )


def _failing_addition(outcome: Outcome) -> Change:
    text = outcome.question.text
    statement = f"the question {code(text, 200)} is new or stricter, and fails `toolcat test`"
    return Change(
        tool=outcome.tool.name, kind="question-weakened", statement=statement, after=_standing(outcome.tool, text)
    )


def _went(was: Placing, now: Placing) -> str:
    assert was.hit
    if not now.is_judged:
        return (
            f"was {ordinal(was.hit.rank)}, and is now described in another script, which only `test --live` can judge"
        )
    if not now.hit:
        return f"fell from {ordinal(was.hit.rank)} to no match"
    if now.hit.rank > was.hit.rank:
        return f"fell from {ordinal(was.hit.rank)} to {ordinal(now.hit.rank)}"
    return f"is {ordinal(now.hit.rank)}, but its score fell by {1 - now.score / was.score:.0%}"


def _cause(vanished: list[str], index: Index, text: str, now: Placing) -> str:
    if not now.is_judged:
        return ""
    if vanished:
        return f": it no longer has {names(vanished)}"
    rivals = [hit.name for hit in index.ranking(text).best(_MOST_RIVALS) if hit.name != now.name]
    return f", behind {names(rivals)}" if rivals else ""


def _standing(placing: Placing, text: str) -> dict[str, object]:
    return {"question": text, "name": placing.name, "rank": placing.rank, "score": round(placing.score, 3)}
