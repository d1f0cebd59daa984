"""The corpus of real catalogs and recorded traffic. It belongs to its authors and is not in this repository."""

import json
import os
from pathlib import Path

from toolcat.data import JsonObject

CORPUS = Path(os.environ.get("TOOLCAT_CORPUS", Path(__file__).parents[2] / "shared" / "corpus"))
ABSENT = f"no corpus at {CORPUS}; set TOOLCAT_CORPUS"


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
