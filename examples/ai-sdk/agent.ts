// In this folder: `npm install`, `npm run build`, and `npm start` with OPENAI_API_KEY set.
import { openai } from "@ai-sdk/openai";
import { generateText, jsonSchema, stepCountIs, tool, type ToolSet } from "ai";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { bind, type Handlers, type Results, type Validate } from "./payloads/tools.ts";

const orders: Results["find_orders"] = [
  { id: "A-2", status: "open" },
  { id: "A-1", status: "shipped" },
];

const handlers: Handlers = {
  find_orders: ({ email, limit = 10 }) => (email === "ada@example.com" ? orders.slice(0, limit) : []),
  refund_order: async ({ id }) => `Refunded ${id}.`,
};

const ajv = new Ajv2020({ strict: false, ownProperties: true, logger: false });
formats.default(ajv);
const validate: Validate = (schema, value) => (ajv.validate(schema, value) ? undefined : ajv.errorsText());

const tools: ToolSet = { tool_search: openai.tools.toolSearch() };
for (const each of bind("openai", handlers, validate)) {
  tools[each.name] = tool({
    description: each.description,
    inputSchema: jsonSchema(each.inputSchema),
    inputExamples: each.inputExamples,
    strict: each.strict,
    providerOptions: each.providerOptions,
    needsApproval: each.effect === "destructive",
    execute: each.call,
  });
}

const { text } = await generateText({
  model: openai("gpt-5.6-terra"),
  tools,
  stopWhen: stepCountIs(5),
  prompt: "Which orders of ada@example.com are still open?",
});
console.log(text);
