# yaml-language-server: $schema=../schemas/catalog.schema.json
version: 1

targets:
  openai:
    api: openai-responses
    model: gpt-5.6-terra
    defer: auto
    budget: 3500
  claude:
    api: anthropic
    model: claude-sonnet-5
    defer: auto
    cache: auto
  # A local model for one smaller agent.
  local:
    api: openai-chat
    model: qwen3
    groups: [market, portfolio]
