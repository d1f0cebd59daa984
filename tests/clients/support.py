from tests.support import STRING, checked, obj, run_json, write

HINTS = {"readOnlyHint": True, "destructiveHint": False, "openWorldHint": False}


def tool(name="list_hives", **fields):
    """As a server lists it, with nothing that any client minds."""
    usual = {"title": "Hives", "description": f"Run {name}.", "inputSchema": obj(yard=STRING), "annotations": HINTS}
    return {"name": name} | usual | fields


def findings(tools, *clients, server=None):
    """Those of `check --api mcp`, info included."""
    write("tools.json", {"tools": tools})
    options = [f"--client={client}" for client in clients] + ([f"--server-name={server}"] if server else [])
    return run_json("check", "--api", "mcp", "--show", "info", *options, "tools.json", status=None)["findings"]


def levels(tools, *clients, server=None):
    return [(finding["rule"], finding["severity"]) for finding in findings(tools, *clients, server=server)]


def built(entry, **target):
    """A catalog's one tool as it is listed, and the findings above info."""
    tools = {"list_hives": {"description": "List the hives."} | entry}
    groups = {"hives": {"description": "List hives.", "tools": ["list_hives"]}}
    result = checked({"targets": {"server": {"api": "mcp"} | target}, "groups": groups, "tools": tools})
    return result.compiled[0].payload.body["tools"][0], [each for each in result.findings if each.severity != "info"]
