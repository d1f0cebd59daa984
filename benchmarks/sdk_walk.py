"""Where toolcat's facts have fallen behind the installed SDKs: `python -m benchmarks.sdk_walk`.

It reports errors on valid requests, fields and tool types that are not known, and model ids and shutdown dates that
are missing or wrong. It uses no network, and exits with 1 if it reports anything.
"""

import inspect
import re
import sys
import typing
from collections.abc import Iterator
from datetime import datetime
from importlib import import_module
from importlib.metadata import version

from benchmarks.requests import findings_for
from benchmarks.sdk_examples import examples
from benchmarks.sdk_requests import REQUESTS
from toolcat.facts.apis import platforms_of
from toolcat.facts.layers import profile_for
from toolcat.findings import Finding
from toolcat.providers.recognize import api_of_request
from toolcat.util.data import JsonObject, compact, without

PACKAGES = ("openai", "anthropic", "google-genai", "botocore", "mcp")


class Listed(typing.NamedTuple):
    api: str
    id: str
    shutdown: str | None
    states_dates: bool = True  # Whether its SDK would give a date if there were one.


def request_faults(api: str, requests: list[JsonObject]) -> Iterator[str]:
    """Each fault once, with the first request that shows it."""
    seen = set()
    for request in requests:
        faults = [_worded(finding) for finding in _faults_on_best_platform(api, request)]
        if (recognized := api_of_request(request)) != api:
            faults.append(f"`--api auto` takes it for {recognized}")
        for fault in faults:
            if fault not in seen:
                seen.add(fault)
                yield f"{api}: {fault}\n    {compact(without(request, 'model', 'max_tokens'))[:2000]}"


def _faults_on_best_platform(api: str, request: JsonObject) -> list[Finding]:
    """Google's SDK has one set of types for its own API and for Vertex, and each lacks some of the tools."""
    platforms = [each for each in platforms_of(api) if each == "direct" or (each == "vertex" and "gemini" in api)]
    outcomes = (findings_for(request, api, None, platform) for platform in platforms)
    return min(
        ([f for f in each if f.severity == "error" or f.rule == "malformed-request"] for each in outcomes), key=len
    )


def _worded(finding: Finding) -> str:
    return f"{'false error' if finding.severity == 'error' else 'not known'}: {finding.message}"


def listed_models() -> Iterator[Listed]:
    from anthropic.types import Model
    from google.genai._gaos.types.interactions import Model as GoogleModel
    from openai.types import ChatModel, ResponsesModel

    dates = _openai_dates()
    for api, hint in (("openai-chat", ChatModel), ("openai-responses", ResponsesModel)):
        yield from (Listed(api, id, dates.get(id)) for id in examples(hint))
    dates = _anthropic_dates()
    yield from (Listed("anthropic", id, dates.get(id)) for id in dict.fromkeys([*examples(Model), *dates]))
    yield from (Listed("gemini-interactions", id, None, states_dates=False) for id in examples(GoogleModel))


def _openai_dates() -> dict[str, str]:
    """They stand only in the text below each list."""
    modules = (import_module(f"openai.types.shared.{name}") for name in ("chat_model", "responses_model"))
    text = " ".join(" ".join(map(inspect.getsource, modules)).split())
    notes = re.findall(r'- ((?:"[^"]+",? ?)+): Announced shutdown date: (\d{4}-\d\d-\d\d)', text)
    if not notes or len(notes) != text.count("shutdown date"):
        raise SystemExit("openai words its shutdown dates in a new way; mend `_openai_dates`")
    return {id: date for ids, date in notes for id in re.findall(r'"([^"]+)"', ids)}


def _anthropic_dates() -> dict[str, str]:
    from anthropic.resources.messages import DEPRECATED_MODELS

    texts = {id: re.sub(r"(?<=\d)(st|nd|rd|th)", "", text) for id, text in DEPRECATED_MODELS.items()}
    return {id: datetime.strptime(text, "%B %d, %Y").date().isoformat() for id, text in texts.items()}


def model_faults(models: list[Listed]) -> Iterator[str]:
    for model in models:
        profile = profile_for(model.api, model.id)
        if not profile.entry:
            yield f"{model.api}: the model `{model.id}` is not known"
        if model.states_dates and profile.retires != model.shutdown:
            yield f"{model.api}: `{model.id}` has the shutdown date {profile.retires}, and {model.shutdown} in the SDK"


def main() -> None:
    requests, models = {api: list(generate()) for api, generate in REQUESTS.items()}, list(listed_models())
    faults = [fault for api, own in requests.items() for fault in request_faults(api, own)]
    faults += model_faults(models)
    print(", ".join(f"{package} {version(package)}" for package in PACKAGES), *faults, sep="\n")
    ids, dated = {each.id for each in models}, {each.id for each in models if each.shutdown}
    total = sum(map(len, requests.values()))
    print(f"{len(faults)} faults in {total:,} requests, {len(ids)} model ids and {len(dated)} shutdown dates.")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
