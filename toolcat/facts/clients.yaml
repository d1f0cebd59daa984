# What MCP clients do beyond the protocol. `Client` and `Fact` in clients.py say what each key means.
#
# Each fact names one of the `sources`. `does` follows the client's title in a message. A new client also goes into the
# list under `clients` in schemas/catalog.schema.json.

sources:
  sdk-1: {source: "@modelcontextprotocol/sdk 1.32.3, run", date: 2027-01, certainty: sdk}
  sdk-2: {source: "@modelcontextprotocol/client 2.6.0, run with its default handshake", date: 2027-01, certainty: sdk}
  python: {source: "mcp 2.4.1, run with the `initialize` handshake", date: 2027-01, certainty: sdk}
  javascript: {source: "JavaScript's validators compile patterns with the `u` flag", date: 2027-01, certainty: inferred}
  langchain: {source: github.com/langchain-ai/langchainjs/issues/11351, date: 2026-08, certainty: recorded}
  claude-code: {source: code.claude.com/docs/en/mcp, date: 2026-08, certainty: documented}
  claude-code-cut: {source: github.com/anthropics/claude-code/issues/87650, date: 2027-01, certainty: recorded}
  claude-code-names: {source: "public error reports on older builds", date: 2027-01, certainty: outdated}
  claude-code-draft: {source: github.com/anthropics/claude-code/issues/86142, date: 2026-09, certainty: outdated}
  vscode: {source: "github.com/microsoft/vscode, mcpServer.ts", date: 2027-01, certainty: sdk}
  vscode-docs: {source: "VS Code's documentation; public error reports", date: 2027-01, certainty: documented}
  vscode-items: {source: "github.com/microsoft/vscode/issues/246119, and more to 2026-08", date: 2026-08, certainty: recorded}
  cursor: {source: github.com/ComposioHQ/composio/issues/2788, date: 2027-01, certainty: recorded}
  cursor-count: {source: "reports from before it loaded tools on demand", date: 2027-01, certainty: outdated}
  windsurf: {source: "its documentation, at second hand", date: 2027-01, certainty: hearsay}
  gemini-cli: {source: "github.com/google-gemini/gemini-cli, mcp-server.md and mcp-tool.ts", date: 2026-08, certainty: sdk}
  codex: {source: "github.com/openai/codex, codex-mcp/src/tools.rs", date: 2027-01, certainty: sdk}
  openai-plugins: {source: github.com/HelpCode-ai/anythingmcp/pull/579, date: 2026-09, certainty: recorded}
  anthropic-directory: {source: Anthropic's Software Directory Policy, date: 2027-01, certainty: documented}

clients:
  typescript-sdk-1:
    title: the TypeScript SDK 1
    faults:
      boolean-property: &sdk-1 {source: sdk-1, does: refuses the whole list, refuses: true}
      result-not-object: *sdk-1
      result-pattern: *sdk-1
      result-keyword: *sdk-1
      null-field: *sdk-1
      mistyped-field: *sdk-1
      argument-pattern: &javascript {source: javascript, does: may fail on each call}

  typescript-sdk-2:
    title: the TypeScript SDK 2
    faults:
      result-not-object: &sdk-2 {source: sdk-2, does: refuses the whole list, refuses: true}
      null-field: *sdk-2
      mistyped-field: *sdk-2
      result-pattern: &sdk-2-call {source: sdk-2, does: fails on each call, refuses: true}
      result-keyword: *sdk-2-call
      result-unknown-draft: *sdk-2-call
      argument-pattern: *javascript

  python-sdk:
    title: the Python SDK
    faults:
      result-not-object: &python {source: python, does: refuses the whole list, refuses: true}
      mistyped-field: *python

  langchain-js:
    title: LangChain.js
    built_on: typescript-sdk-1
    faults:
      argument-pattern: {source: langchain, does: fails on each call, refuses: true}

  claude-code:
    title: Claude Code
    built_on: typescript-sdk-1
    naming: {prefix: "mcp__{server}__", replaces: "[^A-Za-z0-9_-]"}
    faults:
      long-name: {source: claude-code-names, limit: 64, does: may refuse it, refuses: true}
      changed-name: {source: claude-code, does: puts `_` in their place, quiet: true}
      same-name: {source: claude-code, does: cannot tell them apart, refuses: true}
      long-description: {source: claude-code-cut, limit: 2048, does: "drops all after the first 2,048"}
      large-result-size: {source: claude-code, limit: 500000, does: "allows only 500,000"}
      root-union: {source: claude-code, does: flattens the schema or skips the tool}
      result-old-draft: &old-builds {source: claude-code-draft, does: fails on each call in older builds, refuses: true}
      result-unknown-draft: *old-builds

  vscode:
    title: VS Code
    naming: {prefix: "mcp_{server}_", server_length: 13, replaces: "[^A-Za-z0-9_-]", cuts: end}
    faults:
      long-name: {source: vscode, limit: 64, does: cuts its end off}
      changed-name: {source: vscode, does: puts `_` in their place, quiet: true}
      same-name: {source: vscode, does: cannot tell them apart, refuses: true}
      not-draft-7: {source: vscode, does: leaves the tool out, refuses: true}
      array-without-items: {source: vscode-items, does: is reported to refuse it}
      many-tools: {source: vscode-docs, limit: 128, does: refuses a request with more than 128, refuses: true}
      argument-pattern: *javascript

  cursor:
    title: Cursor
    built_on: typescript-sdk-1
    naming: {prefix: "{server}"}
    faults:
      long-name: {source: cursor, limit: 60, does: may leave the tool out, refuses: true}
      many-tools: {source: cursor-count, limit: 40, does: keeps only 40 in older builds, refuses: true, quiet: true}

  windsurf:
    title: Windsurf
    faults:
      many-tools: {source: windsurf, limit: 100, does: is reported to keep only 100, refuses: true}

  gemini-cli:
    title: Gemini CLI
    built_on: typescript-sdk-1
    naming: {prefix: "mcp_{server}_", replaces: "[^A-Za-z0-9_.:-]", cuts: middle}
    faults:
      long-name: {source: gemini-cli, limit: 63, does: cuts its middle out}
      changed-name: {source: gemini-cli, does: puts `_` in their place, quiet: true}
      same-name: {source: gemini-cli, does: cannot tell them apart, refuses: true}
      server-underscore: {source: gemini-cli, does: may misapply its policy rules, quiet: true}
      map-values: {source: gemini-cli, does: hides that from the model, quiet: true}

  codex:
    title: Codex
    naming: {prefix: "mcp__{server}__"}  # It tells names apart with a hash, so none collide.
    faults:
      long-name: {source: codex, limit: 64, does: ends it with a hash}

  openai-plugins:
    title: OpenAI's plugin portal
    hints: [readOnlyHint, destructiveHint, openWorldHint]
    faults:
      some-hints: {source: openai-plugins, does: refuses the server, refuses: true}
      no-hints: {source: openai-plugins, does: refuses the server, refuses: true, quiet: true}

  anthropic-directory:
    title: Anthropic's directory
    naming: {prefix: ""}
    hints: [readOnlyHint, destructiveHint]
    either_hint: true
    faults:
      long-name: {source: anthropic-directory, limit: 64, does: refuses the server, refuses: true}
      some-hints: &directory {source: anthropic-directory, does: refuses the server, refuses: true, quiet: true}
      no-hints: *directory
      no-title: *directory
