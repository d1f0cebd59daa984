"""What `test --live` prints."""

import msgspec

from toolcat.measure.live import Forecast, Loading, Reply, Trial
from toolcat.report.searches import aligned
from toolcat.util.data import JsonObject
from toolcat.util.wording import code, dollars, plural, series

_LONGEST_QUESTION = 120


def trials_json(trials: list[Trial], judged: Loading) -> JsonObject:
    rows = []
    for trial in trials:
        ranks = {"rank": None, "group_rank": None, "passed": trial.replies[judged].passed}
        rows.append({"text": trial.text, "tool": trial.tool, **ranks, **msgspec.to_builtins(trial.replies)})
    return {"judged": judged, "questions": rows}


def trials_text(trials: list[Trial], judged: Loading) -> list[str]:
    rows = [["", "", "Input", "Time", "Chosen", "Groups loaded"]]
    for trial in trials:
        rows += [_row(loading, reply) for loading, reply in trial.replies.items()]
    heading, *lines = aligned(rows, right=(2, 3))
    text, replies = [heading], iter(lines)
    for trial in trials:
        text += aligned([[f"{code(trial.text, _LONGEST_QUESTION)}, for {code(trial.tool)}"]], right=())
        text += [next(replies) for _ in trial.replies]
    totals = [["", "Right tool", "Input", "Time"]]
    for loading in trials[0].replies:
        own = [trial.replies[loading] for trial in trials]
        counts = [reply.input_tokens for reply in own]
        tokens = None if None in counts else sum(filter(None, counts))
        right = f"{sum(reply.passed for reply in own):,} of {len(own):,}"
        totals.append([loading, right, _tokens(tokens), f"{sum(reply.seconds for reply in own):.1f} s"])
    return [*text, "", *aligned(totals, right=(1, 2, 3)), "", f"The target is {judged}, so that is what is judged."]


def forecast_text(forecasts: dict[Loading, Forecast]) -> list[str]:
    rows = [["", "Requests", "Input tokens", "Input cost"]]
    for loading, each in forecasts.items():
        cost = "no price" if each.dollars is None else dollars(each.dollars)
        rows.append([loading, f"{each.requests:,}", f"{each.input_tokens:,}", cost])
    total = plural(sum(each.requests for each in forecasts.values()), "request")
    return [
        f"Would send {total}, each with the tool definitions, any system prompt and one question.",
        *aligned(rows, right=(1, 2, 3)),
        "The answers' output tokens come on top, and a prompt cache may take some off.",
    ]


def _row(loading: Loading, reply: Reply) -> list[str]:
    chosen = reply.interruption or series(map(code, reply.chosen)) or "no tool"
    verdict = "  ok" if reply.passed else "  miss"
    return [verdict, loading, _tokens(reply.input_tokens), f"{reply.seconds:.1f} s", chosen, ", ".join(reply.groups)]


def _tokens(count: int | None) -> str:
    return "unknown" if count is None else f"{count:,}"
