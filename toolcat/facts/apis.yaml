# What each API takes, before any model's shortfalls (models.yaml).
#
# An entry may give any field of a `Profile` (profiles.py), which says what each means, and the keys of an `Api`.
# A feature that `features` does not list is absent from the API: a catalog degrades to the plain form.
# A limit gives the largest value that passes at each level. `entries` lists each kind of tool entry with the
# fields that it `needs` and `takes`; `takes` is left out where the full set is not tracked. `conflicts` gives the
# level of each combination that the API minds; rules do not report one that it does not list.

openai-responses:
  source: github.com/openai/openai-openapi f85dbe2; openai 3.77.0; public error reports
  date: 2026-12
  certainty: documented
  vendors: [openai]
  starter: {name: openai, model: gpt-5.6-terra}
  meter: gpt-5
  tool_frame: responses
  price_lists: [openai, "*"]
  features: [tool_search, namespaces, programmatic, strict, async_tools, auto_cache, long_cache, no_calls,
             serial_calls, reasoning_effort]
  callers: [direct, programmatic]
  dialects: {default: openai-responses, implicit: openai-implicit, strict: openai-strict}
  names: {pattern: "[a-zA-Z0-9_-]+", allows: "letters, digits, `_` and `-`"}
  limits:
    name_length: {error: 128}
    loaded_tools: {warning: 200}
  reserved_namespaces:
    error: [file_search, image_gen, functions, web, browser, python]
    warning: [api_tool, computer, container, multi_tool_use, python_user_visible, submodel_delegator, terminal,
              tool_search]
  reserved_functions:
    error: [web.run, image_gen.imagegen, collaboration.spawn_agent, collaboration.wait_agent]
    warning: [python, tool_search]
  duplicates: warning
  unknown_fields: warning
  conflicts:
    deferred-without-search: error
    search-without-deferred: error
    client-search-undescribed: error
    callers-without-code-tool: warning
    code-tool-without-callers: warning
    forced-code-only: warning
    forced-hidden: warning
    programmatic-async: error
    repeated-search: warning  # github.com/dotnet/extensions/pull/7500
    repeated-builtin: warning
  unknown_model: {tool_search: unknown, programmatic: unknown}
  platforms:
    azure: &azure
      names_deployments: true
      price_lists: [azure]
      limits: {description_length: {warning: 1024}}
      dialects: {strict: azure-strict}
      conflicts: {undescribed-namespace: error}  # github.com/openai/codex/issues/37422
    ollama: &ollama
      price_lists: []
      strict: absent
      tool_search: absent
      programmatic: absent
      tool_choice: no
      dialects: {default: ollama, implicit: ollama, strict: ollama}
      limits: {tools: {}, name_length: {}}
      conflicts: {previous-response: error, stored-response: warning}  # docs.ollama.com/api/openai-compatibility
  entries:
    function:
      needs: [name]
      takes: [description, parameters, strict, defer_loading, allowed_callers, output_schema, async]
    namespace: {needs: [name, description, tools], takes: []}
    custom: {needs: [name], takes: [description, format, defer_loading, allowed_callers, async], grammar_at: [format]}
    tool_search: {role: search, takes: [execution, description, parameters]}
    programmatic_tool_calling: {role: code, takes: []}
    web_search: &web
      takes: [external_web_access, filters, image_settings, search_content_types, search_context_size, user_location]
    web_search_2025_08_26: *web
    web_search_preview: *web
    web_search_preview_2025_03_11: *web
    file_search: {needs: [vector_store_ids], takes: [filters, max_num_results, ranking_options]}
    code_interpreter: {needs: [container], takes: [allowed_callers]}
    mcp:
      needs: [server_label]
      needs_one: [server_url, tunnel_id, connector_id]
      takes: [allowed_callers, allowed_tools, authorization, defer_loading, headers, require_approval, server_description]
      repeats: true
    shell: {takes: [allowed_callers, environment]}
    apply_patch: {takes: [allowed_callers]}
    image_generation: {refuses: [allowed_callers]}
    computer: {takes: [], refuses: [defer_loading]}
    computer_use_preview: {needs: [display_width, display_height, environment]}
    local_shell: {}
    clock: {}
    video_read: {needs: [execution]}

