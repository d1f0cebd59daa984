sources:
  shop: {python: "app.tools:agent"}
