tools:
  get_price: {descripton: Get an order., effect: reed}
  list_orders: {parameters: {properties: {limit: {type: int}}}}
  find_order: {parameters: {$ref: "#/schemas/Query"}}
  ping: {}
  ping: {}