openai-chat:
  source: openai 3.77.0; public error reports
  date: 2026-12
  certainty: sdk
  vendors: [openai]
  starter: {name: chat}
  meter: gpt-5
  price_lists: [openai, "*"]
  features: [strict, auto_cache, no_calls, serial_calls, reasoning_effort]
  dialects: {default: openai, strict: openai-strict}
  names: {pattern: "[a-zA-Z0-9_-]+", allows: "letters, digits, `_` and `-`"}
  limits:
    name_length: {error: 64}
    tools: {error: 128}
  duplicates: warning
  unknown_fields: warning
  unknown_entries: error
  platforms: {azure: *azure, ollama: *ollama}
  entries:
    function: {needs: [name], takes: [description, parameters, strict]}
    custom: {needs: [name], takes: [description, format], grammar_at: [format, grammar]}

anthropic:
  source: platform.claude.com/docs (tool use, structured outputs, prompt caching); anthropic 2.25.0
  date: 2026-11
  certainty: documented
  vendors: [claude]
  starter: {name: claude, model: claude-sonnet-5}
  <<: &claude
    meter: claude-4.7
    overhead: [354, 474]
    cache_ends_at_marker: true
    choice_outdates_cache: true
    cache_write: 1.25
    hour_cache_write: 2
  price_lists: [anthropic, "*"]
  callers: [direct, code_execution_20250825, code_execution_20260120, code_execution_20260521]
  hides_groups: true
  cache_skips_deferred: true
  features: [tool_search, programmatic, strict, examples, cache_marker, cache_ttl, auto_cache, no_calls, serial_calls]
  dialects: {default: anthropic, strict: anthropic-strict}
  names: {pattern: "[a-zA-Z0-9_-]+", allows: "letters, digits, `_` and `-`"}
  limits:
    <<: &claude-limits
      strict_tools: {error: 20}
      optional_parameters: {error: 24}
      union_parameters: {error: 16}
      cache_markers: {error: 4}
    name_length: {error: 128}
    deferred_tools: {error: 10000}
  search_tool: tool_search_tool_bm25_20251119
  # "Server tools are not supported in the count_tokens endpoint": github.com/pydantic/pydantic-ai/pull/5703.
  uncountable: ["code_execution*", "tool_search*", "web_*", "advisor*", "wait*", mcp_toolset]
  conflicts:
    deferred-without-search: warning
    all-deferred: error
    deferred-search: warning
    deferred-marker: error
    callers-without-code-tool: warning
    forced-code-only: error
    forced-while-thinking: error
    programmatic-strict: error
    programmatic-serial: error
    programmatic-recursive: error
    repeated-builtin: error
  unknown_model: {tool_search: unknown, programmatic: unknown}
  signs:
    bedrock: {own_models: '(?:[\w-]+\.)?anthropic\.claude.*', version: bedrock-}
    vertex: {own_models: 'claude[\w.-]*@\d{8}', version: vertex-}
  platforms:
    aws: {price_lists: [anthropic]}
    bedrock:
      price_lists: [aws]
      programmatic: no
      search_tool: tool_search_tool_regex_20251119
      entries: {function: {refuses: [eager_input_streaming]}}  # github.com/vercel/ai/pull/17179
      lacks: ["code_execution*", "web_*", mcp_toolset, "advisor*"]
      betas: &cloud-betas {defer_loading: tool-search-tool-2025-10-19, input_examples: tool-examples-2025-10-29}
    vertex:
      price_lists: [google]
      programmatic: no
      lacks: ["code_execution*", "web_fetch*", "web_search_2026*", mcp_toolset, "advisor*"]
      betas: *cloud-betas
    foundry: {price_lists: [anthropic], programmatic: disputed, tool_search: disputed, lacks: ["advisor*"]}
  entries:
    function:
      needs: [name, input_schema]
      takes: [description, strict, allowed_callers, defer_loading, cache_control, input_examples, eager_input_streaming]
    code_execution_20260521: &code {name: code_execution, role: code, refuses: [input_examples]}
    code_execution_20260120: *code
    code_execution_20250825: {<<: *code, role: old-code}
    code_execution_20250522: {<<: *code, role: old-code, beta: code-execution-2025-05-22}
    tool_search_tool_regex_20251119: &regex {name: tool_search_tool_regex, role: search, refuses: [input_examples]}
    tool_search_tool_regex: *regex
    # One report: github.com/anthropics/anthropic-sdk-python/issues/1116.
    tool_search_tool_bm25_20251119: &bm25 {<<: *regex, name: tool_search_tool_bm25, splits_at_spaces: true}
    tool_search_tool_bm25: *bm25
    web_search_20250305: &search
      name: web_search
      takes: [allowed_callers, cache_control, defer_loading, strict, allowed_domains, blocked_domains, max_uses,
              user_location, response_inclusion]
      refuses: [input_examples, response_inclusion]
    web_search_20260209: {<<: *search, role: runs-code}
    web_search_20260318: {<<: *search, role: runs-code, refuses: [input_examples]}
    web_fetch_20250910: &fetch
      name: web_fetch
      takes: [allowed_callers, cache_control, defer_loading, strict, allowed_domains, blocked_domains, max_uses,
              citations, max_content_tokens, url_sources, use_cache, response_inclusion]
      refuses: [input_examples, use_cache, response_inclusion]
    web_fetch_20260209: {<<: *fetch, role: runs-code}
    web_fetch_20260309: {<<: *fetch, role: runs-code, refuses: [input_examples, response_inclusion]}
    web_fetch_20260318: {<<: *fetch, role: runs-code, refuses: [input_examples]}
    advisor_20260301: {name: advisor, needs: [model], refuses: [input_examples], beta: advisor-tool-2026-03-01}
    mcp_toolset: {needs: [mcp_server_name], refuses: [name, allowed_callers], repeats: true, beta: mcp-client-2025-11-20}
    wait_20261101: {name: wait, takes: [max_wait_seconds, cache_control]}
    bash_20250124: {name: bash}
    bash_20241022: {name: bash, beta: computer-use-2024-10-22}
    memory_20250818: {name: memory}
    text_editor_20250728: {name: str_replace_based_edit_tool}
    text_editor_20250429: {name: str_replace_based_edit_tool, refuses: [max_characters]}
    text_editor_20250124: {name: str_replace_editor, refuses: [max_characters]}
    text_editor_20241022: {name: str_replace_editor, beta: computer-use-2024-10-22}
    computer_toolset_20260801: {role: toolset, claims: computer, takes: [configs, cache_control, allowed_callers]}
    browser_toolset_20260801: {role: toolset, claims: browser, takes: [configs, cache_control, allowed_callers]}
    computer_20251124: &computer {name: computer, needs: [display_width_px, display_height_px], beta: computer-use-2025-11-24}
    computer_20250124: {<<: *computer, refuses: [enable_zoom], beta: computer-use-2025-01-24}
    computer_20241022: {<<: *computer, refuses: [enable_zoom], beta: computer-use-2024-10-22}

