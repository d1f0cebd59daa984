# yaml-language-server: $schema=../../schemas/catalog.schema.json
# A support agent on Vercel's AI SDK. Its tools are strict, and are loaded only when the model searches for them.
version: 1

targets:
  openai:
    api: openai-responses
    model: gpt-5.6-terra
    defer: always  # toolcat: ignore[needless-deferral] A real catalog has enough tools to gain from it.
    strict: true

groups:
  orders:
    description: Find a customer's orders, and refund one.
    tools: [find_orders, refund_order]

tools:
  find_orders:
    description: List a customer's orders, newest first.
    effect: read
    parameters:
      type: object
      properties:
        email: {type: string, description: The customer's email address.}
        limit: {type: integer, minimum: 1, maximum: 50, description: The most orders to list.}
      required: [email]
    returns:
      type: array
      items:
        type: object
        properties:
          id: {type: string}
          status: {enum: [open, shipped, refunded]}
        required: [id, status]

  refund_order:
    description: Refund one order in full.
    effect: destructive
    parameters:
      type: object
      properties:
        id: {type: string, description: The order's id.}
      required: [id]
