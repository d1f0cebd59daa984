"""Small utilities that know nothing of catalogs."""
