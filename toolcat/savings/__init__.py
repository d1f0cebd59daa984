"""Changes that would lower a bill. Each is applied, counted, priced and checked before it is offered."""