gemini:
  source: google-genai 3.12.0; googleapis f8291d2; public error reports
  date: 2026-12
  certainty: sdk
  vendors: [gemini]
  starter: {name: gemini, model: gemini-3.8-flash}
  meter: gemini-3
  price_lists: [google, "*"]
  features: [auto_cache, no_calls]
  dialects: {default: gemini, openapi: gemini-openapi}
  names: &gemini-names
    pattern: "[A-Za-z_][A-Za-z0-9_.:-]*"
    allows: a letter or `_`, then letters, digits, `_`, `.`, `:` and `-`
  limits:
    name_length: {error: 128}
    tools: {error: 512}
    forced_enum_values: {warning: 200}  # The budget is not published: github.com/googleapis/python-genai/issues/2133.
  conflicts: {choice-without-functions: warning}
  platforms:
    direct: {lacks: [retrieval, enterpriseWebSearch, parallelAiSearch, exaAiSearch]}
    vertex:
      meter: gemini-vertex
      price_lists: [google]
      lacks: [fileSearch, mcpServers]
      dialects: {openapi: vertex-openapi}
      limits: {name_length: {warning: 64, error: 128}, tools: {warning: 128, error: 512}}
      risky_names: {pattern: ".*:.*", why: is documented without `:` in names}
  entries:
    function:
      needs: [name]
      takes: [description, parameters, parametersJsonSchema, response, responseJsonSchema, behavior]
    googleSearch: {}
    googleMaps: {}
    codeExecution: {}
    urlContext: {}
    computerUse: {}
    googleSearchRetrieval: {}
    fileSearch: {}
    mcpServers: {}
    retrieval: {}
    enterpriseWebSearch: {}
    parallelAiSearch: {}
    exaAiSearch: {}

