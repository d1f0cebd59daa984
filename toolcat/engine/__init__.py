"""Running the rules on a catalog or a request, and applying their fixes."""
