"""Results in each output format. Users' text is made inert here, on its way out."""
