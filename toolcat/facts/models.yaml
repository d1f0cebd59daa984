# What each model can do, by vendor. An entry states only how a model falls short of its API (apis.yaml).
#
# A feature is `yes`, `no`, `disputed` (sources disagree, or none confirms it) or `unknown`.
# `extends` starts from a model above it. Each key that the entry gives replaces that model's whole. `source` and
# `certainty` are never inherited, nor are `aliases`, `variants`, `matches` and `fallback`.
# `variants` are ids with the entry's facts, each with its own shutdown date or null, and none `measured`. One that is
# written with a date or `-latest` matches only so, and comes before the model that it would otherwise be taken for.
# `on` holds what differs on one API or platform. `matches` claims ids by pattern, after exact ids fail;
# with `fallback`, such an id still counts as unknown.
# `certainty` is `documented` by the vendor, read from an `sdk` or library, or seen in `recorded` traffic.
#
# `escapes_tools` was recorded as true on Sonnet 4 and 4.5, and as false on Sonnet 4.6 and Opus 5. The generations
# from 4 to 5 follow those. For older and newer ones, and for any model that is not `measured`, it is assumed.

sources:
  claude-docs:
    source: platform.claude.com/docs (tool use, prompt caching, pricing); anthropic 2.25.0
    date: 2026-11
  litellm:
    source: litellm 1.115.1
    date: 2026-11
  claude-sdks:
    source: pydantic-ai-slim 2.85.0; anthropic 2.25.0
    date: 2026-12
  recordings:
    source: HTTP recordings in open-source test suites
    date: 2026-09
  openai-docs:
    source: developers.openai.com guides; openai 3.77.0; pydantic-ai-slim 2.85.0
    date: 2026-12
  pydantic-ai:
    source: pydantic-ai-slim 2.85.0
    date: 2026-12
  gemini-docs:
    source: ai.google.dev (caching, tool retrieval); google-genai 3.12.0; litellm 1.115.1
    date: 2026-11
  genai-prices:
    source: genai-prices 0.4.2
    date: 2026-11
  bedrock-sdks:
    source: botocore 1.45.11; pydantic-ai-slim 2.85.0; public error reports
    date: 2026-12

