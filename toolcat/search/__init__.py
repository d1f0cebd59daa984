"""Word search over tools and groups: a stand-in for the search that a model makes."""
