# yaml-language-server: $schema=../../schemas/catalog.schema.json
# An agent that answers questions about utilization. Claude writes a script that calls the two
# read tools for every engineer, so that only the script's conclusion enters the conversation.
version: 1

targets:
  claude:
    api: anthropic
    model: claude-sonnet-5
    cache: auto

schemas:
  EmployeeId: {type: string, pattern: "^E[0-9]{3}$"}

groups:
  timesheets:
    description: Employees, and their hours by month.
    tools: [list_employees, get_employee_hours]

tools:
  list_employees:
    description: List every engineer.
    effect: read
    allowed_callers: [code_execution]
    result_cache: {ttl: 10m}
    returns:
      type: array
      items:
        type: object
        properties:
          id: {$ref: "#/schemas/EmployeeId"}
          name: {type: string}

  get_employee_hours:
    description: Read one engineer's hours for a month.
    effect: read
    allowed_callers: [code_execution]
    result_cache: {ttl: 10m}
    parameters:
      type: object
      properties:
        employee_id: {$ref: "#/schemas/EmployeeId"}
        month: {type: string, pattern: "^[0-9]{4}-[0-9]{2}$", description: "The year and month, as 2026-06."}
      required: [employee_id, month]
    returns:
      type: object
      properties:
        name: {type: string}
        billable_hours: {type: number}
        utilization: {type: number, minimum: 0, maximum: 1}
