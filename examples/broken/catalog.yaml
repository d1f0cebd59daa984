# Each headline rule fires once. Run: toolcat check examples/broken

targets:
  openai:
    api: openai-responses
    model: gpt-5.6-terra
    defer: always
  claude:
    api: anthropic
    model: claude-sonnet-5
  assistant:
    api: anthropic
    model: claude-sonnet-5
    groups: [market]
    cache: 5m

rules:
  needless-deferral: ignore
  programmatic-conflict: ignore

groups:
  market:
    description: 종목의 기준가와 주문 규격을 조회한다.
    tools: [get_mark, get_marks]
  people:
    description: Employees, their hours, and the marks of their holdings.
    tools: [list_employees, get_employee_hours, get_mark]

tools:
  get_mark:
    description: 종목의 기준가를 읽는다.
    effect: read
    parameters:
      type: object
      properties:
        symbol: {type: string}
      required: [symbol]

  list_employees:
    description: Returns the employees.
    effect: read
    allowed_callers: [code_execution]

  get_employee_hours:
    description: 'Returns JSON: {"name": str, "hours": float}'
    effect: read
    strict: true
    allowed_callers: [code_execution]

  place_order:
    description: Place an order.
    effect: write
