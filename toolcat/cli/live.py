"""`test --live`."""

import sys

import msgspec

from toolcat.build.artifacts import beta_headers
from toolcat.cli import common
from toolcat.cli.console import say, tell
from toolcat.compiler.compile import Compiled
from toolcat.measure.connection import Rejected, connect
from toolcat.measure.live import Loading, Trial, asking_for, forecast, loading_of, require_address, trial, variants
from toolcat.report.inert import json_text
from toolcat.report.trials import forecast_text, trials_json, trials_text
from toolcat.search.questions import questions_of
from toolcat.util.errors import InputError
from toolcat.util.wording import code, plural


def run_live(compiled: Compiled, dry_run: bool, form: str) -> int:
    profile, targets = compiled.target.profile, variants(compiled)
    asking = asking_for(profile)
    if compiled.target.builtin_tools:
        tell("note: built-in tools other than the search are left out, since the provider would run them.")
    if dry_run:
        forecasts = {loading: forecast(each) for loading, each in targets.items()}
        say(json_text(msgspec.to_builtins(forecasts)) if form == "json" else "\n".join(forecast_text(forecasts)))
        return 0
    require_address(profile)
    betas = {beta for each in targets.values() for beta in beta_headers(each.payload)}
    connection = connect(asking.sdk, tuple(sorted(betas)))
    questions = list(questions_of(compiled))
    ways = " and ".join(targets)
    tell(f"Asking {plural(len(questions), 'question')} of {code(profile.model)} at {connection.host}, {ways}.")
    judged = loading_of(compiled) if loading_of(compiled) in targets else "flat"
    trials: list[Trial] = []
    try:
        for tool, question in common.progress(questions, "Asking", least=1):
            trials.append(trial(connection, targets, tool.name, question))
            if not sys.stderr.isatty():
                tell(f"{len(trials):,} of {len(questions):,}")
    except Rejected as rejection:
        raise InputError(f"the provider rejected the request: {code(str(rejection), 500)}") from None
    finally:  # What was answered before a failure was paid for.
        _print(trials, judged, len(questions), form)
    return int(not all(each.replies[judged].passed for each in trials))


def _print(trials: list[Trial], judged: Loading, total: int, form: str) -> None:
    unasked = total - len(trials)
    if form == "json":
        say(json_text(trials_json(trials, judged) | {"unasked": unasked}))
    elif trials:
        stopped = (
            [f"The run stopped early: {plural(unasked, 'question')} of {total:,} got no answer."] if unasked else []
        )
        say("\n".join([*trials_text(trials, judged), *stopped]))
