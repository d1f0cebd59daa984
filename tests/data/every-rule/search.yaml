targets:
  searching:
    api: anthropic
    model: claude-sonnet-5
    groups: [parcels, invoices]
    prices: {input: 2, cache_read: 0.2}
groups:
  parcels:
    # TODO: review this draft. A model picks a group by its description alone.
    description: Parcels.
    tools: [list_parcels, get_parcel, run_2]
  invoices:
    description: Invoices and parcels.
    tools: [list_invoices, get_invoice, weigh_parcel]
tools:
  list_parcels:
    description: List parcels. Call `parcel_info` for one of them.
    questions: [Which parcels are on their way?, "내 택배 어디쯤이야?"]
  get_parcel:
    description: Get a parcel.
    questions: [{text: "Where is my package?", within: 8}]
  weigh_parcel: {description: Weigh a parcel.}
  list_invoices: {description: Show invoices.}
  get_invoice: {description: Show invoices.}
  run_2: {description: TODO, defer_loading: true}
