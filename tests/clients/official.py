"""The official clients, each given `tools/list` results by a server in its own process."""

import asyncio
import json
import subprocess

import anyio
from mcp import ClientSession, types
from mcp.shared.message import SessionMessage

from tests.support import NODE_PROJECT, node

_HANDSHAKE = {
    "protocolVersion": "2025-11-25",
    "capabilities": {"tools": {}},
    "serverInfo": {"name": "s", "version": "1"},
}


def in_node(script, data):
    """What a script prints, given the data on standard input."""
    command = [node(), *script]
    result = subprocess.run(command, cwd=NODE_PROJECT, input=json.dumps(data).encode(), capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
    return json.loads(result.stdout)


def refusals(listings):
    """For each named listing, the clients that refuse it, with their errors."""
    verdicts = in_node(["list-tools.mjs"], listings)
    for name, listing in listings.items():
        verdicts[name]["python-sdk"] = asyncio.run(_python_refusal(listing))
    return {name: {client: error for client, error in each.items() if error} for name, each in verdicts.items()}


async def _python_refusal(listing):
    to_client, from_server = anyio.create_memory_object_stream(8)
    to_server, from_client = anyio.create_memory_object_stream(8)

    async def serve():
        async for sent in from_client:
            if isinstance(request := sent.message, types.JSONRPCRequest):
                result = _HANDSHAKE if request.method == "initialize" else listing
                await to_client.send(SessionMessage(types.JSONRPCResponse(jsonrpc="2.0", id=request.id, result=result)))

    async with to_client, from_client, anyio.create_task_group() as tasks:
        tasks.start_soon(serve)
        async with ClientSession(from_server, to_server) as session:
            await session.initialize()
            try:
                listed = await session.list_tools()
                refusal = None if len(listed.tools) == len(listing["tools"]) else "a tool was left out"
            except ValueError as error:
                refusal = str(error)
        tasks.cancel_scope.cancel()
    return refusal
