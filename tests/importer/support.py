import sys
from pathlib import Path

from tests.support import ROOT, STRING, obj
from toolcat.engine.check import open_catalog

SCHEMA = obj("title", title=STRING)
BARE = {"name": "find", "description": "Find.", "parameters": SCHEMA}
MCP = {"name": "find", "description": "Find.", "inputSchema": SCHEMA}
SERVER = f"{sys.executable} {ROOT / 'tests/importer/server.py'}"
RAW_SERVER = f"{sys.executable} {ROOT / 'tests/importer/raw_server.py'}"


def written(folder="catalog"):
    return open_catalog(Path(folder)).written


def tool(name, description="Do it.", **fields):
    return MCP | {"name": name, "description": description} | fields
