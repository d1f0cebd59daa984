version: 1

targets:
  openai: {api: openai-responses, model: gpt-5.6-terra}
  claude: {api: anthropic, model: claude-sonnet-5, budget: 9000}

schemas:
  Symbol: {type: string, pattern: "^[A-Z]{2,10}$"}

groups:
  market:
    description: Instrument marks and orders.
    tools: [market_marks, place_order]

tools:
  market_marks:
    description: 종목의 기준가를 읽는다.
    effect: read
    allowed_callers: [code_execution]
    result_cache: {ttl: 30s}
    parameters:
      type: object
      properties:
        symbol: {$ref: "#/schemas/Symbol"}
      required: [symbol]
    returns:
      type: object
      properties: {symbol: {type: string}, mark: {type: number}}

  place_order:
    description: Place an order.
    effect: write
    strict: true
    invalidates: [{tool: market_marks, match: {symbol: instrument}}]
    parameters:
      type: object
      properties:
        instrument: {$ref: "#/schemas/Symbol"}
        note: {type: string}
      required: [instrument]
    overrides: {claude: {strict: false}}
