# How tokens are counted. `fitted.yaml` lays the weights and bands that recordings support over these.
#
# A weight here is documented, measured on too few records to fit, or the fit's starting value.
# A band is `tokens` for a request plus `percent` of each part. Fitting sets only the tokens.
# Source: HTTP recordings in open-source test suites, to 2026-09, and platform.claude.com/docs (pricing).

unmeasured_model: 10  # Percent added for a known model that no recording covers.
unknown_model: 25
guessed_builtin: 50
cached_preamble: 177  # The part of Claude's tool-use prompt that a marker on the tools caches.
cached_preamble_doubt: 60  # It was measured on the older vocabulary only.
# The most that a built-in tool is taken to add to that prefix. Its prompt lies after the marker: three recordings
# of 2,060 tokens with a marker on web search cached nothing, on a model whose minimum is 1,024.
cached_builtin_doubt: 200

# Features that widen the band of their part. Those with a name have no recording behind them.
doubtful:
  namespace: {percent: 25, name: namespaces}
  deferred_tool: {percent: 25, name: what a deferred tool leaves in the prompt}
  programmatic: {percent: 20, name: programmatic calling}
  responses_serial: {percent: 90}
  builtin: {percent: 5}
  free_form: {percent: 25}
  client_search: {percent: 25}
# Further ones where ctok cannot run. The estimate has missed prose in these by up to 13% and 45%.
doubtful_when_scaled:
  cjk: {percent: 15}
  other_language: {percent: 50}

# Features that hold the tokens which a part gains or loses if an assumption is false. Its band reaches that far.
assumptions:
  if_model_differs: whether this model escapes non-ASCII text in tools
  if_letters_are_unescaped: the escaping of non-ASCII letters
  if_namespace_is_unescaped: the escaping of namespace descriptions

meters:
  claude-3: &claude
    family: claude
    vocabulary: claude-3
    method: Claude's rendering, counted with ctok
    scaled_method: Claude's rendering, estimated from o200k_base
    band: {tokens: 5, percent: 1.5}
    scaled_band: {tokens: 10, percent: 7}
    weights: &claude-weights
      {request: 7, system: 1, later_turn: 4, thinking: 29, tool: 1, tools: 0, named: 2, named_serial: 0,
       programmatic: 990, deferral_without_search: 0}
    held: [later_turn, programmatic, deferral_without_search]
    builtins:
      "tool_search_tool_bm25*": 188
      "tool_search_tool_regex*": 212
      "web_search_2025*": 1710
      "web_fetch_2025*": 525
      code_execution_20250522: 424
      "code_execution*": 1740
      "memory*": 1069
      text_editor_20250124: 702
      "text_editor*": 764
      "bash*": 244
      computer_toolset_20260801: 4500
      browser_toolset_20260801: 6600
      "computer_2*": 1324
    guessed: [computer_toolset_20260801, browser_toolset_20260801]
  claude-4.7:
    <<: *claude
    vocabulary: claude-4.7
    weights: {<<: *claude-weights, request: 6, programmatic: 1300, deferral_without_search: 93}
    builtins:
      "tool_search_tool_bm25*": 356
      "tool_search_tool_regex*": 390
      "web_search_2025*": 2435
      "web_fetch_2025*": 760
      "code_execution*": 2300
      "memory*": 1400
      "text_editor*": 1000
      "bash*": 325
      computer_toolset_20260801: 4500
      browser_toolset_20260801: 6600
      "computer_2*": 1750
    guessed: [tool_search_tool_regex_20251119, tool_search_tool_regex, code_execution_20250825, code_execution_20260120,
              code_execution_20260521, memory_20250818, text_editor_20250728, computer_20251124,
              computer_toolset_20260801, browser_toolset_20260801]

  gpt-5: &openai
    family: openai
    method: OpenAI's rendering, counted with o200k_base
    band: {tokens: 4, percent: 3}
    weights: &openai-weights
      {request: 2, tool: 0, chat_tools: 99, responses_tools: 17, chat_tools_beside_system: 0,
       responses_tools_beside_system: 0, chat_serial: 0, responses_serial: 0, chat_named: 0, responses_named: 0,
       chat_named_text: 0, responses_named_text: 0, namespace: 16, deferred_tool: 6, free_form: 15, client_search: 12}
    # One recording has hosted search with a deferred function, at about 380 tokens. A published measurement
    # of 495 for search with seven name-only namespaces then sets what a namespace costs.
    held: [namespace, deferred_tool, free_form, client_search]
    builtins:
      tool_search: 347
      programmatic_tool_calling: 560
      "web_search_preview*": 300
      "web_search*": 4450
      image_generation: 345
      apply_patch: 625
      code_interpreter: 140
    guessed: [tool_search, programmatic_tool_calling]
  gpt-4o:
    <<: *openai
    weights: {<<: *openai-weights, request: 3, chat_tools: 19, responses_tools: 13}
    builtins: {"web_search*": 300, image_generation: 345, code_interpreter: 140}
  o-series:
    <<: *openai
    weights: {<<: *openai-weights, chat_tools: 19, responses_tools: 15}

  gemini-3: &gemini
    family: gemini
    method: a linear fit over o200k_base counts
    band: {tokens: 10, percent: 20}
    weights: &gemini-weights
      {request: 1, system: 1, later_turn: 2, message_splits: 0.5, tools: 0, tool: 15, prose: 1, splits: 0.5, names: 1,
       underscores: 1, has_description: 0, has_properties: 4, nodes: 7, descriptions: 4, required: 1, values: 2,
       other_keywords: 0.7, nested_nodes: 0, openapi_result: 0, result_nodes: 7, deferred_tool: 6}
    held: [later_turn, deferred_tool, prose]
    builtins: {googleSearch: 0, urlContext: 0, codeExecution: 0, tool_search: 150}
    guessed: [tool_search]
  gemini-2.5: *gemini
  gemini-2: &terse
    <<: *gemini
    band: {tokens: 10, percent: 25}
    weights: {<<: *gemini-weights, tool: 0, has_properties: 0, nodes: 1, descriptions: 0, required: 0, values: 0, result_nodes: 1}
  gemini-vertex: *terse

  nova-1: &nova
    family: generic
    method: a scaling of o200k_base
    band: {tokens: 10, percent: 20}
    weights: &nova-weights {request: 0, system: 0, later_turn: 2, json: 1.45, tool: -24, tools: 355}
    held: [later_turn, json, tool]
  nova-2: {<<: *nova, weights: {<<: *nova-weights, request: 46, tools: 830}}
  json:
    <<: *nova
    method: the JSON, counted with o200k_base
    band: {tokens: 100, percent: 15}
    weights: {request: 5, system: 4, later_turn: 4, json: 1, tool: 0, tools: 0}
    held: [request, system, later_turn, json, tool, tools]
