# Written by `python -m benchmarks.fit` from recorded usage. See docs/tokens.md for the method.
meters:
  claude-3:
    weights: {request: 7.0, system: 0.0, thinking: 29.0, tool: 1.077, tools: -0.077, named: 2.0, named_serial: 1.0}
    band: {tokens: 4, percent: 1.5}
    scaled_band: {tokens: 4, percent: 7}
  claude-4.7:
    weights: {request: 6.0, system: 1.0, thinking: 29.0, tool: 1.0, tools: 0.0, named: 2.0, named_serial: 0.0}
    band: {tokens: 4, percent: 1.5}
    scaled_band: {tokens: 4, percent: 7}
  gpt-5:
    weights: {request: 2.0, tool: -1.429, chat_tools: 98.429, responses_tools: 16.429, chat_tools_beside_system: -0.571,
      responses_tools_beside_system: 0.0, chat_serial: -1.0, responses_serial: 77.0, chat_named: -1.163,
      responses_named: 0.0, chat_named_text: 0.082, responses_named_text: 0.0}
    band: {tokens: 4, percent: 3}
  gpt-4o:
    weights: {request: 3.0, tool: -0.778, chat_tools: 15.778, responses_tools: 9.778, chat_tools_beside_system: -4.0,
      responses_tools_beside_system: 0.0, chat_serial: -0.222, responses_serial: 22.0, chat_named: 7.0,
      responses_named: 7.0, chat_named_text: 1.0, responses_named_text: 1.0}
    band: {tokens: 4, percent: 3}
  o-series:
    weights: {request: 2.0, tool: 0.0, chat_tools: 16.0, responses_tools: 13.0, chat_tools_beside_system: 0.0,
      responses_tools_beside_system: -1.0, chat_serial: 0.0, responses_serial: 0.0, chat_named: 0.0, responses_named: -1.0,
      chat_named_text: 0.0, responses_named_text: 0.0}
    band: {tokens: 4, percent: 3}
  gemini-3:
    weights: {request: 1.0, system: 1.0, message_splits: 0.468, tools: 0.0, tool: 13.679, splits: 1.929,
      names: 1.0, underscores: 1.321, has_description: 0.0, has_properties: 9.381, nodes: 7.0, descriptions: 5.234,
      required: 3.002, values: 3.404, other_keywords: 0.7, nested_nodes: 0.0, openapi_result: 3.775, result_nodes: 11.017}
    band: {tokens: 4, percent: 20}
  gemini-2.5:
    weights: {request: 1.0, system: 1.0, message_splits: 0.686, tools: 0.0, tool: 19.539, splits: 0.831,
      names: 0.73, underscores: 1.0, has_description: 0.0, has_properties: 1.799, nodes: 7.0, descriptions: 0.0,
      required: 0.471, values: 2.0, other_keywords: 0.173, nested_nodes: 10.437, openapi_result: 6.359,
      result_nodes: 18.09}
    band: {tokens: 4, percent: 20}
  gemini-2:
    weights: {request: 0.0, system: 0.0, message_splits: 1.0, tools: 0.143, tool: 3.571, splits: 0.429,
      names: 0.429, underscores: 0.0, has_description: 0.0, has_properties: 0.0, nodes: 0.0, descriptions: 0.0,
      required: 0.0, values: 2.929, other_keywords: 0.857, nested_nodes: 14.0, openapi_result: 2.286,
      result_nodes: 0.0}
    band: {tokens: 4, percent: 25}
  gemini-vertex:
    weights: {request: 0.0, system: 0.0, message_splits: 0.0, tools: 2.0, tool: 0.0, splits: 0.0, names: 1.0,
      underscores: 0.0, has_description: 2.0, has_properties: 0.0, nodes: 1.0, descriptions: 0.0, required: 0.0,
      values: 0.0, other_keywords: 0.25, nested_nodes: 0.0, openapi_result: 0.0, result_nodes: 1.0}
    band: {tokens: 4, percent: 25}
  nova-1:
    weights: {request: 0.0, system: 0.0, tools: 364.1}
    band: {tokens: 4, percent: 20}
  nova-2:
    weights: {request: 46.0, system: 0.0, tools: 827.65}
    band: {tokens: 4, percent: 20}
scalings:
  claude-3: {o200k: 1.0, letters: 0.007, capitals: 0.097, digits: 0.083, underscores: 0.912, line_breaks: 0.468,
    escapes: 1.038, other_escapes: 0.462, joints: 0.0, punctuation: 0.0, words: 0.0, long_words: 0.0,
    humps: 0.597, brackets: 0.149, tight_marks: 0.603, indents: 0.174, definitions: -0.385, keywords: 0.0,
    hangul: 0.625, kana: 0.089, han: 0.356, cyrillic: 0.157, other_characters: 0.381}
  claude-4.7: {o200k: 1.0, letters: 0.108, capitals: 0.54, digits: 0.005, underscores: 0.867, line_breaks: 0.317,
    escapes: 1.313, other_escapes: 1.028, joints: 0.0, punctuation: 0.0, words: 0.0, long_words: 0.238,
    humps: 0.508, brackets: 1.703, tight_marks: 0.599, indents: 0.156, definitions: -1.878, keywords: -0.337,
    hangul: 0.644, kana: 0.074, han: 0.316, cyrillic: 0.157, other_characters: 0.381}
