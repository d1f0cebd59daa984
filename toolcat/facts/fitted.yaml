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
  claude-3: {o200k: 1.0, letters: 0.006, capitals: 0.114, digits: 0.079, underscores: 0.793, line_breaks: 0.487,
    escapes: 1.022, other_escapes: 0.54, joints: 0.0, punctuation: 0.018, words: 0.0, long_words: 0.0,
    tight_marks: 0.576, indents: 0.137, hangul: 0.616, kana: 0.084, han: 0.362, cyrillic: 0.157, other_characters: 0.381}
  claude-4.7: {o200k: 1.0, letters: 0.109, capitals: 0.552, digits: 0.012, underscores: 0.73, line_breaks: 0.425,
    escapes: 1.291, other_escapes: 1.119, joints: 0.0, punctuation: 0.0, words: 0.0, long_words: 0.098,
    humps: 0.668, brackets: 1.116, tight_marks: 0.574, indents: 0.047, hangul: 0.645, kana: 0.079, han: 0.31,
    cyrillic: 0.157, other_characters: 0.381}
