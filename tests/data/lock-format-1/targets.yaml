targets:
  it: {api: anthropic, model: claude-sonnet-5}
