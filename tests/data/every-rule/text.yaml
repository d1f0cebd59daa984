groups:
  text:
    description: Amounts and pings.
    tools: [get_amount, ping_quietly]  # toolcat: ignore[empty-group]
tools:
  get_amount: {description: The amount, in cents.}
  ping_quietly: {description: "Check the server.\u202e"}
