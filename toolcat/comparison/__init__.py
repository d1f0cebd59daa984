"""How a schema changed: the edits in words, a verdict that rests on proof, and a witness for each break."""
