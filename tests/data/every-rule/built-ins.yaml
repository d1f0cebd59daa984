targets:
  built_ins:
    api: anthropic
    model: claude-sonnet-5
    groups: [text]
    prices: {input: 2, cache_read: 0.2}
    builtin_tools:
      - {type: web_search_20250305, name: web_search, allowed_domains: [a.example], blocked_domains: [b.example]}
      - {type: web_search_20250305, name: web_search, max_use: 3}
      - {type: memory_20250818, name: memory, defer_loading: true, cache_control: {type: ephemeral}}
  long_prefix: {api: anthropic, model: claude-sonnet-5, defer: never, prices: {input: 2, cache_read: 0.2}}
