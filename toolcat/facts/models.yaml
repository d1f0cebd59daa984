# What each model can do, by vendor. An entry states only how a model falls short of its API (apis.yaml).
#
# A feature is `yes`, `no`, `disputed` (sources disagree, or none confirms it) or `unknown`.
# `on` holds what differs on one API or platform. `matches` claims ids by pattern, after exact ids fail;
# with `fallback`, such an id still counts as unknown.
# `certainty` is `documented` by the vendor, read from an `sdk` or library, or seen in `recorded` traffic.
#
# `escapes_tools` was recorded as true on Sonnet 4 and 4.5, and as false on Sonnet 4.6 and Opus 5. The generations
# from 4 to 5 follow those. For older and newer ones, and for any model that is not `measured`, it is assumed.

claude:
  claude-sonnet-5: &claude
    source: platform.claude.com/docs (tool use, prompt caching, pricing); anthropic 2.25.0
    date: 2026-11
    certainty: documented
    meter: claude-4.7
    cache_minimum: 1024
    overhead: [354, 474]
    on: {bedrock: {strict: no}}
  claude-opus-5: &claude-5
    <<: *claude
    cache_minimum: 512
    overhead: [286, 406]
    on: {bedrock: {strict: disputed}}
  claude-haiku-5-5: {<<: *claude-5, escaping_assumed: true}
  claude-sonnet-5-5: &claude-5-5 {<<: *claude-5, forced_choice: no, escaping_assumed: true}
  claude-opus-5-5: *claude-5-5
  claude-fable-5: &fable {<<: *claude, cache_minimum: 512, overhead: [290, 410], measured: false}
  claude-mythos-5: *fable
  claude-fable-5-1: &fable-5-1 {<<: *fable, forced_choice: no, certainty: sdk, source: litellm 1.115.1}
  claude-mythos-5-1: *fable-5-1
  claude-fable-5-2: &fable-5-2 {<<: *fable, forced_choice: no, refuses: [computer_20251124], on: {bedrock: {strict: no, refuses: []}}}
  claude-mythos-5-2: *fable-5-2
  claude-sonnet-5-6: &claude-5-6
    source: pydantic-ai-slim 2.85.0; anthropic 2.25.0
    date: 2026-12
    certainty: sdk
    meter: claude-4.7
    measured: false
    overhead: [286, 406]
    forced_choice: no
    limits: {strict_tools: {warning: 20, error: 256}, optional_parameters: {warning: 24}, union_parameters: {warning: 16}}
    on:
      direct: {limits: {strict_tools: {error: 256}, optional_parameters: {}, union_parameters: {}}}
      bedrock: {strict: disputed, cache_marker: disputed}
  claude-opus-5-6: *claude-5-6
  claude-opus-4-8: {<<: *claude-5, cache_minimum: 1024, overhead: [290, 410]}
  claude-opus-4-7: {<<: *claude, cache_minimum: 2048, overhead: [675, 804], longer_frame: 5}
  claude-opus-4-6: &claude-4-6
    <<: *claude
    meter: claude-3
    cache_minimum: 4096
    overhead: [497, 589]
    on: {bedrock: {auto_cache: no}}
  claude-sonnet-4-6: {<<: *claude-4-6, cache_minimum: 1024}
  claude-opus-4-5: &claude-4-5 {<<: *claude-4-6, overhead: [496, 588], escapes_tools: true, retires: 2027-01-22}
  claude-haiku-4-5: {<<: *claude-4-5, programmatic: no, retires: null}
  claude-sonnet-4-5: {<<: *claude-4-5, cache_minimum: 1024, retires: 2026-11-30}
  claude-opus-4-1: &claude-4
    <<: *claude-4-5
    cache_minimum: 1024
    overhead: [313, 315]
    serial_saving: 43
    tool_search: no
    programmatic: unknown
    retires: 2026-08-05
    on: {bedrock: {auto_cache: no, strict: unknown}}
  claude-opus-4: {<<: *claude-4, retires: 2026-06-15, aliases: [claude-opus-4-0, claude-4-opus]}
  claude-sonnet-4: {<<: *claude-4, retires: 2026-06-15, aliases: [claude-sonnet-4-0, claude-4-sonnet]}
  claude-3-7-sonnet: &claude-3
    source: HTTP recordings in open-source test suites
    date: 2026-09
    certainty: recorded
    meter: claude-3
    overhead: [313, 315]
    escapes_tools: true
    escaping_assumed: true
    tool_search: unknown
    programmatic: unknown
  claude-3-5-sonnet: *claude-3
  claude-3-sonnet: {<<: *claude-3, overhead: [159, 235], measured: false}
  claude-3-5-haiku: {<<: *claude-3, overhead: [264, 355]}
  claude-3-haiku: {<<: *claude-3, overhead: [264, 355]}
  claude-3-opus: {<<: *claude-3, overhead: [533, 281], measured: false}
  other-claude:
    <<: *claude-3
    matches: ["claude*"]
    fallback: true
    meter: claude-4.7
    measured: false
    overhead: [286, 406]
    escapes_tools: false
    on: {bedrock: {strict: unknown}}

