"""An MCP server without the SDK, which lists a file's tools exactly as they are: `python raw_server.py FILE`.

`$SHOP_TOKEN` in the file is taken from the environment. Like many servers, it logs its settings.
"""

import json
import os
import sys
from pathlib import Path


def reply_to(request, tools):
    results = {
        "initialize": {
            "protocolVersion": "2025-06-18",
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "raw", "version": "1"},
        },
        "tools/list": {"tools": tools},
    }
    envelope = {"jsonrpc": "2.0", "id": request.get("id")}
    if request["method"] in results:
        return envelope | {"result": results[request["method"]]}
    return envelope | {"error": {"code": -32601, "message": "Method not found"}}


if __name__ == "__main__":
    text = Path(sys.argv[1]).read_text("utf-8").replace("$SHOP_TOKEN", os.environ.get("SHOP_TOKEN", ""))
    print("starting with", *sys.argv[2:], os.environ.get("SHOP_TOKEN", ""), file=sys.stderr, flush=True)
    for line in sys.stdin:
        if "id" in (request := json.loads(line)):
            print(json.dumps(reply_to(request, json.loads(text)["tools"])), flush=True)
