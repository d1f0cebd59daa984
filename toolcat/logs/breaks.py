"""Which requests of a log lost the prompt cache because their tools changed, and what that cost.

A log does not say which agent sent a request. So a request is compared with the one whose conversation it continues;
failing that, tools that are new are compared with those that they seem to replace. Lists that turn out to be in use
side by side belong to different agents, and are no break.
"""

from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from toolcat.diff.prefix import Difference, Digest, cached_entries, first_difference
from toolcat.engine.collect import Collector
from toolcat.engine.lint import request_source
from toolcat.findings import Finding, Violation
from toolcat.logs.folding import folded, on_line
from toolcat.logs.prefixes import Depth, Prefix, Tools, tokens_up_to
from toolcat.logs.reading import Request
from toolcat.providers.payload import Payload
from toolcat.rules import RULES
from toolcat.tokens.prices import cache_rates
from toolcat.util.wording import dollars

_RECENT_LISTS = 16
_HELP = {
    "membership": "send the same tools every time, and narrow them with the tool choice or by deferring",
    "order": "sort the tools before you send them",
    "key order": "write the JSON with its keys in a fixed order",
    "wording": "keep what varies, such as a date or an id, out of the tools",
}


class Break(Struct, frozen=True):
    line: int
    earlier_line: int  # The request that it is compared with.
    kind: str
    reason: str
    tokens: int  # Written again where they could have been read.
    dollars: float | None  # None where no price is known.


class _Use(Struct, frozen=True):
    tools: Tools
    line: int


class _Suspect(Struct, frozen=True):
    """A break, unless the rest of the log shows two agents."""

    found: Break
    finding: Finding
    old: Tools
    new: Tools
    is_sure: bool
    is_same_agent: bool