openai:
  gpt-5.6-terra: &gpt-5-6
    source: developers.openai.com guides; openai 3.77.0; pydantic-ai-slim 2.85.0
    date: 2026-12
    certainty: documented
    meter: gpt-5
    cache_minimum: 1024
    long_cache_write: 2
    async_tools: no
    on: {openai-chat: {tools_need: effort-none}}
  gpt-5.6-sol: {<<: *gpt-5-6, aliases: [gpt-5.6]}
  gpt-5.6-luna: *gpt-5-6
  gpt-6-luna: &gpt-6-luna {<<: *gpt-5-6, certainty: sdk, measured: false, async_tools: disputed}
  gpt-6-sol: &gpt-6 {<<: *gpt-6-luna, programmatic: disputed, async_tools: yes}
  gpt-6.1-terra: *gpt-6
  gpt-6-astra: &gpt-6-astra {<<: *gpt-6, on: {openai-chat: {function_tools: no}}}
  gpt-6.1-sol: *gpt-6-astra
  gpt-6.2-sol: *gpt-6-astra
  gpt-6.2-astra: *gpt-6-astra
  gpt-6.3-astra: *gpt-6-astra
  gpt-5.4: &gpt-5-4
    <<: *gpt-5-6
    programmatic: no
    long_cache_write: null
    on: {openai-chat: {tools_need: no-reasoning}}
  gpt-5.4-mini: *gpt-5-4
  gpt-5.4-nano: {<<: *gpt-5-4, tool_search: no, retires: 2027-04-01}
  gpt-5.4-pro: &gpt-pro {<<: *gpt-5-4, on: {openai-chat: {function_tools: no}}}
  gpt-5.5-pro: *gpt-pro
  gpt-5.5: {<<: *gpt-5-4, on: {openai-chat: {tools_need: disputed}}}
  gpt-5.3-codex: {<<: *gpt-pro, tool_search: disputed, retires: 2027-04-01}
  gpt-5.2: {<<: *gpt-5-4, tool_search: disputed, on: {}}
  gpt-5.1: &gpt-5 {<<: *gpt-5-4, tool_search: no, retires: 2027-04-01, on: {}}
  gpt-5: &gpt-5-0 {<<: *gpt-5, retires: 2026-12-11}
  gpt-5-mini: *gpt-5-0
  gpt-5-nano: *gpt-5-0
  gpt-4o: &gpt-4o {<<: *gpt-5, meter: gpt-4o, retires: 2027-01-14, refuses: [custom]}
  gpt-4o-mini: *gpt-4o
  gpt-4.1: *gpt-4o
  gpt-4.1-mini: *gpt-4o
  gpt-4.1-nano: {<<: *gpt-4o, retires: 2026-10-23}
  o3: {<<: *gpt-5-0, meter: o-series}
  o4-mini: &o-series {<<: *gpt-5, meter: o-series, retires: 2026-10-23}
  o3-mini: *o-series
  o1: *o-series
  gpt-4-turbo: &gpt-4 {<<: *gpt-4o, measured: false, retires: 2026-10-23}
  gpt-4: *gpt-4
  gpt-3.5-turbo: *gpt-4
  gpt-oss: &gpt-oss
    source: pydantic-ai-slim 2.85.0
    date: 2026-12
    certainty: sdk
    matches: ["gpt-oss*"]
    meter: gpt-5
    measured: false
    tool_search: unknown
    programmatic: unknown
    dialects: {default: gpt-oss}
  grok: {<<: *gpt-oss, matches: ["grok*"], dialects: {}, limits: {tools: {warning: 200, error: 350}}}
  fine-tuned: {<<: *gpt-oss, matches: ["ft:*"], meter: gpt-4o, dialects: {strict: openai-fine-tuned}}
  other-gpt-4: {<<: *gpt-oss, matches: ["gpt-4*", "gpt-3*", "gpt-audio*"], fallback: true, meter: gpt-4o, dialects: {}}

