"""Linting a request that is held as data, as `check --api` would."""

import json

from toolcat.engine.lint import lint_request
from toolcat.findings import Finding
from toolcat.providers.request import read_request, request_profile
from toolcat.source.json_reader import parse_json
from toolcat.util.data import Json


def findings_for(request: Json, api: str, model: str | None, platform: str | None = None) -> list[Finding]:
    document = parse_json("request.json", json.dumps(request))
    return lint_request(document, read_request(document.data, request_profile(request, api, model, platform)))


def errors(findings: list[Finding], skip: frozenset[str] | set[str] = frozenset()) -> list[str]:
    return [f"{f.rule}: {f.message}" for f in findings if f.severity == "error" and f.rule not in skip]
