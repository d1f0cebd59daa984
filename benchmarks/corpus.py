"""The corpus of real catalogs and recorded traffic. It belongs to its authors and is not in this repository."""

import json
import os
from pathlib import Path

from toolcat.util.data import JsonObject

CORPUS = Path(os.environ.get("TOOLCAT_CORPUS", Path(__file__).parents[2] / "shared" / "corpus"))
ABSENT = f"no corpus at {CORPUS}; set TOOLCAT_CORPUS"

# A target for each API.
TARGETS = {
    "openai": {"api": "openai-responses", "model": "gpt-5.6-terra"},
    "chat": {"api": "openai-chat", "model": "gpt-5.4"},
    "claude": {"api": "anthropic", "model": "claude-sonnet-5"},
    "gemini": {"api": "gemini", "model": "gemini-3.8-flash"},
    "interactions": {"api": "gemini-interactions", "model": "gemini-3.8-flash"},
    "bedrock": {"api": "bedrock", "model": "us.anthropic.claude-sonnet-4-6"},
    "mcp": {"api": "mcp"},
}


def records(name: str) -> list[JsonObject]:
    if not CORPUS.is_dir():
        raise SystemExit(ABSENT)
    return [json.loads(line) for line in (CORPUS / name).read_bytes().splitlines()]


def catalogs() -> dict[str, list[JsonObject]]:
    if not CORPUS.is_dir():
        raise SystemExit(ABSENT)
    return {path.stem: json.loads(path.read_bytes())["tools"] for path in sorted(CORPUS.glob("catalogs/*.json"))}


def platform_of(record: JsonObject) -> str:
    return "vertex" if record.get("endpoint") == "vertex" else "direct"
