# Hosts that copy OpenAI's APIs. Each is a `platform` of the APIs that it lists.
#
# An entry may give any field of a `Profile` (profiles.py), and the keys of a `Host` (hosts.py). `entries` adds to the
# API's kinds of tool, and `conflicts` to its conflicts. What OpenAI refuses is no evidence for a host, so it is a
# warning here unless the host is known to refuse it too.

mistral:
  source: mistralai 3.14.0; public error reports
  date: 2027-01
  certainty: sdk
  <<: &compatible
    dialects: {default: compatible, implicit: compatible, strict: compatible-strict}
    limits: {name_length: {error: 64}, tools: {warning: 128}}
    tool_search: unknown
    programmatic: unknown
    tools_need: null
    reserved_namespaces: {}
    reserved_functions: {}
    unknown_entries: warning
  apis: {openai-chat: {}}
  own_models: (?:open-)?(?:mistral-(?:large|medium|small|saba|nemo|tiny)|codestral|devstral|magistral|ministral|pixtral)-[\w.-]+
  price_lists: [mistral]
  dialects: {default: compatible, strict: compatible}
  forcing_words: [required, any]
  conflicts: {function-without-parameters: error}
  entries:
    image_generation: {}
    document_library: {needs: [library_ids]}
    connector: {needs: [connector_id], repeats: true}
    # The SDK offers these three for conversations only.
    web_search: {}
    web_search_premium: {}
    code_interpreter: {}

xai:
  source: xai-sdk 1.21.0; pydantic-ai-slim 2.85.0; github.com/NousResearch/hermes-agent/pull/32443; public error reports
  date: 2027-01
  certainty: sdk
  <<: *compatible
  own_models: grok-[\w.-]+
  price_lists: [x-ai]
  # The SDK says 128 tools, and reports quote 200, and later 350.
  limits: {name_length: {warning: 64}, tools: {warning: 128, error: 350}, loaded_tools: {}}
  apis:
    openai-chat: {conflicts: {allowed-tools: warning}}
    openai-responses:
      dialects: {default: xai-responses, implicit: xai-responses, strict: xai-responses-strict}
      entries:
        web_search: {takes: null, most_domains: 5}
        x_search: {}
        code_interpreter: {needs: [], takes: null}
        code_execution: {}
        collections_search: {}
        mcp: {takes: null}

deepseek:
  source: api-docs.deepseek.com, at second hand; github.com/deepseek-ai/DeepSeek-V3/issues/1376
  date: 2026-09
  certainty: reported
  <<: *compatible
  apis: &both {openai-chat: {}, openai-responses: {}}
  own_models: deepseek-(?:chat|reasoner|flash|pro|v[4-9])[\w.-]*
  price_lists: [deepseek]
  dialects: {default: compatible, implicit: compatible, strict: deepseek-strict}
  conflicts: {forced-while-thinking: error, partly-strict: error, strict-off-beta: info}
  models:
    deepseek-(?:reasoner|flash|pro|v[4-9]).*: {thinks_by_default: true}

groq:
  source: groq 1.7.0; github.com/usestrix/strix/issues/1088; github.com/livekit/agents/pull/5082
  date: 2027-01
  certainty: sdk
  <<: *compatible
  apis: *both
  own_models: groq/[\w.-]+|llama-[\w.-]+-(?:versatile|instant)
  price_lists: [groq]
  dialects: {default: groq, implicit: groq, strict: groq-strict}
  limits: {name_length: {error: 64}, tools: {error: 128}}
  entries: {browser_search: {}, code_interpreter: {needs: []}}

moonshot:
  source: github.com/MoonshotAI/kimi-cli/issues/2061; github.com/vercel/ai/pull/18921; public reports
  date: 2026-09
  certainty: reported
  <<: *compatible
  apis: {openai-chat: {}}
  own_models: (?:kimi|moonshot)-[\w.-]+
  price_lists: [moonshotai]
  dialects: {default: moonshot, strict: moonshot-strict}
  limits: {name_length: {warning: 64}, tools: {warning: 128}}
  entries: {builtin_function: {needs: [function], repeats: true}}

openrouter:
  source: openrouter 1.3.277; openrouter.ai/docs; github.com/microsoft/agent-framework/issues/2947
  date: 2027-01
  certainty: sdk
  <<: *compatible
  own_models: openrouter/[\w.-]+|[\w.-]+/[\w.-]+:(?:free|nitro|floor|online)
  # It chooses the API and the provider by itself.
  names_deployments: true
  price_lists: [openrouter]
  limits: {name_length: {error: 64}, tools: {}}
  apis:
    openai-chat:
      entries:
        function: {takes: [description, parameters, strict, defer_loading]}
        web_search: {}
        web_search_preview: {}
    openai-responses: {conflicts: {previous-response: error, stored-response: error}}
  entries:
    "openrouter:advisor": {repeats: true}
    "openrouter:apply_patch": {}
    "openrouter:bash": {}
    "openrouter:datetime": {}
    "openrouter:experimental__search_models": {}
    "openrouter:files": {}
    "openrouter:fusion": {}
    "openrouter:image_generation": {}
    "openrouter:shell": {}
    "openrouter:subagent": {repeats: true}
    "openrouter:tool_search": {role: search}
    "openrouter:web_fetch": {}
    "openrouter:web_search": {}
  models:
    anthropic/.*: {auto_cache: disputed}  # It caches only where the request has `cache_control`.
    (?:google/)?gemini-3.*: {conflicts: {calls-without-reasoning: error}}

llama-cpp:
  source: github.com/ggml-org/llama.cpp (grammars/README.md; issues/27580)
  date: 2026-08
  certainty: documented
  <<: &self-hosted
    <<: *compatible
    apis: *both
    names_deployments: true
    price_lists: []
    names: {pattern: "[a-zA-Z0-9_.-]+", allows: "letters, digits, `_`, `-` and `.`", level: warning}
    limits: {name_length: {}, tools: {}, loaded_tools: {}}
  own_models: .+[.-]gguf(?::\w+)?
  dialects: {default: llama-cpp, implicit: llama-cpp, strict: llama-cpp}

vllm:
  source: github.com/vllm-project/vllm (docs/features/tool_calling.md)
  date: 2027-01
  certainty: documented
  <<: *self-hosted
  dialects: {default: compatible, implicit: compatible, strict: compatible}
