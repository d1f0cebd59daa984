"""A Node project in a temporary folder, with the packages of `tests/node`."""

import json
import os
import re
import subprocess

from tests.support import NODE_PROJECT, node, write

# `--strict`, and the further checks that projects often turn on. Generated code must pass under all of them.
STRICTEST = dict.fromkeys(
    (
        *("exactOptionalPropertyTypes", "noUncheckedIndexedAccess", "noPropertyAccessFromIndexSignature"),
        *("noUnusedLocals", "noUnusedParameters", "noImplicitReturns", "erasableSyntaxOnly", "verbatimModuleSyntax"),
        *("declaration", "isolatedDeclarations", "stripInternal"),
    ),
    True,
)

_CLIENTS = """
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import type { ListToolsResult } from "@modelcontextprotocol/client";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { ListToolsRequestSchema, type ListToolsResult as ListV1 } from "@modelcontextprotocol/sdk/types.js";
import OpenAI from "openai";
declare const openai: OpenAI, anthropic: Anthropic, google: GoogleGenAI, server: Server;
declare function list(result: ListToolsResult & ListV1): void;
void [openai, anthropic, google, server, list, ListToolsRequestSchema];
"""
_REQUESTS = {
    "openai-responses": ['openai.responses.create({ model: "m", input: "Hi", ...PAYLOAD });'],
    "openai-chat": ['openai.chat.completions.create({ model: "m", messages: [], ...PAYLOAD });'],
    "anthropic": [
        'anthropic.messages.create({ model: "m", max_tokens: 9, messages: [], ...PAYLOAD });',
        'anthropic.beta.messages.create({ model: "m", max_tokens: 9, messages: [], ...PAYLOAD });',
    ],
    "gemini": ['google.models.generateContent({ model: "m", contents: "Hi", config: { ...PAYLOAD } });'],
    "gemini-interactions": ['google.interactions.create({ model: "m", input: "Hi", ...PAYLOAD });'],
    "mcp": ["server.setRequestHandler(ListToolsRequestSchema, () => PAYLOAD);", "list({ ...PAYLOAD });"],
    "bedrock": ["void PAYLOAD;"],  # Its client is not among the packages.
}


def project(folder):
    node()
    write(folder / "package.json", {"type": "module"})
    (folder / "node_modules").symlink_to(NODE_PROJECT / "node_modules")
    return folder


def write_requests(built):
    """A file in a built folder that gives each payload to its client."""
    lines = [_CLIENTS]
    for index, (name, target) in enumerate(json.loads((built / "manifest.json").read_bytes())["targets"].items()):
        lines.append(f'import {{ payload as payload{index} }} from "./{name}.ts";')
        lines += [request.replace("PAYLOAD", f"payload{index}") for request in _REQUESTS[target["api"]]]
    write(built / "requests.ts", "\n".join(lines))


def type_errors(folder, **options):
    """What `tsc --strict` says of all the files there: a file, a line and a message for each error."""
    options |= {"strict": True, "noEmit": True, "skipLibCheck": True, "allowImportingTsExtensions": True}
    write(folder / "tsconfig.json", {"compilerOptions": options | {"module": "nodenext", "types": ["node"]}})
    command = [node(), NODE_PROJECT / "node_modules/typescript/bin/tsc", "--pretty", "false"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    errors = re.findall(r"(?m)^(\S.*)\((\d+),\d+\): error (.*(?:\n .*)*)", result.stdout)
    assert bool(errors) == bool(result.returncode), result.stdout + result.stderr
    return [(file, int(line), message) for file, line, message in errors]


def run_script(path, **env):
    command = [node(), "--experimental-strip-types", "--no-warnings", path.name]
    result = subprocess.run(
        command, cwd=path.parent, env={"PATH": os.environ["PATH"]} | env, capture_output=True, encoding="utf-8"
    )
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout
