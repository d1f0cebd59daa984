// Gives each `tools/list` result on standard input to both official clients, and prints why each refused it, or null.
import { readFileSync } from "node:fs";
import { Client as Client2 } from "@modelcontextprotocol/client";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";

console.warn = () => {}; // Ajv logs each format that it does not know.

function transportFor(listing) {
  const results = {
    initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } },
    "tools/list": listing,
  };
  return {
    async start() {},
    async close() {
      this.onclose?.();
    },
    async send({ id, method }) {
      if (id === undefined) return;
      const reply = method in results ? { result: results[method] } : { error: { code: -32601, message: method } };
      queueMicrotask(() => this.onmessage({ jsonrpc: "2.0", id, ...structuredClone(reply) }));
    },
  };
}

async function refusal(Client, listing) {
  const client = new Client({ name: "toolcat-tests", version: "1" });
  await client.connect(transportFor(listing));
  try {
    const { tools } = await client.listTools();
    return tools.length === listing.tools.length ? null : "a tool was left out";
  } catch (error) {
    return String(error.message);
  } finally {
    await client.close();
  }
}

const verdicts = {};
for (const [name, listing] of Object.entries(JSON.parse(readFileSync(0, "utf8")))) {
  verdicts[name] = { "typescript-sdk-1": await refusal(Client1, listing), "typescript-sdk-2": await refusal(Client2, listing) };
}
console.log(JSON.stringify(verdicts));