gemini:
  gemini-3.8-flash: &gemini
    source: ai.google.dev (caching, tool retrieval); google-genai 3.12.0; litellm 1.115.1
    date: 2026-11
    certainty: documented
    meter: gemini-3
    cache_minimum: 4096
  gemini-3.6-flash: {<<: *gemini, on: {vertex: {retires: 2027-01-28}}}
  gemini-3.7-flash: {<<: *gemini, tool_search: disputed}
  gemini-4-argon: {<<: *gemini, measured: false, on: {direct: {retires: 2026-12-15}, vertex: {cache_minimum: 6144}}}
  gemini-4-carbon: &gemini-4 {<<: *gemini, certainty: sdk, measured: false}
  gemini-4-hydrogen: *gemini-4
  gemini-4-neon: *gemini-4
  gemini-helium: {<<: *gemini-4, source: genai-prices 0.4.2, tool_search: unknown, cache_minimum: null}
  gemini-3.5-flash: &gemini-3 {<<: *gemini, tool_search: no}
  gemini-3.5-flash-lite: {<<: *gemini-3, cache_minimum: null}
  gemini-3.1-flash-lite: {<<: *gemini-3, cache_minimum: null, retires: 2027-05-07}
  gemini-3.1-pro-preview: {<<: *gemini-3, on: {vertex: {cache_minimum: 6144}}}
  gemini-3-pro-preview: {<<: *gemini-3, certainty: recorded}
  gemini-3-flash-preview: {<<: *gemini-3, cache_minimum: 1024, on: {vertex: {cache_minimum: 6144}}}
  gemini-2.5-pro: &gemini-2-5
    <<: *gemini-3
    meter: gemini-2.5
    cache_minimum: 2048
    mixed_tools: no
    retires: 2026-12-01
  gemini-2.5-flash: *gemini-2-5
  gemini-2.5-flash-lite: &gemini-2 {<<: *gemini-2-5, cache_minimum: null, retires: null}
  gemini-image: {<<: *gemini-2, matches: ["gemini-*-image*", "gemini-nano-banana*"], function_tools: no, mixed_tools: yes}
  other-gemini-2.5: {<<: *gemini-2, matches: ["gemini-2.5*"], fallback: true}
  other-gemini-2: {<<: *gemini-2, matches: ["gemini-2.0*", "gemini-1.*"], fallback: true, meter: gemini-2}

bedrock:
  nova-2: &nova
    source: botocore 1.45.11; pydantic-ai-slim 2.85.0; public error reports
    date: 2026-12
    certainty: sdk
    matches: ["nova-2*"]
    meter: nova-2
    strict: no
    cache_marker: no
    cache_ttl: no
    dialects: {default: nova, strict: bedrock-strict}
    risky_names: {pattern: ".*-.*", why: is reported to fail when it calls a tool with a hyphen in its name}
  nova: {<<: *nova, matches: ["nova*"], meter: nova-1}
  ergo: &hosted
    <<: *nova
    matches: ["ergo*"]
    meter: json
    measured: false
    strict: unknown
    forced_choice: disputed
    dialects: {default: bedrock, strict: bedrock-strict}
    risky_names: null
  hosted-gpt: {<<: *hosted, matches: ["gpt-5*", "gpt-6*"], forced_choice: yes}
  grok: &uncached {<<: *hosted, matches: ["*grok*"], forced_choice: yes, cache_marker: disputed}
  llama: {<<: *uncached, matches: ["meta.*"], forced_choice: no}
  glm-and-kimi: {<<: *uncached, matches: ["*glm*", "*kimi*"], strict: yes}
  open-strict:
    <<: *uncached
    matches: ["*mistral-large-3*", "*ministral-3*", "*magistral-small*", "*voxtral*", "*qwen3*", "*gemma-3-12b*",
              "*gemma-3-27b*", "*nemotron-nano*", "*minimax-m2*"]
    forced_choice: disputed
    strict: yes
  open-plain: {<<: *uncached, matches: ["gpt-oss*", "deepseek.*"], forced_choice: disputed}
