"""Reading the tools that a catalog follows, and keeping its locks in step with them."""