vendors:
  claude:
    claude-sonnet-5:
      source: claude-docs
      certainty: documented
      meter: claude-4.7
      cache_minimum: 1024
      overhead: [354, 474]
      on: {bedrock: {strict: no}}
    claude-opus-5:
      extends: claude-sonnet-5
      source: claude-docs
      certainty: documented
      cache_minimum: 512
      overhead: [286, 406]
      on: {bedrock: {strict: disputed}}
    claude-haiku-5-5: {extends: claude-opus-5, source: claude-docs, certainty: documented, escaping_assumed: true}
    claude-sonnet-5-5:
      extends: claude-opus-5
      source: claude-docs
      certainty: documented
      forced_choice: no
      escaping_assumed: true
    claude-opus-5-5: {extends: claude-sonnet-5-5, source: claude-docs, certainty: documented}
    claude-fable-5:
      extends: claude-sonnet-5
      source: claude-docs
      certainty: documented
      cache_minimum: 512
      overhead: [290, 410]
      measured: false
    claude-mythos-5: {extends: claude-fable-5, source: claude-docs, certainty: documented}
    claude-fable-5-1: {extends: claude-fable-5, source: litellm, certainty: sdk, forced_choice: no}
    claude-mythos-5-1: {extends: claude-fable-5-1, source: litellm, certainty: sdk}
    claude-fable-5-2:
      extends: claude-fable-5
      source: claude-docs
      certainty: documented
      on: {bedrock: {strict: no, refuses: []}}
      forced_choice: no
      refuses: [computer_20251124]
    claude-mythos-5-2: {extends: claude-fable-5-2, source: claude-docs, certainty: documented}
    claude-sonnet-5-6:
      source: claude-sdks
      certainty: sdk
      meter: claude-4.7
      measured: false
      overhead: [286, 406]
      forced_choice: no
      limits:
        strict_tools: {warning: 20, error: 256}
        optional_parameters: {warning: 24}
        union_parameters: {warning: 16}
      on:
        direct: {limits: {strict_tools: {error: 256}, optional_parameters: {}, union_parameters: {}}}
        bedrock: {strict: disputed, cache_marker: disputed}
    claude-opus-5-6: {extends: claude-sonnet-5-6, source: claude-sdks, certainty: sdk}
    claude-opus-4-8:
      extends: claude-opus-5
      source: claude-docs
      certainty: documented
      cache_minimum: 1024
      overhead: [290, 410]
    claude-opus-4-7:
      extends: claude-sonnet-5
      source: claude-docs
      certainty: documented
      cache_minimum: 2048
      overhead: [675, 804]
      longer_frame: 5
    claude-opus-4-6:
      extends: claude-sonnet-5
      source: claude-docs
      certainty: documented
      meter: claude-3
      cache_minimum: 4096
      overhead: [497, 589]
      on: {bedrock: {auto_cache: no}}
    claude-sonnet-4-6: {extends: claude-opus-4-6, source: claude-docs, certainty: documented, cache_minimum: 1024}
    claude-opus-4-5:
      extends: claude-opus-4-6
      source: claude-docs
      certainty: documented
      overhead: [496, 588]
      escapes_tools: true
      retires: 2027-01-22
    claude-haiku-4-5:
      extends: claude-opus-4-5
      source: claude-docs
      certainty: documented
      retires: null
      programmatic: no
    claude-sonnet-4-5:
      extends: claude-opus-4-5
      source: claude-docs
      certainty: documented
      cache_minimum: 1024
      retires: 2026-11-30
    claude-opus-4-1:
      extends: claude-opus-4-5
      source: claude-docs
      certainty: documented
      cache_minimum: 1024
      overhead: [313, 315]
      on: {bedrock: {auto_cache: no, strict: unknown}}
      retires: 2026-08-05
      serial_saving: 43
      tool_search: no
      programmatic: unknown
    claude-opus-4:
      extends: claude-opus-4-1
      source: claude-docs
      certainty: documented
      retires: 2026-06-15
      aliases: [claude-opus-4-0, claude-4-opus]
    claude-sonnet-4:
      extends: claude-opus-4-1
      source: claude-docs
      certainty: documented
      retires: 2026-06-15
      aliases: [claude-sonnet-4-0, claude-4-sonnet]
    claude-3-7-sonnet:
      source: recordings
      certainty: recorded
      meter: claude-3
      overhead: [313, 315]
      escapes_tools: true
      escaping_assumed: true
      tool_search: unknown
      programmatic: unknown
    claude-3-5-sonnet: {extends: claude-3-7-sonnet, source: recordings, certainty: recorded}
    claude-3-sonnet:
      extends: claude-3-7-sonnet
      source: recordings
      certainty: recorded
      overhead: [159, 235]
      measured: false
    claude-3-5-haiku: {extends: claude-3-7-sonnet, source: recordings, certainty: recorded, overhead: [264, 355]}
    claude-3-haiku: {extends: claude-3-7-sonnet, source: recordings, certainty: recorded, overhead: [264, 355]}
    claude-3-opus:
      extends: claude-3-7-sonnet
      source: recordings
      certainty: recorded
      overhead: [533, 281]
      measured: false
    other-claude:
      extends: claude-3-7-sonnet
      source: recordings
      certainty: recorded
      meter: claude-4.7
      overhead: [286, 406]
      escapes_tools: false
      matches: ["claude*"]
      fallback: true
      measured: false
      on: {bedrock: {strict: unknown}}

  openai:
    gpt-5.6-terra:
      source: openai-docs
      certainty: documented
      meter: gpt-5
      cache_minimum: 1024
      long_cache_write: 2
      async_tools: no
      on: {openai-chat: {tools_need: effort-none}}
    gpt-5.6-sol:
      extends: gpt-5.6-terra
      source: openai-docs
      certainty: documented
      aliases: [gpt-5.6]
      variants: {gpt-5.6-cyber: null}
    gpt-5.6-luna: {extends: gpt-5.6-terra, source: openai-docs, certainty: documented}
    gpt-6-luna:
      extends: gpt-5.6-terra
      source: openai-docs
      certainty: sdk
      async_tools: disputed
      measured: false
      variants: {gpt-6-luna-healthcare: null}
    gpt-6-sol: {extends: gpt-6-luna, source: openai-docs, certainty: sdk, async_tools: yes, programmatic: disputed}
    gpt-6.1-terra:
      extends: gpt-6-sol
      source: openai-docs
      certainty: sdk
      variants: {gpt-6.1-terra-healthcare: null}
    gpt-6-astra:
      extends: gpt-6-sol
      source: openai-docs
      certainty: sdk
      on: {openai-chat: {function_tools: no}}
      variants: {gpt-6-astra-healthcare: null}
    gpt-6.1-sol:
      extends: gpt-6-astra
      source: openai-docs
      certainty: sdk
      variants: {gpt-6.1-sol-healthcare: null}
    gpt-6.2-sol:
      extends: gpt-6-astra
      source: openai-docs
      certainty: sdk
      variants: {gpt-6.2-sol-healthcare: null}
    gpt-6.2-astra:
      extends: gpt-6-astra
      source: openai-docs
      certainty: sdk
      variants: {gpt-6.2-astra-healthcare: null, gpt-6.2-astra-law: null}
    gpt-6.3-astra:
      extends: gpt-6-astra
      source: openai-docs
      certainty: sdk
      variants: {gpt-6.3-astra-healthcare: null, gpt-6.3-astra-law: null}
    gpt-5.4:
      extends: gpt-5.6-terra
      source: openai-docs
      certainty: documented
      long_cache_write: null
      on: {openai-chat: {tools_need: no-reasoning}}
      programmatic: no
    gpt-5.4-mini: {extends: gpt-5.4, source: openai-docs, certainty: documented}
    gpt-5.4-nano: {extends: gpt-5.4, source: openai-docs, certainty: documented, tool_search: no, retires: 2027-04-01}
    gpt-5.4-pro:
      extends: gpt-5.4
      source: openai-docs
      certainty: documented
      on: {openai-chat: {function_tools: no}}
    gpt-5.5-pro: {extends: gpt-5.4-pro, source: openai-docs, certainty: documented}
    gpt-5.5: {extends: gpt-5.4, source: openai-docs, certainty: documented, on: {openai-chat: {tools_need: disputed}}}
    gpt-5.3-codex:
      extends: gpt-5.4-pro
      source: openai-docs
      certainty: documented
      tool_search: disputed
      retires: 2027-04-01
    gpt-5.2:
      extends: gpt-5.4
      source: openai-docs
      certainty: documented
      on: {}
      tool_search: disputed
      variants: {gpt-5.2-pro: null, gpt-5.2-chat-latest: 2026-08-10, gpt-5.3-chat-latest: 2026-08-10}
    gpt-5.1:
      extends: gpt-5.4
      source: openai-docs
      certainty: documented
      on: {}
      tool_search: no
      retires: 2027-04-01
      variants: {gpt-5.1-codex: 2026-07-23, gpt-5.1-codex-max: null, gpt-5.1-chat-latest: 2026-07-23}
    gpt-5:
      extends: gpt-5.1
      source: openai-docs
      certainty: documented
      retires: 2026-12-11
      variants: {gpt-5-pro: null, gpt-5-codex: null, gpt-5-chat-latest: 2026-07-23}
    gpt-5-mini: {extends: gpt-5, source: openai-docs, certainty: documented}
    gpt-5-nano: {extends: gpt-5, source: openai-docs, certainty: documented}
    gpt-4o:
      extends: gpt-5.1
      source: openai-docs
      certainty: documented
      meter: gpt-4o
      retires: 2027-01-14
      refuses: [custom]
      variants:
        gpt-4o-2024-05-13: 2026-10-23
        chatgpt-4o-latest: 2026-02-17
        gpt-4o-search-preview: 2026-07-23
        gpt-4o-audio-preview: 2026-05-07
        gpt-4o-audio-preview-2024-10-01: 2025-10-10
    gpt-4o-mini:
      extends: gpt-4o
      source: openai-docs
      certainty: documented
      variants:
        gpt-4o-mini-search-preview: 2026-07-23
        gpt-4o-mini-audio-preview: 2026-05-07
        gpt-audio-mini: 2027-01-20
    gpt-4.1: {extends: gpt-4o, source: openai-docs, certainty: documented}
    gpt-4.1-mini: {extends: gpt-4o, source: openai-docs, certainty: documented}
    gpt-4.1-nano: {extends: gpt-4o, source: openai-docs, certainty: documented, retires: 2026-10-23}
    o3:
      extends: gpt-5
      source: openai-docs
      certainty: documented
      meter: o-series
      variants: {o3-pro: null, o3-deep-research: null}
    o4-mini:
      extends: gpt-5.1
      source: openai-docs
      certainty: documented
      meter: o-series
      retires: 2026-10-23
      variants: {o4-mini-deep-research: null, codex-mini-latest: 2026-02-12}
    o3-mini: {extends: o4-mini, source: openai-docs, certainty: documented}
    o1:
      extends: o4-mini
      source: openai-docs
      certainty: documented
      variants: {o1-pro: null, o1-preview: 2025-07-28, o1-mini: 2025-10-27}
    gpt-4-turbo:
      extends: gpt-4o
      source: openai-docs
      certainty: documented
      retires: 2026-10-23
      measured: false
      variants:
        gpt-4-turbo-preview: 2026-03-26
        gpt-4-0125-preview: 2026-03-26
        gpt-4-1106-preview: 2026-10-23
        gpt-4-vision-preview: 2024-12-06
    gpt-4:
      extends: gpt-4-turbo
      source: openai-docs
      certainty: documented
      variants:
        gpt-4-0314: 2026-03-26
        gpt-4-0613: 2026-10-23
        gpt-4-32k: 2025-06-06
        gpt-4-32k-0314: 2025-06-06
        gpt-4-32k-0613: 2025-06-06
    gpt-3.5-turbo:
      extends: gpt-4-turbo
      source: openai-docs
      certainty: documented
      variants:
        gpt-3.5-turbo-0125: 2026-10-23
        gpt-3.5-turbo-0301: 2024-09-13
        gpt-3.5-turbo-0613: 2024-09-13
        gpt-3.5-turbo-1106: 2026-09-28
        gpt-3.5-turbo-16k: 2024-09-13
        gpt-3.5-turbo-16k-0613: 2024-09-13
    gpt-rosalind-research:
      source: openai-docs
      certainty: sdk
      meter: gpt-5
      measured: false
      tool_search: unknown
      programmatic: unknown
      # Nothing but the id is known of these either.
      variants:
        gpt-6-rosalind: null
        gpt-6-cyber: null
        gpt-6.2-cyber: null
        gpt-daybreak-blue-latest: null
        gpt-daybreak-red-latest: null
        computer-use-preview: null
    # The SDK lists it, and says that it is not a supported id.
    gpt-5.1-mini: {extends: gpt-rosalind-research, source: openai-docs, certainty: sdk, function_tools: disputed}
    gpt-oss:
      source: pydantic-ai
      certainty: sdk
      matches: ["gpt-oss*"]
      meter: gpt-5
      measured: false
      tool_search: unknown
      programmatic: unknown
      dialects: {default: gpt-oss}
    grok:
      extends: gpt-oss
      source: pydantic-ai
      certainty: sdk
      matches: ["grok*"]
      dialects: {}
      limits: {tools: {warning: 200, error: 350}}
    fine-tuned:
      extends: gpt-oss
      source: pydantic-ai
      certainty: sdk
      matches: ["ft:*"]
      meter: gpt-4o
      dialects: {strict: openai-fine-tuned}
    other-gpt-4:
      extends: gpt-oss
      source: pydantic-ai
      certainty: sdk
      matches: ["gpt-4*", "gpt-3*", "gpt-audio*"]
      meter: gpt-4o
      dialects: {}
      fallback: true

  gemini:
    gemini-3.8-flash:
      source: gemini-docs
      certainty: documented
      meter: gemini-3
      cache_minimum: 4096
    gemini-3.6-flash:
      extends: gemini-3.8-flash
      source: gemini-docs
      certainty: documented
      on: {vertex: {retires: 2027-01-28}}
    gemini-3.7-flash: {extends: gemini-3.8-flash, source: gemini-docs, certainty: documented, tool_search: disputed}
    gemini-4-argon:
      extends: gemini-3.8-flash
      source: gemini-docs
      certainty: documented
      measured: false
      on: {direct: {retires: 2026-12-15}, vertex: {cache_minimum: 6144}}
    gemini-4-carbon: {extends: gemini-3.8-flash, source: gemini-docs, certainty: sdk, measured: false}
    gemini-4-hydrogen: {extends: gemini-4-carbon, source: gemini-docs, certainty: sdk}
    gemini-4-neon: {extends: gemini-4-carbon, source: gemini-docs, certainty: sdk}
    gemini-helium:
      extends: gemini-4-carbon
      source: genai-prices
      certainty: sdk
      cache_minimum: null
      tool_search: unknown
      # Nothing says what these can do either. Each `-latest` moves from model to model.
      variants:
        gemini-flash-latest: null
        gemini-flash-lite-latest: null
        gemini-pro-latest: null
        gemma-4-26b-a4b-it: null
        gemma-4-31b-it: null
        gemini-robotics-er-1.6-preview: null
        gemini-robotics-er-2-preview: null
    gemini-3.5-flash: {extends: gemini-3.8-flash, source: gemini-docs, certainty: documented, tool_search: no}
    gemini-3.5-flash-lite:
      extends: gemini-3.5-flash
      source: gemini-docs
      certainty: documented
      cache_minimum: null
    gemini-3.1-flash-lite:
      extends: gemini-3.5-flash
      source: gemini-docs
      certainty: documented
      cache_minimum: null
      retires: 2027-05-07
    gemini-3.1-pro-preview:
      extends: gemini-3.5-flash
      source: gemini-docs
      certainty: documented
      on: {vertex: {cache_minimum: 6144}}
      variants: {gemini-3.1-pro-preview-customtools: null}
    gemini-3-pro-preview: {extends: gemini-3.5-flash, source: gemini-docs, certainty: recorded}
    gemini-3-flash-preview:
      extends: gemini-3.5-flash
      source: gemini-docs
      certainty: documented
      cache_minimum: 1024
      on: {vertex: {cache_minimum: 6144}}
    gemini-2.5-pro:
      extends: gemini-3.5-flash
      source: gemini-docs
      certainty: documented
      meter: gemini-2.5
      cache_minimum: 2048
      mixed_tools: no
      retires: 2026-12-01
    gemini-2.5-flash: {extends: gemini-2.5-pro, source: gemini-docs, certainty: documented}
    gemini-2.5-flash-lite:
      extends: gemini-2.5-pro
      source: gemini-docs
      certainty: documented
      cache_minimum: null
      retires: null
    gemini-image:
      extends: gemini-2.5-flash-lite
      source: gemini-docs
      certainty: documented
      mixed_tools: yes
      matches: ["gemini-*-image*", "*nano-banana*"]
      function_tools: no
    # These make or transcribe sound and video. No source confirms that they take tools.
    gemini-3.8-flash-tts:
      extends: gemini-helium
      source: gemini-docs
      certainty: sdk
      function_tools: disputed
      variants:
        gemini-3.8-flash-lite-tts: null
        gemini-3.1-flash-tts-preview: null
        gemini-3.5-transcribe: null
        gemini-transcribe-1: null
        gemini-omni-1.1-flash: null
        gemini-omni-1.2-flash: null
        gemini-omni-flash-preview: null
        lyria-3-clip-preview: null
        lyria-3-pro-preview: null
        lyria-3.5: null
        lyria-4: null
    other-gemini-2.5:
      extends: gemini-2.5-flash-lite
      source: gemini-docs
      certainty: documented
      matches: ["gemini-2.5*"]
      fallback: true
    other-gemini-2:
      extends: gemini-2.5-flash-lite
      source: gemini-docs
      certainty: documented
      meter: gemini-2
      matches: ["gemini-2.0*", "gemini-1.*"]
      fallback: true

  bedrock:
    nova-2:
      source: bedrock-sdks
      certainty: sdk
      matches: ["nova-2*"]
      # Bedrock's own facts are Claude's.
      limits: {strict_tools: {}, optional_parameters: {}, union_parameters: {}}
      conflicts: {forced-while-thinking: null}
      cache_ends_at_marker: false
      choice_outdates_cache: false
      cache_write: 1
      hour_cache_write: null
      meter: nova-2
      strict: no
      cache_marker: no
      cache_ttl: no
      dialects: {default: nova, strict: bedrock-strict}
      risky_names: {pattern: ".*-.*", why: is reported to fail when it calls a tool with a hyphen in its name}
    nova: {extends: nova-2, source: bedrock-sdks, certainty: sdk, matches: ["nova*"], meter: nova-1}
    ergo:
      extends: nova-2
      source: bedrock-sdks
      certainty: sdk
      matches: ["ergo*"]
      meter: json
      strict: unknown
      dialects: {default: bedrock, strict: bedrock-strict}
      risky_names: null
      measured: false
      forced_choice: disputed
    hosted-gpt:
      extends: ergo
      source: bedrock-sdks
      certainty: sdk
      matches: ["gpt-5*", "gpt-6*"]
      forced_choice: yes
    grok:
      extends: ergo
      source: bedrock-sdks
      certainty: sdk
      matches: ["*grok*"]
      cache_marker: disputed
      forced_choice: yes
    llama: {extends: grok, source: bedrock-sdks, certainty: sdk, matches: ["meta.*"], forced_choice: no}
    glm-and-kimi: {extends: grok, source: bedrock-sdks, certainty: sdk, matches: ["*glm*", "*kimi*"], strict: yes}
    open-strict:
      extends: grok
      source: bedrock-sdks
      certainty: sdk
      matches: ["*mistral-large-3*", "*ministral-3*", "*magistral-small*", "*voxtral*", "*qwen3*",
                "*gemma-3-12b*", "*gemma-3-27b*", "*nemotron-nano*", "*minimax-m2*"]
      strict: yes
      forced_choice: disputed
    open-plain:
      extends: grok
      source: bedrock-sdks
      certainty: sdk
      matches: ["gpt-oss*", "deepseek.*"]
      forced_choice: disputed
