"""The files that `toolcat build` writes."""
