targets:
  openai:
    api: openai-responses
    model: gpt-5.6-terra
    groups:
    - cached_side_effect
    - cached_volatile
    - destructive_from_code
    - market_9
    - orders_9
    - global_cache_scope
    - records_11
    - inapplicable_keyword
    - invalid_default
    - invalid_example
    - invalid_invalidation
    - invalid_name
    - invalid_ttl
    - misdeclared_effect
    - missing_description
    - missing_properties
    - missing_result_shape
    - misspelt_keyword
    - moved_constraint
    - narrowed_schema
    - market_40
    - market_46
    - strict_programmatic
    - issues_52
    - labels_52
    - undefined_required
    - market_55
    - market_57
    - unsatisfiable_schema
    - unsupported_schema
    prices: {input: 2, cache_read: 0.2}
  claude:
    api: anthropic
    model: claude-sonnet-5
    groups:
    - cached_side_effect
    - cached_volatile
    - destructive_from_code
    - market_9
    - orders_9
    - global_cache_scope
    - records_11
    - inapplicable_keyword
    - invalid_default
    - invalid_example
    - invalid_invalidation
    - invalid_name
    - invalid_ttl
    - misdeclared_effect
    - missing_description
    - missing_properties
    - missing_result_shape
    - misspelt_keyword
    - moved_constraint
    - narrowed_schema
    - market_40
    - market_46
    - strict_programmatic
    - issues_52
    - labels_52
    - undefined_required
    - market_55
    - market_57
    - unsatisfiable_schema
    - unsupported_schema
    prices: {input: 2, cache_read: 0.2}
  claude_1:
    api: anthropic
    model: claude-sonnet-5
    cache: 5m
    groups: [cache_prefix_too_short]
    prices: {input: 2, cache_read: 0.2}
  server_19:
    api: mcp
    groups: [invalid_mcp_header]
    prices: {input: 2, cache_read: 0.2}
  claude_23:
    api: anthropic
    model: claude-sonnet-5
    tool_choice: {tool: pong}
    groups: [invalid_tool_choice]
    prices: {input: 2, cache_read: 0.2}
  local_27:
    api: openai-chat
    model: qwen3
    groups: [limit_exceeded]
    prices: {input: 2, cache_read: 0.2}
  openai_28:
    api: openai-responses
    builtin_tools:
    - type: mcp
      server_label: wiki
      server_url: https://wiki.example
      authorization: not-a-real-one
    groups: [literal_credential]
    prices: {input: 2, cache_read: 0.2}
  gemini_29:
    api: gemini
    model: gemini-3.8-flash
    groups: [lost_feature]
    prices: {input: 2, cache_read: 0.2}
  claude_38:
    api: anthropic
    model: claude-sonnet-5
    defer: always
    groups: [needless_deferral]
    prices: {input: 2, cache_read: 0.2}
  openai_41:
    api: openai-responses
    model: gpt-5.6-terra
    budget: 100
    groups: [over_budget]
    prices: {input: 2, cache_read: 0.2}
  claude_42:
    api: anthropic
    model: claude-sonnet-5
    groups: [records_42]
    prices: {input: 2, cache_read: 0.2}
  claude_43:
    api: anthropic
    model: claude-sonnet-5
    parallel_tool_calls: false
    groups: [programmatic_conflict]
    prices: {input: 2, cache_read: 0.2}
  local_45:
    api: openai-chat
    platform: ollama
    groups: [reference_explosion]
    prices: {input: 2, cache_read: 0.2}
  openai_47:
    api: openai-responses
    model: gpt-5.6-terra
    defer: always
    groups: [browser]
    prices: {input: 2, cache_read: 0.2}
  claude_48:
    api: anthropic
    model: claude-sonnet-4-5
    groups: [retired_model]
    prices: {input: 2, cache_read: 0.2}
  azure_49:
    api: openai-chat
    platform: azure
    groups: [schema_too_large]
    prices: {input: 2, cache_read: 0.2}
  claude_51:
    api: anthropic
    model: claude-sonnet-5
    defer: never
    groups: [too_many_loaded_tools]
    prices: {input: 2, cache_read: 0.2}
  claude_53:
    api: anthropic
    model: claude-sonnet-5
    defer: never
    groups: [uncached_prefix]
    prices: {input: 2, cache_read: 0.2}
  openai_56:
    api: openai-responses
    model: gpt-5.6-terra
    defer: always
    groups: [market_56]
    prices: {input: 2, cache_read: 0.2}
  claude_59:
    api: anthropic
    model: claude-sonet-5
    groups: [unknown_model]
    prices: {input: 2, cache_read: 0.2}
  claude_60:
    api: anthropic
    model: claude-sonnet-5
    groups: [unknown_name]
    prices: {input: 2, cache_read: 0.2}
  claude_63:
    api: anthropic
    model: claude-haiku-4-5
    groups: [unsupported_feature]
    prices: {input: 2, cache_read: 0.2}
  openai_65:
    api: openai-responses
    model: gpt-5.6-terra
    cache: 1h
    groups: [unsupported_setting]
    prices: {input: 2, cache_read: 0.2}