gemini-interactions:
  source: google-genai 3.12.0; ai.google.dev/gemini-api/docs/tool-retrieval, at second hand
  date: 2026-11
  certainty: sdk
  vendors: [gemini]
  starter: {name: interactions, model: gemini-3.8-flash}
  meter: gemini-3
  price_lists: [google, "*"]
  features: [tool_search, auto_cache, no_calls]
  dialects: {default: gemini-interactions}
  # The name rule and the limits are those of generateContent; none was found for this API.
  names: {<<: *gemini-names, level: warning}
  limits:
    name_length: {warning: 128}
    loaded_tools: {warning: 512}
  duplicates: warning
  unknown_fields: warning
  conflicts:
    deferred-without-search: error
    deferred-with-client-search: error
    client-search-undescribed: error
    client-search-unnamed: error
    server-search-described: error
    summary-not-deferred: error
    repeated-builtin: warning
    repeated-search: error
  unknown_model: {tool_search: unknown}
  platforms:
    vertex: {tool_search: unknown, price_lists: [google]}
  entries:
    function: {needs: [name], takes: [description, parameters, defer_loading, short_description]}
    tool_search: {role: search, takes: [execution, name, description, parameters]}
    mcp_server: {needs: [name, url], repeats: true}
    google_search: {}
    google_maps: {}
    code_execution: {}
    url_context: {}
    file_search: {}
    computer_use: {}
    retrieval: {}

bedrock:
  source: botocore 1.45.11; public error reports
  date: 2026-12
  certainty: sdk
  vendors: [claude, bedrock]
  <<: *claude
  price_lists: [aws]
  conflicts: {forced-while-thinking: error}
  features: [strict, cache_marker, cache_ttl]
  dialects: {default: anthropic, strict: bedrock-claude-strict}
  names: {pattern: "[a-zA-Z0-9_-]+", allows: "letters, digits, `_` and `-`"}
  limits: {<<: *claude-limits, name_length: {error: 64}}
  unknown_entries: error
  unknown_model:
    limits: {strict_tools: {}, optional_parameters: {}, union_parameters: {}}
    conflicts: {forced-while-thinking: null}
    cache_ends_at_marker: false
    choice_outdates_cache: false
    cache_write: 1
    hour_cache_write: null
    meter: json
    strict: unknown
    cache_marker: disputed
    dialects: {default: bedrock, strict: bedrock-strict}
  entries:
    function: {needs: [name, inputSchema], takes: [description, strict]}
    systemTool: {needs: [name], takes: [], repeats: true}

mcp:
  source: modelcontextprotocol.io/specification/2026-07-28; mcp 2.4.1
  date: 2026-08
  certainty: documented
  is_listing: true
  meter: json
  dialects: {default: mcp}
  names: {pattern: "[A-Za-z0-9_.-]+", allows: "letters, digits, `_`, `-` and `.`", level: warning}
  limits:
    name_length: {warning: 128}  # What single clients take is in clients.yaml.
  duplicates: warning
  entries:
    function: {needs: [name, inputSchema]}