class BreakFinder:
    def __init__(self) -> None:
        self._uses = Counter[int]()  # By the tools' key, as are the next two.
        self._last_line: dict[int, int] = {}
        self._tools: dict[int, Tools] = {}
        self._digests: dict[Digest, Digest] = {}
        self._by_conversation: dict[int, dict[int, int]] = {}  # The line on which each list of tools ended there.
        self._by_agent: dict[int, list[_Use]] = {}  # The last few lists.
        self._by_names: dict[int, _Use] = {}
        self._suspects: list[_Suspect] = []

    def add(self, request: Request, payload: Payload, prefix: Prefix) -> None:
        tools = self._kept(prefix.tools)
        if not tools.digests:  # A request without tools is a side job, such as a title or a summary.
            return
        self._suspect(request, payload, prefix, tools)
        use = _Use(tools, request.line)
        self._uses[tools.key] += 1
        self._last_line[tools.key] = request.line
        self._by_names[tools.names_key] = use
        others = [each for each in self._by_agent.get(prefix.agent, ()) if each.tools is not tools]
        self._by_agent[prefix.agent] = [use, *others[:_RECENT_LISTS]]
        if prefix.turns and prefix.turns[-1]:
            self._by_conversation.setdefault(prefix.turns[-1], {})[tools.key] = request.line

    def breaks(self) -> list[Break]:
        return [each.found for each in self._suspects if self._is_break(each)]

    def findings(self) -> list[Finding]:
        """One for each kind of change, and for each tool whose wording changes."""
        groups: dict[str, list[_Suspect]] = {}
        for each in filter(self._is_break, self._suspects):
            groups.setdefault(each.found.reason if each.found.kind == "wording" else each.found.kind, []).append(each)
        findings = []
        for group in groups.values():
            breaks = [each.found for each in group]
            finding = folded(group[0].finding, [each.line for each in breaks])
            findings.append(replace(finding, notes=(*finding.notes, f"that cost {cost_of(breaks)}")))
        return findings

    def _kept(self, tools: Tools) -> Tools:
        """Lists that differ in one tool, or in their order, share the rest."""
        if tools.key not in self._tools:
            shared = tuple(self._digests.setdefault(each, each) for each in tools.digests)
            self._tools[tools.key] = replace(tools, digests=shared)
        return self._tools[tools.key]

    def _suspect(self, request: Request, payload: Payload, prefix: Prefix, tools: Tools) -> None:
        is_new = tools.key not in self._uses
        continued, turns = self._continued(prefix, tools)
        if turns == len(prefix.turns) and not is_new:  # An agent that is known was given another's task.
            return
        earlier, is_same_agent = continued, True
        if not earlier and is_new:
            earlier = next(
                (each for each in self._by_agent.get(prefix.agent, ()) if _are_akin(each.tools, tools)), None
            )
        if not earlier and is_new:
            earlier, is_same_agent = self._by_names.get(tools.names_key), False
        if not earlier or not (difference := first_difference(earlier.tools.digests, tools.digests)):
            return
        tokens = _lost_tokens(payload, prefix, turns, is_new=is_new, is_same_agent=is_same_agent)
        if not tokens:
            return
        rates = cache_rates(payload, tokens)
        cost = tokens * (rates.write - rates.read) / 1e6 if rates else None
        found = Break(request.line, earlier.line, difference.kind, difference.reason, tokens, cost)
        # Two agents may well be given the same task.
        is_sure = 0 < turns < len(prefix.turns) and (bool(prefix.system.messages) or _are_akin(earlier.tools, tools))
        finding = _finding(request, payload, difference, earlier.line)
        self._suspects.append(_Suspect(found, finding, earlier.tools, tools, is_sure, is_same_agent))

    def _continued(self, prefix: Prefix, tools: Tools) -> tuple[_Use | None, int]:
        """The last request of this conversation and its number of turns, if it had other tools."""
        earlier = [(count, self._by_conversation.get(key)) for count, key in enumerate(prefix.turns, 1)]
        requests = [(count, lines) for count, lines in earlier if lines]
        # Where the conversation had these tools before, its cache from then is still there.
        if not requests or any(tools.key in lines for _, lines in requests):
            return None, 0
        count, lines = requests[-1]
        key = max(lines, key=lines.__getitem__)
        return _Use(self._tools[key], lines[key]), count

    def _is_break(self, suspect: _Suspect) -> bool:
        if suspect.is_sure:
            return True
        old, new = suspect.old, suspect.new
        is_replaced = self._last_line[old.key] < suspect.found.line
        is_one_off = old.names_key == new.names_key and self._uses[new.key] == 1
        if suspect.is_same_agent:
            return is_replaced or is_one_off
        return is_one_off and self._uses[old.key] == 1


def cost_of(breaks: list[Break]) -> str:
    text = f"up to {sum(each.tokens for each in breaks):,} uncached tokens"
    prices = [each.dollars for each in breaks if each.dollars is not None]
    if not prices:
        return text
    return f"{text}, or {dollars(sum(prices))}" + ("" if len(prices) == len(breaks) else " where a price is known")


def _are_akin(old: Tools, new: Tools) -> bool:
    """Whether they share at least half of all their names."""
    before, after = ({each.identity for each in side.digests} for side in (old, new))
    return 2 * len(before & after) >= len(before | after)


def _lost_tokens(payload: Payload, prefix: Prefix, turns: int, *, is_new: bool, is_same_agent: bool) -> int:
    """The most that the cache would have held if the tools had been these all along, less what it holds anyway."""
    shared: Depth = "system" if is_same_agent and prefix.depth != "tools" else "tools"
    depth: Depth = "turns" if turns and prefix.depth == "turns" else shared
    tokens = tokens_up_to(payload, prefix, depth, turns)
    if tokens < payload.profile.least_cached:
        return 0
    return tokens if is_new else tokens - tokens_up_to(payload, prefix, shared)


def _finding(request: Request, payload: Payload, difference: Difference, earlier_line: int) -> Finding:
    entries = cached_entries(payload)
    path = entries[difference.index].path if difference.index < len(entries) else payload.tools_path
    message = f"the prompt cache of line {earlier_line} is lost, because {difference.reason}"
    collector = Collector({})
    violation = Violation(message, path, _HELP[difference.kind], subject=difference.kind)
    collector.add(RULES["unstable-tools"], violation, request_source(request.document, payload))
    return on_line(collector.findings()[0], request.line)
